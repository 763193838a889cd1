// Parses the parts that printf's and scanf's formats share.

#include "Library/Conversion.h"

#include "Library/ServedFunctions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace vmcc::sim;

LengthModifier LengthModifier::consume(StringRef &Format) {
  static constexpr std::pair<StringLiteral, LengthModifier> Modifiers[] = {
      {"hh", {1}},
      {"h", {2}},
      {"ll", {8, false, true}},
      {"l", {8, true}},
      {"j", {8}},
      {"z", {8}},
      {"t", {8}},
      {"L", {8, false, true}}};
  for (const auto &[Spelling, Modifier] : Modifiers)
    if (Format.consume_front(Spelling))
      return Modifier;
  return {};
}

std::optional<int64_t> vmcc::sim::consumeCount(StringRef &Format) {
  StringRef Digits = Format.take_while(isDigit);
  Format = Format.drop_front(Digits.size());
  if (Digits.empty())
    return std::nullopt;
  unsigned Count;
  return Digits.getAsInteger(10, Count) ? MaxFieldWidth + 1 : Count;
}

Quad vmcc::sim::parseQuad(const char *Text, char **Rest) {
  static auto *Convert =
      getHostFunction<Quad(const char *, char **)>("strtof128");
  return Convert(Text, Rest);
}

void vmcc::sim::storeInteger(Memory &Mem, Address Addr, unsigned Size,
                             uint64_t Value) {
  if (uint8_t *Bytes = Mem.require(Addr, Size, Access::Write, Size))
    std::memcpy(Bytes, &Value, Size);
}

void vmcc::sim::rejectConversion(Process &P, StringRef Begin, StringRef Rest,
                                 const Twine &Problem) {
  std::string Escaped;
  raw_string_ostream(Escaped).write_escaped(Begin.drop_back(Rest.size()));
  P.CPU.End.fail(Fault::Abort,
                 "bad format string: \"" + Escaped + "\" " + Problem);
}
