// Turns the image's instructions into steps. Operands are placed by their kinds
// in the instruction table, and implicit ones are made explicit, so that forms
// which differ only in where a value comes from run the same code:
//
//   DADDIU R1,R2,#8   ->  R1 = Add(R2, the constant 8)
//   BC1T  Loop        ->  if NE(flag 0, R0) go to the constant Loop

#include "Program.h"

#include <unordered_map>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::sim;
using vmips::InstructionInfo;
using vmips::OperandKind;
using vmips::Operation;

static_assert(vmips::RegisterFileSize <= reg::FileSize &&
              vmips::NumFlags <= reg::VLR - reg::Flag0 &&
              vmips::NumVectorRegisters == vreg::VM - vreg::V0 &&
              vmips::NumMaskRegisters == vreg::Broadcast - vreg::VM);

namespace {
class Decoder {
public:
  Decoder(const Machine &M, std::vector<uint64_t> &Constants)
      : M(M), Constants(Constants) {}

  Step decode(const vmips::Instruction &I);

private:
  void addOperand(const vmips::Instruction &I, unsigned Position);
  void addImplicitOperands();
  void addScalar(uint32_t Register, vmips::Access Use);
  void addVector(uint8_t Register, vmips::Access Use);
  uint32_t getConstant(uint64_t Value);

  const Machine &M;
  std::vector<uint64_t> &Constants;
  std::unordered_map<uint64_t, uint32_t> ConstantRegisters;
  Step S;
  unsigned NumScalars = 0, NumVectors = 0;
};
} // namespace

static vmips::Access getFlagUse(const InstructionInfo &Info) {
  return Info.Op == Operation::CompareToFlag ? vmips::Access::Write
                                             : vmips::Access::Read;
}

static StepKind classify(const Step &S) {
  const InstructionInfo &Info = *S.Info;
  if (Info.IsVector)
    return StepKind::Vector;
  if (Info.ExecutionUnit == Unit::Memory)
    return StepKind::Memory;
  if (Info.ReadsVM || Info.WritesVM || Info.Op == Operation::Extract ||
      Info.Op == Operation::Insert)
    return StepKind::Transfer;
  if (Info.Op == Operation::Branch || Info.Op == Operation::BranchOnFlag)
    return StepKind::Branch;
  if (Info.Op == Operation::Jump)
    return StepKind::Jump;
  if (Info.Op == Operation::Call)
    return StepKind::Call;
  assert((S.Execute || S.Operation.Apply) && "an operation has no meaning");
  return S.Execute ? StepKind::Scalar : StepKind::Compute;
}

Step Decoder::decode(const vmips::Instruction &I) {
  const InstructionInfo &Info = vmips::getInfo(I.Code);
  S = Step();
  NumScalars = NumVectors = 0;
  S.Info = &Info;
  S.Operation = getKernel(Info);
  S.Execute = Info.IsVector ? getVectorHandler(Info) : getScalarHandler(Info);
  S.Kind = classify(S);
  if (Info.needsUnit())
    S.Latency = M.startup(Info.ExecutionUnit, Info.isStore());
  for (unsigned Position = 0; Position != Info.NumOperands; ++Position)
    addOperand(I, Position);
  addImplicitOperands();
  return S;
}

void Decoder::addOperand(const vmips::Instruction &I, unsigned Position) {
  auto [Kind, Use] = S.Info->Operands[Position];
  unsigned Number = I.Registers[Position];
  switch (Kind) {
  case OperandKind::Integer:
  case OperandKind::Float:
    if (S.Info->IsVector && Use == vmips::Access::Read && !S.Broadcasts &&
        !S.Info->isReduction()) {
      S.Broadcasts = true;
      addVector(vreg::Broadcast, Use);
    }
    return addScalar((Kind == OperandKind::Float ? reg::F0 : reg::R0) + Number,
                     Use);
  case OperandKind::Base:
  case OperandKind::Address:
  case OperandKind::Stride:
    return addScalar(reg::R0 + Number, Use);
  case OperandKind::VLR:
    return addScalar(reg::VLR, Use);
  case OperandKind::Vector:
  case OperandKind::Index:
    return addVector(vreg::V0 + Number, Use);
  case OperandKind::Mask:
    return addVector(vreg::VM + Number, Use);
  case OperandKind::VM:
    return addVector(vreg::VM, Use);
  case OperandKind::Target:
    S.Scalars[S.Kind == StepKind::Branch ? 2 : 0] = getConstant(I.Immediate);
    return;
  case OperandKind::Immediate:
    if (S.Info->usesFlag())
      return addScalar(reg::Flag0 + Number, getFlagUse(*S.Info));
    [[fallthrough]];
  case OperandKind::FloatImmediate:
  case OperandKind::Offset:
    return addScalar(getConstant(I.Immediate), Use);
  }
}

void Decoder::addImplicitOperands() {
  const InstructionInfo &Info = *S.Info;
  if (Info.usesFlag() && !Info.hasOperand(OperandKind::Immediate))
    addScalar(reg::Flag0, getFlagUse(Info));
  // HI and LO are written together, so LO's time stands for both.
  if (Info.Op >= Operation::MultiplyToHiLo &&
      Info.Op <= Operation::DivideToHiLoUnsigned)
    S.Result = reg::Lo;
  if (Info.Op == Operation::MoveFromHi || Info.Op == Operation::MoveFromLo)
    addScalar(reg::Lo, vmips::Access::Read);
  if (S.Kind == StepKind::Call)
    S.Result = reg::ReturnAddress;
  if (Info.WritesVLR)
    S.Result = reg::VLR;
  if (Info.WritesVM)
    S.VectorResult = vreg::VM;
}

void Decoder::addScalar(uint32_t Register, vmips::Access Use) {
  if (Use == vmips::Access::Read)
    S.Scalars[NumScalars++] = Register;
  else
    S.Result = Register == reg::R0 ? reg::Discard : Register;
  if (Use == vmips::Access::ReadWrite)
    S.Scalars.back() = Register;
}

void Decoder::addVector(uint8_t Register, vmips::Access Use) {
  if (Use != vmips::Access::Write)
    S.Vectors[NumVectors++] = Register;
  if (Use != vmips::Access::Read)
    S.VectorResult = Register;
}

uint32_t Decoder::getConstant(uint64_t Value) {
  auto [Entry, IsNew] = ConstantRegisters.try_emplace(
      Value, reg::FirstConstant + Constants.size());
  if (IsNew)
    Constants.push_back(Value);
  return Entry->second;
}

void Program::decode(const Machine &M) {
  Decoder Decode(M, Constants);
  for (const vmips::Instruction &I : Image.Instructions)
    Steps.push_back(Decode.decode(I));
  // The library starts with an instruction that only holds this place.
  Steps[Image.ProgramEnd].Kind = StepKind::End;
  Steps.insert(Steps.end(), Served.size(),
               {.Operation = {},
                .Info = &vmips::getInfo(vmips::NOP),
                .Kind = StepKind::Served});
  for (auto [Index, Function] : enumerate(Image.Functions))
    for (uint32_t I = Function.Begin; I != Function.End; ++I)
      Steps[I].Function = Index;
}
