// The host's code in front of an offloaded nest.

#ifndef VMCC_LIB_OFFLOAD_LAUNCHCODE_H
#define VMCC_LIB_OFFLOAD_LAUNCHCODE_H

#include "Mapping.h"
#include "Residency.h"

namespace vmcc::offload {

/// A launch that stands in the nest's preheader with no branch around it yet,
/// so that the analyses stay valid for the function's other nests.
struct PendingLaunch {
  LaunchSite Site;
  /// Whether the run-time checks pass. Each of the launch's stages ends with
  /// the instruction that says whether to go on to the next.
  llvm::Instruction *Passes;
  llvm::Instruction *HasRun;
  /// Where the nest's own preheader is to begin.
  llvm::Instruction *End;
  llvm::BasicBlock *Exit;
  /// What the phis in Exit are if the kernels have run.
  llvm::DenseMap<llvm::PHINode *, llvm::Value *> Results;
  /// If the nest is an attempt's copy: the ways into and out of its source.
  llvm::BasicBlock *SourceEntry = nullptr;
  llvm::SmallVector<llvm::BasicBlock *> SourceExits = {};
};

/// Makes the kernels of \p Plan in \p Target, and calls its launcher.
PendingLaunch emitLaunch(NestPlan &Plan, Launcher &Target,
                         llvm::Module &DeviceCode, const SourceNames &Names);

/// Adds the branches that make the nest, or its source, the launch's fallback.
void connectLaunch(const PendingLaunch &Launch);

} // namespace vmcc::offload

#endif
