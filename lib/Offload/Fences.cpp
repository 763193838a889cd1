// Checks in the kernel that a computed column stays within its row:
//
//   for (i ...)                        for (i ...) {
//     p[i * m + label[i]] -= 1;   =>     bailout(0 <= label[i] < m);
//                                        p[i * m + label[i]] -= 1;
//                                      }
//
// Two such accesses meet only if their rows do, and those are affine. The row
// is a guess from the strides; a wrong one only sends the loop to the CPU.

#include "Fences.h"

#include "Bailouts.h"
#include "vmcc/Plan/Expander.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

namespace {
/// An access at Row * Length + Column bytes from the start of the first row.
struct Place {
  const Access *A;
  Polynomial Row, Length, Column;

  Polynomial lastColumn() const { return Length - A->Size; }
};
using Places = SmallVector<Place, 0>;
} // namespace

static Polynomial findRow(const Access &A, const Polynomial &Length,
                          const SymbolTable &Symbols) {
  bool Rises = any_of(Symbols.varyingPart(A.Offset).terms(), [&](auto &T) {
    return T.Coefficient > 0 &&
           Polynomial(T).quotient(Polynomial(Length.terms().back())).isZero();
  });
  Polynomial Row;
  if (std::optional<int64_t> Bytes = Length.asConstant()) {
    // A column may count from 1.
    int64_t Start = A.Offset.constantTerm() + (A.IsAffine ? 0 : Rises * A.Size);
    Row = divideFloorSigned(Start, *Bytes);
    for (const Polynomial::Term &T : A.Offset.terms())
      if (!T.Factors.empty())
        Row = Row + Polynomial({T.Factors, T.Coefficient / *Bytes});
    return Row;
  }
  // Division puts `a[i][n - 1]` in the next row.
  Row = A.Offset.quotient(Length);
  return Row - (!Rises && (A.Offset - Row * Length).constantTerm() < 0);
}

/// The invariant terms, but for constants, that all columns have. The first row
/// starts there.
static Polynomial findOrigin(const Places &All, const SymbolTable &Symbols) {
  Polynomial Origin;
  for (const Polynomial::Term &T : All.front().Column.terms())
    if (!T.Factors.empty() && Symbols.isInvariant(Polynomial(T)) &&
        all_of(All, [&](auto &P) { return is_contained(P.Column.terms(), T); }))
      Origin = Origin + Polynomial(T);
  return Origin;
}

/// Empty unless the row of each access is affine.
static Places cutIntoRows(const Array &Whole, const Polynomial &Length,
                          const SymbolTable &Symbols) {
  Places All;
  for (const Access *A : Whole.Accesses) {
    Polynomial Row = findRow(*A, Length, Symbols);
    All.push_back({A, Row, Length, A->Offset - Row * Length});
    std::optional<int64_t> Last = All.back().lastColumn().asConstant();
    if (!Symbols.isAffine(Row) || !All.back().Column.isValid() ||
        Last.value_or(1) <= 0)
      return {};
  }
  Polynomial Origin = findOrigin(All, Symbols);
  for (Place &P : All)
    P.Column = P.Column - Origin;
  return All;
}

/// Takes the shortest rows that a loop steps through, so that most loops are
/// free.
static Places findPlaces(const Array &Whole, const NestModel &Nest) {
  const auto *Indirect =
      find_if(Whole.Accesses, [](const Access *A) { return !A->IsAffine; });
  if (Indirect == Whole.Accesses.end() || !Whole.isWritten() ||
      Whole.isTable() || !Whole.HasPlainOffsets || Whole.IsHistogram ||
      Whole.isScattered())
    return {};
  const SymbolTable &Symbols = Nest.symbols();
  SmallVector<Polynomial> Lengths;
  for (const Loop *L : Nest.loops())
    if (Polynomial Stride =
            (*Indirect)->Offset.coefficientOf(Symbols.counterOf(*L));
        !Stride.terms().empty() && Symbols.isInvariant(Stride))
      Lengths.push_back(Stride.terms().back().Coefficient < 0 ? -Stride
                                                              : Stride);
  sort(Lengths, [](const Polynomial &A, const Polynomial &B) {
    auto Rank = [](const Polynomial::Term &Lead) {
      return std::pair(Lead.Factors.size(), Lead.Coefficient);
    };
    return Rank(A.terms().back()) < Rank(B.terms().back());
  });
  for (const Polynomial &Length : Lengths)
    if (Places All = cutIntoRows(Whole, Length, Symbols); !All.empty())
      return All;
  return {};
}

