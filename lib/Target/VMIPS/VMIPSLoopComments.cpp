// 1. Vector instructions are grouped into bodies by their source loop, which
//    their discriminator names, and by the machine loop that they are in.
// 2. Each body goes through the convoy analysis that vmips-chimes uses.

#include "VMIPSLoopComments.h"

#include "VMIPSSubtarget.h"
#include "VMIPSVectorInstr.h"
#include "vmcc/Machine/Explain.h"
#include "vmcc/Report/LoopReport.h"
#include "vmcc/Support/LoopAttributes.h"
#include "vmcc/Target/VMIPS/Assembler/Describe.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::VMIPS;
using namespace vmcc;
using namespace vmcc::vmips;

namespace {

struct Body {
  /// The ID of the source loop's record, or 0.
  unsigned Source = 0;
  unsigned Depth = 0;
  /// The machine loop that it is all of, but for the loops inside that.
  const MachineLoop *WholeLoop = nullptr;
  std::vector<MachineInstr *> Instructions = {};
};

using Descriptions = DenseMap<const MachineInstr *, TimedInstruction>;

} // namespace

static bool isVector(const MachineInstr *MI) {
  return MI->getDesc().TSFlags & HasLength;
}

static unsigned getSource(const MachineInstr *MI) {
  const DILocation *Location = MI->getDebugLoc();
  return isVector(MI) && Location ? Location->getDiscriminator() : 0;
}

/// Cuts \p Code, which stands directly in \p L, where its source loop changes.
static void appendBodies(ArrayRef<MachineInstr *> Code, const MachineLoop *L,
                         std::vector<Body> &Bodies) {
  unsigned Depth = L ? L->getLoopDepth() : 0;
  for (ArrayRef<MachineInstr *> Rest = Code.drop_until(isVector); !Rest.empty();
       Rest = Rest.drop_until(isVector)) {
    // Spills and copies name no loop, and go with their neighbours.
    unsigned Source = 0;
    ArrayRef<MachineInstr *> Piece = Rest.take_while([&](MachineInstr *MI) {
      Source = Source ? Source : getSource(MI);
      return is_contained({0U, Source}, getSource(MI));
    });
    if (L && Piece.size() == Code.drop_until(isVector).size())
      return Bodies.push_back({Source, Depth, L, Code.vec()});
    Rest = Rest.drop_front(Piece.size());
    while (!isVector(Piece.back()))
      Piece = Piece.drop_back();
    Bodies.push_back({Source, Depth, nullptr, Piece.vec()});
  }
}

static std::vector<Body> findBodies(MachineFunction &MF,
                                    const MachineLoopInfo &Loops) {
  MapVector<const MachineLoop *, std::vector<MachineInstr *>> CodeByLoop;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (getRow(MI))
        CodeByLoop[Loops.getLoopFor(&MBB)].push_back(&MI);

  std::vector<Body> Bodies;
  for (auto &[L, Code] : CodeByLoop)
    appendBodies(Code, L, Bodies);
  return Bodies;
}

/// The constant that \p Reg holds at \p User on every path, if there is one.
static std::optional<int64_t> findConstant(Register Reg,
                                           const MachineInstr &User) {
  if (Reg == R0)
    return 0;
  std::optional<int64_t> Value;
  SmallPtrSet<const MachineBasicBlock *, 8> Seen;
  SmallVector<std::pair<const MachineBasicBlock *,
                        MachineBasicBlock::const_reverse_iterator>>
      Pending = {{User.getParent(), std::next(User.getReverseIterator())}};
  while (!Pending.empty()) {
    auto [MBB, From] = Pending.pop_back_val();
    auto Def = std::find_if(From, MBB->rend(), [&](const MachineInstr &MI) {
      return MI.modifiesRegister(Reg, nullptr);
    });
    if (Def == MBB->rend()) {
      if (MBB->pred_empty())
        return std::nullopt;
      for (const MachineBasicBlock *Before : MBB->predecessors())
        if (Seen.insert(Before).second)
          Pending.emplace_back(Before, Before->rbegin());
      continue;
    }
    if (Def->getOpcode() != VMIPS::DADDIU ||
        Def->getOperand(1).getReg() != R0 || !Def->getOperand(2).isImm() ||
        (Value && Value != Def->getOperand(2).getImm()))
      return std::nullopt;
    Value = Def->getOperand(2).getImm();
  }
  return Value;
}

