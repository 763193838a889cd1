// Builds and removes stack frames, and finds a slot's base register.

#include "VMIPSFrameLowering.h"

#include "VMIPSSubtarget.h"

using namespace llvm;

static bool needsRealignment(const MachineFunction &MF) {
  return MF.getSubtarget().getRegisterInfo()->hasStackRealignment(MF);
}

/// Inserts `Opcode To,From,#Value` before \p Where.
static void insert(MachineBasicBlock &MBB, MachineBasicBlock::iterator Where,
                   unsigned Opcode, Register To, Register From, int64_t Value) {
  if (To == From && Value == 0)
    return;
  const TargetInstrInfo &TII = *MBB.getParent()->getSubtarget().getInstrInfo();
  BuildMI(MBB, Where, DebugLoc(), TII.get(Opcode), To)
      .addReg(From)
      .addImm(Value);
}

static void moveStackPointer(MachineBasicBlock &MBB,
                             MachineBasicBlock::iterator Where, int64_t Bytes) {
  insert(MBB, Where, VMIPS::DADDIU, VMIPS::StackPointer, VMIPS::StackPointer,
         Bytes);
}

bool VMIPSFrameLowering::hasFPImpl(const MachineFunction &MF) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  return Frame.hasVarSizedObjects() || Frame.isFrameAddressTaken() ||
         needsRealignment(MF);
}

bool VMIPSFrameLowering::hasBasePointer(const MachineFunction &MF) const {
  return MF.getFrameInfo().hasVarSizedObjects() && needsRealignment(MF);
}

bool VMIPSFrameLowering::hasReservedCallFrame(const MachineFunction &MF) const {
  return !MF.getFrameInfo().hasVarSizedObjects();
}

bool VMIPSFrameLowering::enableShrinkWrapping(const MachineFunction &MF) const {
  return !MF.getFunction().hasOptNone() && !hasFP(MF);
}

void VMIPSFrameLowering::emitPrologue(MachineFunction &MF,
                                      MachineBasicBlock &MBB) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  MachineBasicBlock::iterator Where = MBB.begin();
  moveStackPointer(MBB, Where, -static_cast<int64_t>(Frame.getStackSize()));
  if (!hasFP(MF))
    return;

  std::advance(Where, Frame.getCalleeSavedInfo().size());
  insert(MBB, Where, VMIPS::DADDIU, VMIPS::FramePointer, VMIPS::StackPointer,
         0);
  if (needsRealignment(MF))
    insert(MBB, Where, VMIPS::ANDI, VMIPS::StackPointer, VMIPS::StackPointer,
           -static_cast<int64_t>(Frame.getMaxAlign().value()));
  if (hasBasePointer(MF))
    insert(MBB, Where, VMIPS::DADDIU, VMIPS::BasePointer, VMIPS::StackPointer,
           0);
}

void VMIPSFrameLowering::emitEpilogue(MachineFunction &MF,
                                      MachineBasicBlock &MBB) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  MachineBasicBlock::iterator Exit = MBB.getFirstTerminator();
  if (hasFP(MF)) {
    auto Restores = static_cast<int>(Frame.getCalleeSavedInfo().size());
    insert(MBB, std::prev(Exit, Restores), VMIPS::DADDIU, VMIPS::StackPointer,
           VMIPS::FramePointer, 0);
  }
  moveStackPointer(MBB, Exit, static_cast<int64_t>(Frame.getStackSize()));
}

void VMIPSFrameLowering::determineCalleeSaves(MachineFunction &MF,
                                              BitVector &Saved,
                                              RegScavenger *RS) const {
  TargetFrameLowering::determineCalleeSaves(MF, Saved, RS);
  if (hasFP(MF))
    Saved.set(VMIPS::FramePointer);
  if (hasBasePointer(MF))
    Saved.set(VMIPS::BasePointer);
}

StackOffset
VMIPSFrameLowering::getFrameIndexReference(const MachineFunction &MF, int Slot,
                                           Register &Base) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  bool HoldsSavedRegister =
      any_of(Frame.getCalleeSavedInfo(), [&](const CalleeSavedInfo &Saved) {
        return Saved.getFrameIdx() == Slot;
      });
  if (HoldsSavedRegister || !hasFP(MF))
    Base = VMIPS::StackPointer;
  else if (Frame.isFixedObjectIndex(Slot) || !needsRealignment(MF))
    Base = VMIPS::FramePointer;
  else
    Base = hasBasePointer(MF) ? VMIPS::BasePointer : VMIPS::StackPointer;
  return StackOffset::getFixed(Frame.getObjectOffset(Slot) +
                               static_cast<int64_t>(Frame.getStackSize()));
}

MachineBasicBlock::iterator VMIPSFrameLowering::eliminateCallFramePseudoInstr(
    MachineFunction &MF, MachineBasicBlock &MBB,
    MachineBasicBlock::iterator MI) const {
  if (!hasReservedCallFrame(MF)) {
    auto Bytes = static_cast<int64_t>(
        alignTo(MI->getOperand(0).getImm(), getStackAlign()));
    bool IsBefore = MI->getOpcode() == VMIPS::ADJCALLSTACKDOWN;
    moveStackPointer(MBB, MI, IsBefore ? -Bytes : Bytes);
  }
  return MBB.erase(MI);
}
