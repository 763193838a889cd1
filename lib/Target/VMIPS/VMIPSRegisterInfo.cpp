// Reserved and saved registers, and the addresses of stack slots.

#include "VMIPSRegisterInfo.h"

#include "VMIPSSubtarget.h"

#define GET_REGINFO_TARGET_DESC
#include "VMIPSGenRegisterInfo.inc"

using namespace llvm;

const MCPhysReg *
VMIPSRegisterInfo::getCalleeSavedRegs(const MachineFunction *) const {
  return CalleeSavedScalars_SaveList;
}

const uint32_t *VMIPSRegisterInfo::getCallPreservedMask(const MachineFunction &,
                                                        CallingConv::ID) const {
  return CalleeSavedScalars_RegMask;
}

BitVector VMIPSRegisterInfo::getReservedRegs(const MachineFunction &MF) const {
  BitVector Reserved(getNumRegs());
  for (MCRegister Reg : std::initializer_list<MCRegister>{
           VMIPS::R0, VMIPS::Scratch, VMIPS::StackPointer, VMIPS::ReturnAddress,
           VMIPS::VM, VMIPS::VLR, VMIPS::FCC})
    Reserved.set(Reg);
  if (getFrameLowering(MF)->hasFP(MF))
    Reserved.set(VMIPS::FramePointer);
  if (getFrameLowering(MF)->hasBasePointer(MF))
    Reserved.set(VMIPS::BasePointer);
  return Reserved;
}

Register VMIPSRegisterInfo::getFrameRegister(const MachineFunction &MF) const {
  return getFrameLowering(MF)->hasFP(MF) ? VMIPS::FramePointer
                                         : VMIPS::StackPointer;
}

bool VMIPSRegisterInfo::eliminateFrameIndex(MachineBasicBlock::iterator MI, int,
                                            unsigned SlotOperand,
                                            RegScavenger *) const {
  const MachineFunction &MF = *MI->getMF();
  MachineOperand &Slot = MI->getOperand(SlotOperand);
  // The operands are in written order: `8(R29)`, but `R29,#8`.
  MachineOperand &Offset = MI->getOperand(
      MI->getOpcode() == VMIPS::DADDIU ? SlotOperand + 1 : SlotOperand - 1);
  Register Base;
  StackOffset FromBase =
      getFrameLowering(MF)->getFrameIndexReference(MF, Slot.getIndex(), Base);
  Slot.ChangeToRegister(Base, /*isDef=*/false);
  Offset.setImm(Offset.getImm() + FromBase.getFixed());
  return false;
}

const TargetRegisterClass *
VMIPSRegisterInfo::getLargestLegalSuperClass(const TargetRegisterClass *RC,
                                             const MachineFunction &) const {
  return VMIPS::VRRegClass.hasSubClass(RC) ? &VMIPS::VRRegClass : RC;
}
