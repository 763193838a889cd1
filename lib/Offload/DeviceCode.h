// Which operations the device can do with the host's results.

#ifndef VMCC_LIB_OFFLOAD_DEVICECODE_H
#define VMCC_LIB_OFFLOAD_DEVICECODE_H

#include "Slice.h"

namespace vmcc::offload {

/// Refuses unless \p Part, and the functions that it calls, can be written in
/// CUDA. It needs no tests for the loops that are \p Counted for it.
llvm::Error checkDeviceCode(const NestModel &Nest, const Slice &Part,
                            llvm::ArrayRef<llvm::Loop *> Counted);

} // namespace vmcc::offload

#endif
