// Nests that the source has cut into tiles for the CPU's caches. Kernels have
// tiles of their own.

#ifndef VMCC_LIB_OFFLOAD_UNTILING_H
#define VMCC_LIB_OFFLOAD_UNTILING_H

#include "SimpleNest.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class SCEV;
} // namespace llvm

namespace vmcc::offload {

/// A loop over tiles, and the one over a tile's points.
struct TiledLoop {
  /// Their levels in the nest.
  size_t Tiles, Points;
  /// Where the last tile ends. emitEnds gives it its value.
  const llvm::SCEV *End;
  bool IsSigned;
  /// The tests whether a tile is empty, each with what it says of all.
  llvm::SmallVector<std::pair<llvm::ICmpInst *, bool>, 1> Guards = {};
  llvm::Value *EndValue = nullptr;
};

struct TiledNest {
  SimpleNest Nest;
  llvm::SmallVector<TiledLoop, 3> Loops;
  /// The number of loops that its stores move with.
  unsigned Axes = 0;
};

/// Nothing unless \p Root runs over tiles, and each element would take its
/// updates in the same order without them.
std::optional<TiledNest> findTiledNest(llvm::Loop &Root,
                                       llvm::ScalarEvolution &SE);

/// Computes, in front of the nest, what untile needs.
void emitEnds(TiledNest &Tiled, llvm::ScalarEvolution &SE);

/// Gives \p Copy one tile, with all the points. Returns its outermost loop that
/// is left.
llvm::Loop &untile(const TiledNest &Tiled, llvm::Loop &Copy,
                   llvm::ValueToValueMapTy &Copies);

} // namespace vmcc::offload

#endif
