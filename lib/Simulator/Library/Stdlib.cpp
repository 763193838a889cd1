// <stdlib.h>, <malloc.h>, <inttypes.h>, <assert.h>, <errno.h> and <locale.h>.
// What calls back into the program is guest code, in runtime/vmips.

#include "Library/Conversion.h"
#include "Library/ServedFunctions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cerrno>
#include <climits>
#include <clocale>
#include <cstdlib>

using namespace llvm;
using namespace vmcc::sim;

static constexpr uint64_t PageSize = 4096;

static Address allocateAligned(Process &P, uint64_t Alignment, uint64_t Size) {
  if (isPowerOf2_64(Alignment))
    return P.allocate(Size, Alignment);
  errno = EINVAL;
  return 0;
}

static Address reallocate(Process &P, Address Block, uint64_t Size) {
  if (!Block || Size != 0)
    return P.reallocate(Block, Size);
  P.release(Block);
  return 0;
}

static void addAllocation(ServedFunctions &Table) {
  Table.add("malloc", cost::Medium,
            [](Process &P, uint64_t Size) { return P.allocate(Size); });
  Table.add("calloc", cost::Medium,
            [](Process &P, uint64_t Count, uint64_t ItemSize) {
              uint64_t Size = SaturatingMultiply(Count, ItemSize);
              Address Block = P.allocate(Size);
              if (Block) {
                P.Blocks.clearNewBlock(Block, Size);
                P.Cost += Size / sizeof(uint64_t) * cost::PerWordCopied;
              }
              return Block;
            });
  Table.add("realloc", cost::Medium, reallocate);
  Table.add("reallocarray", cost::Medium,
            [](Process &P, Address Block, uint64_t Count, uint64_t ItemSize) {
              return reallocate(P, Block, SaturatingMultiply(Count, ItemSize));
            });
  Table.add("free", cost::Medium,
            [](Process &P, Address Block) { P.release(Block); });
  Table.add("aligned_alloc memalign", cost::Medium, allocateAligned);
  Table.add("valloc", cost::Medium, [](Process &P, uint64_t Size) {
    return P.allocate(Size, PageSize);
  });
  Table.add("posix_memalign", cost::Medium,
            [](Process &P, Address *Result, uint64_t Alignment, uint64_t Size) {
              if (Alignment % sizeof(Address) != 0)
                return EINVAL;
              Address Block = allocateAligned(P, Alignment, Size);
              if (Block)
                *Result = Block;
              return Block ? 0 : errno;
            });
  Table.add("malloc_usable_size", cost::Short, [](Process &P, Address Block) {
    return P.Blocks.getSize(Block).value_or(0);
  });
}

/// Calls \p Convert as strtol or strtod is called, and tells the guest where
/// the number ended. The text after it, which may be a whole file, is not read.
template <typename Converter>
static auto parseNumber(Process &P, Address Addr, Nullable<Address> End,
                        Converter Convert) {
  Address Limit = P.skipWhile(P.skipWhile(Addr, isSpace), [](char C) {
    return isAlnum(C) || StringRef("+-._()").contains(C);
  });
  std::string Text = P.Mem.read(Addr, Limit - Addr).str();
  char *Rest = Text.data();
  auto Value = Convert(Text.c_str(), &Rest);
  if (End.Pointer)
    *End.Pointer = Addr + (Rest - Text.data());
  return Value;
}

template <auto Convert>
static auto parseInteger(Process &P, Address Text, Nullable<Address> End,
                         int Base) {
  return parseNumber(P, Text, End, [&](const char *Begin, char **Rest) {
    return Convert(Begin, Rest, Base);
  });
}

template <auto Convert>
static auto parseReal(Process &P, Address Text, Nullable<Address> End) {
  return parseNumber(P, Text, End, Convert);
}

static void addNumberParsing(ServedFunctions &Table) {
  Table.add("atoi", cost::Medium, [](Process &P, Address Text) -> int {
    return parseInteger<std::strtol>(P, Text, {nullptr}, 10);
  });
  Table.add("atol atoll", cost::Medium, [](Process &P, Address Text) {
    return parseInteger<std::strtol>(P, Text, {nullptr}, 10);
  });
  Table.add("atof", cost::Long, [](Process &P, Address Text) {
    return parseReal<std::strtod>(P, Text, {nullptr});
  });
  Table.add("strtol strtoll strtoimax __isoc23_strtol __isoc23_strtoll",
            cost::Medium, parseInteger<std::strtol>);
  Table.add("strtoul strtoull strtoumax __isoc23_strtoul __isoc23_strtoull",
            cost::Medium, parseInteger<std::strtoul>);
  Table.add("strtof", cost::Long, parseReal<std::strtof>);
  Table.add("strtod", cost::Long, parseReal<std::strtod>);
  Table.add("strtold", cost::Long * cost::QuadFactor, parseReal<parseQuad>);
}

/// The quotient and remainder, packed as div_t or ldiv_t is returned.
template <typename T, typename Packed>
static Packed divide(Process &P, T A, T B) {
  if (B == 0 || (B == -1 && A == std::numeric_limits<T>::min())) {
    P.CPU.End.fail(Fault::Arithmetic,
                   B == 0 ? "division by zero" : "division overflow");
    return 0;
  }
  return std::bit_cast<Packed>(std::array<T, 2>{A / B, A % B});
}

