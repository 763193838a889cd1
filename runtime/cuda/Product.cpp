// Hands products of matrices to cuBLAS. It takes a while to start, so as with
// the GPU itself, that waits until the program has forgone as much time.

#include "vmcc/product.h"

#include "CuBLASAPI.h"
#include "Runtime.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <dlfcn.h>
#include <optional>

using namespace vmcc;
using namespace vmcc::runtime;

// Measured on an H100. The start includes the loading of the first kernel.
static constexpr double StartSeconds = 0.3;
static constexpr double CallSeconds = 15e-6;
static constexpr double BytesPerSecond = 3e12;
/// Our own kernels are no faster for having fewer points than this.
static constexpr double MinPoints = 1 << 17;
/// With VMCC_OFFLOAD=always, a product of this many steps does not wait.
static constexpr double LargeSteps = 1L << 34;

namespace {
struct StepsPerSecond {
  double Own, Library;
};
constexpr StepsPerSecond OfFloats{19e12, 25e12}, OfDoubles{8.5e12, 31e12};

/// A matrix as cuBLAS takes it.
struct Operand {
  cublas::Operation Form;
  int Pitch;
};

class Multiplier {
public:
  /// \p Gain is what the library would save on this product.
  bool isReady(OffloadMode &Mode, double Gain, bool IsUrgent);
  template <typename T>
  bool multiply(const VmccMatrix &OfColumns, Operand A,
                const VmccMatrix &OfRows, Operand B, int Steps, void *Result);

private:
  bool start();

  double Forgone = 0;
  cublas::Library Functions;
  cublas::Handle Context = nullptr;
};
} // namespace

/// Any version will do, since only device pointers pass to it.
static void *openLibrary() {
  const char *Home = std::getenv("CUDA_PATH");
  std::string Toolkit =
      std::string(Home ? Home : "/usr/local/cuda") + "/lib64/";
  for (const char *Name :
       {"libcublas.so.13", "libcublas.so.12", "libcublas.so"})
    for (const std::string &Path : {std::string(Name), Toolkit + Name})
      if (void *Library = dlopen(Path.c_str(), RTLD_LAZY | RTLD_LOCAL))
        return Library;
  return nullptr;
}

__attribute__((weak)) cublas::Library cublas::load() {
  Library Found;
  void *File = openLibrary();
  auto Find = [&]<typename Function>(Function *&Result, const char *Name) {
    return Result = reinterpret_cast<Function *>(dlsym(File, Name));
  };
  bool IsWhole = File && Find(Found.Start, "cublasCreate_v2") &&
                 Find(Found.SetMode, "cublasSetMathMode") &&
                 Find(Found.OfFloats, "cublasSgemm_v2") &&
                 Find(Found.OfDoubles, "cublasDgemm_v2");
  // The program's own next call of dlerror is not to hear of this.
  dlerror();
  return IsWhole ? Found : Library();
}

bool Multiplier::start() {
  Functions = cublas::load();
  return Functions.Start && Functions.Start(&Context) == cublas::Success &&
         Functions.SetMode(Context, cublas::FullPrecision) == cublas::Success;
}

bool Multiplier::isReady(OffloadMode &Mode, double Gain, bool IsUrgent) {
  if (Mode == OffloadMode::Never || (Mode == OffloadMode::Auto && Gain <= 0))
    return false;
  if (Context)
    return true;
  Forgone += Gain;
  if (Mode == OffloadMode::Auto && !IsUrgent && Forgone < StartSeconds)
    return false;
  if (!start())
    Mode = OffloadMode::Never;
  return Mode != OffloadMode::Never;
}

