// The tests that can end a strip early, and whether it is safe to work out
// their operands for lanes that they then take away.

#ifndef VMCC_LIB_PLAN_CUTS_H
#define VMCC_LIB_PLAN_CUTS_H

#include "OperationGraph.h"

namespace vmcc {

struct Cut {
  Step Test;
  llvm::SmallVector<llvm::Instruction *> Inputs;
};

/// In the order in which they must be made. A cut at a long loop only saves
/// time, and is left out unless \p AtLongLoops.
std::vector<Cut> findCuts(const StripPlan &Plan,
                          llvm::ArrayRef<const AccessPair *> Conflicts,
                          bool AtLongLoops);

/// Refuses if something that a cut needs has an effect or could fault. Sets
/// Plan.Speculated.
llvm::Error checkRunAhead(StripPlan &Plan, OperationGraph &Graph,
                          llvm::ArrayRef<const AccessPair *> Conflicts,
                          const SourceNames &Names);

} // namespace vmcc

#endif
