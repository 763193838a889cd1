// The attributes of a function by which one pass tells another about it.

#ifndef VMCC_SUPPORT_FUNCTIONATTRIBUTES_H
#define VMCC_SUPPORT_FUNCTIONATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace vmcc {

/// Unless it returns, the program ends with an error.
inline constexpr llvm::StringLiteral ReturnsOrFails = "vmcc-returns-or-fails";

} // namespace vmcc

#endif
