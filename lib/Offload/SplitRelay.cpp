// Parts an inner loop that must keep its order into what depends on the values
// that it carries, and the terms that do not:
//
//   for (j ...)                        Compute:  if (j != i)
//     if (j != i)                                  term = m[j] / (x[j] - x[i]);
//       sum += m[j] / (x[j] - x[i]);   Advance:  if (j != i)
//                                                  sum += term;

#include "InnerLoop.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// In bytes, for one step of a row.
static constexpr uint64_t MaxTermsSize = 32;

/// Empty if the way through an iteration depends on what the loop carries,
/// since that would leave it open which terms may be computed.
static SmallVector<Instruction *> findTerms(const InnerLoop &Inner) {
  const Loop &L = *Inner.L;
  SmallSetVector<Instruction *, 16> Serial(from_range, Inner.Carried);
  for (size_t Index = 0; Index < Serial.size(); ++Index)
    for (User *U : Serial[Index]->users())
      if (auto *I = cast<Instruction>(U); L.contains(I))
        Serial.insert(I);
  auto IsInInnerLoop = [&](const Instruction *I) {
    return any_of(L, [&](const Loop *Nested) { return Nested->contains(I); });
  };
  if (any_of(Serial, [&](Instruction *I) {
        return I->isTerminator() || IsInInnerLoop(I);
      }))
    return {};

  SmallSetVector<Instruction *, 4> Terms;
  auto AddInputs = [&](Instruction &Reader) {
    for (Value *Operand : Reader.operands())
      if (auto *I = dyn_cast<Instruction>(Operand);
          I && L.contains(I) && !Serial.contains(I) &&
          (Inner.dependenceOf(I) & (InnerLoop::OnMemory | InnerLoop::OnPath)))
        Terms.insert(I);
  };
  for (Instruction *I : Serial)
    AddInputs(*I);
  for (BasicBlock *BB : L.blocks())
    if (BB != L.getLoopLatch() && !IsInInnerLoop(BB->getTerminator()))
      AddInputs(*BB->getTerminator());
  return SmallVector<Instruction *>(Terms.getArrayRef());
}

static Function *makeCompute(const InnerLoop &Inner,
                             ArrayRef<Instruction *> Terms) {
  std::unique_ptr<Piece> P = Inner.copy(1, Terms.size());
  Inner.keepWayToLoop(*P);
  P->handOut(Terms, 1);
  Inner.takeOneStep(*P, {});
  P->simplify();
  return P->release();
}

static std::unique_ptr<Piece> makeAdvance(const InnerLoop &Inner,
                                          ArrayRef<Instruction *> Terms) {
  std::unique_ptr<Piece> P = Inner.copy(1, Terms.size() + Inner.Carried.size());
  Inner.keepWayToLoop(*P);
  P->takeIn(Terms, 1);
  Inner.takeOneStep(*P, 1 + Terms.size());
  P->simplify();
  return P;
}

std::optional<Relay> offload::splitRelay(const InnerLoop &Inner) {
  if (Inner.K.Axes.size() > 1 || Inner.K.hasSharedResults())
    return std::nullopt;
  // The launcher asks how long the rows are.
  std::unique_ptr<Piece> Find = Inner.makeFind();
  SmallVector<Instruction *> Candidates = findTerms(Inner), Terms;
  if (Candidates.empty() || !Find->onlyComputes())
    return std::nullopt;
  // Some branches matter only to the terms.
  std::unique_ptr<Piece> Trial = makeAdvance(Inner, Candidates);
  for (auto [Index, Term] : enumerate(Candidates))
    if (!Trial->own(1 + Index)->use_empty())
      Terms.push_back(Term);
  if (Terms.empty() || sizeAsStruct(Terms) > MaxTermsSize ||
      any_of(Terms, [](Value *V) { return V->getType()->isPointerTy(); }))
    return std::nullopt;

  VariableList Described;
  for (Instruction *Term : Terms)
    Described.push_back(
        {Term->getType()->isIntegerTy(1) ? "test" : "term", Term->getType()});
  return Relay{Inner.describeCarried(),
               std::move(Described),
               Find->release(),
               Inner.makeStart(),
               Inner.makeFinish(),
               makeCompute(Inner, Terms),
               makeAdvance(Inner, Terms)->release(),
               Inner.isAlongRows()};
}
