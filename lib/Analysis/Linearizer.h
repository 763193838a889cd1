// Turns integer and pointer values into polynomials.
//
// It reads the IR rather than ScalarEvolution, which must drop most `nsw`
// flags. Here they can be used: a value that overflowed is poison, and an
// access or a branch that depends on poison is undefined. Arithmetic with no
// flag is exact as long as its result stays in the range of its type, and that
// can be assumed and checked at run time.

#ifndef VMCC_LIB_ANALYSIS_LINEARIZER_H
#define VMCC_LIB_ANALYSIS_LINEARIZER_H

#include "vmcc/Analysis/IterationSpace.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class GEPOperator;
class Operator;
} // namespace llvm

namespace vmcc {

/// How a value's bits are read as an integer.
/// At 64 bits Signed is the same as Modular.
enum class Reading : uint8_t { Signed, Unsigned, Modular };

/// The values that an integer of \p Width bits can take.
Interval getLimits(unsigned Width, Reading R);

class Linearizer {
public:
  /// Given a polynomial and limits, promises that it stays within them.
  using Assumer = std::function<bool(const Polynomial &, Interval)>;

  Linearizer(IterationSpace &Space, Assumer Assume)
      : Space(Space), Assume(std::move(Assume)) {}

  /// Whatever has no closed form becomes a symbol. The result is invalid only
  /// for an unsigned 64-bit value that may not fit, or a wider one.
  Polynomial linearize(llvm::Value *V, Reading R);
  std::optional<Induction> inductionOf(llvm::PHINode &Phi, Reading R);

private:
  Polynomial compute(llvm::Value *V, Reading R);
  Polynomial expand(llvm::Value *V, Reading R);
  Polynomial expandArithmetic(llvm::Operator &Op, Reading R);
  Polynomial expandAddress(llvm::GEPOperator &GEP);
  Polynomial expandPhi(llvm::PHINode &Phi, Reading R);
  Polynomial expandJoin(llvm::PHINode &Phi, Reading R);
  Polynomial expandGuardedStep(llvm::PHINode &Phi, Reading R);
  Polynomial expandExitValue(llvm::PHINode &Phi, Reading R);
  std::optional<Induction> findTrailingInduction(llvm::PHINode &Phi,
                                                 llvm::Loop &L, Reading R);
  bool fits(const Polynomial &P, Interval Limits, unsigned Width);

  IterationSpace &Space;
  Assumer Assume;
  llvm::DenseMap<std::pair<llvm::Value *, Reading>, Polynomial> Cache;
  /// Loops whose steps are being worked out; their phis stand for themselves.
  llvm::SmallPtrSet<llvm::Loop *, 4> Open;
  llvm::DenseMap<std::pair<llvm::PHINode *, Reading>, Polynomial> Steps;
  /// The phis that findTrailingInduction is at work on.
  llvm::SmallPtrSet<llvm::PHINode *, 4> Trailing;
  unsigned Depth = 0;
};

} // namespace vmcc

#endif
