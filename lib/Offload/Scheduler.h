// Looks for a better order of a nest's iterations than the source's.

#ifndef VMCC_LIB_OFFLOAD_SCHEDULER_H
#define VMCC_LIB_OFFLOAD_SCHEDULER_H

#include "Mapping.h"

namespace vmcc::offload {

/// A plan with a schedule, if that beats \p Plain, or if that is null the loops
/// inside \p Root, and is not much slower than \p LastResortTime. The nest may
/// then have gained some loads.
std::optional<NestPlan> scheduleNest(llvm::Loop &Root, const NestPlan *Plain,
                                     double LastResortTime,
                                     FunctionAnalyses &Analyses,
                                     const SourceNames &Names);

} // namespace vmcc::offload

#endif
