// Reads and writes a vector instruction's mask, length and old value.

#include "VMIPSVectorInstr.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::VMIPS;
using vmcc::vmips::Operation;

/// The operations that compute a value from values come first in their list.
static constexpr Operation LastArithmetic = Operation::MultiplyAdd;

VectorInstr::VectorInstr(MachineInstr &MI)
    : MI(&MI), Row(getRow(MI)),
      LengthIndex(MI.getDesc().getNumOperands() - (hasOldOperand() ? 2 : 1)) {}

std::optional<VectorInstr> VectorInstr::get(MachineInstr &MI) {
  if (MI.getDesc().TSFlags & HasLength)
    return VectorInstr(MI);
  return std::nullopt;
}

Register VectorInstr::mask() const {
  return readsMask() ? maskOperand().getReg() : Register();
}

Length VectorInstr::length() const {
  const MachineOperand &Operand = MI->getOperand(LengthIndex);
  return Operand.isReg() ? Length{.Reg = Operand.getReg()}
                         : Length{.Count = Operand.getImm()};
}

Register VectorInstr::old() const {
  return hasOldOperand() && !oldOperand().isUndef() ? oldOperand().getReg()
                                                    : Register();
}

void VectorInstr::setLength(Length L) const {
  MachineOperand &Operand = MI->getOperand(LengthIndex);
  if (L.Reg)
    Operand.ChangeToRegister(L.Reg, /*isDef=*/false);
  else
    Operand.ChangeToImmediate(L.Count);
}

bool VectorInstr::isElementwise() const {
  return Row && Row->Op <= LastArithmetic && !Row->isReduction();
}

bool VectorInstr::isMaskOptional() const {
  // Of the instructions that touch no memory, only a division can fail.
  return isElementwise() && !old() && !MI->isConvergent();
}

static bool isIn(const TargetRegisterClass &Class, Register Reg,
                 const MachineRegisterInfo &MRI) {
  return Reg.isVirtual() ? Class.hasSubClassEq(MRI.getRegClass(Reg))
                         : Class.contains(Reg);
}

bool VMIPS::isVectorRegister(Register Reg, const MachineRegisterInfo &MRI) {
  return isIn(VRRegClass, Reg, MRI);
}

bool VMIPS::isMaskRegister(Register Reg, const MachineRegisterInfo &MRI) {
  return isIn(MRRegClass, Reg, MRI);
}

bool VMIPS::hasVectorInstructions(const MachineFunction &MF) {
  return any_of(MF, [](const MachineBasicBlock &MBB) {
    return any_of(MBB, [](const MachineInstr &MI) {
      return MI.getDesc().TSFlags & HasLength;
    });
  });
}
