// A nest in a new order: loops that the launcher runs, around kernels whose
// grids and inner loops need not be the source's.

#ifndef VMCC_LIB_OFFLOAD_SCHEDULE_H
#define VMCC_LIB_OFFLOAD_SCHEDULE_H

#include "Statements.h"

namespace vmcc::offload {

/// One dimension of the new order. Expressions may mention the nest's
/// parameters, and the variables of the launcher's loops around them.
struct Dimension {
  isl::id Variable;
  isl::ast_expr First, Last, Count;
  /// The source's loops whose variables it combines, in the busiest statement.
  IntegerSets::LoopList Loops;
};

struct ScheduledKernel {
  /// Outermost first.
  llvm::SmallVector<Dimension, 2> Steps;
  /// Each with its 'x', 'y' or 'z'. With none, there is one thread.
  llvm::SmallVector<std::pair<Dimension, char>, 3> Axes = {};
  /// What one thread does, in order. The leaves are instances of statements.
  llvm::SmallVector<isl::ast_node, 1> Bodies = {};
  /// The indices of those statements.
  llvm::SmallVector<unsigned> Members = {};
  /// The accesses that may touch the same byte in one thread, in both orders.
  llvm::DenseSet<std::pair<llvm::Instruction *, llvm::Instruction *>> Meeting{};
  bool HasInnerLoop = false;
};

/// If Guard holds, the launcher runs a loop, or else launches a kernel.
struct LauncherStep {
  isl::ast_expr Guard;
  std::optional<Dimension> Loop = {};
  std::vector<LauncherStep> Body = {};
  unsigned Kernel = 0;
};

struct Schedule {
  /// All the rest lives in its context.
  std::shared_ptr<IntegerSets> Sets;
  std::vector<ArrayCopy> Copies;
  Statements Parts;

  std::vector<LauncherStep> Steps = {};
  std::vector<ScheduledKernel> Kernels = {};
  /// At most: the number of launches, and the threads of each kernel.
  isl::ast_expr Launches = {};
  llvm::SmallVector<isl::ast_expr> Threads = {};
  /// As in Estimate.h.
  double Time = 0;

  /// Whether it has many launches, and all so short that their number matters.
  bool suitsPersistentKernel() const {
    return llvm::any_of(Kernels, [](auto &K) { return !K.Steps.empty(); }) &&
           llvm::none_of(Kernels, std::mem_fn(&ScheduledKernel::HasInnerLoop));
  }
};

/// The variable of the launcher's loop at \p Level.
isl::id getStepName(isl::ctx Context, size_t Level);

/// Makes the steps and kernels of \p Result from isl's \p Tree. Fails if no
/// kernel would fill a warp.
bool mapScheduleTree(const isl::schedule &Tree, const Orderings &All,
                     Schedule &Result);

} // namespace vmcc::offload

#endif
