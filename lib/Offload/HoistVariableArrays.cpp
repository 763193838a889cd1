// Moves a variable-length array out of the loop that declares it:
//
//   for (i ...) {                  double w[m];
//     double w[m];         =>      for (i ...)
//     ...                            ...
//   }
//
// A thread cannot allocate one. Outside, it is a scratch array like any other,
// of which the scheduler gives each iteration a copy. A lifetime marker stays
// behind, to say that no value in it outlives an iteration.

#include "vmcc/Offload/Offload.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;

namespace {
/// The one scope with such arrays in a loop.
struct Scope {
  IntrinsicInst *Save = nullptr;
  SmallVector<AllocaInst *> Arrays;
  SmallVector<Instruction *> Restores;
};
} // namespace

static std::optional<Scope> findScope(Loop &L) {
  Scope Found;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      auto *Call = dyn_cast<CallBase>(&I);
      Intrinsic::ID ID =
          Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
      if (auto *Array = dyn_cast<AllocaInst>(&I))
        Found.Arrays.push_back(Array);
      else if (ID == Intrinsic::stackrestore)
        Found.Restores.push_back(Call);
      else if (ID == Intrinsic::stacksave && !Found.Save)
        Found.Save = cast<IntrinsicInst>(Call);
      else if (Call && (ID == Intrinsic::stacksave || !Call->willReturn()))
        return std::nullopt;
    }
  bool HasMoved = false;
  auto IsMovable = [&](AllocaInst *Array) {
    return Array->getParent() == Found.Save->getParent() &&
           Found.Save->comesBefore(Array) &&
           L.makeLoopInvariant(Array->getArraySize(), HasMoved);
  };
  auto IsOwn = [&](Instruction *I) { return I->getOperand(0) == Found.Save; };
  // Rotation can leave the end of the last scope after the loop.
  auto IsInside = [&](User *U) { return L.contains(cast<Instruction>(U)); };
  if (Found.Save && all_of(Found.Save->users(), IsInside) &&
      all_of(Found.Arrays, IsMovable) && all_of(Found.Restores, IsOwn))
    return Found;
  return std::nullopt;
}

/// The invariant condition under which an iteration of \p L runs \p BB, or
/// null. A size means nothing where the source does not use it.
static Value *emitGuard(const Loop &L, BasicBlock &BB, IRBuilderBase &B) {
  if (&BB == L.getHeader())
    return B.getTrue();
  auto *Branch = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
  if (BB.getSinglePredecessor() != L.getHeader() || !Branch ||
      !Branch->isConditional() || !L.isLoopInvariant(Branch->getCondition()))
    return nullptr;
  return Branch->getSuccessor(0) == &BB ? Branch->getCondition()
                                        : B.CreateNot(Branch->getCondition());
}

static void hoistFrom(Loop &L) {
  // After a `break`, the array may still be in scope.
  if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch() ||
      !L.getExitBlock())
    return;
  std::optional<Scope> S = findScope(L);
  if (!S)
    return;
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  Value *Runs = emitGuard(L, *S->Save->getParent(), B);
  if (!Runs)
    return;
  S->Save->moveBefore(B.GetInsertPoint());
  for (AllocaInst *Array : S->Arrays) {
    if (none_of(Array->users(), IsaPred<LifetimeIntrinsic>))
      IRBuilder<>(Array->getNextNode()).CreateLifetimeStart(Array);
    Value *Size = Array->getArraySize();
    if (Runs != B.getTrue())
      Array->setOperand(
          0,
          B.CreateSelect(Runs, Size, Constant::getNullValue(Size->getType())));
    Array->moveBefore(B.GetInsertPoint());
  }
  for (Instruction *Restore : S->Restores)
    Restore->eraseFromParent();
  B.SetInsertPoint(L.getExitBlock()->getFirstInsertionPt());
  B.CreateStackRestore(S->Save);
}

PreservedAnalyses HoistVariableArraysPass::run(Function &F,
                                               FunctionAnalysisManager &FAM) {
  auto Loops = FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder();
  for (Loop *L : reverse(Loops))
    hoistFrom(*L);
  return PreservedAnalyses::none();
}
