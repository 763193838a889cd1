// Copies, spills and branches, and what LLVM's passes may move.

#include "VMIPSInstrInfo.h"

#include "VMIPSSubtarget.h"
#include "VMIPSVectorInstr.h"

#include "llvm/CodeGen/MachineLoopInfo.h"

#define GET_INSTRINFO_CTOR_DTOR
#include "VMIPSGenInstrInfo.inc"

using namespace llvm;
using vmcc::vmips::InstructionInfo;

namespace llvm::VMIPS {
namespace {

struct RowEntry {
  unsigned Code;
  vmcc::vmips::Opcode Row;
};

#define GET_Rows_IMPL
#include "VMIPSGenTables.inc"

} // namespace
} // namespace llvm::VMIPS

const InstructionInfo *VMIPS::getRow(const MachineInstr &MI) {
  const RowEntry *Entry = lookupRow(MI.getOpcode());
  return Entry ? &vmcc::vmips::getInfo(Entry->Row) : nullptr;
}

std::optional<unsigned>
VMIPS::findOpcode(function_ref<bool(const InstructionInfo &)> Matches) {
  for (const RowEntry &Entry : Rows)
    if (Matches(vmcc::vmips::getInfo(Entry.Row)))
      return Entry.Code;
  return std::nullopt;
}

VMIPSInstrInfo::VMIPSInstrInfo(const VMIPSSubtarget &STI)
    : VMIPSGenInstrInfo(STI, RegisterInfo, VMIPS::ADJCALLSTACKDOWN,
                        VMIPS::ADJCALLSTACKUP),
      STI(STI) {}

void VMIPSInstrInfo::copyPhysReg(MachineBasicBlock &MBB,
                                 MachineBasicBlock::iterator Where,
                                 const DebugLoc &DL, Register To, Register From,
                                 bool IsKill, bool, bool) const {
  auto Build = [&](unsigned Opcode) {
    return BuildMI(MBB, Where, DL, get(Opcode), To)
        .addReg(From, getKillRegState(IsKill));
  };
  if (VMIPS::GPRRegClass.contains(To, From))
    Build(VMIPS::DADDU).addReg(VMIPS::R0);
  else if (VMIPS::FPRRegClass.contains(To, From))
    Build(VMIPS::MOV_D);
  else if (VMIPS::VRRegClass.contains(To, From))
    Build(VMIPS::MOVV)
        .addReg(VMIPS::NoRegister)
        .addImm(VMIPS::FullLength)
        .addReg(To, RegState::Undef);
  else if (VMIPS::MRRegClass.contains(To, From))
    Build(VMIPS::MOVM).addImm(VMIPS::FullLength);
  else
    llvm_unreachable("a copy between register files");
}

namespace {

struct SpillOpcodes {
  const TargetRegisterClass *Class;
  unsigned Store;
  unsigned Load;
};

} // namespace

/// Each takes the register, an offset and a base.
static constexpr SpillOpcodes Spills[] = {
    {&VMIPS::GPRRegClass, VMIPS::SD, VMIPS::LD},
    {&VMIPS::FPRRegClass, VMIPS::S_D, VMIPS::L_D},
    {&VMIPS::VRRegClass, VMIPS::SPILL_VECTOR, VMIPS::RELOAD_VECTOR},
    {&VMIPS::MRRegClass, VMIPS::SPILL_MASK, VMIPS::RELOAD_MASK}};

static const SpillOpcodes &getSpillOpcodes(const TargetRegisterClass *RC) {
  return *find_if(Spills, [&](const SpillOpcodes &Entry) {
    return Entry.Class->hasSubClassEq(RC);
  });
}

/// A whole register is spilled, whatever VLR and VM hold at the time.
static void addSpillControls(const MachineInstrBuilder &Spill) {
  if (Spill->getDesc().TSFlags & VMIPS::HasMask)
    Spill.addReg(VMIPS::NoRegister);
  if (Spill->getDesc().TSFlags & VMIPS::HasLength)
    Spill.addImm(VMIPS::FullLength);
}

/// Makes \p Slot large enough for a register of \p RC on this machine.
MachineMemOperand *
VMIPSInstrInfo::prepareSlot(MachineFunction &MF, int Slot,
                            const TargetRegisterClass &RC,
                            MachineMemOperand::Flags Access) const {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  int64_t MVL = STI.machine().MVL;
  if (VMIPS::VRRegClass.hasSubClassEq(&RC))
    Frame.setObjectSize(Slot, 8 * MVL);
  else if (VMIPS::MRRegClass.hasSubClassEq(&RC))
    Frame.setObjectSize(Slot, 8 * divideCeilSigned(MVL, 64));
  return MF.getMachineMemOperand(MachinePointerInfo::getFixedStack(MF, Slot),
                                 Access, Frame.getObjectSize(Slot),
                                 Frame.getObjectAlign(Slot));
}

