// Which operands sink to their users, and which loops LLVM may unroll.

#include "VMIPSTargetTransformInfo.h"

#include "VMIPSCheckVectors.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

/// Instruction selection sees one block at a time, so a splat must stand beside
/// its user to become the scalar of a VS form. What remains an instruction is
/// hoisted again later, as far as registers allow.
bool VMIPSTTIImpl::isProfitableToSinkOperands(
    Instruction *User, SmallVectorImpl<Use *> &Uses) const {
  if (isa<PHINode>(User))
    return false;
  for (Use &Operand : User->operands()) {
    Type *Ty = Operand->getType();
    bool IsListed = any_of(Uses, [&](Use *U) { return U->get() == Operand; });
    if (!Ty->isScalableTy() || Ty->isIntOrIntVectorTy(1) || IsListed)
      continue;
    if (match(Operand.get(),
              m_Shuffle(m_InsertElt(m_Value(), m_Value(), m_ZeroInt()),
                        m_Value(), m_ZeroMask())))
      Uses.append({&cast<Instruction>(Operand)->getOperandUse(0), &Operand});
    else if (match(Operand.get(), m_Intrinsic<Intrinsic::stepvector>()))
      Uses.push_back(&Operand);
  }
  return !Uses.empty();
}

static bool usesVectors(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, VMIPS::usesVectors);
  });
}

void VMIPSTTIImpl::getUnrollingPreferences(
    Loop *L, ScalarEvolution &, TTI::UnrollingPreferences &Preferences,
    OptimizationRemarkEmitter *) const {
  // Partial unrolling is for UnrollLoopsPass, once the accesses are separated.
  Preferences.Partial = Preferences.Runtime = false;
  // A vector loop's scalar work already hides behind its vector instructions.
  if (usesVectors(*L))
    Preferences.Threshold = 0;
}
