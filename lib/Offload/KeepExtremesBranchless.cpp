// LLVM's x86 back end turns the conditional moves on a loop's critical path
// into branches, which it takes to be predictable. The integer maxima of
// dynamic programming are not: Smith-Waterman then takes three times as long as
// gcc's build. A `select` can say so, where a call of `llvm.smax` cannot.

#include "vmcc/Offload/Offload.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace vmcc;

static void expand(MinMaxIntrinsic &Extreme) {
  IRBuilder<> B(&Extreme);
  Value *Left = Extreme.getLHS(), *Right = Extreme.getRHS();
  Instruction *Choice = B.Insert(SelectInst::Create(
      B.CreateICmp(Extreme.getPredicate(), Left, Right), Left, Right));
  Choice->setMetadata(LLVMContext::MD_unpredictable,
                      MDBuilder(B.getContext()).createUnpredictable());
  Extreme.replaceAllUsesWith(Choice);
  Extreme.eraseFromParent();
}

PreservedAnalyses
KeepExtremesBranchlessPass::run(Function &F, FunctionAnalysisManager &FAM) {
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  for (BasicBlock &BB : F)
    if (const Loop *L = LI.getLoopFor(&BB); L && L->isInnermost())
      for (Instruction &I : make_early_inc_range(BB))
        if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I);
            Extreme && I.getType()->isIntegerTy())
          expand(*Extreme);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
