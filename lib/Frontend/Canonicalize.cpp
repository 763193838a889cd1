// The pipeline in front of the analysis. It leaves out what would hide
// parallelism or the source's shape: PRE turns `a[i-1]` into a scalar
// recurrence, unrolling and unswitching multiply the loops, jump threading can
// make their bodies irreducible, and widening the induction variables loses
// the `nsw` flags that make `int` subscripts exact.

#include "vmcc/Frontend/Canonicalize.h"

#include "vmcc/Support/ComplexHelpers.h"

#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/FunctionAttrs.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"
#include "llvm/Transforms/IPO/InferFunctionAttrs.h"
#include "llvm/Transforms/IPO/Inliner.h"
#include "llvm/Transforms/IPO/SCCP.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/LowerConstantIntrinsics.h"
#include "llvm/Transforms/Scalar/LowerExpectIntrinsic.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Scalar/TailRecursionElimination.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace vmcc;

/// LLVM's -O3 value.
static constexpr int InlineThreshold = 250;
/// A call that stays in a loop keeps it scalar. Elsewhere such a threshold
/// would only make huge functions, which are slow to compile.
static constexpr int InlineThresholdInLoops = 500;

namespace {
/// Gives the inline hint to each function that a loop calls, however
/// indirectly.
struct HintLoopCalleesPass : PassInfoMixin<HintLoopCalleesPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    SmallPtrSet<Function *, 16> Seen;
    SmallVector<Function *> Callees;
    auto AddCallees = [&](BasicBlock &Block) {
      for (Instruction &I : Block)
        if (auto *Call = dyn_cast<CallBase>(&I))
          if (Function *Callee = Call->getCalledFunction();
              Callee && !Callee->isDeclaration() && Seen.insert(Callee).second)
            Callees.push_back(Callee);
    };
    auto &FAM =
        MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    for (Function &F : M)
      if (!F.isDeclaration())
        for (Loop *L : FAM.getResult<LoopAnalysis>(F))
          for (BasicBlock *Block : L->blocks())
            AddCallees(*Block);
    while (!Callees.empty()) {
      Function *Callee = Callees.pop_back_val();
      Callee->addFnAttr(Attribute::InlineHint);
      for_each(*Callee, AddCallees);
    }
    return PreservedAnalyses::all();
  }
};

/// Clang calls these for complex arithmetic, and says nothing of their effects.
struct DescribeComplexHelpersPass : PassInfoMixin<DescribeComplexHelpersPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    for (Function &F : M)
      if (F.isDeclaration() && !F.hasStructRetAttr() &&
          (isComplexProduct(F) || isComplexQuotient(F))) {
        F.setDoesNotAccessMemory();
        F.setDoesNotThrow();
        F.setWillReturn();
      }
    return PreservedAnalyses::none();
  }
};
} // namespace

static FunctionPassManager simplifyScalars() {
  FunctionPassManager FPM;
  FPM.addPass(SROAPass(SROAOptions::ModifyCFG));
  FPM.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  FPM.addPass(SimplifyCFGPass());
  FPM.addPass(InstCombinePass());
  // A helper that calls itself last becomes a loop, and can be inlined.
  FPM.addPass(TailCallElimPass());
  return FPM;
}

FunctionPassManager vmcc::canonicalizeLoops(RowLoads Rows) {
  // Rotation would copy a load of the loop's bound and make a phi of the two,
  // so that load leaves first. Others can only once the loop is known to run.
  LoopPassManager LPM;
  LPM.addPass(LICMPass(LICMOptions()));
  LPM.addPass(LoopRotatePass());
  LPM.addPass(LICMPass(LICMOptions()));

  FunctionPassManager FPM;
  FPM.addPass(LowerConstantIntrinsicsPass());
  FPM.addPass(ExpandSmallCopiesPass());
  FPM.addPass(SimplifyCFGPass());
  FPM.addPass(
      createFunctionToLoopPassAdaptor(std::move(LPM), /*UseMemorySSA=*/true));
  FPM.addPass(HoistGuardedLoadsPass(Rows));
  FPM.addPass(SROAPass(SROAOptions::ModifyCFG));
  // Once the test of `j = i + 1` is one with that of the next `i`, SimplifyCFG
  // would make the inner loop's guard an exit from the outer loop.
  FPM.addPass(SimplifyCFGPass());
  FPM.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  FPM.addPass(InstCombinePass());
  FPM.addPass(DSEPass());
  FPM.addPass(LoopSimplifyPass());
  FPM.addPass(UntangleRecurrencesPass());
  // The adaptor leaves the loops in LoopSimplify and LCSSA form.
  FPM.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                              /*UseMemorySSA=*/true));
  return FPM;
}

void vmcc::addCanonicalizationPasses(ModulePassManager &MPM, PassBuilder &PB,
                                     RowLoads Rows) {
  MPM.addPass(InferFunctionAttrsPass());
  MPM.addPass(DescribeComplexHelpersPass());

  FunctionPassManager Early;
  Early.addPass(LowerExpectIntrinsicPass());
  Early.addPass(SROAPass(SROAOptions::ModifyCFG));
  Early.addPass(SimplifyCFGPass());
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(Early)));
  MPM.addPass(KeepZeroDivisorsPass());

  // Sizes that reach a static function as constants become constant bounds.
  MPM.addPass(IPSCCPPass(IPSCCPOptions(/*AllowFuncSpec=*/false)));
  MPM.addPass(GlobalOptPass());

  MPM.addPass(HintLoopCalleesPass());
  InlineParams Params = getInlineParams(InlineThreshold);
  Params.HintThreshold = InlineThresholdInLoops;
  ModuleInlinerWrapperPass Inliner(Params);
  Inliner.addModulePass(RequireAnalysisPass<ProfileSummaryAnalysis, Module>());
  Inliner.getPM().addPass(createCGSCCToFunctionPassAdaptor(simplifyScalars()));
  Inliner.getPM().addPass(PostOrderFunctionAttrsPass());
  MPM.addPass(std::move(Inliner));
  MPM.addPass(GlobalOptPass());
  MPM.addPass(GlobalDCEPass());
  // For what needs the program inlined, and its loops as written.
  PB.invokeOptimizerEarlyEPCallbacks(MPM, OptimizationLevel::O2,
                                     ThinOrFullLTOPhase::None);

  // A static array whose address never escapes overlaps no pointer.
  MPM.addPass(RequireAnalysisPass<GlobalsAA, Module>());
  MPM.addPass(
      createModuleToFunctionPassAdaptor(InvalidateAnalysisPass<AAManager>()));
  MPM.addPass(createModuleToFunctionPassAdaptor(canonicalizeLoops(Rows)));
}
