// Makes a sum into an indirect element one update, which can then be atomic.

#ifndef VMCC_LIB_OFFLOAD_SEPARATESUMS_H
#define VMCC_LIB_OFFLOAD_SEPARATESUMS_H

namespace llvm {
class LoopInfo;
} // namespace llvm

namespace vmcc::offload {

/// Takes and leaves loops in LoopSimplify and LCSSA form.
void separateSums(const llvm::LoopInfo &LI);

} // namespace vmcc::offload

#endif
