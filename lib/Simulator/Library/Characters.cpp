// <ctype.h>, <wctype.h> and wide strings, all in the "C" locale.

#include "Library/ServedFunctions.h"

#include "llvm/ADT/StringExtras.h"

#include <cctype>
#include <cerrno>
#include <climits>
#include <cwchar>

using namespace llvm;
using namespace vmcc::sim;

/// glibc's tables go from -128 to 255, so that any char can index them.
static constexpr int FirstIndex = SCHAR_MIN,
                     TableSize = UCHAR_MAX + 1 - SCHAR_MIN;

/// The address of a pointer to a copy of the host's table, which has the
/// guest's layout since both are little-endian glibc.
template <typename Entry>
static Address getTable(Process &P, StringRef Name, const Entry *HostTable) {
  Address Pointer =
      P.getStatic(Name, sizeof(Address) + TableSize * sizeof(Entry));
  if (!P.Mem.load<Address>(Pointer)) {
    Address Entries = Pointer + sizeof(Address);
    std::memcpy(P.Mem.getHostPointer(Entries), HostTable + FirstIndex,
                TableSize * sizeof(Entry));
    P.Mem.store<Address>(Pointer, Entries + -FirstIndex * sizeof(Entry));
  }
  return Pointer;
}

static bool isInTable(int Character) {
  return Character >= FirstIndex && Character < FirstIndex + TableSize;
}

template <int Class> static int isInClass(int Character) {
  return isInTable(Character) ? (*__ctype_b_loc())[Character] & Class : 0;
}

static void addClassification(ServedFunctions &Table) {
  Table.add("__ctype_b_loc", cost::Trivial, [](Process &P) {
    return getTable(P, "the table of character classes", *__ctype_b_loc());
  });
  Table.add("__ctype_tolower_loc", cost::Trivial, [](Process &P) {
    return getTable(P, "the table of tolower", *__ctype_tolower_loc());
  });
  Table.add("__ctype_toupper_loc", cost::Trivial, [](Process &P) {
    return getTable(P, "the table of toupper", *__ctype_toupper_loc());
  });

  static constexpr std::pair<StringLiteral, int (*)(int)> Classes[] = {
      {"alnum", isInClass<_ISalnum>}, {"alpha", isInClass<_ISalpha>},
      {"blank", isInClass<_ISblank>}, {"cntrl", isInClass<_IScntrl>},
      {"digit", isInClass<_ISdigit>}, {"graph", isInClass<_ISgraph>},
      {"lower", isInClass<_ISlower>}, {"print", isInClass<_ISprint>},
      {"punct", isInClass<_ISpunct>}, {"space", isInClass<_ISspace>},
      {"upper", isInClass<_ISupper>}, {"xdigit", isInClass<_ISxdigit>}};
  for (auto [Name, Test] : Classes)
    Table.add(("is" + Name + " isw" + Name).str(), cost::Short, Test);
  Table.add("tolower towlower", cost::Short,
            [](int C) { return isInTable(C) ? std::tolower(C) : C; });
  Table.add("toupper towupper", cost::Short,
            [](int C) { return isInTable(C) ? std::toupper(C) : C; });
  Table.add("isascii", cost::Trivial,
            [](unsigned C) -> int { return C <= SCHAR_MAX; });
  Table.add("toascii", cost::Trivial, [](int C) { return C & SCHAR_MAX; });
}

static std::wstring readWide(Process &P, Address Addr,
                             uint64_t MaxSize = UINT64_MAX) {
  std::wstring Text = P.Mem.readWide(Addr, MaxSize);
  P.chargeBytes(Text.size() * sizeof(wchar_t));
  return Text;
}

/// Writes \p Text and its terminator, but at most \p MaxSize characters.
template <typename Character>
static void writeText(Process &P, Address To, std::wstring_view Text,
                      uint64_t MaxSize = UINT64_MAX) {
  uint64_t Count = std::min<uint64_t>(Text.size() + 1, MaxSize);
  for (uint64_t I = 0; I != Count; ++I)
    P.Mem.store<Character>(To + I * sizeof(Character),
                           I < Text.size() ? Text[I] : 0);
  P.chargeBytes(Count * sizeof(Character));
}

/// As mbstowcs and wcstombs end.
template <typename Character>
static long transcode(Process &P, Address To, std::wstring_view Text,
                      uint64_t MaxSize) {
  if (any_of(Text, [](uint32_t C) { return C > SCHAR_MAX; })) {
    errno = EILSEQ;
    return -1;
  }
  if (To)
    writeText<Character>(P, To, Text, MaxSize);
  return Text.size();
}

static long decodeCharacter(Process &P, Nullable<wchar_t> To, Address From,
                            uint64_t Size) {
  if (!From)
    return 0;
  int Character = Size ? P.Mem.load<int8_t>(From) : -1;
  if (Character >= 0 && To.Pointer)
    *To.Pointer = Character;
  return Character < 0 ? -1 : Character != 0;
}

static void addWideStrings(ServedFunctions &Table) {
  Table.add("wcslen", cost::Short,
            [](Process &P, Address Text) { return readWide(P, Text).size(); });
  Table.add("wcscmp", cost::Short, [](Process &P, Address A, Address B) {
    return std::wcscmp(readWide(P, A).c_str(), readWide(P, B).c_str());
  });
  Table.add("wcscpy", cost::Short, [](Process &P, Address To, Address From) {
    writeText<wchar_t>(P, To, readWide(P, From));
    return To;
  });
  Table.add("wcscat", cost::Short, [](Process &P, Address To, Address From) {
    writeText<wchar_t>(P, To, readWide(P, To) + readWide(P, From));
    return To;
  });
  Table.add("wcschr", cost::Short, [](Process &P, Address Text, wchar_t C) {
    size_t Index = (readWide(P, Text) + L'\0').find(C);
    return Index == std::wstring::npos ? 0 : Text + Index * sizeof(wchar_t);
  });
  Table.add("mbstowcs", cost::Short,
            [](Process &P, Address To, Address From, uint64_t Size) {
              StringRef Text = P.Mem.readUntil(From, 0, To ? Size : UINT64_MAX);
              return transcode<wchar_t>(
                  P, To, std::wstring(Text.begin(), Text.end()), Size);
            });
  Table.add("wcstombs", cost::Short,
            [](Process &P, Address To, Address From, uint64_t Size) {
              return transcode<char>(
                  P, To, readWide(P, From, To ? Size : UINT64_MAX), Size);
            });
  Table.add("mbtowc", cost::Short, decodeCharacter);
  Table.add("mblen", cost::Short, [](Process &P, Address From, uint64_t Size) {
    return decodeCharacter(P, {nullptr}, From, Size);
  });
  Table.add("wctomb", cost::Short, [](Process &P, Address To, wchar_t C) {
    return To ? transcode<char>(P, To, {&C, 1}, 1) : 0;
  });
  Table.add("__ctype_get_mb_cur_max", cost::Trivial, [] { return 1; });
}

void vmcc::sim::addCharacterFunctions(ServedFunctions &Table) {
  addClassification(Table);
  addWideStrings(Table);
}
