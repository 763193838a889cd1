// Reads operands by their kinds in the instruction table. A listing may have a
// constant where the machine has a register; that becomes two instructions:
//
//   LV V1,a+R2      DADDIU T,R2,#a
//                   LV     V1,T

#include "Reading.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

Reading::Reading(const Form &Shape, const Token &Mnemonic,
                 const ObjectBuilder &Builder)
    : Shape(&Shape), Mnemonic(&Mnemonic), Parser(&Mnemonic + 1, Builder) {
  Fits = readOperands();
}

bool Reading::expect(char C, StringRef Message) {
  if (Parser.accept(C))
    return true;
  Parser.fail(Message);
  return false;
}

bool Reading::readOperands() {
  bool IsFirst = true;
  for (unsigned Position : Shape->getWrittenOrder()) {
    // These were read with the operand before them.
    if (is_contained(
            {OperandKind::Base, OperandKind::Stride, OperandKind::Index},
            Shape->info().Operands[Position].Kind))
      continue;
    if ((!IsFirst && !Parser.parseSeparator()) || !readOperand(Position))
      return false;
    IsFirst = false;
  }
  const Token &Next = Parser.peek();
  if (!Next.endsStatement()) {
    Parser.fail(Next.is(',') ? "too many operands"
                             : "expected the end of the line, or ';' before a "
                               "comment");
    return false;
  }
  // `#8` is a comment only if no form has an operand there.
  if (Next.is('#') && ((&Next)[1].What == Token::Number || (&Next)[1].is('-')))
    Cost += MaxOperands;
  return true;
}

bool Reading::readOperand(unsigned Position) {
  const InstructionInfo &Info = Shape->info();
  switch (Info.Operands[Position].Kind) {
  case OperandKind::VLR:
    return Parser.parseSpecialRegister("VLR");
  case OperandKind::VM:
    return Parser.parseSpecialRegister("VM");
  case OperandKind::Immediate:
  case OperandKind::Target:
    return readValue(Position);
  case OperandKind::FloatImmediate:
    return readReal(Position);
  case OperandKind::Offset:
    return readOffsetAndBase(Position);
  case OperandKind::Address:
    break;
  default:
    return readRegisterOrConstant(Position);
  }
  if (!Info.hasOperand(OperandKind::Stride) &&
      !Info.hasOperand(OperandKind::Index))
    return readAddress(Position);
  const Token &First = Parser.peek();
  if (readAddressPair(Position, /*InParentheses=*/true))
    return true;
  Parser.rewind(First);
  return !Parser.isStrict() && readAddressPair(Position, false);
}

bool Reading::readRegister(unsigned Position) {
  char File = getRegisterFile(Shape->info().Operands[Position].Kind);
  Operands[Position] = {Parser.parseRegister(File), std::nullopt};
  return Operands[Position].Register.has_value();
}

bool Reading::readRegisterOrConstant(unsigned Position) {
  if (readRegister(Position))
    return true;
  OperandInfo Info = Shape->info().Operands[Position];
  char File = getRegisterFile(Info.Kind);
  if (Parser.isStrict() || Info.Use != Access::Read ||
      (File != 'R' && File != 'F') || Shape->info().Op == Operation::Jump ||
      Shape->info().Op == Operation::Call)
    return false;
  ++Cost;
  return File == 'F' ? readReal(Position) : readValue(Position);
}

bool Reading::readValue(unsigned Position) {
  OperandKind Kind = Shape->info().Operands[Position].Kind;
  bool IsMarked = Kind != OperandKind::Target && Parser.accept('#');
  const Token &First = Parser.peek();
  if (Kind == OperandKind::Immediate && Shape->info().usesFlag()) {
    std::optional<int64_t> Flag = Parser.parseConstant();
    if (Flag && *Flag >= 0 && *Flag < NumFlags) {
      Operands[Position].Register = RegisterName{&First, 'R', *Flag};
      return true;
    }
    Parser.rewind(First);
    Parser.fail("expected the number of a flag, 0 to 7");
    return false;
  }

  std::optional<WrittenValue> &Value = Operands[Position].Value;
  Value = Parser.parseExpression();
  if (!Value)
    return false;
  if (Kind == OperandKind::Target && !Value->Plus)
    Unrunnable = {&First, "expected a label"};
  // `LD R1,a` loads from a. Only `LD R1,#a` is the address itself.
  if (!IsMarked && Shape->Code == DADDIU && Shape->Sources.contains('_'))
    Cost += 2;
  return true;
}

