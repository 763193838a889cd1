// The scanf family. Each conversion is parsed and checked here; the host scans
// one value into its own storage, which is then copied to the guest.

#include "Library/Conversion.h"
#include "Library/ServedFunctions.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

using namespace llvm;
using namespace vmcc::sim;

namespace {
struct Specification {
  bool IsSuppressed = false;
  std::optional<int64_t> Width;
  LengthModifier Length;
  /// The letter, or a whole set such as `[^,]`; empty if there is none.
  StringRef Kind;
};

class Scanner {
public:
  Scanner(Process &P, FILE *Stream, VarArgs Arguments)
      : P(P), Stream(Stream), Arguments(Arguments) {}

  int scan(StringRef Format);

private:
  bool convert(const Specification &Spec);
  bool match(StringRef Literal);
  template <typename T>
  std::optional<T> scanByHost(const Specification &Spec, const Twine &Kind);
  std::optional<std::string> scanText(const Specification &Spec,
                                      const Twine &Kind);
  std::optional<Quad> scanLongDouble(const Specification &Spec);
  template <typename T>
  bool assign(const Specification &Spec, std::optional<T> Value);
  bool assignText(const Specification &Spec);

  Process &P;
  FILE *Stream;
  VarArgs Arguments;
  uint64_t Consumed = 0;
  bool InputFailed = false;
};
} // namespace

static Specification parse(StringRef &Format) {
  Specification Spec;
  Spec.IsSuppressed = Format.consume_front("*");
  Spec.Width = consumeCount(Format);
  Spec.Length = LengthModifier::consume(Format);
  size_t Size = 1;
  if (Format.starts_with("[")) {
    // A bracket that comes first belongs to the set.
    size_t Close = Format.find(']', Format.starts_with("[^") ? 3 : 2);
    if (Close == StringRef::npos) {
      Format = Format.take_back(0);
      return Spec;
    }
    Size = Close + 1;
  }
  Spec.Kind = Format.take_front(Size);
  Format = Format.substr(Size);
  return Spec;
}

int Scanner::scan(StringRef Format) {
  constexpr StringLiteral Letters = "diouxXpaAeEfFgGcs[n%";
  int Assigned = 0;
  while (!Format.empty() && !P.CPU.End.hasEnded()) {
    StringRef Literal = Format.take_front(Format.find('%'));
    StringRef Begin = Format = Format.drop_front(Literal.size());
    if (!match(Literal) || !Format.consume_front("%"))
      break;
    Specification Spec = parse(Format);
    P.Cost += cost::Long;
    if (Spec.Kind.empty() || !Letters.contains(Spec.Kind.front()))
      rejectConversion(P, Begin, Format, "is not a conversion of ISO C");
    else if (Spec.Width > MaxFieldWidth)
      rejectConversion(P, Begin, Format,
                       "is wider than the limit of " + Twine(MaxFieldWidth));
    else if (!convert(Spec))
      break;
    Assigned += !Spec.IsSuppressed && Spec.Kind != "n" && Spec.Kind != "%";
  }
  P.chargeBytes(Consumed);
  return InputFailed && Assigned == 0 ? EOF : Assigned;
}

bool Scanner::convert(const Specification &Spec) {
  char Letter = Spec.Kind.front();
  if (Letter == '%')
    return match("%%");
  if (StringRef("cs[").contains(Letter))
    return assignText(Spec);
  if (StringRef("aAeEfFgG").contains(Letter)) {
    if (Spec.Length.IsLongDouble)
      return assign(Spec, scanLongDouble(Spec));
    return Spec.Length.IsLong ? assign(Spec, scanByHost<double>(Spec, "lf"))
                              : assign(Spec, scanByHost<float>(Spec, "f"));
  }
  if (Letter == 'p')
    return assign(Spec, scanByHost<void *>(Spec, "p"));
  std::optional<uint64_t> Value =
      Letter == 'n' ? Consumed : scanByHost<uint64_t>(Spec, "l" + Spec.Kind);
  if (Value && !Spec.IsSuppressed)
    storeInteger(P.Mem, Arguments.next(), Spec.Length.IntegerSize, *Value);
  return Value.has_value();
}