/// A thread that gives up leaves undone what it would have stored in the rows
/// of others. Whether the stale values there could make those fault or hang.
static bool couldBeMisled(const NestPlan &Plan, const Places &Fenced) {
  const NestModel &Nest = *Plan.Nest;
  if (all_of(Fenced, [](const Place &P) { return P.A->IsWrite; }))
    return false;
  SmallVector<Instruction *> Accesses, Risks;
  for (const Access &A : Nest.accesses())
    Accesses.push_back(A.I);
  for (BasicBlock *BB : Nest.root().blocks())
    for (Instruction &I : *BB) {
      const auto *Call = dyn_cast<CallBase>(&I);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (I.isIntDivRem() || (Callee && !Callee->isDeclaration()) ||
          (I.isTerminator() &&
           Nest.analyses().LI.getLoopFor(BB)->isLoopExiting(BB)))
        Risks.push_back(&I);
    }
  return Plan.Arrays.readsWritten(Slice::ofAddresses(Nest, Accesses, Risks));
}

/// What the host must check of \p P.
static Assumption assumeWithinRow(const Place &P, IterationSpace &Space) {
  Assumption::Conjunction All = {P.lastColumn()};
  if (std::optional<Extremes> Columns = Space.extremesOf(P.Column)) {
    append_range(All, Columns->Lows);
    for (const Polynomial &High : Columns->Highs)
      All.push_back(P.lastColumn() - High);
  }
  Assumption Within{Assumption::WithinRow, {All}, P.A->I, P.A->I};
  Space.simplify(Within);
  return Within;
}

static bool needsBailout(const Place &P, IterationSpace &Space) {
  return !Space.extremesOf(P.Column) &&
         !(Space.isKnownNonNegative(P.Column) &&
           Space.isKnownNonNegative(P.lastColumn() - P.Column));
}

Value *Fences::getCounter(const Loop &L) {
  if (Value *Known = Counters.lookup(&L))
    return Known;
  IRBuilder<> B(L.getHeader(), L.getHeader()->begin());
  PHINode *Counter = B.CreatePHI(B.getInt64Ty(), 2);
  B.SetInsertPoint(L.getLoopLatch()->getTerminator());
  auto *Next = cast<Instruction>(B.CreateNSWAdd(Counter, B.getInt64(1)));
  Counter->addIncoming(B.getInt64(0), L.getLoopPreheader());
  Counter->addIncoming(Next, L.getLoopLatch());
  append_values(Added, Counter, Next);
  return Counters[&L] = Counter;
}

void Fences::insert(const Access &A, const Polynomial &Column,
                    const Polynomial &Last, const NestModel &Nest,
                    Expander &Invariants) {
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B(
      A.I->getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) { Added.push_back(I); }));
  B.SetInsertPoint(A.I);
  Value *At = Invariants.expand(Column, B, [&](SymbolID ID) {
    const Symbol &S = Nest.symbols()[ID];
    return S.L ? getCounter(*S.L) : Expander::widen(S.V, S, B);
  });
  // No thread runs ahead of what the source would do, as after a `break`.
  createBailout(B, B.CreateICmpULE(At, Invariants.expand(Last, B)),
                /*IsFatal=*/true);
  Guarded[Added.back()] = A.I;
}

Fences::Fences(NestPlan &Plan) {
  const NestModel &Nest = *Plan.Nest;
  IterationSpace &Space = Nest.space();
  Places Fenced;
  for (const Array &Whole : Plan.Arrays.arrays())
    if (Places All = findPlaces(Whole, Nest); none_of(All, [&](const Place &P) {
          return assumeWithinRow(P, Space).isFalse();
        }))
      append_range(Fenced, All);
  auto NeedsBailout = [&](const Place &P) { return needsBailout(P, Space); };
  if (Fenced.empty() ||
      (any_of(Fenced, NeedsBailout) && couldBeMisled(Plan, Fenced)))
    return;

  Expander Invariants(Space, *Nest.root().getLoopPreheader()->getTerminator());
  DenseMap<const Access *, Polynomial> Rows;
  for (const Place &P : Fenced) {
    Rows[P.A] = P.Row;
    Plan.Checks.add(assumeWithinRow(P, Space));
    if (!NeedsBailout(P))
      continue;
    insert(*P.A, P.Column, P.lastColumn(), Nest, Invariants);
    Plan.Bailouts.push_back(Added.back());
  }
  setBailoutsInert(*Nest.root().getHeader()->getModule(), true);
  Plan.Arrays.confineToRows(Rows);
  Confines = true;
}

Fences::~Fences() {
  for (Instruction *I : Added)
    I->dropAllReferences();
  for (Instruction *I : Added)
    I->eraseFromParent();
}
