// Questions about one parsed object that several of its users ask.

#include "Object.h"

#include "Lexer.h"

#include "vmcc/Target/VMIPS/Assembler/AssemblyError.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

void LineCounter::pass(StringRef Line) {
  ++Number;
  if (!Line.starts_with("# "))
    return;
  BumpPtrAllocator Strings;
  SmallVector<Token> Tokens;
  tokenize(Line, Strings, Tokens);
  if (Tokens.size() > 3 && Tokens[2].What == Token::String &&
      to_integer(Tokens[1].Text, Number, 10))
    File = unescape(Tokens[2]).value_or(File);
}

Error Object::error(const char *Place, const Twine &Message) const {
  StringRef Rest = Text;
  StringRef Line = takeLine(Rest);
  LineCounter Counter = {File, FirstLine};
  for (; Line.end() < Place; Line = takeLine(Rest))
    Counter.pass(Line);
  size_t Column = Place - Line.begin();
  return make_error<AssemblyError>(Counter.File, Counter.Number,
                                   Line.take_front(Column), Line.substr(Column),
                                   Message.str());
}

std::optional<int64_t> Object::getDistance(SymbolID Plus,
                                           SymbolID Minus) const {
  if (Plus == NoSymbol || Minus == NoSymbol)
    return std::nullopt;
  const Symbol &To = Symbols[Plus];
  const Symbol &From = Symbols[Minus];
  if (To.What != Symbol::Kind::Label || From.What != Symbol::Kind::Label ||
      To.Section != From.Section)
    return std::nullopt;
  return To.Offset - From.Offset;
}

std::optional<uint64_t> Object::getSize(const Symbol &S) const {
  if (!S.Size)
    return std::nullopt;
  uint64_t Size = S.Size->Constant;
  if (S.Size->isConstant())
    return Size;
  if (auto Distance = getDistance(S.Size->Plus, S.Size->Minus))
    return Size + *Distance;
  return std::nullopt;
}

static bool isCodeLabel(const Symbol &S) {
  return S.What == Symbol::Kind::Label && S.Section == TextSection;
}

std::optional<uint32_t> Object::getTarget(const Statement &S) const {
  const Expression &To = S.Value;
  if (!S.info().hasOperand(OperandKind::Target) || To.Plus == NoSymbol ||
      To.Minus != NoSymbol || To.Constant || !isCodeLabel(Symbols[To.Plus]))
    return std::nullopt;
  return Symbols[To.Plus].Offset / InstructionBytes;
}

std::vector<Function> Object::findFunctions() const {
  std::map<uint32_t, StringRef> Starts;
  auto Start = [&](const Symbol &S) {
    if (isCodeLabel(S) && !S.isTemporary())
      Starts.try_emplace(S.Offset / InstructionBytes, S.Name);
  };
  for (const Symbol &S : Symbols)
    if (S.IsFunction || S.Size || S.isExported())
      Start(S);
  for (const Statement &S : Statements)
    if (S.Code == JAL && getTarget(S))
      Start(Symbols[S.Value.Plus]);
  Starts.try_emplace(0, File);

  std::vector<Function> Functions;
  auto End = static_cast<uint32_t>(Statements.size());
  for (auto [Begin, Name] : Starts) {
    if (Begin == End)
      break;
    if (!Functions.empty())
      Functions.back().End = Begin;
    Functions.push_back({Name.str(), Begin, End});
  }
  return Functions;
}

void ErrorCollector::add(Error E) {
  if (!E)
    return;
  if (isFull())
    return consumeError(std::move(E));
  Errors = joinErrors(std::move(Errors), std::move(E));
  if (++Count == Limit)
    Errors = joinErrors(std::move(Errors),
                        createStringError("too many errors; stopping here"));
}
