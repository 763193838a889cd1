// <math.h>, <complex.h> and the vector math routines. The host's libm computes
// them all, so that results have the bits of a native build.

#include "Library/ServedFunctions.h"

#include "vmcc/Machine/VectorOps.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::sim;

template <typename T, typename... Parameters>
static void applyToElements(Process &P, ServedFunction::Erased Body) {
  auto *Function = reinterpret_cast<T (*)(Parameters...)>(Body);
  uint64_t *First = P.CPU.Vector[0].data(), *Second = P.CPU.Vector[1].data();
  for (unsigned I = 0; I != P.CPU.getLength(); ++I) {
    if constexpr (sizeof...(Parameters) == 1)
      First[I] = toBits(Function(fromBits<T>(First[I])));
    else
      First[I] =
          toBits(Function(fromBits<T>(First[I]), fromBits<T>(Second[I])));
  }
}

namespace {
/// Adds the functions of one floating-point type, such as sinf for float.
template <typename T> class Precision {
public:
  Precision(ServedFunctions &Table, StringRef Suffix, StringRef HostSuffix)
      : Table(Table), Suffix(Suffix), HostSuffix(HostSuffix) {}

  void addRealFunctions() {
    add<T(T)>("fabs", cost::Trivial);
    add<T(T, T)>("copysign", cost::Trivial);
    add<T(T)>("ceil floor trunc round roundeven rint nearbyint logb",
              cost::Short);
    add<T(T, T)>("fmin fmax fdim nextafter", cost::Short);
    add<long(T)>("lrint llrint lround llround", cost::Short);
    add<int(T)>("ilogb", cost::Short);
    add<T(T, int)>("ldexp scalbn", cost::Short);
    add<T(T, long)>("scalbln", cost::Short);
    add<T(T, int *)>("frexp", cost::Short);
    add<T(T, T *)>("modf", cost::Short);
    add<T(T, T, T)>("fma", cost::Short);
    add<T(const char *)>("nan", cost::Short);
    add<T(T)>("sqrt", cost::Medium);
    add<T(T, T, int *)>("remquo", cost::Elementary);
    addElementWise<T>("exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan "
                      "asin acos atan sinh cosh tanh cbrt",
                      cost::Elementary);
    addElementWise<T, T>("fmod remainder hypot", cost::Elementary);
    addElementWise<T>("asinh acosh atanh erf erfc tgamma lgamma j0 j1 y0 y1",
                      cost::Long);
    addElementWise<T, T>("pow atan2", cost::Long);
    add<T(int, T)>("jn yn", cost::Long);
    add<void(T, T *, T *)>("sincos", cost::Long);
    addClassifiers();
  }

  template <Complex C> void addComplexFunctions() {
    add<T(C)>("creal cimag", cost::Trivial);
    add<C(C)>("conj cproj", cost::Trivial);
    add<T(C)>("cabs carg", cost::Long);
    add<C(C)>("cexp clog csqrt csin ccos ctan casin cacos catan csinh ccosh "
              "ctanh casinh cacosh catanh",
              2 * cost::Long);
    add<C(C, C)>("cpow", 4 * cost::Long);
  }

private:
  static constexpr bool IsQuad = std::is_same_v<T, Quad>;

  template <typename Function> void add(StringRef Stems, unsigned Cycles) {
    if (IsQuad && Cycles > cost::Trivial)
      Cycles *= cost::QuadFactor;
    for (StringRef Stem : split(Stems, ' '))
      Table.add((Stem + Suffix).str(), Cycles,
                getHostFunction<Function>(Stem + HostSuffix));
  }

  /// Adds the vector routine too, where the vectorizer may call one.
  template <typename... Parameters>
  void addElementWise(StringRef Stems, unsigned Cycles) {
    add<T(Parameters...)>(Stems, Cycles);
    if constexpr (!IsQuad)
      for (StringRef Stem : split(Stems, ' '))
        if (std::string Name = (Stem + Suffix).str();
            hasVectorMathFunction(Name))
          Table.add("__vmips_vector_" + Name,
                    {applyToElements<T, Parameters...>,
                     getHostFunction<void()>(Name), Cycles,
                     Cycles / cost::ScalarCyclesPerChime});
  }

  /// What glibc's classification macros may expand to.
  void addClassifiers() {
    auto Add = [&](StringRef Stem, int (*Function)(T)) {
      Table.add((Stem + Suffix + " __" + Stem + Suffix).str(), cost::Trivial,
                Function);
    };
    Add("isnan", [](T X) -> int { return __builtin_isnan(X); });
    Add("isinf", [](T X) -> int { return __builtin_isinf_sign(X); });
    Add("finite", [](T X) -> int { return __builtin_isfinite(X); });
    Add("signbit", [](T X) -> int { return __builtin_signbit(X); });
    Add("fpclassify", [](T X) -> int {
      return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL,
                                  FP_ZERO, X);
    });
    Table.add(("nexttoward" + Suffix).str(), cost::Short, [](T From, Quad To) {
      static auto *Next =
          getHostFunction<T(T, T)>(IsQuad           ? "nextafterf128"
                                   : sizeof(T) == 4 ? "nextafterf"
                                                    : "nextafter");
      if (From == To || __builtin_isnan(To))
        return static_cast<T>(To);
      return Next(From, From < To ? INFINITY : -INFINITY);
    });
  }

  ServedFunctions &Table;
  StringRef Suffix, HostSuffix;
};
} // namespace

template <typename T, typename C>
static void addPrecision(ServedFunctions &Table, StringRef Suffix,
                         StringRef HostSuffix) {
  Precision<T> Functions(Table, Suffix, HostSuffix);
  Functions.addRealFunctions();
  Functions.template addComplexFunctions<C>();
}

void vmcc::sim::addMathFunctions(ServedFunctions &Table) {
  addPrecision<float, ComplexFloat>(Table, "f", "f");
  addPrecision<double, ComplexDouble>(Table, "", "");
  addPrecision<Quad, ComplexQuad>(Table, "l", "f128");
}
