// The whole IR pipeline, for both targets:
//
//   1. Canonicalize: bring loops into the form that the analysis reads.
//   2. Vectorize for VMIPS, or offload to the GPU.
//   3. Clean up, and run the scalar optimizations that step 1 held back because
//      they hide parallelism: PRE, unswitching, widening and unrolling.

#include "vmcc/Driver/Pipeline.h"

#include "vmcc/Driver/Session.h"
#include "vmcc/Frontend/Canonicalize.h"
#include "vmcc/Offload/Offload.h"
#include "vmcc/Plan/Sketch.h"
#include "vmcc/Scalar/Scalar.h"
#include "vmcc/Vectorize/Vectorize.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;

/// Step 3 on VMIPS. LLVM's vectorizers are absent, and so is idiom recognition:
/// a call to memset would take a loop out of the report and of the cycle count.
static constexpr StringLiteral ScalarOptimizations =
    // Fold what the vectorizer left, before anything judges a loop's size.
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "jump-threading,correlated-propagation,simplifycfg,tailcallelim,"
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch),"
    "loop(indvars,loop-deletion,loop-unroll-full),"
    // Full unrolling gives local arrays constant subscripts.
    "sroa,gvn,sccp,bdce,instcombine<no-verify-fixpoint>,dse,"
    // This one obeys pragmas, and peels.
    "loop-unroll<O2>";
/// Puts in registers what the overlap tests have freed.
static constexpr StringLiteral Promotion = "loop-mssa(licm),loop-load-elim";
static constexpr StringLiteral LastOptimizations =
    "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    // The copies of an unrolled body differ only in their addresses' offsets.
    "separate-const-offset-from-gep,early-cse,"
    // InstCombine sinks what LICM hoists, so LICM comes after its last run.
    "loop-mssa(licm),div-rem-pairs,adce,simplifycfg<switch-to-lookup>";

static bool hasVectorCode(const BasicBlock *Block) {
  return any_of(*Block, [](const Instruction &I) {
    return isa<VPIntrinsic>(I) || (isa<ScalableVectorType>(I.getType()) &&
                                   !isa<InsertElementInst, PHINode>(I));
  });
}

namespace {
/// Keeps the unroller off vector bodies, whose shape the vectorizer has costed,
/// or off every loop.
struct ForbidUnrollingPass : PassInfoMixin<ForbidUnrollingPass> {
  explicit ForbidUnrollingPass(bool Everywhere) : Everywhere(Everywhere) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
      if (Everywhere || any_of(L->blocks(), hasVectorCode))
        L->setLoopAlreadyUnrolled();
    return PreservedAnalyses::all();
  }

  bool Everywhere;
};
} // namespace

/// Runs on \p M the passes that \p Build adds, and checks the result.
static void
runPasses(Module &M, TargetMachine &TM, const Options &Opts,
          function_ref<void(ModulePassManager &, PassBuilder &)> Build) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager SCCs;
  ModuleAnalysisManager Modules;

  // These honour optnone, and -mllvm -print-after-all and its like.
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Instruments(M.getContext(), /*DebugLogging=*/false);
  Instruments.registerCallbacks(Callbacks, &Modules);

  PipelineTuningOptions Tuning;
  Tuning.LoopUnrolling = Tuning.LoopInterleaving = Opts.Unroll;
  Tuning.LoopVectorization = Tuning.SLPVectorization = Opts.Vectorize;
  PassBuilder Builder(&TM, Tuning, std::nullopt, &Callbacks);
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(SCCs);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, SCCs, Modules);

  ModulePassManager Passes;
  Build(Passes, Builder);
  Passes.addPass(VerifierPass());
  Passes.run(M, Modules);
}

static void addVMIPSPasses(ModulePassManager &Passes, PassBuilder &Builder,
                           Session &S) {
  const Options &Opts = S.Opts;
  if (Opts.OptLevel == 0)
    return Passes.addPass(
        Builder.buildO0DefaultPipeline(OptimizationLevel::O0));

  addCanonicalizationPasses(Passes, Builder);
  if (Opts.LastStage == Stage::Canonicalize)
    return;

  Passes.addPass(SketchDependencesPass(S.Report));
  if (!Opts.Unroll)
    Passes.addPass(createModuleToFunctionPassAdaptor(
        ForbidUnrollingPass(/*Everywhere=*/true)));
  if (Opts.Vectorize) {
    Passes.addPass(
        createModuleToFunctionPassAdaptor(VectorizePass(Opts.VMIPS, S.Report)));
    // Later passes crash obscurely on bad IR, as LLVM has no assertions.
    Passes.addPass(VerifierPass());
  }
  if (Opts.LastStage == Stage::Vectorize)
    return;

  FunctionPassManager CleanUp;
  CleanUp.addPass(ForbidUnrollingPass(/*Everywhere=*/!Opts.Unroll));
  cantFail(Builder.parsePassPipeline(CleanUp, ScalarOptimizations));
  CleanUp.addPass(SeparateAccessesPass(Opts.VMIPS));
  cantFail(Builder.parsePassPipeline(CleanUp, Promotion));
  CleanUp.addPass(UnrollLoopsPass(Opts.VMIPS));
  cantFail(Builder.parsePassPipeline(CleanUp, LastOptimizations));
  CleanUp.addPass(PipelineLoopsPass(Opts.VMIPS));
  CleanUp.addPass(StartLoadsEarlyPass());
  Passes.addPass(createModuleToFunctionPassAdaptor(std::move(CleanUp),
                                                   /*EagerlyInvalidate=*/true));
  Passes.addPass(GlobalDCEPass());
}

