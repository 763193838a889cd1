// Registers the target with LLVM, and runs its passes on a module.

#include "vmcc/Target/VMIPS/CodeGen.h"

#include "VMIPS.h"
#include "VMIPSTargetMachine.h"
#include "vmcc/Machine/MachineKeys.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace vmcc;

static cl::opt<std::string>
    MachineSettings("vmips-machine", cl::value_desc("key=value,..."),
                    cl::desc("The VMIPS machine that llc compiles for"),
                    cl::Hidden);

static TargetMachine *createForLLC(const Target &, const Triple &, StringRef,
                                   StringRef, const TargetOptions &Options,
                                   std::optional<Reloc::Model>,
                                   std::optional<CodeModel::Model>,
                                   CodeGenOptLevel Level, bool) {
  Machine Description;
  if (!MachineSettings.empty())
    if (Error Failure = applyMachineSettings(Description, MachineSettings))
      reportFatalUsageError(std::move(Failure));
  return new VMIPSTargetMachine(Description, Options, Level);
}

void vmips::registerTarget() {
  Target &T = getTheVMIPSTarget();
  if (T.hasTargetMachine())
    return;
  // No triple selects VMIPS: the one that it carries belongs to real MIPS.
  TargetRegistry::RegisterTarget(T, "vmips", "Vector MIPS", "VMIPS",
                                 [](Triple::ArchType) { return false; });
  TargetRegistry::RegisterTargetMachine(T, createForLLC);
  registerVMIPSMCLayer();
  registerVMIPSAsmPrinter();

  PassRegistry &Passes = *PassRegistry::getPassRegistry();
  initializeVMIPSFoldVectorsPass(Passes);
  initializeVMIPSBalanceUnitsPass(Passes);
  initializeVMIPSNarrowVectorsPass(Passes);
  initializeVMIPSDefineOldValuesPass(Passes);
  initializeVMIPSNarrowCopiesPass(Passes);
  initializeVMIPSKeepMasksInVMPass(Passes);
  initializeVMIPSWriteControlsPass(Passes);
}

std::unique_ptr<TargetMachine>
vmips::createTargetMachine(const Machine &Description, CodeGenOptLevel Level) {
  registerTarget();
  return std::make_unique<VMIPSTargetMachine>(Description, TargetOptions(),
                                              Level);
}

void vmips::emitAssembly(Module &M, TargetMachine &Target,
                         raw_pwrite_stream &Out, const EmitOptions &Options) {
  static_cast<VMIPSTargetMachine &>(Target).Emission = Options;
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(Target.getTargetTriple()));
  if (Target.addPassesToEmitFile(Passes, Out, nullptr,
                                 CodeGenFileType::AssemblyFile))
    report_fatal_error("the VMIPS target cannot write assembly");
  Passes.run(M);
}
