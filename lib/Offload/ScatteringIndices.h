// Guesses whether a subscript that we cannot solve is new in each iteration. A
// kernel checks that at run time, so a wrong guess costs only time.

#ifndef VMCC_LIB_OFFLOAD_SCATTERINGINDICES_H
#define VMCC_LIB_OFFLOAD_SCATTERINGINDICES_H

#include "vmcc/Analysis/NestModel.h"

namespace vmcc::offload {

/// Whether \p A is likely to touch another element in each iteration.
bool hasScatteringIndex(const Access &A, const NestModel &Nest);

} // namespace vmcc::offload

#endif
