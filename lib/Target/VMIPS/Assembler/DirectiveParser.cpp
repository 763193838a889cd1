// The table of directives, and the handlers of those that lay down no data.

#include "DirectiveParser.h"

#include "Parser.h"

#include "vmcc/Machine/MachineKeys.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

bool DirectiveParser::error(const Token &At, const Twine &Message) {
  HasReported = true;
  return Builder.error(At, Message);
}

void DirectiveParser::finish(bool Succeeded) {
  if (Succeeded && !Parser.peek().endsStatement())
    error(Parser.peek(),
          "expected the end of the line, or ';' before a comment");
  else if (!Succeeded && !HasReported && Parser.failure().At)
    error(*Parser.failure().At, Parser.failure().Message);
}

const Token *DirectiveParser::parseName() {
  if (Parser.peek().What == Token::Name || Parser.peek().What == Token::String)
    return &Parser.take();
  Parser.fail("expected a name");
  return nullptr;
}

Symbol &DirectiveParser::symbol(const Token &Name) {
  SymbolID ID = Builder.getSymbol(Name);
  return Builder.object().Symbols[ID];
}

bool DirectiveParser::parseList(function_ref<bool()> ParseItem) {
  while (ParseItem()) {
    if (Parser.peek().endsStatement())
      return true;
    if (!Parser.parseSeparator())
      break;
  }
  return false;
}

std::optional<uint64_t> DirectiveParser::parseCount(uint64_t Max,
                                                    StringRef What) {
  const Token &First = Parser.peek();
  std::optional<int64_t> Value = Parser.parseConstant();
  if (!Value || static_cast<uint64_t>(*Value) <= Max)
    return Value;
  error(First, What + " must be from 0 to " + Twine(Max));
  return std::nullopt;
}

bool DirectiveParser::ignore() {
  while (!Parser.peek().endsStatement())
    Parser.take();
  return true;
}

// The header

bool DirectiveParser::parseVersion() {
  if (!Builder.isStrict())
    return error(Directive, "the header is '.vmips 1', in lower case and first "
                            "on its line");
  const Token &First = Parser.peek();
  std::optional<int64_t> Version = Parser.parseConstant();
  if (Version && (*Version < 1 || *Version > FormatVersion))
    return error(First, "this text has format version " + Twine(*Version) +
                            ", and this release reads up to version " +
                            Twine(FormatVersion));
  return Version.has_value();
}

bool DirectiveParser::parseMachine() {
  const Token &First = Parser.peek();
  ignore();
  StringRef Settings(First.Text.begin(),
                     Parser.peek().Text.begin() - First.Text.begin());
  Object &Result = Builder.object();
  Machine M = Result.Target.value_or(Machine());
  // No valid setting is 0, so this shows whether the line names an MVL.
  unsigned EarlierMVL = std::exchange(M.MVL, 0);
  if (Error E = applyMachineSettings(M, Settings))
    return error(First, toString(std::move(E)));
  if (M.MVL && Result.RequiresMVL && M.MVL != EarlierMVL)
    return error(First, "an earlier line says mvl=" + Twine(EarlierMVL));
  Result.RequiresMVL |= M.MVL != 0;
  M.MVL = M.MVL ? M.MVL : EarlierMVL;
  Result.Target = M;
  return true;
}

bool DirectiveParser::refuseExecutable() {
  return error(Directive, ".object belongs in an executable, which starts with "
                          "'#!' and cannot be linked again");
}

// Sections

bool DirectiveParser::switchTo(SectionKind Kind) {
  Builder.switchTo(Kind);
  return true;
}

bool DirectiveParser::parseSection() {
  static constexpr std::pair<StringLiteral, SectionKind> Prefixes[] = {
      {".text", SectionKind::Text},
      {".bss", SectionKind::Zero},
      {".tbss", SectionKind::Zero},
      {".rodata", SectionKind::ReadOnly},
      {".init_array", SectionKind::Constructors},
      {".fini_array", SectionKind::Destructors}};
  const Token *NameToken = parseName();
  if (!NameToken)
    return false;
  StringRef Name = NameToken->Text.trim('"');
  bool IsCode = Parser.accept(',') && Parser.peek().What == Token::String &&
                Parser.peek().Text.contains('x');
  SectionKind Kind = IsCode ? SectionKind::Text : SectionKind::Data;
  unsigned Priority = Section::DefaultPriority;
  for (auto [Prefix, Known] : Prefixes) {
    StringRef Rest = Name;
    if (!Rest.consume_front(Prefix) ||
        !(Rest.empty() || Rest.consume_front(".")))
      continue;
    Kind = Known;
    if (uint16_t Given = 0;
        Kind >= SectionKind::Constructors && !Rest.getAsInteger(10, Given))
      Priority = Given;
  }
  Builder.switchTo(Kind, Priority);
  return ignore();
}

