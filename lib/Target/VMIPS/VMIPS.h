// The passes of the VMIPS code generator. VMIPSTargetMachine.cpp has their
// order.

#ifndef VMCC_LIB_TARGET_VMIPS_VMIPS_H
#define VMCC_LIB_TARGET_VMIPS_VMIPS_H

namespace vmcc {
struct Machine;
} // namespace vmcc

namespace llvm {

class FunctionPass;
class ModulePass;
class PassRegistry;
class ScheduleDAGInstrs;
class VMIPSTargetMachine;
struct MachineSchedContext;

ModulePass *createVMIPSPrepareModulePass(const vmcc::Machine &Target);
FunctionPass *createVMIPSRewriteVectorsPass(unsigned MVL);
FunctionPass *createVMIPSISelPass(VMIPSTargetMachine &TM);
FunctionPass *createVMIPSFoldVectorsPass();
FunctionPass *createVMIPSBalanceUnitsPass();
FunctionPass *createVMIPSNarrowVectorsPass();
FunctionPass *createVMIPSNarrowCopiesPass();
FunctionPass *createVMIPSKeepMasksInVMPass();
FunctionPass *createVMIPSWriteControlsPass();
FunctionPass *createVMIPSDefineOldValuesPass();
ScheduleDAGInstrs *createVMIPSScheduler(MachineSchedContext *Context);

/// These let llc run a pass by name.
void initializeVMIPSFoldVectorsPass(PassRegistry &);
void initializeVMIPSBalanceUnitsPass(PassRegistry &);
void initializeVMIPSNarrowVectorsPass(PassRegistry &);
void initializeVMIPSDefineOldValuesPass(PassRegistry &);
void initializeVMIPSNarrowCopiesPass(PassRegistry &);
void initializeVMIPSKeepMasksInVMPass(PassRegistry &);
void initializeVMIPSWriteControlsPass(PassRegistry &);

void registerVMIPSAsmPrinter();

} // namespace llvm

#endif
