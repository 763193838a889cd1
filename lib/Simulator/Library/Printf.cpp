// The printf family. The guest's format never reaches the host: each
// conversion is parsed and checked here, and the host formats one value with a
// specification that is rebuilt from the parts.

#include "Library/Conversion.h"
#include "Library/ServedFunctions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cerrno>
#include <climits>
#include <unistd.h>

using namespace llvm;
using namespace vmcc::sim;

namespace {
struct Specification {
  bool hasFlag(char Flag) const { return StringRef(Flags).contains(Flag); }

  std::string Flags;
  int64_t Width = 0;
  /// Negative when there is none.
  int64_t Precision = -1;
  LengthModifier Length;
  char Letter = 0;
};

class Formatter {
public:
  Formatter(Process &P, VarArgs Arguments) : P(P), Arguments(Arguments) {}

  /// The text, or nothing after a fault or an error that errno names.
  std::optional<std::string> format(StringRef Format);

private:
  Specification parse(StringRef &Format);
  bool convert(const Specification &Spec);
  template <typename T>
  void appendByHost(const Specification &Spec, StringRef Length, T Value);
  void appendPadded(const Specification &Spec, StringRef Field);
  void appendLongDouble(const Specification &Spec, Quad Value);
  std::string readWideString(Address Addr, uint64_t MaxSize);
  char narrow(uint32_t WideCharacter);

  Process &P;
  VarArgs Arguments;
  std::string Text;
  int Error = 0;
};
} // namespace

std::optional<std::string> Formatter::format(StringRef Format) {
  while (!Format.empty() && !Error && !P.CPU.End.hasEnded()) {
    StringRef Literal = Format.take_front(Format.find('%'));
    Text += Literal;
    StringRef Begin = Format = Format.drop_front(Literal.size());
    if (!Format.consume_front("%"))
      break;
    Specification Spec = parse(Format);
    P.Cost += cost::Long;
    if (Spec.Width > MaxFieldWidth || Spec.Precision > MaxFieldWidth)
      rejectConversion(P, Begin, Format,
                       "is wider than the limit of " + Twine(MaxFieldWidth));
    else if (!convert(Spec))
      rejectConversion(P, Begin, Format, "is not a conversion of ISO C");
    if (Text.size() > INT_MAX)
      Error = EOVERFLOW;
  }
  P.chargeBytes(Text.size());
  errno = Error;
  if (Error || P.CPU.End.hasEnded())
    return std::nullopt;
  return std::move(Text);
}

Specification Formatter::parse(StringRef &Format) {
  auto ConsumeNumber = [&]() -> int64_t {
    if (Format.consume_front("*"))
      return static_cast<int>(Arguments.next());
    return consumeCount(Format).value_or(0);
  };
  Specification Spec;
  Spec.Flags = Format.take_front(Format.find_first_not_of("-+ #0'"));
  Format = Format.drop_front(Spec.Flags.size());
  Spec.Width = ConsumeNumber();
  if (Spec.Width < 0) {
    Spec.Flags += '-';
    Spec.Width = -Spec.Width;
  }
  if (Format.consume_front("."))
    Spec.Precision = ConsumeNumber();
  Spec.Length = LengthModifier::consume(Format);
  Spec.Letter = Format.empty() ? '\0' : Format.front();
  Format = Format.substr(1);
  return Spec;
}

bool Formatter::convert(const Specification &Spec) {
  auto IsAny = [&](StringRef Letters) { return Letters.contains(Spec.Letter); };
  unsigned Bits = 8 * Spec.Length.IntegerSize;
  if (IsAny("di")) {
    appendByHost(Spec, "l", SignExtend64(Arguments.next(), Bits));
  } else if (IsAny("ouxXbB")) {
    appendByHost(Spec, "l", Arguments.next() & maxUIntN(Bits));
  } else if (IsAny("aAeEfFgG") && Spec.Length.IsLongDouble) {
    appendLongDouble(Spec, std::bit_cast<Quad>(Arguments.nextPair()));
  } else if (IsAny("aAeEfFgG")) {
    appendByHost(Spec, "", fromBits<double>(Arguments.next()));
  } else if (IsAny("p")) {
    appendByHost(Spec, "", std::bit_cast<void *>(Arguments.next()));
  } else if (IsAny("c")) {
    uint32_t Value = Arguments.next();
    appendPadded(
        Spec, std::string(1, Spec.Length.IsLong ? narrow(Value) : char(Value)));
  } else if (IsAny("s")) {
    uint64_t MaxSize = Spec.Precision < 0 ? UINT64_MAX : Spec.Precision;
    if (Spec.Length.IsLong)
      appendPadded(Spec, readWideString(Arguments.next(), MaxSize));
    else
      appendPadded(Spec, P.Mem.readUntil(Arguments.next(), '\0', MaxSize));
  } else if (IsAny("n")) {
    storeInteger(P.Mem, Arguments.next(), Spec.Length.IntegerSize, Text.size());
  } else if (IsAny("%")) {
    Text += '%';
  } else {
    return false;
  }
  return true;
}

/// The output of \p Print, which is called as snprintf is.
static std::string collect(function_ref<int(char *, size_t)> Print) {
  std::string Field(64, '\0');
  size_t Size = std::max(0, Print(Field.data(), Field.size() + 1));
  bool WasCut = Size > Field.size();
  Field.resize(Size);
  if (WasCut)
    Print(Field.data(), Size + 1);
  return Field;
}

template <typename T>
void Formatter::appendByHost(const Specification &Spec, StringRef Length,
                             T Value) {
  std::string Format = "%" + Spec.Flags + "*.*" + Length.str() + Spec.Letter;
  Text += collect([&](char *Buffer, size_t Size) {
    return std::snprintf(Buffer, Size, Format.c_str(), int(Spec.Width),
                         int(Spec.Precision), Value);
  });
}