void VMIPSInstrInfo::storeRegToStackSlot(MachineBasicBlock &MBB,
                                         MachineBasicBlock::iterator Where,
                                         Register Reg, bool IsKill, int Slot,
                                         const TargetRegisterClass *RC,
                                         Register,
                                         MachineInstr::MIFlag Flags) const {
  addSpillControls(
      BuildMI(MBB, Where, DebugLoc(), get(getSpillOpcodes(RC).Store))
          .addReg(Reg, getKillRegState(IsKill))
          .addImm(0)
          .addFrameIndex(Slot)
          .addMemOperand(prepareSlot(*MBB.getParent(), Slot, *RC,
                                     MachineMemOperand::MOStore))
          .setMIFlag(Flags));
}

void VMIPSInstrInfo::loadRegFromStackSlot(MachineBasicBlock &MBB,
                                          MachineBasicBlock::iterator Where,
                                          Register Reg, int Slot,
                                          const TargetRegisterClass *RC,
                                          Register, unsigned,
                                          MachineInstr::MIFlag Flags) const {
  addSpillControls(
      BuildMI(MBB, Where, DebugLoc(), get(getSpillOpcodes(RC).Load), Reg)
          .addImm(0)
          .addFrameIndex(Slot)
          .addMemOperand(prepareSlot(*MBB.getParent(), Slot, *RC,
                                     MachineMemOperand::MOLoad))
          .setMIFlag(Flags));
}

static Register matchSpill(const MachineInstr &MI,
                           unsigned SpillOpcodes::*Direction, int &Slot) {
  bool Matches = any_of(Spills, [&](const SpillOpcodes &Entry) {
    return Entry.*Direction == MI.getOpcode();
  });
  if (!Matches || !MI.getOperand(2).isFI() || MI.getOperand(1).getImm() != 0)
    return {};
  Slot = MI.getOperand(2).getIndex();
  return MI.getOperand(0).getReg();
}

Register VMIPSInstrInfo::isLoadFromStackSlot(const MachineInstr &MI,
                                             int &Slot) const {
  return matchSpill(MI, &SpillOpcodes::Load, Slot);
}

Register VMIPSInstrInfo::isStoreToStackSlot(const MachineInstr &MI,
                                            int &Slot) const {
  return matchSpill(MI, &SpillOpcodes::Store, Slot);
}

static MachineBasicBlock *getTarget(const MachineInstr &Branch) {
  return Branch.getOperand(Branch.getNumExplicitOperands() - 1).getMBB();
}

static bool isDirectBranch(const MachineInstr &MI) {
  return MI.isBranch() && !MI.isIndirectBranch();
}

bool VMIPSInstrInfo::analyzeBranch(MachineBasicBlock &MBB,
                                   MachineBasicBlock *&Taken,
                                   MachineBasicBlock *&NotTaken,
                                   SmallVectorImpl<MachineOperand> &Condition,
                                   bool) const {
  SmallVector<const MachineInstr *, 2> Branches;
  for (const MachineInstr &MI : MBB.terminators())
    if (!MI.isDebugInstr())
      Branches.push_back(&MI);
  if (Branches.empty())
    return false;
  if (Branches.size() > 2 ||
      !all_of(make_pointee_range(Branches), isDirectBranch))
    return true;

  const MachineInstr &First = *Branches.front();
  if (Branches.size() == 2) {
    if (First.isBarrier() || !Branches.back()->isBarrier())
      return true;
    NotTaken = getTarget(*Branches.back());
  }
  Taken = getTarget(First);
  if (First.isConditionalBranch()) {
    Condition.push_back(MachineOperand::CreateImm(First.getOpcode()));
    append_range(Condition, drop_end(First.explicit_operands()));
  }
  return false;
}

unsigned VMIPSInstrInfo::insertBranch(MachineBasicBlock &MBB,
                                      MachineBasicBlock *Taken,
                                      MachineBasicBlock *NotTaken,
                                      ArrayRef<MachineOperand> Condition,
                                      const DebugLoc &DL, int *) const {
  if (Condition.empty()) {
    BuildMI(&MBB, DL, get(VMIPS::J)).addMBB(Taken);
    return 1;
  }
  BuildMI(&MBB, DL, get(Condition.front().getImm()))
      .add(Condition.drop_front())
      .addMBB(Taken);
  if (!NotTaken)
    return 1;
  BuildMI(&MBB, DL, get(VMIPS::J)).addMBB(NotTaken);
  return 2;
}

