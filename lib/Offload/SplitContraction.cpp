// Takes a point apart around the operands that it has in common with its column
// and with its row:
//
//   1. From what the inner loop carries, follow the values back until each
//      depends on one of the two axes only. Those that come from memory are the
//      operands.
//   2. All that lies between must be free of memory and of traps.
//   3. A line's operands are fetched for a range of steps without gaps, so its
//      points' ranges must all begin, or all end, alike.
//
//                                          Columns:  b = b[k][j]
//   c = fmin(c, w * a[i][k] + b[k][j])  => Rows:     a = w * a[i][k]
//                                          Advance:  c = fmin(c, a + b)

#include "InnerLoop.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// In bytes: what shared memory holds of a line's step, and registers of a
/// point.
static constexpr uint64_t MaxOperandsSize = 32, MaxSumsSize = 16;
/// In instructions: the body is compiled once for each point of a thread.
static constexpr unsigned MaxSizeForSmallTiles = 400,
                          MaxSizeForLargeTiles = 120;

namespace {
using Values = SmallSetVector<Instruction *, 4>;

class Splitter {
public:
  Splitter(const InnerLoop &Inner, unsigned ColumnAxis, unsigned RowAxis)
      : Inner(Inner), Result{{ColumnAxis}, {RowAxis}},
        OnColumn(InnerLoop::onAxis(ColumnAxis)),
        OnRow(InnerLoop::onAxis(RowAxis)) {}

  std::optional<Contraction> run();

private:
  bool trace(Value *V);
  bool traceLoop();
  bool hasGaps(unsigned OnOtherAxis) const;
  bool isAlongSteps(unsigned Axis) const;
  void makeSide(Contraction::Side &Side, const Values &Operands) const;
  Function *makeAdvance() const;
  void chooseTiles();

  const InnerLoop &Inner;
  Contraction Result;
  unsigned OnColumn, OnRow;
  Values OfColumn, OfRow;
  /// What each point computes from them.
  SmallSetVector<Instruction *, 16> Own;
};
} // namespace

bool Splitter::trace(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I == Inner.Step || is_contained(Inner.Carried, I))
    return true;
  unsigned Depends = Inner.dependenceOf(I);
  bool IsCommon = (!(Depends & OnColumn) || !(Depends & OnRow)) &&
                  !(Depends & (InnerLoop::OnCarried | InnerLoop::OnPath));
  if (IsCommon && (Depends & InnerLoop::OnMemory) && Inner.alwaysRuns(*I) &&
      !I->isTerminator()) {
    (Depends & OnColumn ? OfColumn : OfRow).insert(I);
    return !I->getType()->isPointerTy();
  }
  bool IsHarmless =
      isa<PHINode>(I) || I->isTerminator()
          ? Inner.L->contains(I)
          : !I->mayReadFromMemory() && isSafeToSpeculativelyExecute(I);
  return IsHarmless && (!Own.insert(I) || all_of(I->operands(), [&](Value *In) {
           return trace(In);
         }));
}

bool Splitter::traceLoop() {
  for (BasicBlock *BB : Inner.L->blocks())
    if (BB != Inner.L->getLoopLatch() && !trace(BB->getTerminator()))
      return false;
  auto HasReuse = [&](const Values &Operands, unsigned OnAxis) {
    return sizeAsStruct(Operands) <= MaxOperandsSize &&
           any_of(Operands, [&](Instruction *I) {
             return !(~Inner.dependenceOf(I) & (OnAxis | InnerLoop::OnStep));
           });
  };
  return all_of(Inner.Carried,
                [&](PHINode *Phi) { return trace(Inner.nextOf(Phi)); }) &&
         HasReuse(OfColumn, OnColumn) && HasReuse(OfRow, OnRow);
}

bool Splitter::hasGaps(unsigned OnOtherAxis) const {
  return Inner.dependenceOf(Inner.Begin) & Inner.dependenceOf(Inner.End) &
         OnOtherAxis;
}

