// What the report says of loops on the CUDA target.

#ifndef VMCC_LIB_OFFLOAD_VERDICTS_H
#define VMCC_LIB_OFFLOAD_VERDICTS_H

#include "Mapping.h"
#include "vmcc/Report/LoopReport.h"

namespace vmcc::offload {

/// Gives a verdict to each loop of a nest that \p Target runs.
void reportOffloaded(const NestPlan &Plan, const Launcher &Target,
                     const SourceNames &Names, LoopReport &Report);

void reportDeviceFunction(const llvm::LoopInfo &Loops, LoopReport &Report);

void reportRefused(const llvm::Loop &L, llvm::Error Refusal,
                   LoopReport &Report);
/// For the loops of \p Sources that their \p Copy no longer has.
void reportRewritten(const llvm::Loop &Copy,
                     llvm::ArrayRef<llvm::Loop *> Sources,
                     const Launcher &Target, LoopReport &Report);

} // namespace vmcc::offload

#endif
