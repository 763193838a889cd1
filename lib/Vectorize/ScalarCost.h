// What an iteration takes if its loop stays scalar.

#ifndef VMCC_LIB_VECTORIZE_SCALARCOST_H
#define VMCC_LIB_VECTORIZE_SCALARCOST_H

#include "vmcc/Analysis/Dependence.h"
#include "vmcc/Machine/Machine.h"

namespace vmcc {

/// Counting, testing and branching.
inline constexpr double ScalarLoopOverhead = 4;
inline constexpr double ScalarCallCycles = 100;

/// Whether \p I is a call that is likely to be made, and takes that long.
bool isLongCall(const llvm::Instruction &I);

struct ScalarCost {
  /// An iteration takes the greater of these two.
  double Issue;
  double Recurrence;
  /// The longest chain of results, which nothing hides in the first iteration.
  double Latency;
};

/// In cycles, for \p L without the loops inside it. \p Nest, which may be null,
/// has \p L as its root, and \p Pairs are its own. Only those instructions
/// count that \p Includes accepts.
ScalarCost estimateScalarCost(
    const llvm::Loop &L, const NestModel *Nest,
    llvm::ArrayRef<AccessPair> Pairs, FunctionAnalyses &Analyses,
    const Machine &Target,
    llvm::function_ref<bool(llvm::Instruction &)> Includes = nullptr);

} // namespace vmcc

#endif
