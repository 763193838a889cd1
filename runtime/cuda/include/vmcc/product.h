// The part of the runtime's C interface that leads to cuBLAS.

#ifndef VMCC_PRODUCT_H
#define VMCC_PRODUCT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A matrix on the device. The strides count elements.
typedef struct VmccMatrix {
  const void *First;
  int64_t Lines, LineStride, StepStride;
} VmccMatrix;

/// Between vmccBeginLaunch and vmccEndLaunch: starts to compute the sum over
/// \p Steps steps of OfColumns(x, step) * OfRows(y, step), for each line x and
/// y of the two. The elements are floats or doubles, as \p ElementSize says.
///
/// Returns device memory that has those sums row by row, for the kernels of
/// this launch. Returns null if cuBLAS would not pay, cannot take the strides,
/// is not installed or fails. Nothing has been changed then.
const void *vmccMultiply(VmccMatrix OfColumns, VmccMatrix OfRows, int64_t Steps,
                         uint32_t ElementSize);

/// For factors that lie in no such matrices: device memory for \p Steps
/// elements of each column and each row, into which this launch's kernels can
/// copy them. Null unless vmccMultiply is then likely to take them.
void *vmccAllocateFactors(int64_t Columns, int64_t Rows, int64_t Steps,
                          uint32_t ElementSize);

#ifdef __cplusplus
} // extern "C"
#endif

#endif