bool Reading::readReal(unsigned Position) {
  if (!Parser.accept('#'))
    Cost += 2;
  ElementType Type = Shape->info().SourceType;
  std::optional<uint64_t> Bits =
      Parser.parseReal(isFloat(Type) ? Type : ElementType::F64);
  if (Bits)
    Operands[Position].Value = WrittenValue{static_cast<int64_t>(*Bits)};
  return Bits.has_value();
}

bool Reading::readOffsetAndBase(unsigned Position) {
  bool IsMarked = !Parser.isStrict() && Parser.accept('#');
  const Token &First = Parser.peek();
  std::optional<WrittenValue> Address = Parser.parseAddress();
  if (!Address)
    return false;
  if (IsMarked && !Address->Base)
    ++Cost;
  if (Address->isConstant() && Shape->info().isLoad())
    Unrunnable = {&First, "ambiguous: write #N for the number itself, or N(R0) "
                          "for what is at that address"};
  Operands[Position].Value = Address;
  Operands[Position + 1].Register = Address->Base;
  return true;
}

bool Reading::readAddress(unsigned Position) {
  if (Parser.isStrict())
    return readRegister(Position);
  Parser.accept('#');
  std::optional<WrittenValue> Address = Parser.parseAddress();
  if (!Address)
    return false;
  Operands[Position] = {Address->Base, Address};
  return true;
}

/// `(R1,R2)` or `(R1+V2)`.
bool Reading::readAddressPair(unsigned Position, bool InParentheses) {
  if ((InParentheses && !expect('(', "expected '('")) || !readAddress(Position))
    return false;
  bool IsIndexed = Shape->info().hasOperand(OperandKind::Index);
  bool IsSeparated =
      IsIndexed && Parser.isStrict()
          ? expect('+', "expected '+'")
          : (IsIndexed && Parser.accept('+')) || Parser.parseSeparator();
  return IsSeparated && readRegisterOrConstant(Position + 1) &&
         (!InParentheses || expect(')', "expected ')'"));
}

/// The register that holds \p Written, after emitting \p Load if none does yet.
uint16_t Reading::commitRegister(ObjectBuilder &Builder, unsigned Position,
                                 const Operand &Written, Statement Load) const {
  const InstructionInfo &Info = Shape->info();
  OperandInfo Wanted = Info.Operands[Position];
  uint16_t Register =
      Written.Register ? Builder.commit(*Written.Register, Wanted.Use) : 0;
  if (!Written.Value)
    return Register;

  Load.Value = Builder.commit(*Written.Value);
  if (Wanted.Kind == OperandKind::Float)
    Load.Code = Info.SourceType == ElementType::F32 ? LI_S : LI_D;
  else if (Load.Value.isConstant() && Load.Value.Constant == 0)
    return Register;
  else
    Load.Code = DADDIU;
  Load.Registers = {static_cast<uint16_t>(FirstTemporary + Position), Register};
  Builder.emit(Load);
  return Load.Registers[0];
}

static Expression negate(const Expression &Value) {
  return {static_cast<int64_t>(-static_cast<uint64_t>(Value.Constant)),
          Value.Minus, Value.Plus};
}

void Reading::emit(ObjectBuilder &Builder, unsigned Line) const {
  if (Unrunnable.At)
    Builder.addObstacle(*Unrunnable.At, Unrunnable.Message);

  const char *Begin = Mnemonic->place();
  const Statement Blank = {
      .Text = StringRef(Begin, Parser.previous().Source.end() - Begin),
      .Line = Line};
  Statement Result = Blank;
  Result.Code = Shape->Code;
  for (auto [Position, Wanted] : enumerate(Shape->info().operands())) {
    char Source = Shape->Sources[Position];
    if (Source == '_')
      continue;
    const Operand &Written = Operands[Shape->Sources.find(Source)];
    if (Written.Value && !getRegisterFile(Wanted.Kind))
      Result.Value = Builder.commit(*Written.Value);
    else
      Result.Registers[Position] =
          commitRegister(Builder, Position, Written, Blank);
  }
  if (Shape->Negates)
    Result.Value = negate(Result.Value);
  Builder.emit(Result);
}
