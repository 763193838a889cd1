// Rough times for the ways to run a nest, by which the compiler chooses among
// them. The unit is one iteration of one thread of the GPU. Whether the best of
// them beats the CPU is for the runtime to say, which knows the sizes.

#ifndef VMCC_LIB_OFFLOAD_ESTIMATE_H
#define VMCC_LIB_OFFLOAD_ESTIMATE_H

#include "Mapping.h"

namespace vmcc::offload {

/// An inner loop that is known to be shorter is better unrolled in the thread.
constexpr int64_t MinInnerIterations = 8;
/// A grid that is known to be smaller does not fill a warp.
constexpr int64_t MinThreads = 32;

constexpr double LaunchTime = 100;
/// For a loop whose length is not known.
constexpr double GuessedCount = 2000;

/// What it gains that several threads share a loop which stores nothing.
constexpr double TeamSpeedUp = 8;

/// \p Most if that is a bound that the program set, and not one of a type.
double guessCount(std::optional<int64_t> Most);
/// The iterations of the busiest loop of \p Part, over the whole nest. Each
/// thread of \p Grid repeats the loops that stand beside the grid's.
double guessWork(const NestModel &Nest, const Slice &Part,
                 llvm::ArrayRef<GridLoop> Grid = {},
                 double SumSpeedUp = TeamSpeedUp);
double timeOnDevice(double Work, double Threads);

double estimateTime(const NestPlan &Plan);
/// With the root on the host, and each loop inside it mapped on its own.
/// Infinite if none of those can be.
double estimateTimeOfInnerLoops(const NestModel &Nest,
                                const SourceNames &Names);

/// In memory transactions, roughly: what it costs that the threads of a warp
/// make \p A at addresses \p Stride bytes apart, if that is a constant.
uint64_t costOfWarp(const Access &A, std::optional<int64_t> Stride,
                    const NestModel &Nest);

} // namespace vmcc::offload

#endif