static TimedInstruction describe(const MachineInstr &MI,
                                 AddressTracker &Addresses) {
  const InstructionInfo &Row = *getRow(MI);
  // LLVM lists the results first, and leaves out VLR and VM.
  SmallVector<Register> Registers;
  std::optional<int64_t> Stride;
  StringRef Symbol;
  int64_t Constant = 0;
  unsigned NextResult = 0;
  unsigned NextSource = MI.getNumExplicitDefs();
  for (OperandInfo Written : Row.operands()) {
    Registers.emplace_back();
    if (Written.Kind == OperandKind::VLR || Written.Kind == OperandKind::VM)
      continue;
    const MachineOperand &Operand = MI.getOperand(
        Written.Use == Access::Read ? NextSource++ : NextResult++);
    if (Operand.isReg())
      Registers.back() = Operand.getReg();
    if (Operand.isImm())
      Constant = Operand.getImm();
    if (Operand.isGlobal())
      std::tie(Symbol, Constant) =
          std::pair(Operand.getGlobal()->getName(), Operand.getOffset());
    if (Written.Kind == OperandKind::Stride)
      Stride = findConstant(Operand.getReg(), MI);
  }
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  TimedInstruction Result = describeInstruction(
      Row, [&](unsigned At) { return TRI.getName(Registers[At]); }, Stride);
  Addresses.visit(Result, Row, Symbol, Constant);
  return Result;
}

static Descriptions describe(const MachineFunction &MF) {
  Descriptions All;
  AddressTracker Addresses;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (getRow(MI))
        All[&MI] = describe(MI, Addresses);
  return All;
}

/// What the vectorizer has noted on \p B's loop under \p Name.
static std::optional<uint64_t> getNote(const Body &B, StringRef Name) {
  if (!B.WholeLoop)
    return std::nullopt;
  for (const MachineBasicBlock *MBB : B.WholeLoop->blocks()) {
    const BasicBlock *Block = MBB->getBasicBlock();
    const Instruction *Branch = Block ? Block->getTerminator() : nullptr;
    MDNode *ID = Branch ? Branch->getMetadata(LLVMContext::MD_loop) : nullptr;
    if (MDNode *Note = findOptionMDForLoopID(ID, Name);
        Note && !MBB->empty() && is_contained(B.Instructions, &MBB->back()))
      return mdconst::extract<ConstantInt>(Note->getOperand(1))->getZExtValue();
  }
  return std::nullopt;
}

/// The elements that one run of \p B works through, if that is a constant:
/// those of all its strips, or of its only one.
static std::optional<uint64_t> countElements(const Body &B) {
  if (std::optional<uint64_t> Elements = getNote(B, loop_attribute::Elements))
    return Elements;
  MachineInstr &Last = **find_if(reverse(B.Instructions), isVector);
  std::optional<VectorInstr> Vector = VectorInstr::get(Last);
  if (!Vector || Vector->length().Reg ||
      getNote(B, loop_attribute::StripLength))
    return std::nullopt;
  if (!Vector->length().isFull())
    return Vector->length().Count;
  if (B.WholeLoop)
    return std::nullopt;
  return Last.getMF()->getSubtarget<VMIPSSubtarget>().machine().MVL;
}

static ConvoyAnalysis analyze(const Body &B, const Descriptions &Described,
                              Machine M) {
  // A dependence may keep the strips shorter than the registers.
  M.MVL = getNote(B, loop_attribute::StripLength).value_or(M.MVL);
  std::vector<TimedInstruction> Timed;
  for (const MachineInstr *MI : B.Instructions)
    Timed.push_back(Described.at(MI));
  Timed.back().IsTakenBranch |= B.WholeLoop != nullptr;
  return {std::move(Timed), M};
}

static std::string getTitle(const LoopRecord *Record) {
  if (!Record)
    return "Vector loop";
  std::string File = Record->File;
  std::ranges::replace_if(
      File, [](char C) { return C == '\n' || C == '\r'; }, '?');
  return formatv("Vector loop at {0}:{1}", File, Record->Line);
}

LoopComments VMIPS::commentOnLoops(MachineFunction &MF, LoopReport *Report) {
  if (!hasVectorInstructions(MF))
    return LoopComments();
  MachineDominatorTree Dominators(MF);
  MachineLoopInfo Loops(Dominators);
  std::vector<Body> Bodies = findBodies(MF, Loops);
  DenseMap<unsigned, unsigned> Deepest;
  for (const Body &B : Bodies)
    Deepest[B.Source] = std::max(Deepest[B.Source], B.Depth);

  Descriptions Described = describe(MF);
  LoopComments Comments;
  for (const Body &B : Bodies) {
    ConvoyAnalysis Analysis =
        analyze(B, Described, MF.getSubtarget<VMIPSSubtarget>().machine());
    // What is left out sets up a loop's invariants, or sums its results.
    bool IsDeepest = B.Depth == Deepest[B.Source];
    bool HasAccess = any_of(Analysis.body(), [](const TimedInstruction &I) {
      return I.isVectorAccess();
    });
    LoopRecord *Record = Report ? Report->find(B.Source) : nullptr;
    if (Report ? !Record || !(IsDeepest || HasAccess) : !HasAccess)
      continue;
    if (Record && IsDeepest)
      Record->Chimes = std::max(Record->Chimes.value_or(0), Analysis.chimes());
    std::vector<std::string> &Lines = Comments[B.Instructions.front()];
    Lines.push_back(getTitle(Record) +
                    (IsDeepest ? "" : ", without the loops inside it"));
    append_range(Lines, summarizeLoop(Analysis, countElements(B)));
  }
  return Comments;
}
