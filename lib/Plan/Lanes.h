// What a plan's lanes need, and where they differ.

#ifndef VMCC_LIB_PLAN_LANES_H
#define VMCC_LIB_PLAN_LANES_H

#include "vmcc/Plan/StripPlan.h"

namespace vmcc {

/// Sets Plan.Live from the nest's effects, and from \p Needed.
void findLive(StripPlan &Plan, llvm::ArrayRef<llvm::Instruction *> Needed);

/// Sets Plan.Varying, once the steps are known. For a terminator that means
/// that the lanes may go different ways.
void findVarying(StripPlan &Plan);

/// Sets Plan.CountGuards, from Plan.Varying.
void findCountGuards(StripPlan &Plan);

} // namespace vmcc

#endif
