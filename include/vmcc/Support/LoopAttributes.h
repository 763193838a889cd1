// The names in a loop's metadata by which one pass tells a later one about it.
// Objects for the CUDA target store the first four, which must not change.

#ifndef VMCC_SUPPORT_LOOPATTRIBUTES_H
#define VMCC_SUPPORT_LOOPATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace vmcc::loop_attribute {

/// Dependences that cannot be proved may be ignored.
inline constexpr llvm::StringLiteral IVDep = "vmcc.loop.ivdep";
/// Limits IVDep to distances below its number.
inline constexpr llvm::StringLiteral SafeLength = "vmcc.loop.safelen";
/// Reductions may be reordered.
inline constexpr llvm::StringLiteral Reassociate = "vmcc.loop.reassociate";
/// The loop is to be left alone.
inline constexpr llvm::StringLiteral NoVector = "vmcc.loop.novector";

/// A copy that runs only where a check fails, and is not the one reported.
inline constexpr char Fallback[] = "vmcc.loop.fallback";
/// The scalar copy of an inner loop, which runs for one lane at a time.
inline constexpr llvm::StringLiteral InSerialPart = "vmcc.loop.in_serial_part";
/// For a loop over strips: the length of all but the first, and of all
/// together.
inline constexpr llvm::StringLiteral StripLength = "vmcc.loop.strip";
inline constexpr llvm::StringLiteral Elements = "vmcc.loop.elements";

} // namespace vmcc::loop_attribute

#endif
