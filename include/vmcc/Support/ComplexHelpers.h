// The library functions that Clang calls for complex arithmetic.

#ifndef VMCC_SUPPORT_COMPLEXHELPERS_H
#define VMCC_SUPPORT_COMPLEXHELPERS_H

#include "llvm/IR/Function.h"

namespace vmcc {

inline bool isComplexProduct(const llvm::Function &F) {
  return F.getName() == "__mulsc3" || F.getName() == "__muldc3";
}

inline bool isComplexQuotient(const llvm::Function &F) {
  return F.getName() == "__divsc3" || F.getName() == "__divdc3";
}

} // namespace vmcc

#endif
