// Nests in which each loop holds at most one other, and that do nothing to
// memory but load and store. Their copies can be fused and untiled.
//
// Either rewrite is right if the copy's grid spans the loops that the written
// addresses move with, since no two of its points then meet. The copy's
// metadata holds that promise until it has been planned.

#ifndef VMCC_LIB_OFFLOAD_SIMPLENEST_H
#define VMCC_LIB_OFFLOAD_SIMPLENEST_H

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"

namespace vmcc::offload {

struct NestPlan;

struct SimpleNest {
  /// Nothing for another kind of nest, or one that a pragma speaks of.
  static std::optional<SimpleNest> match(llvm::Loop &Root,
                                         llvm::ScalarEvolution &SE);

  llvm::Loop &root() const { return *Loops.front(); }
  bool writes(const llvm::Value *Array) const;
  /// Whether the code after it uses a value that it computes.
  bool hasResults() const;

  /// Outermost first, each with the phi that counts its iterations.
  llvm::SmallVector<llvm::Loop *, 3> Loops;
  llvm::SmallVector<llvm::PHINode *, 3> Variables;
  /// By the array, or the table of rows, that they go to.
  llvm::SmallMapVector<const llvm::Value *,
                       llvm::SmallVector<llvm::Instruction *, 2>, 4>
      Accesses;
};

/// Whether two accesses have one type and compute their addresses alike, if
/// the variables of their nests are equal.
bool areAlike(llvm::Instruction &A, const SimpleNest &OfA, llvm::Instruction &B,
              const SimpleNest &OfB);

enum class Rewrite : uint8_t { Fusion, Untiling };

/// Notes that \p Copy is right only as one kernel with \p Axes axes, which
/// writes \p Arrays arrays.
void promiseGrid(llvm::Loop &Copy, Rewrite Kind, unsigned Axes,
                 unsigned Arrays);
/// True also if its root has made none.
bool keepsPromise(const NestPlan &Plan);
/// As the report calls it. Empty if \p Copy has had none.
llvm::StringRef nameRewrite(const llvm::Loop &Copy);

} // namespace vmcc::offload

#endif
