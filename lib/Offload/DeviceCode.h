// Which operations the device can do with the host's results.

#ifndef VMCC_LIB_OFFLOAD_DEVICECODE_H
#define VMCC_LIB_OFFLOAD_DEVICECODE_H

#include "Slice.h"

namespace vmcc::offload {

/// For an array of a thread, and for all those of variable length together.
constexpr int64_t MaxPrivateBytes = 16 << 10;

/// The most elements that a thread has room for in \p Array, which is private
/// and of variable length.
int64_t getCapacity(const llvm::AllocaInst &Array, const NestModel &Nest);

/// Refuses unless \p Part, and the functions that it calls, can be written in
/// CUDA. It needs no tests for the loops that are \p Counted for it.
llvm::Error checkDeviceCode(const NestModel &Nest, const Slice &Part,
                            llvm::ArrayRef<llvm::Loop *> Counted);

} // namespace vmcc::offload

#endif