bool Splitter::isAlongSteps(unsigned Axis) const {
  return any_of(Inner.loads(), [&](LoadInst *Load) {
    return (Inner.dependenceOf(Load) & InnerLoop::onAxis(Axis)) &&
           Inner.isAdjacentAlong(*Load, Inner.Step) &&
           !Inner.isAdjacentAlong(*Load, Inner.counterOf(Axis));
  });
}

void Splitter::makeSide(Contraction::Side &Side, const Values &Operands) const {
  for (Instruction *Operand : Operands)
    Side.Operands.push_back({Inner.nameOf(*Operand), Operand->getType()});
  Side.Load = Inner.makeLoad(Operands.getArrayRef());
  Side.IsAlongSteps = isAlongSteps(Side.Axis);
}

Function *Splitter::makeAdvance() const {
  SmallVector<Instruction *> Inputs(OfColumn.getArrayRef());
  append_range(Inputs, OfRow);
  std::unique_ptr<Piece> P =
      Inner.copy(1, Inputs.size() + Inner.Carried.size());
  Inner.takeOneStep(*P, 1 + Inputs.size());
  Instruction *Enter = P->startAfresh();
  IRBuilder<> B(Enter);
  for (auto [Index, Input] : enumerate(Inputs))
    P->copyOf(Input)->replaceAllUsesWith(
        B.CreateLoad(Input->getType(), P->own(1 + Index)));
  for (Instruction *I : Own)
    if (!Inner.L->contains(I))
      P->hoist(P->copyOf(I));
  B.CreateBr(P->copyOf(Inner.L->getHeader()));
  Enter->eraseFromParent();
  P->simplify();
  return P->release();
}

/// Large tiles give 64 registers to the sums. On ragged ones, too many steps
/// are taken point by point.
void Splitter::chooseTiles() {
  uint64_t Widest = std::max({sizeAsStruct(Inner.Carried),
                              sizeAsStruct(OfColumn), sizeAsStruct(OfRow)});
  if (Result.IsRagged || Widest > 8 ||
      Inner.Whole.code().getInstructionCount() > MaxSizeForLargeTiles)
    return;
  Result.LargeRows = 8;
  Result.LargeColumns = Widest > 4 ? 4 : 8;
}

std::optional<Contraction> Splitter::run() {
  if (!traceLoop() || hasGaps(OnColumn) || hasGaps(OnRow))
    return std::nullopt;
  std::unique_ptr<Piece> Find = Inner.makeFind();
  if (!Find->onlyComputes())
    return std::nullopt;
  Result.Find = Find->release();
  Result.Sums = Inner.describeCarried();
  makeSide(Result.Columns, OfColumn);
  makeSide(Result.Rows, OfRow);
  Result.Start = Inner.makeStart();
  Result.Advance = makeAdvance();
  Result.Finish = Inner.makeFinish();
  Result.IsRagged =
      (Inner.dependenceOf(Inner.Begin) | Inner.dependenceOf(Inner.End)) &
      (OnColumn | OnRow);
  chooseTiles();
  return std::move(Result);
}

std::optional<Contraction> offload::splitContraction(const InnerLoop &Inner) {
  Function &Body = Inner.Whole.code();
  if (Inner.K.hasSharedResults() || sizeAsStruct(Inner.Carried) > MaxSumsSize ||
      Body.getInstructionCount() > MaxSizeForSmallTiles ||
      Inner.FAM.getResult<LoopAnalysis>(Body).getLoopsInPreorder().size() > 1)
    return std::nullopt;
  for (char Dimension : StringRef("yz").take_front(Inner.K.Axes.size() - 1))
    if (std::optional<Contraction> Found =
            Splitter(Inner, Inner.K.axisAlong('x'),
                     Inner.K.axisAlong(Dimension))
                .run())
      return Found;
  return std::nullopt;
}
