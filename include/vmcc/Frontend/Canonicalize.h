// The passes that bring Clang's IR into the form that the analysis reads.

#ifndef VMCC_FRONTEND_CANONICALIZE_H
#define VMCC_FRONTEND_CANONICALIZE_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace vmcc {

/// Whether `a[i]` in `a[i][k]` may leave the loops inside that over `i` under a
/// condition. A GPU's kernels need to see that it is a row of a table.
enum class RowLoads : uint8_t { Hoist, Keep };

/// Leaves small functions inlined, scalars in registers, invariants hoisted,
/// and loops rotated, in LoopSimplify and LCSSA form.
void addCanonicalizationPasses(llvm::ModulePassManager &MPM,
                               llvm::PassBuilder &PB,
                               RowLoads Rows = RowLoads::Hoist);
/// The last of those passes, for loops that have been changed since.
llvm::FunctionPassManager canonicalizeLoops(RowLoads Rows);

/// Keeps a plain division by zero from being optimized away. It needs scalars
/// in registers, and constants not yet propagated.
struct KeepZeroDivisorsPass : llvm::PassInfoMixin<KeepZeroDivisorsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Hoists invariant loads that run only under invariant conditions, taking the
/// conditions along.
struct HoistGuardedLoadsPass : llvm::PassInfoMixin<HoistGuardedLoadsPass> {
  explicit HoistGuardedLoadsPass(RowLoads Rows = RowLoads::Hoist)
      : Rows(Rows) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);

  RowLoads Rows;
};

/// Turns a small memcpy, memmove or memset in a loop into loads and stores.
struct ExpandSmallCopiesPass : llvm::PassInfoMixin<ExpandSmallCopiesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Rewrites variables that hide an extreme, a closed form or a plain load.
struct UntangleRecurrencesPass : llvm::PassInfoMixin<UntangleRecurrencesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace vmcc

#endif
