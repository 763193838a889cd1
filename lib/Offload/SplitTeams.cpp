// Takes a point apart around its reductions, so that several threads can share
// them:
//
//   sum = y[r];                     Find:    steps = start[r], start[r + 1]
//   for (k = start[r]; ...)    =>   Sum:     for (k = first; ...; k += stride)
//     sum += a[k] * x[col[k]];                 part += a[k] * x[col[k]];
//   y[r] = sum;                     Finish:  y[r] = y[r] + part;

#include "InnerLoop.h"
#include "Totals.h"

#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// Each row of a block has room for its sums in shared memory.
static constexpr size_t MaxSums = 6;

/// Empty unless all that the loop carries can be combined in any order.
static SmallVector<RecurKind> findOperations(const InnerLoop &Inner) {
  FunctionAnalyses Analyses(Inner.Whole.code(), Inner.FAM);
  std::optional<std::unique_ptr<NestModel>> Nest =
      expectedToOptional(NestModel::analyze(*Inner.L, Analyses, {}));
  if (!Nest)
    return {};
  SmallVector<Carried> Values;
  for (PHINode *Phi : Inner.Carried)
    Values.push_back({Phi, Inner.nextOf(Phi)});
  SmallVector<RecurKind> Operations;
  for (const Recurrence &R : classifyRecurrences(**Nest, Values)) {
    if (R.Kind != Recurrence::Reduction)
      return {};
    Operations.push_back(R.Operation);
  }
  return Operations;
}

static Function *makeSum(const InnerLoop &Inner) {
  std::unique_ptr<Piece> P = Inner.copy(3, Inner.Carried.size());
  Value *First = P->own(0), *End = P->own(1), *Stride = P->own(2);
  Inner.keepWayToLoop(*P);
  BasicBlock *Preheader = P->copyOf(Inner.L->getLoopPreheader()),
             *Header = P->copyOf(Inner.L->getHeader()),
             *Latch = P->copyOf(Inner.L->getLoopLatch());
  IRBuilder<> Before(Preheader->getTerminator());
  IRBuilder<> After(BasicBlock::Create(Latch->getContext(), "", &P->code()));
  for (auto [Index, Phi] : enumerate(Inner.Carried)) {
    PHINode *Sum = P->copyOf(Phi);
    Value *Home = P->own(3 + Index);
    Piece::allowOverflow(*Sum);
    Sum->setIncomingValueForBlock(Preheader,
                                  Before.CreateLoad(Sum->getType(), Home));
    After.CreateStore(P->copyOf(Inner.nextOf(Phi)), Home);
  }
  After.CreateRetVoid();

  PHINode *Step = P->copyOf(Inner.Step);
  Step->setIncomingValueForBlock(Preheader, First);
  cast<Instruction>(Step->getIncomingValueForBlock(Latch))
      ->setOperand(1, Stride);
  auto *Test = cast<BranchInst>(Latch->getTerminator());
  cast<Instruction>(Test->getCondition())->setOperand(1, End);
  Test->setSuccessor(1, After.GetInsertBlock());

  BasicBlock *Idle = BasicBlock::Create(Latch->getContext(), "", &P->code());
  ReturnInst::Create(Idle->getContext(), Idle);
  Before.CreateCondBr(Before.CreateICmpSLT(First, End), Header, Idle);
  Preheader->getTerminator()->eraseFromParent();
  P->simplify();
  return P->release();
}

static Function *makeFinish(const InnerLoop &Inner,
                            ArrayRef<RecurKind> Operations) {
  std::unique_ptr<Piece> P = Inner.copy(0, Operations.size());
  Inner.skipLoop(*P, [&](IRBuilderBase &B, unsigned Index, Value *Initial) {
    RecurKind Operation = Operations[Index];
    Value *Part = B.CreateLoad(Initial->getType(), P->own(Index));
    if (RecurrenceDescriptor::isMinMaxRecurrenceKind(Operation))
      return B.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(Operation),
                                     Initial, Part);
    return B.CreateBinOp(
        Instruction::BinaryOps(RecurrenceDescriptor::getOpcode(Operation)),
        Initial, Part);
  });
  P->simplify();
  return P->release();
}

std::optional<Teams> offload::splitForTeams(const InnerLoop &Inner) {
  bool IsAlongRows = Inner.isAlongRows();
  // A grid with more axes has enough threads as it is.
  if (Inner.Carried.size() > MaxSums ||
      (Inner.K.Axes.size() > 1 && !IsAlongRows))
    return std::nullopt;
  SmallVector<RecurKind> Operations = findOperations(Inner);
  if (Operations.empty())
    return std::nullopt;
  VariableList Sums = Inner.describeCarried();
  for (auto [Sum, Operation] : zip(Sums, Operations))
    Sum.Rule = getMergeRule(Operation);
  return Teams{std::move(Sums), Inner.makeFind()->release(), makeSum(Inner),
               makeFinish(Inner, Operations), IsAlongRows};
}
