// How much memory a nest touches, and how much work it does, as polynomials
// that the host can evaluate before it starts.

#ifndef VMCC_LIB_OFFLOAD_EXTENTS_H
#define VMCC_LIB_OFFLOAD_EXTENTS_H

#include "Mapping.h"
#include "vmcc/Plan/Expander.h"

namespace vmcc::offload {

/// Whether \p Decider skips \p L just when that would have no iteration.
bool isGuardOf(const llvm::Instruction &Decider, const llvm::Loop &L,
               IterationSpace &Space);

/// How \p A must be copied. May add to \p Checks that an inner loop runs.
ArrayUse describeUse(const NestModel &Nest, const Array &A,
                     RuntimeChecks &Checks,
                     llvm::ArrayRef<llvm::Instruction *> Bailouts);

class ExtentEmitter {
public:
  ExtentEmitter(const NestModel &Nest, Expander &Invariants,
                llvm::IRBuilderBase &B)
      : Nest(Nest), Invariants(Invariants), B(B) {}

  /// Appends the two ends of each VmccRange of \p A.
  void emitRanges(const Array &A, llvm::SmallVectorImpl<llvm::Value *> &Ends);
  /// The most iterations that \p L has, as an i64. Null if that is not known.
  llvm::Value *emitCount(const llvm::Loop &L);
  /// An estimate of the operations in the nest, as a double.
  llvm::Value *emitWork() { return emitWork(Nest.root()); }

private:
  llvm::Value *emitGreatest(llvm::ArrayRef<Polynomial> Candidates);
  void emitRange(llvm::ArrayRef<const Access *> Accesses, bool IsKnown,
                 llvm::SmallVectorImpl<llvm::Value *> &Ends);
  llvm::Value *emitWork(const llvm::Loop &L);

  const NestModel &Nest;
  Expander &Invariants;
  llvm::IRBuilderBase &B;
};

} // namespace vmcc::offload

#endif
