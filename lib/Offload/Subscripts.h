// The addresses in a kernel's body, as polynomials.

#ifndef VMCC_LIB_OFFLOAD_SUBSCRIPTS_H
#define VMCC_LIB_OFFLOAD_SUBSCRIPTS_H

#include "vmcc/Analysis/Polynomial.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Value;
} // namespace llvm

namespace vmcc::offload {

/// What memory moves at a time.
constexpr int64_t SectorBytes = 32;

/// What the address arithmetic that gives \p Pointer starts from.
llvm::Value *getOrigin(llvm::Value *Pointer);

/// It takes no notice of overflow, so what it says holds modulo 2^32. The code
/// must not change while it lives.
class Subscripts {
public:
  /// The symbols stand for the values that are no sums or products.
  Polynomial polynomialOf(llvm::Value *V);
  /// How far \p V moves when \p Counter rises by one, if that is a constant.
  std::optional<int64_t> strideOf(llvm::Value *V, llvm::Value *Counter);
  /// Whether \p V is computed from \p Source, other than by way of a phi.
  bool dependsOn(llvm::Value *V, llvm::Value *Source);

private:
  Polynomial takeApart(llvm::Value *V);

  llvm::SmallVector<llvm::Value *> Symbols;
  llvm::DenseMap<llvm::Value *, Polynomial> Polynomials;
  llvm::DenseMap<std::pair<llvm::Value *, llvm::Value *>, bool> Dependences;
};

} // namespace vmcc::offload

#endif
