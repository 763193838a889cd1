// Red-black sweeps, which visit the cells of one colour of a chessboard and
// read those of the other.

#ifndef VMCC_LIB_OFFLOAD_COLOURS_H
#define VMCC_LIB_OFFLOAD_COLOURS_H

#include "vmcc/Analysis/Dependence.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace vmcc::offload {

/// A loop in steps of two that starts at Least or one later, as the loops
/// around it decide.
struct ColouredLoop {
  llvm::Loop *L;
  llvm::PHINode *Variable;
  /// What the next value of the variable is compared with.
  llvm::Value *End;
  int64_t Least;
  /// If set, that is so only where this invariant is not negative.
  const llvm::SCEV *FirstDividend = nullptr;
};

llvm::SmallVector<ColouredLoop> findColouredLoops(const llvm::Loop &Root,
                                                  llvm::ScalarEvolution &SE);

/// Emits, in front of the nest, the condition under which visitEveryCell
/// changes nothing.
llvm::Value *emitProviso(const ColouredLoop &Coloured,
                         llvm::ScalarEvolution &SE, llvm::IRBuilderBase &B);

/// Makes the copy of \p Coloured step by one, and skip the other colour.
void visitEveryCell(const ColouredLoop &Coloured,
                    llvm::ValueToValueMapTy &Copies);

/// Whether a test of the colour guards \p A, which moves with the root.
bool isOfOneColour(const Access &A, const NestModel &Nest);

/// Drops the dependences of \p Pair that lead from one colour to the other,
/// where a test of the colour guards both accesses.
void dropOtherColour(AccessPair &Pair, const NestModel &Nest);

} // namespace vmcc::offload

#endif