void Formatter::appendPadded(const Specification &Spec, StringRef Field) {
  size_t Padding = std::max<int64_t>(0, Spec.Width - Field.size());
  bool AlignsLeft = Spec.hasFlag('-');
  Text.append(AlignsLeft ? 0 : Padding, ' ');
  Text += Field;
  Text.append(AlignsLeft ? Padding : 0, ' ');
}

static std::string formatQuad(Quad Value, int64_t Precision, char Letter) {
  static auto *Convert =
      getHostFunction<int(char *, size_t, const char *, Quad)>("strfromf128");
  std::string Format =
      (Precision < 0 ? "%" : "%." + std::to_string(Precision)) + Letter;
  return collect([&](char *Buffer, size_t Size) {
    return Convert(Buffer, Size, Format.c_str(), Value);
  });
}

/// What the `#` flag asks for: always a point, and `g` keeps trailing zeros.
static std::string formatAlternateQuad(Quad Value, int64_t Precision,
                                       char Letter) {
  if (toLower(Letter) == 'g') {
    int64_t Digits = Precision < 0 ? 6 : std::max<int64_t>(Precision, 1);
    std::string Scientific = formatQuad(Value, Digits - 1, 'e');
    int64_t Exponent = std::stol(Scientific.substr(Scientific.find('e') + 1));
    bool IsFixed = Exponent >= -4 && Exponent < Digits;
    Precision = Digits - 1 - (IsFixed ? Exponent : 0);
    Letter = IsFixed ? 'f' : Letter == 'g' ? 'e' : 'E';
  }
  std::string Field = formatQuad(Value, Precision, Letter);
  if (!StringRef(Field).contains('.')) {
    size_t Mark = Field.find_first_of(toLower(Letter) == 'a' ? "pP" : "eE");
    Field.insert(std::min(Mark, Field.size()), ".");
  }
  return Field;
}

/// The host formats binary128 with no flags and no width, so they are done
/// here.
void Formatter::appendLongDouble(const Specification &Spec, Quad Value) {
  bool IsFinite = __builtin_isfinite(Value);
  auto *Format =
      IsFinite && Spec.hasFlag('#') ? formatAlternateQuad : formatQuad;
  std::string Field = Format(Value, Spec.Precision, Spec.Letter);
  if (!__builtin_signbit(Value) && (Spec.hasFlag('+') || Spec.hasFlag(' ')))
    Field.insert(0, Spec.hasFlag('+') ? "+" : " ");
  if (IsFinite && Spec.hasFlag('0') && !Spec.hasFlag('-')) {
    size_t Digits = Field.find_first_not_of("+- ") +
                    (toLower(Spec.Letter) == 'a' ? strlen("0x") : 0);
    Field.insert(Digits, std::max<int64_t>(0, Spec.Width - Field.size()), '0');
  }
  appendPadded(Spec, Field);
}

/// The only locale is "C", whose characters are ASCII.
char Formatter::narrow(uint32_t WideCharacter) {
  if (WideCharacter > SCHAR_MAX)
    Error = EILSEQ;
  return WideCharacter;
}

std::string Formatter::readWideString(Address Addr, uint64_t MaxSize) {
  std::string Narrow;
  for (wchar_t Character : P.Mem.readWide(Addr, MaxSize))
    Narrow += narrow(Character);
  return Narrow;
}

template <typename List>
static int printToStream(Process &P, FILE *Stream, const char *Format,
                         List Arguments) {
  std::optional<std::string> Text = Formatter(P, Arguments).format(Format);
  if (!Text ||
      std::fwrite(Text->data(), 1, Text->size(), Stream) < Text->size())
    return -1;
  return Text->size();
}

template <typename List>
static int print(Process &P, const char *Format, List Arguments) {
  FILE *Stream = P.requireStandardStream(STDOUT_FILENO);
  return Stream ? printToStream(P, Stream, Format, Arguments) : -1;
}

template <typename List>
static int printToBuffer(Process &P, Address Buffer, uint64_t Size,
                         const char *Format, List Arguments) {
  std::optional<std::string> Text = Formatter(P, Arguments).format(Format);
  if (!Text)
    return -1;
  if (Size != 0)
    P.Mem.writeString(Buffer, StringRef(*Text).take_front(Size - 1));
  return Text->size();
}

template <typename List>
static int printToString(Process &P, Address Buffer, const char *Format,
                         List Arguments) {
  return printToBuffer(P, Buffer, UINT64_MAX, Format, Arguments);
}

template <typename List>
static int printToHeap(Process &P, Address *Result, const char *Format,
                       List Arguments) {
  std::optional<std::string> Text = Formatter(P, Arguments).format(Format);
  if (!Text || !(*Result = P.allocate(Text->size() + 1)))
    return -1;
  P.Mem.writeString(*Result, *Text);
  return Text->size();
}

template <typename List>
static void addFamily(ServedFunctions &Table, const std::string &Prefix) {
  Table.add(Prefix + "printf", cost::Medium, print<List>);
  Table.add(Prefix + "fprintf", cost::Medium, printToStream<List>);
  Table.add(Prefix + "sprintf", cost::Medium, printToString<List>);
  Table.add(Prefix + "snprintf", cost::Medium, printToBuffer<List>);
  Table.add(Prefix + "asprintf", cost::Medium, printToHeap<List>);
}

void vmcc::sim::addPrintFunctions(ServedFunctions &Table) {
  addFamily<VarArgs>(Table, "");
  addFamily<VaList>(Table, "v");
}
