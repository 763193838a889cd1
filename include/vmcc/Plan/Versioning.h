// Joins a copy of a loop to the code around the original.

#ifndef VMCC_PLAN_VERSIONING_H
#define VMCC_PLAN_VERSIONING_H

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace vmcc {

/// Has the branch \p Entry, which leads to \p L, go to \p Fallback instead
/// unless \p Passes, and has the copy of \p L in \p Copies leave as the
/// original does. \p L must be in LCSSA form. No analysis is kept up to date.
void addFallback(llvm::Loop &L, llvm::Instruction &Entry, llvm::Value *Passes,
                 llvm::BasicBlock &Fallback, llvm::ValueToValueMapTy &Copies);

} // namespace vmcc

#endif
