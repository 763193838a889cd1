// Replaces a loop's exit test by one on a new counter.

#include "Recount.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;

Value *vmcc::recount(Loop &L, Value *Count) {
  IRBuilder<> B(L.getHeader(), L.getHeader()->begin());
  PHINode *Counter = B.CreatePHI(B.getInt64Ty(), 2, "counter");
  auto *Branch = cast<BranchInst>(L.getLoopLatch()->getTerminator());
  B.SetInsertPoint(Branch);
  Value *Next = B.CreateNSWAdd(Counter, B.getInt64(1));
  Counter->addIncoming(B.getInt64(0), L.getLoopPreheader());
  Counter->addIncoming(Next, L.getLoopLatch());
  Branch->setCondition(B.CreateICmpSLT(Next, Count));
  if (Branch->getSuccessor(0) != L.getHeader())
    Branch->swapSuccessors();

  // An `assume` about the old inductions would no longer hold.
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : make_early_inc_range(*BB))
      if (isa<AssumeInst>(I))
        I.eraseFromParent();
  return Counter;
}