/// \p Literal has no conversion in it.
bool Scanner::match(StringRef Literal) {
  if (Literal.empty())
    return true;
  int Count = -1;
  int Result = std::fscanf(Stream, (Literal + "%n").str().c_str(), &Count);
  InputFailed = Count < 0 && Result == EOF;
  Consumed += std::max(Count, 0);
  return Count >= 0;
}

template <typename T>
std::optional<T> Scanner::scanByHost(const Specification &Spec,
                                     const Twine &Kind) {
  std::string Width = Spec.Width ? std::to_string(*Spec.Width) : "";
  T Value{};
  int Count = 0;
  int Result = std::fscanf(Stream, ("%" + Width + Kind + "%n").str().c_str(),
                           &Value, &Count);
  InputFailed = Result == EOF;
  Consumed += Count;
  return Result == 1 ? std::optional(Value) : std::nullopt;
}

std::optional<std::string> Scanner::scanText(const Specification &Spec,
                                             const Twine &Kind) {
  uint64_t Before = Consumed;
  std::optional<char *> Buffer = scanByHost<char *>(Spec, "m" + Kind);
  if (!Buffer)
    return std::nullopt;
  std::string Text(*Buffer, Consumed - Before);
  std::free(*Buffer);
  return Text;
}

/// The host cannot scan binary128: take what may be a number, and put back
/// what turns out not to be.
std::optional<Quad> Scanner::scanLongDouble(const Specification &Spec) {
  match(" ");
  std::optional<std::string> Text =
      scanText(Spec, "[-+.0-9a-fA-FxXpPiInNtTyY]");
  if (!Text)
    return std::nullopt;
  char *End;
  Quad Value = parseQuad(Text->c_str(), &End);
  for (char Unused : reverse(StringRef(End))) {
    std::ungetc(Unused, Stream);
    --Consumed;
  }
  return End != Text->c_str() ? std::optional(Value) : std::nullopt;
}

template <typename T>
bool Scanner::assign(const Specification &Spec, std::optional<T> Value) {
  if (Value && !Spec.IsSuppressed)
    P.Mem.store(Arguments.next(), *Value);
  return Value.has_value();
}

bool Scanner::assignText(const Specification &Spec) {
  if (Spec.Kind == "s")
    match(" "); // Here, so that scanText counts only what it stores.
  std::optional<std::string> Text = scanText(Spec, Spec.Kind);
  if (!Text || Spec.IsSuppressed)
    return Text.has_value();
  if (Spec.Kind != "c")
    *Text += '\0';
  Address Buffer = Arguments.next();
  if (!Spec.Length.IsLong)
    P.Mem.write(Buffer, *Text);
  else
    for (auto [Index, Byte] : enumerate(arrayRefFromStringRef(*Text)))
      P.Mem.store<uint32_t>(Buffer + Index * sizeof(uint32_t), Byte);
  return true;
}

template <typename List>
static int scanStream(Process &P, FILE *Stream, const char *Format,
                      List Arguments) {
  return Scanner(P, Stream, Arguments).scan(Format);
}

template <typename List>
static int scan(Process &P, const char *Format, List Arguments) {
  FILE *Stream = P.requireStandardStream(STDIN_FILENO);
  return Stream ? scanStream(P, Stream, Format, Arguments) : EOF;
}

template <typename List>
static int scanString(Process &P, const char *Input, const char *Format,
                      List Arguments) {
  FILE *Stream = fmemopen(const_cast<char *>(Input), strlen(Input), "r");
  if (!Stream)
    return EOF;
  scope_exit Close([&] { std::fclose(Stream); });
  return scanStream(P, Stream, Format, Arguments);
}

template <typename List>
static void addFamily(ServedFunctions &Table, const std::string &Prefix) {
  Table.add(Prefix + "scanf", cost::Medium, scan<List>);
  Table.add(Prefix + "fscanf", cost::Medium, scanStream<List>);
  Table.add(Prefix + "sscanf", cost::Medium, scanString<List>);
}

void vmcc::sim::addScanFunctions(ServedFunctions &Table) {
  // glibc's headers rename these, in a way that depends on their version.
  for (std::string Prefix : {"", "__isoc99_", "__isoc23_"}) {
    addFamily<VarArgs>(Table, Prefix);
    addFamily<VaList>(Table, Prefix + "v");
  }
}
