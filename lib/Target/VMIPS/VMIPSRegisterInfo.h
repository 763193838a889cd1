// The roles of the registers.

#ifndef VMCC_LIB_TARGET_VMIPS_VMIPSREGISTERINFO_H
#define VMCC_LIB_TARGET_VMIPS_VMIPSREGISTERINFO_H

#include "MC/VMIPSMCTargetDesc.h"

#include "llvm/CodeGen/TargetRegisterInfo.h"

#define GET_REGINFO_HEADER
#include "VMIPSGenRegisterInfo.inc"

namespace llvm {

namespace VMIPS {
/// Holds a value from one instruction to the next, after register allocation.
inline constexpr MCRegister Scratch = R1;
inline constexpr MCRegister BasePointer = R28;
inline constexpr MCRegister StackPointer = R29;
inline constexpr MCRegister FramePointer = R30;
inline constexpr MCRegister ReturnAddress = R31;
} // namespace VMIPS

class VMIPSRegisterInfo : public VMIPSGenRegisterInfo {
public:
  VMIPSRegisterInfo() : VMIPSGenRegisterInfo(VMIPS::ReturnAddress) {}

  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override;
  const uint32_t *getCallPreservedMask(const MachineFunction &,
                                       CallingConv::ID) const override;
  BitVector getReservedRegs(const MachineFunction &MF) const override;
  Register getFrameRegister(const MachineFunction &MF) const override;
  bool eliminateFrameIndex(MachineBasicBlock::iterator MI, int SPAdjustment,
                           unsigned SlotOperand, RegScavenger *) const override;

  bool getRegAllocationHints(Register Virtual, ArrayRef<MCPhysReg> Order,
                             SmallVectorImpl<MCPhysReg> &Hints,
                             const MachineFunction &MF, const VirtRegMap *VRM,
                             const LiveRegMatrix *Matrix) const override;

  const TargetRegisterClass *getPointerRegClass(unsigned) const override {
    return &VMIPS::GPRRegClass;
  }
  const TargetRegisterClass *
  getLargestLegalSuperClass(const TargetRegisterClass *RC,
                            const MachineFunction &) const override;
};

} // namespace llvm

#endif
