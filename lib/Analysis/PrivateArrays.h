// Local arrays of which each iteration of a loop can have its own copy.

#ifndef VMCC_LIB_ANALYSIS_PRIVATEARRAYS_H
#define VMCC_LIB_ANALYSIS_PRIVATEARRAYS_H

#include "vmcc/Analysis/NestModel.h"

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace vmcc {

/// The loop within \p Root in whose body \p Array is declared, or null.
llvm::Loop *findDeclaringLoop(llvm::AllocaInst &Array, llvm::Loop &Root,
                              FunctionAnalyses &Analyses);

/// If \p Array, though declared outside the nest, is read nowhere else, and
/// only where the same iteration of some loop has written it: that loop. Its
/// size must be fixed.
llvm::Loop *findScratchingLoop(llvm::AllocaInst &Array, const NestModel &Nest,
                               int64_t MaxBytes);

} // namespace vmcc

#endif
