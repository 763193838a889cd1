// Turns a nest's polynomials back into IR.

#ifndef VMCC_PLAN_EXPANDER_H
#define VMCC_PLAN_EXPANDER_H

#include "vmcc/Analysis/IterationSpace.h"

#include "llvm/IR/IRBuilder.h"

namespace vmcc {

class Expander {
public:
  /// Gives the value of a symbol that varies in the nest: an i64, or a vector
  /// of them, which makes the result a vector too.
  using Resolver = llvm::function_ref<llvm::Value *(SymbolID)>;

  /// Invariant symbols are computed before \p Entry, which must be at or after
  /// the end of the root's preheader, and dominate all that is expanded.
  /// Only this constructor needs LLVM's analyses to be up to date.
  Expander(IterationSpace &Space, llvm::Instruction &Entry);

  /// The i64 value of \p P, modulo 2^64. Invariant terms are summed first, so
  /// that LICM can hoist them.
  llvm::Value *expand(const Polynomial &P, llvm::IRBuilderBase &B,
                      Resolver Varying = nullptr);
  /// The integer or pointer of type \p Ty that \p Form describes, or a vector
  /// of them. \p Pointers gives a base that is not invariant.
  llvm::Value *expandAs(const Polynomial &Form, llvm::Type *Ty,
                        llvm::IRBuilderBase &B, Resolver Varying = nullptr,
                        Resolver Pointers = nullptr);
  /// \p V itself, or a copy before the nest if it is an invariant load.
  llvm::Value *getInvariant(llvm::Value *V);

  /// \p V, which may be a vector, as the 64-bit integer that \p S reads in it.
  static llvm::Value *widen(llvm::Value *V, const Symbol &S,
                            llvm::IRBuilderBase &B);

private:
  llvm::Value *expandInvariant(SymbolID ID);

  IterationSpace &Space;
  llvm::Instruction &Entry;
  llvm::DenseMap<SymbolID, llvm::Value *> Symbols;
  llvm::DenseMap<llvm::Value *, llvm::Value *> HoistedLoads;
};

} // namespace vmcc

#endif
