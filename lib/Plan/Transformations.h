// Names what a plan does in the textbook's terms.

#ifndef VMCC_LIB_PLAN_TRANSFORMATIONS_H
#define VMCC_LIB_PLAN_TRANSFORMATIONS_H

#include "vmcc/Plan/StripPlan.h"

namespace vmcc {

/// The names appear in JSON reports, so they must not change.
std::vector<std::string> nameTransformations(const StripPlan &Plan);

} // namespace vmcc

#endif