template <typename T>
bool Multiplier::multiply(const VmccMatrix &OfColumns, Operand A,
                          const VmccMatrix &OfRows, Operand B, int Steps,
                          void *Result) {
  const T One = 1, Zero = 0;
  cublas::Multiply<T> *Call = nullptr;
  if constexpr (std::is_same_v<T, float>)
    Call = Functions.OfFloats;
  else
    Call = Functions.OfDoubles;
  return Call(Context, A.Form, B.Form, OfColumns.Lines, OfRows.Lines, Steps,
              &One, static_cast<const T *>(OfColumns.First), A.Pitch,
              static_cast<const T *>(OfRows.First), B.Pitch, &Zero,
              static_cast<T *>(Result), OfColumns.Lines) == cublas::Success;
}

/// For a matrix of \p Height by \p Width whose next row is \p Down elements on,
/// and whose next column \p Across.
static std::optional<Operand> describe(int64_t Height, int64_t Down,
                                       int64_t Width, int64_t Across) {
  if (std::max({Height, Down, Width, Across}) > INT_MAX)
    return std::nullopt;
  if (Down == 1 && Across >= Height)
    return Operand{cublas::AsIs, int(Across)};
  if (Across == 1 && Down >= Width)
    return Operand{cublas::Transposed, int(Down)};
  return std::nullopt;
}

/// The product goes through memory once more than in our own kernel.
static double estimateGain(double Points, double Steps, uint32_t ElementSize) {
  const StepsPerSecond &Speed = ElementSize == 4 ? OfFloats : OfDoubles;
  return Steps * (std::max(Points, MinPoints) / Speed.Own -
                  Points / Speed.Library) -
         2 * Points * ElementSize / BytesPerSecond - CallSeconds;
}

// The launch holds the runtime's lock.
static constinit Multiplier Library;

/// Starts the library if that is due. \p Copied counts the elements that must
/// be copied for it.
static bool isWorthIt(double Points, double Steps, uint32_t ElementSize,
                      double Copied = 0) {
  Runtime &State = getLaunchingRuntime();
  bool IsUrgent =
      State.Mode == OffloadMode::Always && Points * Steps >= LargeSteps;
  double Gain = estimateGain(Points, Steps, ElementSize) -
                2 * Copied * ElementSize / BytesPerSecond;
  return Library.isReady(State.LibraryMode, Gain, IsUrgent);
}

void *vmccAllocateFactors(int64_t Columns, int64_t Rows, int64_t Steps,
                          uint32_t ElementSize) {
  if (std::max({Columns, Rows, Steps}) > INT_MAX / 8)
    return nullptr;
  int64_t Count = (Columns + Rows) * Steps;
  if (!isWorthIt(double(Columns) * Rows, Steps, ElementSize, Count))
    return nullptr;
  // A launch has one workspace, and the product will take its start.
  constexpr int64_t Alignment = 256;
  int64_t Taken = (Columns * Rows * ElementSize / Alignment + 1) * Alignment;
  auto *Room =
      static_cast<char *>(allocateForLaunch(Taken + Count * ElementSize));
  return Room ? Room + Taken : nullptr;
}

const void *vmccMultiply(VmccMatrix OfColumns, VmccMatrix OfRows, int64_t Steps,
                         uint32_t ElementSize) {
  std::optional<Operand> A = describe(OfColumns.Lines, OfColumns.LineStride,
                                      Steps, OfColumns.StepStride);
  std::optional<Operand> B =
      describe(Steps, OfRows.StepStride, OfRows.Lines, OfRows.LineStride);
  if (!A || !B ||
      !isWorthIt(double(OfColumns.Lines) * OfRows.Lines, Steps, ElementSize))
    return nullptr;
  void *Result =
      allocateForLaunch(OfColumns.Lines * OfRows.Lines * ElementSize);
  auto Multiply = ElementSize == 4 ? &Multiplier::multiply<float>
                                   : &Multiplier::multiply<double>;
  if (!Result)
    return nullptr;
  Runtime &State = getLaunchingRuntime();
  if (!(Library.*Multiply)(OfColumns, *A, OfRows, *B, Steps, Result)) {
    State.LibraryMode = OffloadMode::Never;
    return nullptr;
  }
  ++State.LibraryProducts;
  return Result;
}
