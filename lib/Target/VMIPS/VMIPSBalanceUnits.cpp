// Moves work off the busiest unit of a block. Indices are scaled by shifts,
// which queue for the integer unit while the multiplier may have nothing to do:
//
//   SLLVS.L V1,V3,3            MULVS.L V1,V3,8
//   SLLVS.L V2,V3,2     =>     SLLVS.L V2,V3,2

#include "VMIPSSubtarget.h"
#include "VMIPSVectorPass.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::VMIPS;
using namespace vmcc;
using namespace vmcc::vmips;

/// Returns whether \p Shift was a left shift by a constant.
static bool turnIntoProduct(MachineInstr &Shift) {
  const InstructionInfo &Row = *getRow(Shift);
  if (Row.Op != Operation::ShiftLeft)
    return false;
  MachineRegisterInfo &MRI = Shift.getMF()->getRegInfo();
  Register Amount = Shift.getOperand(2).getReg();
  MachineInstr *Constant =
      Amount.isVirtual() ? MRI.getVRegDef(Amount) : nullptr;
  if (!Constant || Constant->getOpcode() != VMIPS::DADDIU ||
      !Constant->getOperand(1).isReg() ||
      Constant->getOperand(1).getReg() != VMIPS::R0 ||
      !Constant->getOperand(2).isImm())
    return false;
  uint64_t Bits = Constant->getOperand(2).getImm();
  if (Bits >= 8 * sizeInBytes(Row.Type) - 1)
    return false;

  const TargetInstrInfo &TII = *Shift.getMF()->getSubtarget().getInstrInfo();
  Register Factor = MRI.cloneVirtualRegister(Amount);
  BuildMI(*Constant->getParent(), Constant, Constant->getDebugLoc(),
          Constant->getDesc(), Factor)
      .addReg(VMIPS::R0)
      .addImm(int64_t(1) << Bits);
  Shift.setDesc(TII.get(*findOpcode([&](const InstructionInfo &Other) {
    return Other.Op == Operation::Multiply && Other.Type == Row.Type &&
           Other.Syntax == Row.Syntax;
  })));
  Shift.getOperand(2).ChangeToRegister(Factor, /*isDef=*/false);
  if (MRI.use_empty(Amount))
    Constant->eraseFromParent();
  return true;
}

static void balance(MachineBasicBlock &MBB, const Machine &Target) {
  std::array<double, NumUnits> Chimes = {};
  SmallVector<MachineInstr *> Vectors;
  for (MachineInstr &MI : MBB)
    if (const InstructionInfo *Row = getRow(MI); Row && Row->IsVector) {
      Chimes[unsigned(Row->ExecutionUnit)] +=
          1.0 / Target.unitCount(Row->ExecutionUnit);
      Vectors.push_back(&MI);
    }

  double Integer = std::exchange(Chimes[unsigned(Unit::Integer)], 0);
  double &Multiply = Chimes[unsigned(Unit::Multiply)];
  for (MachineInstr *MI : Vectors)
    if (Integer > *max_element(Chimes) && Integer > Multiply + 1 &&
        turnIntoProduct(*MI)) {
      --Integer;
      ++Multiply;
    }
}

namespace {
struct VMIPSBalanceUnits : VectorPass<VMIPSBalanceUnits> {
  static void run(MachineFunction &MF) {
    for (MachineBasicBlock &MBB : MF)
      balance(MBB, MF.getSubtarget<VMIPSSubtarget>().machine());
  }
};
} // namespace

INITIALIZE_PASS(VMIPSBalanceUnits, "vmips-balance-units",
                "VMIPS move work off the busiest unit", false, false)

FunctionPass *llvm::createVMIPSBalanceUnitsPass() {
  return new VMIPSBalanceUnits;
}
