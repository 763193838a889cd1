// The order of the code generator's passes, and the sections that it uses.

#include "VMIPSTargetMachine.h"

#include "VMIPS.h"
#include "VMIPSTargetTransformInfo.h"

#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Transforms/Scalar.h"

using namespace llvm;

namespace {

/// Uses only .text, .rodata, .data and .bss: nothing is merged or relocated.
class VMIPSObjectFile : public TargetLoweringObjectFileELF {
public:
  MCSection *SelectSectionForGlobal(const GlobalObject *, SectionKind Kind,
                                    const TargetMachine &) const override {
    if (Kind.isText())
      return TextSection;
    if (Kind.isReadOnly() || Kind.isReadOnlyWithRel())
      return ReadOnlySection;
    return Kind.isBSS() || Kind.isCommon() ? BSSSection : DataSection;
  }

  /// The assembler takes instructions only in .text.
  MCSection *getExplicitSectionGlobal(const GlobalObject *Global,
                                      SectionKind Kind,
                                      const TargetMachine &TM) const override {
    if (Kind.isText())
      return TextSection;
    return TargetLoweringObjectFileELF::getExplicitSectionGlobal(Global, Kind,
                                                                 TM);
  }

  MCSection *getSectionForConstant(const DataLayout &, SectionKind,
                                   const Constant *, Align &) const override {
    return ReadOnlySection;
  }
};

class VMIPSPassConfig : public TargetPassConfig {
public:
  VMIPSPassConfig(VMIPSTargetMachine &TM, PassManagerBase &Passes)
      : TargetPassConfig(TM, Passes) {
    // A loop can end on one of its pointers, and then needs no counter.
    EnableLoopTermFold = true;
  }

  void addIRPasses() override {
    const vmcc::Machine &Target = getTM<VMIPSTargetMachine>().machine();
    addPass(createVMIPSPrepareModulePass(Target));
    // There is one thread.
    addPass(createLowerAtomicPass());
    addPass(createVMIPSRewriteVectorsPass(Target.MVL));
    TargetPassConfig::addIRPasses();
  }

  bool addInstSelector() override {
    addPass(createVMIPSISelPass(getTM<VMIPSTargetMachine>()));
    return false;
  }

  void addPreRegAlloc() override {
    // After loop-invariant code has moved out: once narrowed to a strip's
    // length, it could not.
    if (getOptLevel() != CodeGenOptLevel::None) {
      addPass(createVMIPSFoldVectorsPass());
      addPass(createVMIPSBalanceUnitsPass());
      addPass(createVMIPSNarrowVectorsPass());
    }
    addPass(createVMIPSDefineOldValuesPass());
  }

  // Last, since nothing may move once VM and VLR carry the masks and lengths.
  void addPreEmitPass() override {
    addPass(createVMIPSNarrowCopiesPass());
    addPass(createVMIPSKeepMasksInVMPass());
    addPass(createVMIPSWriteControlsPass());
  }
};

} // namespace

static Triple getTriple() { return Triple(vmcc::vmips::TargetTriple); }

VMIPSTargetMachine::VMIPSTargetMachine(const vmcc::Machine &Description,
                                       const TargetOptions &Options,
                                       CodeGenOptLevel Level)
    : CodeGenTargetMachineImpl(
          getTheVMIPSTarget(), getTriple().computeDataLayout(), getTriple(),
          "generic", "", Options, Reloc::Static, CodeModel::Small, Level),
      ObjectFile(std::make_unique<VMIPSObjectFile>()),
      Subtarget(*this, Description) {
  this->Options.UseInitArray = true;
  this->Options.DisableIntegratedAS = true;
  // Control never runs off the end of a function into the next.
  this->Options.TrapUnreachable = true;
  this->Options.NoTrapAfterNoreturn = true;
  initAsmInfo();
}

TargetPassConfig *
VMIPSTargetMachine::createPassConfig(PassManagerBase &Passes) {
  return new VMIPSPassConfig(*this, Passes);
}

ScheduleDAGInstrs *
VMIPSTargetMachine::createMachineScheduler(MachineSchedContext *Context) const {
  return createVMIPSScheduler(Context);
}

TargetTransformInfo
VMIPSTargetMachine::getTargetTransformInfo(const Function &F) const {
  return TargetTransformInfo(std::make_unique<VMIPSTTIImpl>(*this, F));
}

MachineFunctionInfo *VMIPSTargetMachine::createMachineFunctionInfo(
    BumpPtrAllocator &Allocator, const Function &,
    const TargetSubtargetInfo *) const {
  return new (Allocator) VMIPSFunctionInfo;
}