static void addArithmetic(ServedFunctions &Table) {
  Table.add("abs", cost::Trivial,
            [](int X) -> unsigned { return X < 0 ? -unsigned(X) : X; });
  Table.add("labs llabs imaxabs", cost::Trivial,
            [](long X) -> uint64_t { return X < 0 ? -uint64_t(X) : X; });
  Table.add("div", cost::Short, divide<int, uint64_t>);
  Table.add("ldiv lldiv imaxdiv", cost::Short, divide<long, UInt128>);

  // The host's generators give the sequences of a native build.
  Table.add("rand random", cost::Short, std::rand);
  Table.add("srand srandom", cost::System, std::srand);
  Table.add("rand_r", cost::Short, rand_r);
  Table.add("drand48", cost::Short, drand48);
  Table.add("lrand48", cost::Short, lrand48);
  Table.add("mrand48", cost::Short, mrand48);
  Table.add("srand48", cost::Short, srand48);
  Table.add("erand48", cost::Short, [](std::array<unsigned short, 3> *Seed) {
    return erand48(Seed->data());
  });
}

static Address findVariable(Process &P, const char *Name) {
  for (auto Entry = P.Mem.load<Address>(*Process::findVariable("environ"));;
       Entry += sizeof(Address)) {
    auto Variable = P.Mem.load<Address>(Entry);
    if (!Variable)
      return 0;
    auto [Key, Value] = P.Mem.readUntil(Variable).split('=');
    if (Key == Name)
      return Variable + Key.size() + 1;
  }
}

static void addEnvironment(ServedFunctions &Table) {
  Table.add("_Exit _exit", cost::Trivial,
            [](Process &P, int Status) { P.CPU.End.exit(Status); });
  Table.add("abort", cost::Trivial, [](Process &P) {
    P.CPU.End.fail(Fault::Abort, "the program aborted");
  });
  Table.add(
      "__assert_fail", cost::Trivial,
      [](Process &P, const char *Condition, const char *File, unsigned Line) {
        P.CPU.End.fail(Fault::Abort, Twine(File) + ":" + Twine(Line) +
                                         ": assertion `" + Condition +
                                         "' failed");
      });
  Table.add("__errno_location", cost::Trivial,
            [](Process &P) { return P.getErrnoAddress(); });
  Table.add("getenv", cost::Medium, findVariable);
  // There is no command processor.
  Table.add("system", cost::Trivial,
            [](Address Command) { return Command ? -1 : 0; });
  Table.add("getpid", cost::Trivial, [] { return 1; });
}

template <bool IsQuick> static int addExitHandler(Process &P, Address Handler) {
  constexpr size_t MaxHandlers = 1024;
  if (!Handler || P.ExitHandlers[IsQuick].size() == MaxHandlers)
    return -1;
  P.ExitHandlers[IsQuick].push_back(Handler);
  return 0;
}

/// The host remembers the handlers, and runtime/vmips/start.s calls them.
static void addHandlers(ServedFunctions &Table) {
  Table.add("atexit", cost::Short, addExitHandler<false>);
  Table.add("at_quick_exit", cost::Short, addExitHandler<true>);
  Table.add("__vmips_take_exit_handler", cost::Trivial,
            [](Process &P, bool IsQuick) -> Address {
              std::vector<Address> &Handlers = P.ExitHandlers[IsQuick];
              if (Handlers.empty())
                return 0;
              Address Last = Handlers.back();
              Handlers.pop_back();
              return Last;
            });
  Table.add("signal __sysv_signal", cost::System,
            [](Process &P, unsigned Signal, Address Handler) {
              if (Signal != 0 && Signal < P.SignalHandlers.size())
                return std::exchange(P.SignalHandlers[Signal], Handler);
              errno = EINVAL;
              return Address(-1);
            });
  Table.add("__vmips_get_signal_handler", cost::System,
            [](Process &P, unsigned Signal) {
              Address Handler = Signal < P.SignalHandlers.size()
                                    ? P.SignalHandlers[Signal]
                                    : 0;
              if (!Handler)
                P.CPU.End.fail(Fault::Abort,
                               "the program raised signal " + Twine(Signal));
              return Handler;
            });
}

static Address describeLocale(Process &P) {
  // Ten strings, of which the first is the decimal point, and then numbers.
  constexpr unsigned NumStrings = 10, NumNumbers = 14;
  Address Info = P.getStatic("the result of localeconv", sizeof(std::lconv));
  Address Point = P.putStaticString("the decimal point", ".");
  for (unsigned I = 0; I != NumStrings; ++I)
    P.Mem.store(Info + I * sizeof(Address), I == 0 ? Point : Point + 1);
  P.Mem.write(Info + NumStrings * sizeof(Address),
              std::string(NumNumbers, SCHAR_MAX));
  return Info;
}

static void addLocale(ServedFunctions &Table) {
  Table.add("setlocale", cost::Medium, [](Process &P, int, Address Locale) {
    StringRef Name = Locale ? P.Mem.readUntil(Locale) : "";
    bool Exists = Name.empty() || Name == "C" || Name == "POSIX";
    return Exists ? P.putStaticString("the locale's name", "C") : 0;
  });
  Table.add("localeconv", cost::Medium, describeLocale);
}

void vmcc::sim::addStdlibFunctions(ServedFunctions &Table) {
  addAllocation(Table);
  addNumberParsing(Table);
  addArithmetic(Table);
  addEnvironment(Table);
  addHandlers(Table);
  addLocale(Table);
}
