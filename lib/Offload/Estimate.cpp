// Rough times for the ways to run a nest.

#include "Estimate.h"

#include "llvm/Analysis/LoopInfo.h"

#include <cmath>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// More threads than this only wait for memory.
static constexpr double MaxUsefulThreads = 50000;
static constexpr double HostSpeedUp = 40;
/// Asking the runtime about one loop; making the host wait for the device.
static constexpr double CallTime = 20, WaitTime = 700;
/// For one element, there and back.
static constexpr double CopyTime = 0.02;

double offload::guessCount(std::optional<int64_t> Most) {
  constexpr int64_t MaxCredibleCount = 1 << 27;
  return Most && *Most < MaxCredibleCount ? *Most : GuessedCount;
}

static double guessCount(const NestModel &Nest, const Loop &L) {
  const SymbolTable &Symbols = Nest.symbols();
  return guessCount(
      (Symbols[Symbols.counterOf(L)].Range + Interval::of(1)).Max);
}

double offload::guessWork(const NestModel &Nest, const Slice &Part,
                          ArrayRef<GridLoop> Grid, double SumSpeedUp) {
  double Most = 1;
  for (const Loop *Inner : Nest.loops()) {
    double Work = Part.contains(*Inner);
    for (const Loop *L : Nest.loops())
      if (L->contains(Inner) ||
          any_of(Grid, [&](GridLoop Axis) { return Axis.L == L; }))
        Work *= ::guessCount(Nest, *L);
    if (none_of(Nest.accesses(), [&](const Access &A) {
          return A.IsWrite && Part.contains(A.I) && Inner->contains(A.L);
        }))
      Work /= SumSpeedUp;
    Most = std::max(Most, Work);
  }
  return Most;
}

double offload::timeOnDevice(double Work, double Threads) {
  return Work / std::min(Threads, MaxUsefulThreads);
}

double offload::estimateTime(const NestPlan &Plan) {
  const NestModel &Nest = *Plan.Nest;
  double Time = CallTime;
  for (const KernelPlan &Kernel : Plan.Kernels) {
    double Threads = 1;
    for (const GridLoop &Axis : Kernel.Grid)
      Threads *= ::guessCount(Nest, *Axis.L);
    Time += LaunchTime + (Kernel.Totals.empty() ? 0 : WaitTime);
    // A schedule counts each store's work too.
    for (Instruction *Store : Kernel.Stores)
      Time += timeOnDevice(guessWork(Nest, Slice(Nest, Store), Kernel.Grid),
                           Threads);
    if (Kernel.Stores.empty())
      Time += timeOnDevice(guessWork(Nest, Kernel.Part), Threads);
  }
  return Time;
}

/// What one iteration of \p L on the host adds to the copies of data that the
/// nest changes. A copy is one range, with the gaps between the elements.
static double timeCopies(const Loop &L, const NestModel &Nest) {
  double Elements = 0;
  for (const Access &A : Nest.accesses())
    if (A.L == &L && any_of(Nest.accesses(), [&](const Access &Other) {
          return Other.IsWrite && Other.Base == A.Base;
        })) {
      std::optional<int64_t> Stride =
          A.Offset.coefficientOf(Nest.symbols().counterOf(L)).asConstant();
      Elements += Stride ? std::abs(double(*Stride) / A.Size) : GuessedCount;
    }
  return Elements * CopyTime;
}

/// The time of \p L on the host. Sets \p Launches if a loop inside it does.
static double estimateOnHost(const Loop &L, const NestModel &Nest,
                             const SourceNames &Names, bool &Launches) {
  double Iteration = 1 / HostSpeedUp, Copies = 0;
  bool TouchesData =
      any_of(Nest.accesses(), [&](const Access &A) { return A.L == &L; });
  for (Loop *Inner : L) {
    std::optional<NestPlan> Plan =
        expectedToOptional(planNest(*Inner, Nest.analyses(), Names));
    bool InnerLaunches = Plan.has_value();
    Iteration += Plan ? estimateTime(*Plan)
                      : estimateOnHost(*Inner, Nest, Names, InnerLaunches);
    Launches |= InnerLaunches;
    if (InnerLaunches)
      continue;
    TouchesData = true;
    Copies += guessCount(Nest, *Inner) * timeCopies(*Inner, Nest);
  }
  if (Launches && TouchesData)
    Iteration += WaitTime + Copies;
  return Iteration * guessCount(Nest, L);
}

double offload::estimateTimeOfInnerLoops(const NestModel &Nest,
                                         const SourceNames &Names) {
  bool Launches = false;
  double Time = estimateOnHost(Nest.root(), Nest, Names, Launches);
  return Launches ? Time : INFINITY;
}

uint64_t offload::costOfWarp(const Access &A, std::optional<int64_t> Stride,
                             const NestModel &Nest) {
  constexpr uint64_t Scattered = 8, PerWrite = 3, PerLevel = 16;
  uint64_t Cost =
      Stride ? std::min<uint64_t>(std::abs(*Stride) / A.Size, Scattered)
             : Scattered;
  for (const Loop *L = A.L; L != &Nest.root(); L = L->getParentLoop())
    Cost *= PerLevel;
  return A.IsWrite ? PerWrite * Cost : Cost;
}
