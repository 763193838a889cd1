// Decides which kernels a nest becomes, and which of its loops their grids
// take.

#ifndef VMCC_LIB_OFFLOAD_MAPPING_H
#define VMCC_LIB_OFFLOAD_MAPPING_H

#include "Arrays.h"
#include "Scans.h"
#include "Totals.h"
#include "vmcc/Plan/RuntimeChecks.h"

namespace vmcc::offload {

struct GridLoop {
  llvm::Loop *L;
  /// 'x', 'y' or 'z'.
  char Dimension = 'x';
};

/// Each thread runs all of Part, except that in a loop of the grid it takes
/// only its own iterations. No thread depends on another.
struct KernelPlan {
  llvm::SmallVector<llvm::Instruction *> Stores;
  Slice Part;
  /// Outermost first. The last contains every store.
  llvm::SmallVector<GridLoop, 3> Grid = {};
  std::vector<PlannedTotal> Totals = {};
  /// If set, the kernel only claims the elements of this array that the nest
  /// would touch, to find out whether an index repeats.
  const Array *Claimed = nullptr;
  LoopScans Scans = {};
};

class Fences;
struct Schedule;
class TotalHomes;

struct NestPlan {
  std::unique_ptr<NestModel> Nest;
  NestArrays Arrays;
  /// In the order in which they must run.
  std::vector<KernelPlan> Kernels = {};
  /// The phis after the nest whose values follow from its bounds alone.
  llvm::SmallVector<std::pair<llvm::PHINode *, const llvm::SCEV *>> Formulas =
      {};
  /// The others, which the kernels must compute.
  llvm::SmallVector<llvm::PHINode *> Results = {};
  RuntimeChecks Checks = {};
  llvm::SmallVector<llvm::Instruction *> Bailouts = {};
  /// If set, some of the bailouts are its.
  std::shared_ptr<Fences> Fenced = {};
  /// If set, it has the kernels.
  std::shared_ptr<Schedule> Reordered = {};
  /// If set, it has the results.
  std::shared_ptr<TotalHomes> Homes = {};
};

/// A plan that has yet to get its kernels and its checks.
llvm::Expected<NestPlan> describeNest(llvm::Loop &Root,
                                      FunctionAnalyses &Analyses,
                                      const SourceNames &Names,
                                      int64_t LargePrivateBytes = 0);
/// Adds those that the nest's dependences rest on. Refuses too many.
llvm::Error addChecks(NestPlan &Plan);

/// Gives \p Plan kernels that keep the order of the source's loops.
llvm::Error mapNest(NestPlan &Plan, const SourceNames &Names);
/// Describes and maps.
llvm::Expected<NestPlan> planNest(llvm::Loop &Root, FunctionAnalyses &Analyses,
                                  const SourceNames &Names);

} // namespace vmcc::offload

#endif