unsigned VMIPSInstrInfo::removeBranch(MachineBasicBlock &MBB, int *) const {
  unsigned Removed = 0;
  for (MachineInstr &MI : make_early_inc_range(MBB.terminators()))
    if (isDirectBranch(MI)) {
      MI.eraseFromParent();
      ++Removed;
    }
  return Removed;
}

bool VMIPSInstrInfo::reverseBranchCondition(
    SmallVectorImpl<MachineOperand> &Condition) const {
  static constexpr std::pair<unsigned, unsigned> Opposites[] = {
      {VMIPS::BEQ, VMIPS::BNE},   {VMIPS::BLT, VMIPS::BGE},
      {VMIPS::BLTU, VMIPS::BGEU}, {VMIPS::BEQZ, VMIPS::BNEZ},
      {VMIPS::BLTZ, VMIPS::BGEZ}, {VMIPS::BLEZ, VMIPS::BGTZ},
      {VMIPS::BC1T, VMIPS::BC1F}};
  MachineOperand &Opcode = Condition.front();
  for (auto [One, Other] : Opposites)
    if (Opcode.getImm() == One || Opcode.getImm() == Other) {
      Opcode.setImm(Opcode.getImm() == One ? Other : One);
      return false;
    }
  return true;
}

bool VMIPSInstrInfo::isAsCheapAsAMove(const MachineInstr &MI) const {
  if (MI.getOpcode() != VMIPS::DADDIU)
    return MI.isAsCheapAsAMove();
  const MachineOperand &Source = MI.getOperand(1);
  return !Source.isReg() || Source.getReg() == VMIPS::R0;
}

/// Making a splat again leaves the memory pipe free, which a reload does not.
bool VMIPSInstrInfo::isReMaterializableImpl(const MachineInstr &MI) const {
  if (!(MI.getDesc().TSFlags & VMIPS::HasOld))
    return VMIPSGenInstrInfo::isReMaterializableImpl(MI);
  const MachineOperand &Old = MI.getOperand(MI.getNumExplicitOperands() - 1);
  return Old.isUndef() || !Old.getReg();
}

bool VMIPSInstrInfo::shouldHoist(const MachineInstr &MI,
                                 const MachineLoop *From) const {
  // MachineLICM takes a block that leads to every exit of an outer loop as sure
  // to run in an inner one, and would hoist a load past its guard.
  if (MI.mayLoad() && !MI.isDereferenceableInvariantLoad())
    return false;
  // No vector register outlives a call, so hoisting past one makes a spill.
  return !(MI.getDesc().TSFlags & VMIPS::HasLength) ||
         none_of(From->blocks(), [](const MachineBasicBlock *MBB) {
           return any_of(
               *MBB, [](const MachineInstr &Other) { return Other.isCall(); });
         });
}

/// A slow scalar instruction takes one issue slot where it is, but sunk to its
/// user it makes that wait.
bool VMIPSInstrInfo::shouldSink(const MachineInstr &MI) const {
  const InstructionInfo *Row = VMIPS::getRow(MI);
  return !Row || Row->IsVector || STI.getLatency(MI) <= 1;
}

/// Whether the scalar accesses \p A and \p B differ at most in a constant.
static bool shareBase(const MachineInstr &A, const MachineInstr &B) {
  const MachineOperand &First = A.getOperand(1);
  const MachineOperand &Second = B.getOperand(1);
  return A.getOperand(2).isIdenticalTo(B.getOperand(2)) &&
         ((First.isImm() && Second.isImm()) ||
          (First.isGlobal() && Second.isGlobal() &&
           First.getGlobal() == Second.getGlobal()));
}

bool VMIPSInstrInfo::areMemAccessesTriviallyDisjoint(
    const MachineInstr &A, const MachineInstr &B) const {
  auto IsPlain = [](const MachineInstr &MI) {
    const InstructionInfo *Row = VMIPS::getRow(MI);
    return Row && Row->hasOperand(vmcc::vmips::OperandKind::Base) &&
           !MI.hasOrderedMemoryRef();
  };
  if (!IsPlain(A) || !IsPlain(B) || !shareBase(A, B))
    return false;
  auto GetStart = [](const MachineInstr &MI) {
    const MachineOperand &Offset = MI.getOperand(1);
    return Offset.isImm() ? Offset.getImm() : Offset.getOffset();
  };
  auto GetEnd = [&](const MachineInstr &MI) {
    return GetStart(MI) + vmcc::vmips::sizeInBytes(VMIPS::getRow(MI)->Type);
  };
  return GetEnd(A) <= GetStart(B) || GetEnd(B) <= GetStart(A);
}
