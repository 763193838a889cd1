// Turns a plan into code.

#ifndef VMCC_LIB_VECTORIZE_STRIPEMITTER_H
#define VMCC_LIB_VECTORIZE_STRIPEMITTER_H

#include "vmcc/Plan/Expander.h"
#include "vmcc/Plan/StripPlan.h"

namespace vmcc {

/// Whether the original loop can still run after \p Plan is emitted.
bool keepsOriginalLoop(const StripPlan &Plan);

/// Puts the strip loop in front of the original one, whose blocks it leaves as
/// they are. Uses no analysis of the function that this invalidates.
void emitStrips(const StripPlan &Plan, Expander &Invariants, unsigned RecordID);

} // namespace vmcc

#endif
