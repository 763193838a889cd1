// The comparison with which a rotated loop ends.

#ifndef VMCC_SUPPORT_LATCHTEST_H
#define VMCC_SUPPORT_LATCHTEST_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace vmcc {

/// The loop goes on if `Tested Stays Bound`. If just one of the two is
/// invariant, that is Bound.
struct LatchTest {
  /// \p L must have a getLatchCmpInst.
  explicit LatchTest(const llvm::Loop &L)
      : Stays(L.getLatchCmpInst()->getPredicate()),
        Tested(L.getLatchCmpInst()->getOperand(0)),
        Bound(L.getLatchCmpInst()->getOperand(1)) {
    if (L.getLoopLatch()->getTerminator()->getSuccessor(0) != L.getHeader())
      Stays = llvm::CmpInst::getInversePredicate(Stays);
    if (L.isLoopInvariant(Tested)) {
      std::swap(Tested, Bound);
      Stays = llvm::CmpInst::getSwappedPredicate(Stays);
    }
  }

  llvm::CmpInst::Predicate Stays;
  llvm::Value *Tested, *Bound;
};

} // namespace vmcc

#endif
