// What a call of a function without a body does to the program's memory.

#ifndef VMCC_LIB_OFFLOAD_LIBRARYCALLS_H
#define VMCC_LIB_OFFLOAD_LIBRARYCALLS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace llvm {
class CallBase;
class TargetLibraryInfo;
class Value;
} // namespace llvm

namespace vmcc::offload {

enum class CallKind : uint8_t {
  /// May reach every object that has escaped, and its arguments escape.
  Unknown,
  /// May reach those objects too, but has its arguments only for the call.
  Borrowing,
  /// Touches only the objects that its arguments point into.
  Contained,
  /// The same, and tells the time.
  Clock,
  /// Copies bytes, and so pointers, from argument 1 to argument 0.
  Copy,
  /// Calls its last argument with pointers into the others.
  CallBack,
  /// Returns a new heap object.
  Allocate,
  /// Stores a new heap object through argument 0.
  AllocateInto,
  Reallocate,
  Free,
};

struct LibraryCall {
  CallKind Kind;
  /// A letter for each argument, where LLVM's attributes say too little:
  ///
  ///   r, w  a pointer that is only read through, or also written through
  ///   R, W  the same, for as many bytes as the next arguments say
  ///   L     as W, but the bytes may also be written during later calls
  ///   o     an operation of MPI, which must be a predefined one
  ///   .     anything else
  llvm::StringRef Arguments = {};
  /// The runtime's stand-in, for an allocator.
  llvm::StringRef Replacement = {};
};

/// \p Call must be a direct call of a declaration, or inline assembly.
LibraryCall classifyCall(const llvm::CallBase &Call,
                         const llvm::TargetLibraryInfo &TLI);

/// What a call that is not unknown does with a pointer that it is passed.
struct ArgumentUse {
  /// Whether it may keep or return it.
  bool Keeps, Writes;
  /// It touches Count * Unit bytes. Null for any part of the object.
  llvm::Value *Count = nullptr;
  uint64_t Unit = 1;
};

ArgumentUse describeArgument(const llvm::CallBase &Call,
                             const LibraryCall &Effect, unsigned Index);

} // namespace vmcc::offload

#endif
