// Lets iterations that each keep to a row of their own run at once, though the
// data picks the columns.

#ifndef VMCC_LIB_OFFLOAD_FENCES_H
#define VMCC_LIB_OFFLOAD_FENCES_H

#include "Mapping.h"

namespace vmcc::offload {

/// Puts bailouts in the nest for as long as it lives. They leave the control
/// flow, and every value, as it was.
class Fences {
public:
  /// \p Plan must have no kernels yet. It loses the dependences that the
  /// fences rule out.
  explicit Fences(NestPlan &Plan);
  Fences(const Fences &) = delete;
  Fences &operator=(const Fences &) = delete;
  ~Fences();

  bool confinesAnything() const { return Confines; }
  /// The access that \p Bailout keeps within its row, or null.
  const llvm::Instruction *
  accessBehind(const llvm::Instruction &Bailout) const {
    return Guarded.lookup(&Bailout);
  }

private:
  void insert(const Access &A, const Polynomial &Column, const Polynomial &Last,
              const NestModel &Nest, Expander &Invariants);
  llvm::Value *getCounter(const llvm::Loop &L);

  bool Confines = false;
  llvm::SmallVector<llvm::Instruction *> Added;
  llvm::DenseMap<const llvm::Loop *, llvm::Value *> Counters;
  llvm::DenseMap<const llvm::Instruction *, const llvm::Instruction *> Guarded;
};

} // namespace vmcc::offload

#endif
