// Blocks that an iteration takes from the heap and gives back. A thread cannot
// call malloc, but can have a small array on its stack.

#ifndef VMCC_LIB_OFFLOAD_HEAPSCRATCH_H
#define VMCC_LIB_OFFLOAD_HEAPSCRATCH_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class Loop;
class LoopInfo;
} // namespace llvm

namespace vmcc::offload {

struct HeapScratch {
  /// The calls of malloc and calloc, whose sizes are fixed in the nest.
  llvm::SmallVector<llvm::CallInst *> Blocks;

  /// Whether \p I is a call or a test that the copy can expect to lose.
  bool goesAway(const llvm::Instruction &I) const;
};

std::optional<HeapScratch> findHeapScratch(const llvm::Loop &Root,
                                           const llvm::LoopInfo &LI);

/// Emits, in front of the nest, the condition under which moveToStack changes
/// nothing.
llvm::Value *emitProviso(const HeapScratch &Scratch, llvm::IRBuilderBase &B);

/// Gives the copy of the nest local arrays in place of the blocks.
void moveToStack(const HeapScratch &Scratch, llvm::ValueToValueMapTy &Copies);

} // namespace vmcc::offload

#endif
