// The routines that a compiler calls for what the machine cannot do in line:
// long double, __int128, _Complex, and atomic objects wider than a register.
// They have libgcc's names, and the host's own operators compute them.

#include "Library/ServedFunctions.h"

using namespace llvm;
using namespace vmcc::sim;

template <typename To, typename From> static To convert(From Value) {
  if constexpr (Real<From> && !Real<To>) {
    // C leaves the rest undefined, which the host must not be exposed to.
    constexpr To Half = To(1) << (8 * sizeof(To) - 2);
    constexpr bool IsSigned = To(-1) < 0;
    constexpr To Max = IsSigned ? Half - 1 + Half : To(-1), Min = ~Max;
    if (__builtin_isnan(Value))
      return 0;
    if (Quad(Value) >= Quad(Max))
      return Max;
    if (Quad(Value) <= Quad(Min))
      return Min;
  }
  return static_cast<To>(Value);
}

/// Adds conversions between \p Float and the two integer types of one width.
/// The modes are libgcc's: sf, df and tf; si, di and ti.
template <typename Float, typename Signed, typename Unsigned>
static void addConversions(ServedFunctions &Table, const std::string &FloatMode,
                           const std::string &IntMode) {
  Table.add("__fix" + FloatMode + IntMode, cost::Short, convert<Signed, Float>);
  Table.add("__fixuns" + FloatMode + IntMode, cost::Short,
            convert<Unsigned, Float>);
  Table.add("__float" + IntMode + FloatMode, cost::Short,
            convert<Float, Signed>);
  Table.add("__floatun" + IntMode + FloatMode, cost::Short,
            convert<Float, Unsigned>);
}

/// Negative, zero or positive, as the operands compare.
template <int IfUnordered> static int compare(Quad A, Quad B) {
  return __builtin_isunordered(A, B) ? IfUnordered : (A > B) - (A < B);
}

static void addLongDouble(ServedFunctions &Table) {
  Table.add("__addtf3", cost::Medium, [](Quad A, Quad B) { return A + B; });
  Table.add("__subtf3", cost::Medium, [](Quad A, Quad B) { return A - B; });
  Table.add("__multf3", cost::Elementary, [](Quad A, Quad B) { return A * B; });
  Table.add("__divtf3", cost::Long, [](Quad A, Quad B) { return A / B; });
  Table.add("__negtf2", cost::Trivial, [](Quad A) { return -A; });
  Table.add("__eqtf2 __netf2 __lttf2 __letf2", cost::Short, compare<1>);
  Table.add("__gttf2 __getf2", cost::Short, compare<-1>);
  Table.add("__unordtf2", cost::Short,
            [](Quad A, Quad B) -> int { return __builtin_isunordered(A, B); });
  Table.add("__extendsftf2", cost::Short, convert<Quad, float>);
  Table.add("__extenddftf2", cost::Short, convert<Quad, double>);
  Table.add("__trunctfsf2", cost::Short, convert<float, Quad>);
  Table.add("__trunctfdf2", cost::Short, convert<double, Quad>);
  addConversions<Quad, int32_t, uint32_t>(Table, "tf", "si");
  addConversions<Quad, int64_t, uint64_t>(Table, "tf", "di");
  addConversions<Quad, Int128, UInt128>(Table, "tf", "ti");
}

template <typename T, bool WantsRemainder>
static T divide(Process &P, T A, T B) {
  if (B == 0) {
    P.CPU.End.fail(Fault::Arithmetic, "division by zero");
    return 0;
  }
  // The most negative dividend would overflow.
  if (std::is_same_v<T, Int128> && B == T(-1))
    return WantsRemainder ? 0 : -UInt128(A);
  return WantsRemainder ? A % B : A / B;
}

static void addInt128(ServedFunctions &Table) {
  Table.add("__divti3", cost::Medium, divide<Int128, false>);
  Table.add("__modti3", cost::Medium, divide<Int128, true>);
  Table.add("__udivti3", cost::Medium, divide<UInt128, false>);
  Table.add("__umodti3", cost::Medium, divide<UInt128, true>);
  Table.add("__multi3", cost::Short,
            [](UInt128 A, UInt128 B) { return A * B; });
  Table.add("__ashlti3", cost::Trivial,
            [](UInt128 A, unsigned Count) { return A << Count % 128; });
  Table.add("__lshrti3", cost::Trivial,
            [](UInt128 A, unsigned Count) { return A >> Count % 128; });
  Table.add("__ashrti3", cost::Trivial,
            [](Int128 A, unsigned Count) { return A >> Count % 128; });
  addConversions<float, Int128, UInt128>(Table, "sf", "ti");
  addConversions<double, Int128, UInt128>(Table, "df", "ti");
}

template <typename T> static T raiseToPower(T Base, int Exponent) {
  T Result = 1;
  for (uint64_t Bits = std::abs(int64_t(Exponent)); Bits; Bits /= 2) {
    if (Bits % 2)
      Result *= Base;
    Base *= Base;
  }
  return Exponent < 0 ? 1 / Result : Result;
}

/// \p Mode is libgcc's letter for the precision.
template <Complex C>
static void addPrecision(ServedFunctions &Table, const std::string &Mode,
                         unsigned CostFactor) {
  Table.add("__mul" + Mode + "c3", CostFactor * cost::Short,
            [](C A, C B) { return A * B; });
  Table.add("__div" + Mode + "c3", CostFactor * cost::Medium,
            [](C A, C B) { return A / B; });
  Table.add("__powi" + Mode + "f2", CostFactor * cost::Medium,
            raiseToPower<typename ComplexPart<C>::Type>);
}

static void copyObject(Process &P, uint64_t Size, Address From, Address To) {
  P.Mem.write(To, P.Mem.read(From, Size));
  P.chargeBytes(Size);
}

/// The guest has one thread, so plain copies are atomic.
static void addAtomics(ServedFunctions &Table) {
  Table.add("__atomic_load", cost::Short, copyObject);
  Table.add("__atomic_store", cost::Short,
            [](Process &P, uint64_t Size, Address Object, Address Value) {
              copyObject(P, Size, Value, Object);
            });
  Table.add("__atomic_exchange", cost::Short,
            [](Process &P, uint64_t Size, Address Object, Address Value,
               Address Old) {
              std::string New = P.Mem.read(Value, Size).str();
              copyObject(P, Size, Object, Old);
              P.Mem.write(Object, New);
            });
  Table.add(
      "__atomic_compare_exchange", cost::Short,
      [](Process &P, uint64_t Size, Address Object, Address Expected,
         Address Value) -> int {
        bool Same = P.Mem.read(Object, Size) == P.Mem.read(Expected, Size);
        copyObject(P, Size, Same ? Value : Object, Same ? Object : Expected);
        return Same;
      });
  Table.add("__atomic_is_lock_free", cost::Trivial, [] { return 1; });
}

void vmcc::sim::addCompilerSupport(ServedFunctions &Table) {
  addLongDouble(Table);
  addInt128(Table);
  addPrecision<ComplexFloat>(Table, "s", 1);
  addPrecision<ComplexDouble>(Table, "d", 1);
  addPrecision<ComplexQuad>(Table, "t", cost::QuadFactor);
  addAtomics(Table);
}