// Symbols

bool DirectiveParser::parseBinding(Symbol::Binding Scope) {
  return parseList([&] {
    const Token *Name = parseName();
    if (!Name)
      return false;
    Symbol &S = symbol(*Name);
    if (Scope == Symbol::Binding::Local && S.What == Symbol::Kind::Common)
      return error(*Name, ".local must come before .comm");
    if (Scope != Symbol::Binding::Default && S.Scope != Symbol::Binding::Weak)
      S.Scope = Scope;
    return true;
  });
}

bool DirectiveParser::parseCommon() {
  const Token *Name = parseName();
  if (!Name || !Parser.parseSeparator())
    return false;
  std::optional<uint64_t> Size = parseCount(MaxSectionBytes, "the size");
  std::optional<uint64_t> Bytes = 8;
  if (Size && Parser.accept(','))
    Bytes = parseCount(uint64_t{1} << MaxAlignmentLog2, "the alignment");
  if (!Size || !Bytes)
    return false;
  if (!isPowerOf2_64(*Bytes))
    return error(Parser.previous(), "the alignment must be a power of two");

  symbol(*Name).Size = Expression{static_cast<int64_t>(*Size)};
  if (symbol(*Name).Scope != Symbol::Binding::Local) {
    Symbol *S = Builder.define(*Name, Symbol::Kind::Common);
    if (S) {
      S->Scope = Symbol::Binding::Global;
      S->Alignment = Align(*Bytes);
    }
    return true;
  }
  SectionKind Kind = Builder.section().Kind;
  unsigned Priority = Builder.section().Priority;
  Builder.switchTo(SectionKind::Zero);
  Builder.align(Align(*Bytes));
  if (Builder.defineLabel(*Name))
    Builder.emitFill(*Name, *Size, 0);
  Builder.switchTo(Kind, Priority);
  return true;
}

bool DirectiveParser::parseValueOf(const Token &Name) {
  std::optional<WrittenValue> Written = Parser.parseExpression();
  if (!Written)
    return false;
  Expression Value = Builder.commit(*Written);
  if (Symbol *S = Builder.define(Name, Symbol::Kind::Alias))
    S->Value = Value;
  return true;
}

bool DirectiveParser::parseSet() {
  const Token *Name = parseName();
  return Name && Parser.parseSeparator() && parseValueOf(*Name);
}

bool DirectiveParser::parseAssignment() {
  return Parser.accept('=') && parseValueOf(Directive);
}

bool DirectiveParser::parseType() {
  const Token *Name = parseName();
  if (!Name || !Parser.parseSeparator())
    return false;
  if (!Parser.accept('@'))
    Parser.accept('%');
  const Token *Type = parseName();
  if (Type)
    symbol(*Name).IsFunction = Type->Text.equals_insensitive("function");
  return Type != nullptr;
}

bool DirectiveParser::parseSize() {
  const Token *Name = parseName();
  if (!Name || !Parser.parseSeparator())
    return false;
  std::optional<WrittenValue> Written = Parser.parseExpression();
  if (!Written)
    return false;
  Expression Size = Builder.commit(*Written);
  symbol(*Name).Size = Size;
  // A function ends here, and the next may have no `.loc` of its own.
  Builder.Location = {};
  return true;
}

// Source locations

bool DirectiveParser::parseFile() {
  if (Parser.peek().What == Token::String)
    return ignore();
  std::optional<int64_t> Number = Parser.parseConstant();
  std::optional<std::string> Path =
      Number ? Parser.parseString() : std::nullopt;
  // Of a directory and a name, the name is what the user gave the compiler.
  if (Path && Parser.peek().What == Token::String)
    Path = Parser.parseString();
  if (!Path)
    return false;
  Builder.FileNumbers[*Number] = Builder.object().Files.size();
  Builder.object().Files.push_back(*Path);
  return ignore();
}

bool DirectiveParser::parseLoc() {
  const Token &First = Parser.peek();
  std::optional<int64_t> File = Parser.parseConstant();
  std::optional<int64_t> Line = File ? Parser.parseConstant() : std::nullopt;
  if (!Line)
    return false;
  auto It = Builder.FileNumbers.find(*File);
  if (It == Builder.FileNumbers.end())
    return error(First, "no .file has this number");
  Builder.Location = {It->second, static_cast<uint32_t>(*Line)};
  return ignore();
}

