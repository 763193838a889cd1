// Reads an instruction's unit, registers and access pattern off its row.

#include "vmcc/Target/VMIPS/Assembler/Describe.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

char vmips::getRegisterFile(OperandKind Kind) {
  switch (Kind) {
  case OperandKind::Integer:
  case OperandKind::Base:
  case OperandKind::Address:
  case OperandKind::Stride:
    return 'R';
  case OperandKind::Float:
    return 'F';
  case OperandKind::Vector:
  case OperandKind::Index:
    return 'V';
  case OperandKind::Mask:
    return 'M';
  default:
    return 0;
  }
}

std::string vmips::getRegisterName(char File, unsigned Number) {
  return File == 'M' && Number == 0 ? "VM" : File + utostr(Number);
}

/// The registers that an instruction uses without naming them.
static void addImplicitRegisters(TimedInstruction &Result,
                                 const InstructionInfo &Info) {
  struct Use {
    Operation Op;
    StringLiteral Register;
    bool IsWrite;
  };
  static constexpr Use Uses[] = {
      {Operation::CompareToFlag, "FCC", true},
      {Operation::BranchOnFlag, "FCC", false},
      {Operation::MoveIfFlag, "FCC", false},
      {Operation::MultiplyToHiLo, "HILO", true},
      {Operation::MultiplyToHiLoUnsigned, "HILO", true},
      {Operation::DivideToHiLo, "HILO", true},
      {Operation::DivideToHiLoUnsigned, "HILO", true},
      {Operation::MoveFromHi, "HILO", false},
      {Operation::MoveFromLo, "HILO", false},
  };
  for (const Use &U : Uses)
    if (U.Op == Info.Op)
      (U.IsWrite ? Result.Writes.emplace_back() : Result.Reads.emplace_back()) =
          U.Register;
  if (Info.ReadsVM)
    Result.Reads.emplace_back("VM");
  if (Info.ReadsVLR)
    Result.Reads.emplace_back("VLR");
  if (Info.WritesVM)
    Result.Writes.emplace_back("VM");
  if (Info.WritesVLR)
    Result.Writes.emplace_back("VLR");
}

static std::optional<int64_t> getStride(const InstructionInfo &Info,
                                        std::optional<int64_t> Operand) {
  if (Info.hasOperand(OperandKind::Stride))
    return Operand;
  if (Info.hasOperand(OperandKind::Index))
    return std::nullopt;
  // The bits of a mask share their words.
  return Info.hasOperand(OperandKind::Mask) ? 0 : sizeInBytes(Info.Type);
}

TimedInstruction
vmips::describeInstruction(const InstructionInfo &Info,
                           function_ref<std::string(unsigned)> NameRegister,
                           std::optional<int64_t> StrideBytes) {
  TimedInstruction Result;
  Result.Name = Info.Mnemonic;
  if (Info.needsUnit())
    Result.RunsOn = Info.ExecutionUnit;
  Result.IsVector = Info.IsVector;
  Result.IsStore = Info.isStore();
  Result.IsSerial = Info.IsSerial;
  Result.IsCall = Info.Op == Operation::Call;
  Result.IsTakenBranch = Result.IsCall || Info.Op == Operation::Jump;
  Result.Flops = Info.Flops;
  Result.StrideBytes = getStride(Info, StrideBytes);

  for (auto [Position, Operand] : enumerate(Info.operands())) {
    char File = getRegisterFile(Operand.Kind);
    std::string Name = File ? NameRegister(Position) : "";
    if (Name.empty() || Name == "R0")
      continue;
    if (Operand.Kind == OperandKind::Address ||
        Operand.Kind == OperandKind::Base)
      Result.Address = Name;
    if (Operand.Use != Access::Write)
      Result.Reads.push_back(Name);
    if (Operand.Use != Access::Read) {
      Result.Writes.push_back(Name);
      Result.IsReduction = Info.IsVector && (File == 'R' || File == 'F');
    }
  }
  addImplicitRegisters(Result, Info);
  return Result;
}

// An array's number is the sum of a hash of each unknown in its address.

ArrayPlace &AddressTracker::get(StringRef Register) {
  return Values.try_emplace(Register, ArrayPlace{xxh3_64bits(Register)})
      .first->second;
}

void AddressTracker::visit(TimedInstruction &Op, const InstructionInfo &Info,
                           StringRef Symbol, int64_t Constant) {
  ArrayPlace Sum = {Symbol.empty() ? 0 : xxh3_64bits(Symbol),
                    static_cast<uint64_t>(Constant)};
  auto Add = [&](StringRef Register, uint64_t Factor) {
    Sum.Array += Factor * get(Register).Array;
    Sum.Offset += Factor * get(Register).Offset;
  };
  if (Op.RunsOn == Unit::Memory) {
    if (!Op.Address.empty())
      Add(Op.Address, 1);
    Op.Place = Sum;
  }

  bool IsDifference = Info.Op == Operation::Subtract && Op.Reads.size() == 2;
  bool IsKnown = !Op.RunsOn && (Info.Op == Operation::Add || IsDifference);
  for (auto [Index, Register] : enumerate(Op.Reads))
    if (IsKnown)
      Add(Register, IsDifference && Index == 1 ? -1 : 1);
  for (const std::string &Register : Op.Writes)
    Values[Register] =
        IsKnown ? Sum : ArrayPlace{xxh3_64bits(utostr(++Unknowns))};
}
