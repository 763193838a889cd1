// Makes direct calls of one through a pointer, where the whole program gives
// the pointer only a few values:
//
//   y[i] = act(z);    =>    y[i] = act == relu ? relu(z) : ident(z);

#include "vmcc/Offload/Offload.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/CalledValuePropagation.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;
using namespace vmcc;

static SmallVector<CallBase *> findIndirectCalls(Module &M,
                                                 FunctionAnalysisManager &FAM) {
  SmallVector<CallBase *> Calls;
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasOptNone())
      for (Loop *L : FAM.getResult<LoopAnalysis>(F))
        for (BasicBlock *BB : L->blocks())
          for (Instruction &I : *BB)
            if (auto *Call = dyn_cast<CallInst>(&I);
                Call && Call->isIndirectCall() && !Call->isMustTailCall())
              Calls.push_back(Call);
  return Calls;
}

static bool promote(CallBase &Call) {
  const MDNode *Known = Call.getMetadata(LLVMContext::MD_callees);
  if (!Known)
    return false;
  auto Callees = map_to_vector(Known->operands(), [](const MDOperand &Callee) {
    return mdconst::extract<Function>(Callee);
  });
  if (any_of(Callees, [&](const Function *F) {
        return F->getFunctionType() != Call.getFunctionType();
      }))
    return false;
  for (Function *Callee : drop_end(Callees))
    promoteCallWithIfThenElse(Call, Callee);
  promoteCall(Call, Callees.back());
  return true;
}

PreservedAnalyses PromoteIndirectCallsPass::run(Module &M,
                                                ModuleAnalysisManager &MAM) {
  SmallVector<CallBase *> Calls = findIndirectCalls(
      M, MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  if (Calls.empty())
    return PreservedAnalyses::all();
  CalledValuePropagationPass().run(M, MAM);
  if (count_if(Calls, [](CallBase *Call) { return promote(*Call); }) == 0)
    return PreservedAnalyses::all();
  MAM.invalidate(M, PreservedAnalyses::none());
  ModulePassManager Inlining;
  Inlining.addPass(InlineHelpersPass());
  Inlining.addPass(AlwaysInlinerPass());
  Inlining.run(M, MAM);
  return PreservedAnalyses::none();
}
