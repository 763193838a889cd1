// Orders the blocks, and finds each one's deciders from its dominator's.

#include "vmcc/Analysis/ControlFlow.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace vmcc;

ControlFlow::ControlFlow(Loop &Root, LoopInfo &LI, DominatorTree &DT)
    : Root(Root), LI(LI), DT(DT) {
  order(Root);
  findReachable();
  for (BasicBlock *BB : Blocks)
    findDeciders(*BB);
}

void ControlFlow::order(Loop &L) {
  LoopBlocksRPO Traversal(&L);
  Traversal.perform(&LI);
  for (BasicBlock *BB : Traversal) {
    Loop *Owner = LI.getLoopFor(BB);
    if (Owner == &L) {
      Infos[BB].Position = Blocks.size();
      Blocks.push_back(BB);
    } else if (Owner->getHeader() == BB && Owner->getParentLoop() == &L) {
      order(*Owner);
    }
  }
}

void ControlFlow::findReachable() {
  for (BasicBlock *BB : reverse(Blocks)) {
    SmallVector<BasicBlock *> Next(successors(BB));
    // Going round an inner loop again leads to any of its exits.
    if (Loop *L = LI.getLoopFor(BB); L->getLoopLatch() == BB)
      L->getExitBlocks(Next);
    BlockInfo &Info = Infos[BB];
    Info.Reaches.resize(Blocks.size());
    Info.Reaches.set(Info.Position);
    for (BasicBlock *To : Next)
      if (Root.contains(To) && Infos[To].Position > Info.Position)
        Info.Reaches |= Infos[To].Reaches;
  }
}

bool ControlFlow::precedes(const Instruction &A, const Instruction &B) const {
  if (A.getParent() == B.getParent())
    return A.comesBefore(&B);
  return Infos.at(A.getParent()).Position < Infos.at(B.getParent()).Position;
}

bool ControlFlow::mayFollow(const Instruction &A, const Instruction &B) const {
  return precedes(A, B) &&
         Infos.at(A.getParent()).Reaches[Infos.at(B.getParent()).Position];
}

/// Whether no path from \p From ends the iteration of \p L and avoids \p To.
bool ControlFlow::alwaysLeadsTo(const BasicBlock &From, const BasicBlock &To,
                                const Loop &L) const {
  SmallSetVector<const BasicBlock *, 8> Reached;
  Reached.insert(&From);
  for (size_t I = 0; I < Reached.size(); ++I)
    for (const BasicBlock *Next : successors(Reached[I])) {
      if (Next == L.getHeader() || (&L != &Root && !L.contains(Next)))
        return false;
      if (Next != &To && L.contains(Next))
        Reached.insert(Next);
    }
  return true;
}

/// Whether the terminator of \p BB chooses between blocks of the nest.
bool ControlFlow::decides(const BasicBlock &BB) const {
  return count_if(successors(&BB), [&](const BasicBlock *Next) {
           return Root.contains(Next);
         }) > 1;
}

void ControlFlow::findDeciders(BasicBlock &BB) {
  Loop &L = *LI.getLoopFor(&BB);
  if (&BB == L.getHeader())
    return;
  BasicBlock *Dominator = DT.getNode(&BB)->getIDom()->getBlock();
  while (LI.getLoopFor(Dominator) != &L)
    Dominator = DT.getNode(Dominator)->getIDom()->getBlock();

  BlockInfo &Info = Infos[&BB];
  Info.Running = Infos[Dominator].Running;
  if (alwaysLeadsTo(*Dominator, BB, L))
    Info.RunsWith = Dominator;
  else
    Info.Running.set_union(decidersOfArrival(BB));
}

ControlFlow::Deciders
ControlFlow::decidersOfArrival(const BasicBlock &BB) const {
  Deciders Result;
  const BasicBlock *Dominator = DT.getNode(&BB)->getIDom()->getBlock();
  for (const BasicBlock *Between : Blocks) {
    const BlockInfo &Info = Infos.at(Between);
    if (Between == &BB || !DT.dominates(Dominator, Between) ||
        !Info.Reaches[Infos.at(&BB).Position] || !decides(*Between))
      continue;
    // An inner loop decides only by which of several exits it is left, and a
    // branch whose arms join again on the way decides nothing.
    Loop *Inner = LI.getLoopFor(Between);
    if (!Inner->contains(&BB) && Inner->getExitingBlock())
      continue;
    bool Rejoins = any_of(DT.getNode(Between)->children(), [&](auto *Child) {
      const BasicBlock *Join = Child->getBlock();
      auto Found = Infos.find(Join);
      return Join != &BB && Found != Infos.end() &&
             Found->second.RunsWith == Between &&
             Found->second.Reaches[Infos.at(&BB).Position];
    });
    if (!Rejoins)
      Result.insert(Blocks[Info.Position]->getTerminator());
  }
  return Result;
}
