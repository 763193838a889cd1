// Reserved, saved and preferred registers, and the addresses of stack slots.

#include "VMIPSRegisterInfo.h"

#include "VMIPSSubtarget.h"
#include "VMIPSVectorInstr.h"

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

/// An in-order sum holds its vector for several chimes. In the register that is
/// used last, it does not hold up the next strip's first load.
bool VMIPSRegisterInfo::getRegAllocationHints(
    Register Virtual, ArrayRef<MCPhysReg> Order,
    SmallVectorImpl<MCPhysReg> &Hints, const MachineFunction &MF,
    const VirtRegMap *VRM, const LiveRegMatrix *Matrix) const {
  TargetRegisterInfo::getRegAllocationHints(Virtual, Order, Hints, MF, VRM,
                                            Matrix);
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto IsSerial = [](const MachineInstr &User) {
    const vmcc::vmips::InstructionInfo *Row = VMIPS::getRow(User);
    return Row && Row->IsSerial;
  };
  if (Hints.empty() && VMIPS::isVectorRegister(Virtual, MRI) &&
      any_of(MRI.use_nodbg_instructions(Virtual), IsSerial))
    append_range(Hints, reverse(Order));
  return false;
}