namespace {

struct DirectiveInfo {
  StringLiteral Name;
  bool (*Handler)(DirectiveParser &);
  bool IntroducesSymbol = false;
};

} // namespace

template <auto Handler, auto... Arguments>
static bool call(DirectiveParser &Parser) {
  return (Parser.*Handler)(Arguments...);
}

using Parse = DirectiveParser;

/// The frequent ones come first.
static constexpr DirectiveInfo Directives[] = {
    {".loc", call<&Parse::parseLoc>},
    {".word", call<&Parse::parseIntegers, 8>},
    {".word32", call<&Parse::parseIntegers, 4>},
    {".word16", call<&Parse::parseIntegers, 2>},
    {".byte", call<&Parse::parseIntegers, 1>},
    {".double", call<&Parse::parseReals, ElementType::F64>},
    {".float", call<&Parse::parseReals, ElementType::F32>},
    {".ascii", call<&Parse::parseStrings, false>},
    {".asciiz", call<&Parse::parseStrings, true>},
    {".space", call<&Parse::parseSpace>},
    {".align", call<&Parse::parseAlign>},
    {".type", call<&Parse::parseType>},
    {".size", call<&Parse::parseSize>},
    {".globl", call<&Parse::parseBinding, Symbol::Binding::Global>, true},
    {".weak", call<&Parse::parseBinding, Symbol::Binding::Weak>, true},
    {".local", call<&Parse::parseBinding, Symbol::Binding::Local>, true},
    {".extern", call<&Parse::parseBinding, Symbol::Binding::Default>, true},
    {".comm", call<&Parse::parseCommon>, true},
    {".set", call<&Parse::parseSet>, true},
    {".text", call<&Parse::switchTo, SectionKind::Text>},
    {".data", call<&Parse::switchTo, SectionKind::Data>},
    {".rodata", call<&Parse::switchTo, SectionKind::ReadOnly>},
    {".bss", call<&Parse::switchTo, SectionKind::Zero>},
    {".section", call<&Parse::parseSection>},
    {".org", call<&Parse::parseOrigin>},
    {".file", call<&Parse::parseFile>},
    {".vmips", call<&Parse::parseVersion>},
    {".machine", call<&Parse::parseMachine>},
    {".object", call<&Parse::refuseExecutable>},
    // Other assemblers' names for the same things.
    {".code", call<&Parse::switchTo, SectionKind::Text>},
    {".global", call<&Parse::parseBinding, Symbol::Binding::Global>, true},
    {".equ", call<&Parse::parseSet>, true},
    {".word64", call<&Parse::parseIntegers, 8>},
    {".dword", call<&Parse::parseIntegers, 8>},
    {".half", call<&Parse::parseIntegers, 2>},
    {".asciz", call<&Parse::parseStrings, true>},
    // What has no effect on a statically linked program.
    {".ident", call<&Parse::ignore>},
    {".hidden", call<&Parse::ignore>},
    {".protected", call<&Parse::ignore>},
    {".end", call<&Parse::ignore>},
};

static const DirectiveInfo *findDirective(StringRef Name) {
  const auto *It = find_if(
      Directives, [&](const DirectiveInfo &Info) { return Info.Name == Name; });
  return It == std::end(Directives) ? nullptr : It;
}

bool vmips::introducesSymbol(const Token &Directive) {
  const DirectiveInfo *Info = findDirective(Directive.Text.lower());
  return Info && Info->IntroducesSymbol;
}

void vmips::parseDirective(ObjectBuilder &Builder, const Token &Directive) {
  std::string Name = Directive.Text.lower();
  if (const DirectiveInfo *Info =
          findDirective(Builder.isStrict() ? Directive.Text : Name)) {
    DirectiveParser Parser(Builder, Directive);
    return Parser.finish(Info->Handler(Parser));
  }
  auto Distance = [&](const DirectiveInfo &Info) {
    return Info.Name.edit_distance(Name);
  };
  const DirectiveInfo &Nearest =
      *std::ranges::min_element(Directives, {}, Distance);
  std::string Hint;
  if (Distance(Nearest) <= 2)
    Hint = ("; did you mean " + Nearest.Name + "?").str();
  Builder.error(Directive, "unknown directive '" + Directive.Text + "'" + Hint);
}

void vmips::parseAssignment(ObjectBuilder &Builder, const Token &Name) {
  DirectiveParser Parser(Builder, Name);
  Parser.finish(Parser.parseAssignment());
}
