// Propagates constants through the integer registers to a fixed point.

#include "Strides.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

/// The statement of \p F that statement \p Index may branch to.
static std::optional<uint32_t>
getBranchTarget(const Object &Owner, const Function &F, uint32_t Index) {
  const Statement &S = Owner.Statements[Index];
  std::optional<uint32_t> Target = Owner.getTarget(S);
  if (S.info().Op == Operation::Call || !Target || *Target < F.Begin ||
      *Target >= F.End)
    return std::nullopt;
  return Target;
}

namespace {

/// The integer registers whose values are known at some point.
class Constants {
public:
  std::optional<int64_t> getOperand(const Statement &S,
                                    unsigned Position) const;
  void execute(const Statement &S);
  /// Keeps only what \p Other agrees with, and says whether anything went.
  bool intersect(const Constants &Other);

private:
  std::optional<int64_t> evaluate(const Statement &S) const;

  std::map<unsigned, int64_t> Values;
};

} // namespace

std::optional<int64_t> Constants::getOperand(const Statement &S,
                                             unsigned Position) const {
  OperandKind Kind = S.info().Operands[Position].Kind;
  if (Kind == OperandKind::Immediate && S.Value.isConstant())
    return S.Value.Constant;
  if (getRegisterFile(Kind) != 'R')
    return std::nullopt;
  if (S.Registers[Position] == 0)
    return 0;
  auto It = Values.find(S.Registers[Position]);
  return It == Values.end() ? std::nullopt : std::optional(It->second);
}

/// Knows the arithmetic that strides are made with.
std::optional<int64_t> Constants::evaluate(const Statement &S) const {
  const InstructionInfo &Info = S.info();
  if (Info.IsVector || Info.NumOperands != 3)
    return std::nullopt;
  std::optional<uint64_t> Left = getOperand(S, 1);
  std::optional<uint64_t> Right = getOperand(S, 2);
  if (!Left || !Right)
    return std::nullopt;
  unsigned Bits = 8 * sizeInBytes(Info.Type);
  switch (Info.Op) {
  case Operation::Add:
    return SignExtend64(*Left + *Right, Bits);
  case Operation::Subtract:
    return SignExtend64(*Left - *Right, Bits);
  case Operation::Multiply:
    return SignExtend64(*Left * *Right, Bits);
  case Operation::ShiftLeft:
    return SignExtend64(*Left << (*Right % Bits), Bits);
  case Operation::Or:
    return *Left | *Right;
  default:
    return std::nullopt;
  }
}

void Constants::execute(const Statement &S) {
  // A callee keeps R16 to R23, R28 and R30, and knows no symbolic register.
  if (S.info().Op == Operation::Call)
    std::erase_if(Values, [](const auto &Entry) {
      unsigned Number = Entry.first;
      return Number < 16 || (Number > 23 && Number != 28 && Number != 30 &&
                             Number < FirstSymbolic);
    });
  for (auto [Operand, Number] : zip(S.info().operands(), S.Registers)) {
    if (Operand.Kind != OperandKind::Integer || Operand.Use == Access::Read)
      continue;
    if (std::optional<int64_t> Value = evaluate(S))
      Values[Number] = *Value;
    else
      Values.erase(Number);
  }
}

bool Constants::intersect(const Constants &Other) {
  return std::erase_if(Values, [&](const auto &Entry) {
    auto It = Other.Values.find(Entry.first);
    return It == Other.Values.end() || It->second != Entry.second;
  });
}

DenseMap<uint32_t, int64_t> vmips::findStrides(const Object &Owner,
                                               const Function &F) {
  // What is known at each branch target, once something reaches it.
  std::map<uint32_t, std::optional<Constants>> Joins = {{F.Begin, Constants()}};
  for (uint32_t Index = F.Begin; Index != F.End; ++Index)
    if (std::optional<uint32_t> Target = getBranchTarget(Owner, F, Index))
      Joins.try_emplace(*Target);
  std::set<uint32_t> Pending = {F.Begin};
  auto Reach = [&](uint32_t Index, const Constants &Known) {
    std::optional<Constants> &There = Joins[Index];
    if (!There || There->intersect(Known))
      Pending.insert(Index);
    if (!There)
      There = Known;
  };

  DenseMap<uint32_t, int64_t> Strides;
  while (!Pending.empty()) {
    uint32_t Index = Pending.extract(Pending.begin()).value();
    for (Constants Known = *Joins[Index]; Index != F.End;) {
      const Statement &S = Owner.Statements[Index];
      Strides.erase(Index);
      for (auto [Position, Operand] : enumerate(S.info().operands()))
        if (Operand.Kind == OperandKind::Stride)
          if (std::optional<int64_t> Stride = Known.getOperand(S, Position))
            Strides[Index] = *Stride;
      Known.execute(S);
      if (std::optional<uint32_t> Target = getBranchTarget(Owner, F, Index))
        Reach(*Target, Known);
      if (!S.info().fallsThrough())
        break;
      if (Joins.contains(++Index)) {
        Reach(Index, Known);
        break;
      }
    }
  }
  return Strides;
}
