// Gives LLVM's scheduling graph the latencies of the configured machine.

#include "VMIPSSubtarget.h"

#include "llvm/CodeGen/ScheduleDAG.h"

#define DEBUG_TYPE "vmips-subtarget"

#define GET_SUBTARGETINFO_TARGET_DESC
#define GET_SUBTARGETINFO_CTOR
#include "VMIPSGenSubtargetInfo.inc"

#define GET_SDNODE_DESC
#include "VMIPSGenSDNodeInfo.inc"

using namespace llvm;

VMIPSSelectionDAGInfo::VMIPSSelectionDAGInfo()
    : SelectionDAGGenTargetInfo(VMIPSGenSDNodeInfo) {}

VMIPSSubtarget::VMIPSSubtarget(const TargetMachine &TM,
                               const vmcc::Machine &Description)
    : VMIPSGenSubtargetInfo(TM.getTargetTriple(), "generic", "generic", ""),
      Description(Description), InstrInfo(*this), Lowering(TM, *this) {}

unsigned VMIPSSubtarget::getLatency(const MachineInstr &MI) const {
  const vmcc::vmips::InstructionInfo *Row = VMIPS::getRow(MI);
  if (!Row)
    return MI.isTransient() ? 0 : 1;
  if (!Row->needsUnit())
    return 1;
  return Description.startup(Row->ExecutionUnit, Row->isStore());
}

void VMIPSSubtarget::adjustSchedDependency(SUnit *Def, int, SUnit *, int,
                                           SDep &Dependence,
                                           const TargetSchedModel *) const {
  if (Dependence.getKind() == SDep::Data && Def->isInstr())
    Dependence.setLatency(getLatency(*Def->getInstr()));
}
