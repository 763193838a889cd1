// Reads chains of address arithmetic as C's subscripts and members.

#ifndef VMCC_LIB_TARGET_CUDA_ADDRESSES_H
#define VMCC_LIB_TARGET_CUDA_ADDRESSES_H

#include "Types.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace llvm {
class Value;
} // namespace llvm

namespace vmcc::cuda {

/// Constant plus the sum of each index times its scale.
struct Offset {
  llvm::SmallVector<std::pair<const llvm::Value *, int64_t>, 2> Terms = {};
  int64_t Constant = 0;

  bool isZero() const { return Terms.empty() && Constant == 0; }
};

struct Address {
  explicit Address(const llvm::Value &Pointer);

  /// A pointer that is not itself address arithmetic.
  const llvm::Value *Base;
  Offset Bytes;
};

/// The pointer that \p Pointer comes from, through any tables of rows.
const llvm::Value &findArray(const llvm::Value &Pointer);

/// The way from a pointer to an lvalue, such as `[i].position[k]`.
struct Path {
  struct Step {
    /// Null for a subscript.
    const CType::Member *Member;
    Offset Subscript = {};
  };
  llvm::SmallVector<Step, 3> Steps;
  const CType *Type;
};

/// Leads \p Bytes from a pointer to \p Pointee down to the first type that
/// \p IsGoal accepts.
std::optional<Path> findPath(const CType &Pointee, Offset Bytes,
                             llvm::function_ref<bool(const CType &)> IsGoal);

/// The type that describes most of the accesses through \p Pointers: one of
/// \p Candidates or an element of one, or else a number.
const CType &choosePointee(llvm::ArrayRef<const llvm::Value *> Pointers,
                           llvm::ArrayRef<const CType *> Candidates,
                           TypeTable &Types);

} // namespace vmcc::cuda

#endif
