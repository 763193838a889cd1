// Parses a text line by line, in three phases:
//
// 1. In a listing, find the names that it defines, because they decide what is
//    a symbol and what a symbolic register on earlier lines too.
// 2. Parse each line: a line number, labels, and an instruction or directive.
// 3. In a listing, settle what only the whole text shows.

#include "Parser.h"

#include "ObjectBuilder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

static constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

static Error checkIsText(StringRef Text, StringRef File) {
  if (hasUTF16ByteOrderMark(ArrayRef(Text.data(), Text.size())))
    return createStringError(File + " is UTF-16 text; save it as UTF-8");
  if (!Text.contains('\0'))
    return Error::success();
  if (identify_magic(Text) == file_magic::elf_relocatable)
    return createStringError(File + " is a native object, not VMIPS assembly; "
                                    "compile it with vmcc --target=vmips");
  return createStringError(File + " is not VMIPS assembly: it has NUL bytes, "
                                  "so it is not UTF-8 text");
}

bool vmips::isStrictText(StringRef Text) {
  Text.consume_front(ByteOrderMark);
  while (!Text.empty())
    if (takeLine(Text).ltrim().starts_with(".vmips"))
      return true;
  return false;
}

/// Whether \p T is `3`, `3.`, `I3` or `I3.`.
static bool isLineNumber(const Token &T) {
  StringRef Digits = T.Text.drop_front(T.What == Token::Name).rtrim('.');
  return (T.What == Token::Number || T.What == Token::Name) &&
         !Digits.empty() && all_of(Digits, isDigit);
}

/// Skips `3`, `3.`, `3)`, `3:`, `(3)` or `I3)`. `I3:` is a label.
static const Token *skipLineNumber(const Token *First) {
  const Token *Number = First + (First->is('(') || First->is('['));
  if (!isLineNumber(*Number))
    return First;
  const Token *Next = Number + 1;
  bool IsClosed = Next->is(')') || Next->is(']');
  if (Number->What == Token::Name && !IsClosed)
    return Number->Text.ends_with(".") ? Next : First;
  return Next + (IsClosed || Next->is(':') || Next->is(','));
}

static bool isLabel(const Token *T) {
  return (T->What == Token::Name || T->What == Token::String) && T[1].is(':');
}

static bool isAssignment(const Token *T) {
  return (T->What == Token::Name || T->What == Token::String) && T[1].is('=');
}

static void announceNames(ObjectBuilder &Builder, const Token *Next) {
  for (Next = skipLineNumber(Next); isLabel(Next); Next += 2)
    Builder.announce(*Next);
  if (isAssignment(Next))
    Builder.announce(*Next);
  else if (introducesSymbol(*Next))
    Builder.announce(Next[1]);
}

static void parseLine(ObjectBuilder &Builder, const Token *First,
                      unsigned Line) {
  const Token *Next = Builder.isStrict() ? First : skipLineNumber(First);
  // Among data, a lone number is more likely the rest of the line above.
  if (Next != First && !Builder.inText() && Next->What != Token::Name) {
    Builder.error(*First,
                  "data needs a directive, such as .word, on each line");
    return;
  }
  for (; isLabel(Next); Next += 2) {
    // WinMIPS64 starts each line of data at a multiple of 8.
    if (!Builder.isStrict())
      Builder.align(Align(8));
    Builder.defineLabel(*Next);
  }

  if (Next->endsStatement())
    return;
  if (Next->Text == "..." || Next->Text == "…")
    Builder.addObstacle(*Next, "the listing leaves something out here");
  else if (isAssignment(Next))
    parseAssignment(Builder, *Next);
  else if (Next->What != Token::Name)
    Builder.error(*Next, "expected a label, an instruction or a directive");
  else if (Next->Text.starts_with("."))
    parseDirective(Builder, *Next);
  else
    parseInstruction(Builder, *Next, Line);
}

