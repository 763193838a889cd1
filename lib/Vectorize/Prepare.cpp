// Splits multiply-adds, selects across empty arms, and merges twin variables.

#include "Prepare.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace vmcc;

/// A sum is not recognized through `a * b + c` in one piece. The parts may
/// still be fused later.
static void splitMultiplyAdds(BasicBlock &BB) {
  for (Instruction &I : make_early_inc_range(BB)) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || Call->getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    IRBuilder<> B(Call);
    B.setFastMathFlags(Call->getFastMathFlags());
    B.getFastMathFlags().setAllowContract();
    Call->replaceAllUsesWith(B.CreateFAdd(
        B.CreateFMul(I.getOperand(0), I.getOperand(1)), I.getOperand(2)));
    Call->eraseFromParent();
  }
}

/// SimplifyCFG leaves the branch of an `if` that only assigns, once that sets
/// more than three variables, as an extreme with its position may.
static void selectAcrossEmptyArm(BasicBlock &Join) {
  BasicBlock *IfTrue = nullptr;
  BasicBlock *IfFalse = nullptr;
  BranchInst *Branch = GetIfCondition(&Join, IfTrue, IfFalse);
  auto IsEmpty = [&](BasicBlock *Arm) {
    return Arm == Branch->getParent() || Arm->size() == 1;
  };
  if (!Branch || !IsEmpty(IfTrue) || !IsEmpty(IfFalse))
    return;
  IRBuilder<> B(Branch);
  for (PHINode &Phi : make_early_inc_range(Join.phis())) {
    Phi.replaceAllUsesWith(B.CreateSelect(
        Branch->getCondition(), Phi.getIncomingValueForBlock(IfTrue),
        Phi.getIncomingValueForBlock(IfFalse), Phi.getName()));
    Phi.eraseFromParent();
  }
  Branch->setCondition(B.getTrue());
}

using Twins = SmallSetVector<std::pair<Instruction *, Instruction *>, 4>;

/// Whether two values are the same choices between the same things, given that
/// the pairs in \p Alike are.
static bool chooseAlike(Value *A, Value *B, Twins &Alike) {
  if (A == B)
    return true;
  if (!isa<PHINode, SelectInst>(A) || !isa<Instruction>(B))
    return false;
  auto *First = cast<Instruction>(A);
  auto *Second = cast<Instruction>(B);
  if (!Alike.insert({First, Second}))
    return true;
  if (!First->isSameOperationAs(Second) ||
      First->getParent() != Second->getParent())
    return false;
  return all_of(First->operands(), [&](Use &U) {
    auto *Phi = dyn_cast<PHINode>(First);
    Value *Other = Phi ? cast<PHINode>(Second)->getIncomingValueForBlock(
                             Phi->getIncomingBlock(U))
                       : Second->getOperand(U.getOperandNo());
    return chooseAlike(U, Other, Alike);
  });
}

/// LICM and scalar promotion may each have made a variable of one place.
static void mergeTwinVariables(BasicBlock &Header) {
  SmallVector<WeakTrackingVH> Dead;
  for (PHINode &First : Header.phis())
    for (PHINode &Second : Header.phis()) {
      Twins Alike;
      if (First.use_empty() || Second.use_empty() ||
          !chooseAlike(&First, &Second, Alike))
        continue;
      for (auto [Kept, Twin] : Alike) {
        if (Twin->comesBefore(Kept))
          std::swap(Kept, Twin);
        Twin->replaceAllUsesWith(Kept);
        Dead.emplace_back(Twin);
      }
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

void vmcc::prepareNest(Loop &Nest) {
  for (BasicBlock *BB : Nest.blocks()) {
    splitMultiplyAdds(*BB);
    selectAcrossEmptyArm(*BB);
  }
  for (Loop *L : Nest.getLoopsInPreorder())
    mergeTwinVariables(*L->getHeader());
}