void vmcc::optimizeForVMIPS(Module &M, TargetMachine &TM, Session &S) {
  S.Report.addSource(M);
  runPasses(M, TM, S.Opts,
            [&](ModulePassManager &Passes, PassBuilder &Builder) {
              addVMIPSPasses(Passes, Builder, S);
            });
}

static constexpr StringLiteral OptLevelFlag = "vmcc.opt-level";
static constexpr StringLiteral DebugInfoFlag = "vmcc.debug-info";

static uint32_t readFlag(const Module &M, StringRef Name) {
  auto *Value = mdconst::extract_or_null<ConstantInt>(M.getModuleFlag(Name));
  return Value ? Value->getZExtValue() : 0;
}

void vmcc::recordHostOptions(Module &M, const Options &Opts) {
  auto Raise = [&](StringRef Name, uint32_t Value) {
    M.setModuleFlag(Module::Max, Name, std::max(Value, readFlag(M, Name)));
  };
  Raise(OptLevelFlag, Opts.OptLevel);
  Raise(DebugInfoFlag, Opts.DebugInfo);
}

/// Step 1 for CUDA, where the whole program is at hand and a kernel can call no
/// library.
static void addPassesBeforeOffload(ModulePassManager &Passes,
                                   PassBuilder &Builder) {
  Passes.addPass(
      createModuleToFunctionPassAdaptor(ExpandComplexProductsPass()));
  Passes.addPass(InlineHelpersPass());
  // These run after inlining, and before LICM.
  Builder.registerOptimizerEarlyEPCallback([](ModulePassManager &Inlined, auto,
                                              auto) {
    Inlined.addPass(PromoteIndirectCallsPass());
    Inlined.addPass(createModuleToFunctionPassAdaptor(ExpandSmallCopiesPass()));
    Inlined.addPass(createModuleToFunctionPassAdaptor(ExpandRowCopiesPass()));
    Inlined.addPass(TellObjectsApartPass());
    Inlined.addPass(
        createModuleToFunctionPassAdaptor(PromoteAccumulatorsPass()));
  });
  addCanonicalizationPasses(Passes, Builder, RowLoads::Keep);
  Passes.addPass(createModuleToFunctionPassAdaptor(HoistVariableArraysPass()));
}

void vmcc::optimizeForHost(
    Module &M, TargetMachine &TM, Session &S,
    function_ref<void(ModulePassManager &)> AddOffloadPasses) {
  const Options &Opts = S.Opts;
  S.Report.addSource(M);
  if (Opts.Vectorize && AddOffloadPasses)
    runPasses(M, TM, Opts,
              [&](ModulePassManager &Passes, PassBuilder &Builder) {
                addPassesBeforeOffload(Passes, Builder);
                Passes.addPass(SketchDependencesPass(S.Report));
                if (Opts.LastStage != Stage::Canonicalize)
                  AddOffloadPasses(Passes);
              });
  if (Opts.LastStage != Stage::CleanUp)
    return;

  recordHostOptions(M, Opts);
  if (!readFlag(M, DebugInfoFlag))
    StripDebugInfo(M);
  // What stays on the CPU gets all that clang would do for it.
  const OptimizationLevel Levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  runPasses(M, TM, Opts, [&](ModulePassManager &Passes, PassBuilder &Builder) {
    Builder.registerVectorizerStartEPCallback(
        [](FunctionPassManager &Before, auto) {
          Before.addPass(HoistGuardedDivisionsPass());
        });
    Passes.addPass(Builder.buildPerModuleDefaultPipeline(
        Levels[readFlag(M, OptLevelFlag)]));
    Passes.addPass(
        createModuleToFunctionPassAdaptor(KeepExtremesBranchlessPass()));
  });
}