/// `Ra` is the book's address of A, unless the listing returns through it.
static void identifyReturnAddress(Object &Listing) {
  auto Ra = find_if(Listing.SymbolicRegisters,
                    [](const SymbolicRegister &R) { return R.Name == "Ra"; });
  unsigned Number = FirstSymbolic + (Ra - Listing.SymbolicRegisters.begin());
  if (none_of(Listing.Statements, [&](const Statement &S) {
        return S.Code == JR && S.Registers[0] == Number;
      }))
    return;
  for (Statement &S : Listing.Statements)
    llvm::replace(S.Registers, Number, ReturnAddressRegister);
  Ra->FirstUse = nullptr;
}

/// Course material writes `LV` for floats too, where this machine has `LV.S`.
/// Such a listing has the same convoys, but would compute nonsense.
static void findFloatsMovedAsDoubles(Object &Listing) {
  DenseMap<unsigned, const InstructionInfo *> Producers;
  auto MovesDoubles = [](const InstructionInfo &Info) {
    return Info.Source == Origin::Book && Info.ExecutionUnit == Unit::Memory;
  };
  for (const Statement &S : Listing.Statements) {
    const InstructionInfo &Info = S.info();
    for (auto [Operand, Register] : zip(Info.operands(), S.Registers)) {
      const InstructionInfo *Producer = Producers.lookup(Register);
      if (Operand.Kind == OperandKind::Vector && Operand.Use == Access::Read &&
          Producer && MovesDoubles(*Producer) && !Info.isStore() &&
          Info.SourceType == ElementType::F32)
        return Listing.Obstacles.push_back(
            {S.Text.begin(), ("ambiguous element size: " + Info.Mnemonic +
                              " reads floats, but " + Producer->Mnemonic +
                              " loaded doubles; write " + Producer->Mnemonic +
                              ".S, and .S on the stores")
                                 .str()});
    }
    if (Info.NumOperands && Info.Operands[0].Kind == OperandKind::Vector &&
        Info.Operands[0].Use != Access::Read)
      Producers[S.Registers[0]] = &Info;
  }
}

/// `main` needs no `.globl`, and may be in any letter case.
static void exportMain(Object &Listing) {
  Symbol *Main = nullptr;
  for (Symbol &S : Listing.Symbols)
    if (S.Name == "main" || (!Main && S.Name.equals_insensitive("main")))
      Main = &S;
  if (!Main || !Main->isDefined())
    return;
  Main->Name = "main";
  if (Main->Scope == Symbol::Binding::Default)
    Main->Scope = Symbol::Binding::Global;
}

Expected<Object> vmips::parseObject(StringRef Text, StringRef File,
                                    unsigned FirstLine) {
  if (Error E = checkIsText(Text, File))
    return E;
  Text.consume_front(ByteOrderMark);

  Object Result;
  Result.File = File;
  Result.FirstLine = FirstLine;
  Result.Text = Text;
  Result.IsStrict = isStrictText(Text);
  ObjectBuilder Builder(Result);
  SmallVector<Token, 32> Tokens;

  for (StringRef Rest = Text; !Result.IsStrict && !Rest.empty();) {
    tokenize(takeLine(Rest), Result.Strings, Tokens);
    announceNames(Builder, Tokens.data());
  }
  LineCounter Counter = {Result.File, FirstLine};
  while (!Text.empty() && !Builder.errors().isFull()) {
    StringRef Line = takeLine(Text);
    tokenize(Line, Result.Strings, Tokens);
    parseLine(Builder, Tokens.data(), Counter.Number);
    Counter.pass(Line);
    // A preprocessed text opens with the name of its source.
    if (Line.begin() == Result.Text.begin())
      Result.File = Counter.File;
  }
  if (Error E = Builder.errors().take())
    return E;

  if (!Result.IsStrict) {
    identifyReturnAddress(Result);
    findFloatsMovedAsDoubles(Result);
    exportMain(Result);
  }
  return Result;
}
