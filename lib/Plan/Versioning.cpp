// Adds the test before a loop, and its copy's values to the phis after it.

#include "vmcc/Plan/Versioning.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

void vmcc::addFallback(Loop &L, Instruction &Entry, Value *Passes,
                       BasicBlock &Fallback, ValueToValueMapTy &Copies) {
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  for (BasicBlock *Exit : Exits)
    for (PHINode &Phi : Exit->phis())
      for (unsigned Way : seq(Phi.getNumIncomingValues())) {
        Value *Copy = Copies.lookup(Phi.getIncomingValue(Way));
        Phi.addIncoming(Copy ? Copy : Phi.getIncomingValue(Way),
                        cast<BasicBlock>(Copies[Phi.getIncomingBlock(Way)]));
      }
  IRBuilder<>(&Entry).CreateCondBr(
      Passes, Entry.getSuccessor(0), &Fallback,
      MDBuilder(Entry.getContext()).createLikelyBranchWeights());
  Entry.eraseFromParent();
}
