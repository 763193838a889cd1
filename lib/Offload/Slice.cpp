// The part of a nest that some of its effects need.

#include "Slice.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

Slice::Slice(const NestModel &Nest, ArrayRef<Instruction *> Effects) {
  for (Instruction *Effect : Effects)
    add(Nest, Effect);
  close(Nest);
}

Slice Slice::ofAddresses(const NestModel &Nest,
                         ArrayRef<Instruction *> Accesses,
                         ArrayRef<Instruction *> Effects) {
  Slice Part(Nest, Effects);
  for (Instruction *I : Accesses) {
    Part.add(Nest, getLoadStorePointerOperand(I));
    Part.addControl(Nest, *I->getParent());
  }
  Part.close(Nest);
  return Part;
}

void Slice::close(const NestModel &Nest) {
  // The list grows as we go.
  for (size_t Next = 0; Next < Members.size();)
    addInputs(Nest, *Members[Next++]);
}

bool Slice::contains(const Loop &L) const {
  return Blocks.contains(L.getHeader());
}

void Slice::add(const NestModel &Nest, Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (I && Nest.root().contains(I) &&
      !Nest.space().invariantLoads().contains(I))
    Members.insert(I);
}

void Slice::addInputs(const NestModel &Nest, Instruction &I) {
  for (Value *Operand : I.operands())
    add(Nest, Operand);
  addControl(Nest, *I.getParent());
  if (auto *Phi = dyn_cast<PHINode>(&I))
    for (BasicBlock *From : Phi->blocks())
      add(Nest, From->getTerminator());
  if (const Access *Read = Nest.accessOf(I); Read && Read->PrivateTo)
    for (const Access &Other : Nest.accesses())
      if (Other.IsWrite && Other.Base == Read->Base)
        add(Nest, Other.I);
}

/// Adds what decides whether, and how often, \p BB runs.
void Slice::addControl(const NestModel &Nest, const BasicBlock &BB) {
  if (!Blocks.insert(&BB).second)
    return;
  for (Instruction *Decider : Nest.flow().decidersOf(BB))
    add(Nest, Decider);
  Loop *L = Nest.analyses().LI.getLoopFor(&BB);
  addControl(Nest, *L->getHeader());
  if (&BB != L->getHeader())
    return;
  SmallVector<BasicBlock *> Exiting;
  L->getExitingBlocks(Exiting);
  for (BasicBlock *Block : Exiting)
    add(Nest, Block->getTerminator());
  add(Nest, L->getLoopPreheader()->getTerminator());
}
