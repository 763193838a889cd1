// Strips that take a value to stay as it is, or a counter not to wrap around.

#ifndef VMCC_LIB_VECTORIZE_STEADYVALUES_H
#define VMCC_LIB_VECTORIZE_STEADYVALUES_H

#include "BodyEmitter.h"

namespace vmcc {

/// The length up to the first lane that proves the guess wrong, and with it.
/// Moves Context.SteadyValues on to the next strip.
llvm::Value *cutAfterChange(EmitContext &Context, BodyEmitter &Body);

} // namespace vmcc

#endif
