// A fact that an analysis needs and cannot prove. Code that relies on one runs
// only after a run-time check.

#ifndef VMCC_ANALYSIS_ASSUMPTION_H
#define VMCC_ANALYSIS_ASSUMPTION_H

#include "vmcc/Analysis/Polynomial.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace vmcc {

struct Assumption {
  enum KindType : uint8_t {
    /// A counter or a subscript does not wrap around.
    NoWrap,
    /// A subscript stays within its row, or a stride is not zero.
    WithinRow,
    /// Two accesses never touch the same byte.
    Disjoint,
    /// Two accesses do not overlap within one strip.
    FarApart,
    /// A variable-length array fits in the room that a thread has for it.
    FitsInThread,
  };

  /// Invariant polynomials that are all at least zero.
  using Conjunction = llvm::SmallVector<Polynomial, 1>;

  KindType Kind;
  /// The assumption holds when any of these does.
  llvm::SmallVector<Conjunction, 2> Alternatives = {};
  /// The accesses that it is about, if any, for the report.
  const llvm::Instruction *First = nullptr;
  const llvm::Instruction *Second = nullptr;

  bool isFalse() const { return Alternatives.empty(); }
  bool isTrue() const {
    return Alternatives.size() == 1 && Alternatives.front().empty();
  }
};

} // namespace vmcc

#endif
