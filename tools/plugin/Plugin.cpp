// Lets opt run each of our passes by name, and llc use the VMIPS target:
//
//   opt -load-pass-plugin VMCCPlugin.so -passes=vmcc-vectorize
//   llc -load VMCCPlugin.so -march=vmips

#include "MakePortable.h"
#include "vmcc/Analysis/Dependence.h"
#include "vmcc/Config.h"
#include "vmcc/Frontend/Canonicalize.h"
#include "vmcc/Machine/MachineKeys.h"
#include "vmcc/Offload/Offload.h"
#include "vmcc/Report/Printers.h"
#include "vmcc/Scalar/Scalar.h"
#include "vmcc/Target/VMIPS/CodeGen.h"
#include "vmcc/Vectorize/Vectorize.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace vmcc;

static Machine TheMachine;
static LoopReport TheReport;
// llc calls nothing in a library that it loads.
[[maybe_unused]] static const bool HasTarget = (vmips::registerTarget(), true);

static cl::list<std::string> MachineSettings(
    "vmcc-set", cl::desc("Set keys of the machine that the passes work for"),
    cl::value_desc("KEY=VALUE"), cl::callback([](const std::string &Settings) {
      ExitOnError("-vmcc-set: ")(applyMachineSettings(TheMachine, Settings));
    }));

namespace {
/// Gives the report the source's loops and names, as the driver does first.
struct ReadSourcePass : PassInfoMixin<ReadSourcePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    TheReport.addSource(M);
    return PreservedAnalyses::all();
  }
};

/// Leaves the host's half in the module, and prints the kernels' IR.
struct OffloadAndPrintPass : PassInfoMixin<OffloadAndPrintPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    OffloadResult Result;
    PreservedAnalyses Kept =
        OffloadPass({}, canonicalizeLoops(RowLoads::Keep), TheReport, Result)
            .run(M, MAM);
    errs() << *Result.Device.Code;
    return Kept;
  }
};

struct PrintReportPass : PassInfoMixin<PrintReportPass> {
  PreservedAnalyses run(Module &, ModuleAnalysisManager &) {
    printTextReport(TheReport, errs());
    return PreservedAnalyses::all();
  }
};
} // namespace

using Pipeline = ArrayRef<PassBuilder::PipelineElement>;

static bool parseModulePass(StringRef Name, ModulePassManager &Passes,
                            PassBuilder &Builder) {
#define MODULE_PASS(NAME, CREATE)                                              \
  if (Name == NAME) {                                                          \
    Passes.addPass(CREATE);                                                    \
    return true;                                                               \
  }
#define MODULE_PIPELINE(NAME, BUILD)                                           \
  if (Name == NAME) {                                                          \
    BUILD(Passes, Builder);                                                    \
    return true;                                                               \
  }
#include "PassRegistry.def"
  return false;
}

static bool parseFunctionPass(StringRef Name, FunctionPassManager &Passes,
                              Pipeline) {
#define FUNCTION_PASS(NAME, CREATE)                                            \
  if (Name == NAME) {                                                          \
    Passes.addPass(CREATE);                                                    \
    return true;                                                               \
  }
#include "PassRegistry.def"
  return false;
}

static void registerCallbacks(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(
      [&Builder](StringRef Name, ModulePassManager &Passes, Pipeline) {
        return parseModulePass(Name, Passes, Builder);
      });
  Builder.registerPipelineParsingCallback(parseFunctionPass);
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "vmcc", VMCC_VERSION, registerCallbacks};
}
