// Kernels for a nest that is parallel only under further checks.

#ifndef VMCC_LIB_OFFLOAD_LASTRESORT_H
#define VMCC_LIB_OFFLOAD_LASTRESORT_H

#include "Mapping.h"

namespace vmcc::offload {

/// Supposes what is likely, and checks it at run time: that a variable-length
/// array fits in a thread, and that a computed column stays within its row.
std::optional<NestPlan> planAsLastResort(llvm::Loop &Root,
                                         FunctionAnalyses &Analyses,
                                         const SourceNames &Names);

} // namespace vmcc::offload

#endif
