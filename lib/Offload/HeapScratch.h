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
  /// The nest in which their sizes are fixed.
  llvm::Loop *Root;
  /// The calls of malloc and calloc.
  llvm::SmallVector<llvm::CallInst *> Blocks;
};

/// The nests whose only calls are for such blocks, or report errors.
llvm::SmallVector<HeapScratch> findHeapScratch(llvm::Function &F,
                                               const llvm::LoopInfo &LI);

/// Emits, in front of the nest, the condition under which moveToStack changes
/// nothing.
llvm::Value *emitProviso(const HeapScratch &Scratch, llvm::IRBuilderBase &B);

/// Gives the copy of the nest local arrays in place of the blocks.
void moveToStack(const HeapScratch &Scratch, llvm::ValueToValueMapTy &Copies);

} // namespace vmcc::offload

#endif
