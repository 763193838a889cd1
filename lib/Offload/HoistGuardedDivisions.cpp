// Moves an invariant unsigned division out of a loop that may skip it:
//
//   for (j ...)                        row = i % max(n, 1);
//     if (...)                   =>    for (j ...)
//       use(a[i % n * m + j]);           if (...) use(a[row * m + j]);
//
// LLVM 22's vectorizer would start a masked access from the first lane's
// result, which is poison if that lane skips the division.

#include "vmcc/Offload/Offload.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace vmcc;

static void hoist(Instruction &Division, const Loop &L) {
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  Value *Divisor = B.CreateFreeze(Division.getOperand(1));
  Division.setOperand(
      1, B.CreateBinaryIntrinsic(Intrinsic::umax, Divisor,
                                 ConstantInt::get(Divisor->getType(), 1)));
  Division.moveBefore(B.GetInsertPoint());
  Division.updateLocationAfterHoist();
}

static bool hoistFrom(Loop &L, const LoopInfo &LI) {
  bool Changed = false;
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&LI);
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : make_early_inc_range(*BB))
      if (is_contained({Instruction::UDiv, Instruction::URem}, I.getOpcode()) &&
          all_of(I.operands(),
                 [&](Value *V) { return L.makeLoopInvariant(V, Changed); })) {
        hoist(I, L);
        Changed = true;
      }
  return Changed;
}

PreservedAnalyses HoistGuardedDivisionsPass::run(Function &F,
                                                 FunctionAnalysisManager &FAM) {
  FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  bool Changed = false;
  for (Loop *L : LI.getLoopsInPreorder())
    if (L->isInnermost() && L->getLoopPreheader())
      Changed |= hoistFrom(*L, LI);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
