// The cycles that a loop takes when its convoys and strips overlap, as they do
// in the simulator and do not in the book's formula.

#ifndef VMCC_MACHINE_PREDICTION_H
#define VMCC_MACHINE_PREDICTION_H

#include "vmcc/Machine/Machine.h"
#include "vmcc/Machine/TimedInstruction.h"

#include "llvm/ADT/ArrayRef.h"

namespace vmcc {

struct Prediction {
  /// From the first issue to the last result.
  uint64_t Total = 0;
  /// What each further strip adds, once the loop is under way.
  double PerStrip = 0;
};

/// \p Body, scalar instructions included, runs once for each strip of \p N
/// elements, with the short strip first.
Prediction predictCycles(llvm::ArrayRef<TimedInstruction> Body,
                         const Machine &M, uint64_t N);

/// A reduction at the full rate leaves a partial result in each stage of each
/// lane, and halves their number in every further pass through its unit. This
/// is how long those passes take, after \p Length elements.
unsigned getFoldingTime(const Machine &M, unsigned Startup, unsigned Length);

} // namespace vmcc

#endif
