// Merges like assumptions, and turns them into code and into words.

#include "vmcc/Plan/RuntimeChecks.h"

#include "vmcc/Plan/Decisions.h"
#include "vmcc/Plan/Expander.h"
#include "vmcc/Plan/SourceNames.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;

static bool differByConstant(const Polynomial &A, const Polynomial &B) {
  return (A - B).asConstant().has_value();
}

static void require(Assumption::Conjunction &All, const Polynomial &P) {
  Polynomial *Like =
      find_if(All, [&](const Polynomial &Q) { return differByConstant(P, Q); });
  if (Like == All.end())
    All.push_back(P);
  else if (P.constantTerm() < Like->constantTerm())
    *Like = P;
}

static bool haveSameShape(const Assumption &A, const Assumption &B) {
  if (A.Kind != B.Kind || A.Alternatives.size() != B.Alternatives.size())
    return false;
  // Conditions that must all hold can always share one list.
  return (A.Kind == Assumption::NoWrap && A.Alternatives.size() == 1) ||
         equal(A.Alternatives, B.Alternatives,
               [](auto &X, auto &Y) { return equal(X, Y, differByConstant); });
}

void RuntimeChecks::add(Assumption A) {
  assert(!A.isFalse() && "the check could never pass");
  if (A.isTrue())
    return;
  for (Assumption::Conjunction &All : A.Alternatives)
    for (const Polynomial &P : std::exchange(All, {}))
      require(All, P);

  Assumption *Like =
      find_if(Checks, [&](const Assumption &B) { return haveSameShape(A, B); });
  if (Like == Checks.end()) {
    Checks.push_back(std::move(A));
    return;
  }
  for (auto [Merged, Added] : zip(Like->Alternatives, A.Alternatives))
    for (const Polynomial &P : Added)
      require(Merged, P);
}

void RuntimeChecks::add(ArrayRef<Assumption> Assumptions) {
  for (const Assumption &A : Assumptions)
    add(A);
}

static Value *emitNonNegative(const Polynomial &P, IRBuilderBase &B,
                              Expander &Invariants) {
  // `x - 8 >= 0` and `-x - 8 >= 0` can then share x.
  int64_t Constant = P.constantTerm();
  Polynomial Rest = P - Constant;
  if (!Rest.isZero() && Rest.terms().back().Coefficient < 0)
    return B.CreateICmpSLE(Invariants.expand(-Rest, B), B.getInt64(Constant));
  return B.CreateICmpSGE(Invariants.expand(Rest, B), B.getInt64(-Constant));
}

Value *RuntimeChecks::emit(IRBuilderBase &B, Expander &Invariants) const {
  SmallVector<Value *> Results;
  for (const Assumption &A : Checks) {
    SmallVector<Value *> Any;
    for (const Assumption::Conjunction &All : A.Alternatives)
      Any.push_back(B.CreateAnd(map_to_vector(All, [&](const Polynomial &P) {
        return emitNonNegative(P, B, Invariants);
      })));
    Results.push_back(B.CreateOr(Any));
  }
  return Results.empty() ? B.getTrue() : B.CreateAnd(Results);
}

std::string vmcc::describeCheck(const Assumption &A, const SourceNames &Names) {
  if (A.Kind == Assumption::NoWrap)
    return "no counter or subscript wraps around";
  std::string First = Names.access(*A.First);
  std::string Second = Names.access(*A.Second);
  if (A.Kind == Assumption::WithinRow)
    return formatv("the subscripts of {0} stay within one stride", First);
  if (A.Kind == Assumption::FitsInThread)
    return formatv("the array of {0} is short enough for a thread", First);
  if (isa<StoreInst>(A.First))
    std::swap(First, Second);
  return formatv("{0} and {1} do not overlap{2}", First, Second,
                 A.Kind == Assumption::FarApart ? " within a strip" : "");
}

std::vector<std::string>
RuntimeChecks::describe(const SourceNames &Names) const {
  std::vector<std::string> Clauses;
  for (const Assumption &A : Checks)
    addOnce(Clauses, describeCheck(A, Names));
  return Clauses;
}
