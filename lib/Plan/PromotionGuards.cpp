// A place that may not exist is first searched for, by a copy of the loop that
// can itself run on vectors:
//
//   for (i ...)                    for (i ...) if (a[i] > t) goto found;
//     if (a[i] > t)       =>       ...
//       *sum += a[i];              found: v = *sum; for (; i ...) ...
//
// The iteration that finds it starts again. If that would repeat a store, the
// copy finishes the iteration, and hands over before the next.

#include "PromotionGuards.h"

#include "vmcc/Plan/Versioning.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;

Value *vmcc::createSlot(Value *Initial, IRBuilder<> &B) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  Value *New = IRBuilder<>(&Entry, Entry.begin())
                   .CreateAlloca(Initial->getType(), nullptr, "promoted");
  B.CreateStore(Initial, New);
  return New;
}

namespace {

/// A copy of a loop, which runs in its place unless a condition holds.
class LoopCopy {
public:
  LoopCopy(const NestModel &Nest, Value *Condition);
  void handOverAt(BasicBlock &Block);
  void handOverAfter(ArrayRef<BasicBlock *> Blocks);
  void updateAnalyses() const;

private:
  void alwaysStart();

  Loop &L;
  FunctionAnalyses &Analyses;
  Value *Condition;
  BasicBlock *Test;
  BasicBlock *Preheader;
  ValueToValueMapTy Copies;
  Loop *Copy;
};

} // namespace

LoopCopy::LoopCopy(const NestModel &Nest, Value *Condition)
    : L(Nest.root()), Analyses(Nest.analyses()), Condition(Condition),
      Test(L.getLoopPreheader()),
      Preheader(SplitBlock(Test, &Test->back(), &Analyses.DT, &Analyses.LI)) {
  SmallVector<BasicBlock *> Blocks;
  Copy = cloneLoopWithPreheader(Preheader, Test, &L, Copies, ".original",
                                &Analyses.LI, &Analyses.DT, Blocks);
  remapInstructionsInBlocks(Blocks, Copies);
  for (Loop *Nested : Copy->getLoopsInPreorder())
    addStringMetadataToLoop(Nested, loop_attribute::Fallback, 1);
  addFallback(L, Test->back(), Condition, *Blocks.front(), Copies);
}

void LoopCopy::alwaysStart() {
  ReplaceInstWithInst(&Test->back(),
                      BranchInst::Create(Copy->getLoopPreheader()));
}

/// The loop takes over the first iteration that gets to \p Block.
void LoopCopy::handOverAt(BasicBlock &Block) {
  alwaysStart();
  auto *Found = cast<BasicBlock>(Copies[&Block]);
  Found->splitBasicBlock(Found->getFirstNonPHIIt());
  Found->back().setSuccessor(0, Preheader);
  for (PHINode &Phi : L.getHeader()->phis())
    Phi.setIncomingValueForBlock(Preheader, Copies[&Phi]);
}

/// The loop takes over between two iterations, once all of \p Blocks have run
/// and if the condition holds.
void LoopCopy::handOverAfter(ArrayRef<BasicBlock *> Blocks) {
  alwaysStart();
  MDNode *LoopID = Copy->getLoopID();
  BasicBlock *Latch =
      SplitEdge(Copy->getLoopLatch(), Copy->getHeader(), nullptr, &Analyses.LI);
  IRBuilder<> B(&Latch->back()), Before(&Test->back());
  Value *IsReady = Condition;
  for (BasicBlock *Block : Blocks) {
    Value *Reached = createSlot(B.getFalse(), Before);
    IRBuilder<>(&cast<BasicBlock>(Copies[Block])->back())
        .CreateStore(B.getTrue(), Reached);
    IsReady = B.CreateAnd(B.CreateLoad(B.getInt1Ty(), Reached), IsReady);
  }
  ReplaceInstWithInst(
      &Latch->back(),
      BranchInst::Create(Preheader, Copy->getHeader(), IsReady));
  Copy->setLoopID(LoopID);
  for (PHINode &Phi : L.getHeader()->phis())
    Phi.setIncomingValueForBlock(
        Preheader,
        cast<PHINode>(Copies[&Phi])->getIncomingValueForBlock(Latch));
}

void LoopCopy::updateAnalyses() const {
  Analyses.DT.recalculate(*Test->getParent());
  formDedicatedExitBlocks(&L, &Analyses.DT, &Analyses.LI, nullptr,
                          /*PreserveLCSSA=*/true);
}

/// Whether an iteration of \p L may store before it gets to \p Block.
static bool mayStoreBefore(BasicBlock &Block, const Loop &L) {
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(L.getLoopPreheader());
  if (&Block != L.getLoopLatch())
    Seen.insert(L.getLoopLatch());
  return any_of(inverse_depth_first_ext(&Block, Seen), [&](BasicBlock *BB) {
    return BB != &Block && any_of(*BB, IsaPred<StoreInst>);
  });
}

void vmcc::guardPromotion(const PromotionPlan &Plan, Expander &Invariants) {
  Loop &L = Plan.Nest.root();
  SmallSetVector<BasicBlock *, 2> Awaited;
  for (const PromotedPlace &P : Plan.Places)
    if (P.Kind == PromotedPlace::Awaited)
      Awaited.insert(P.Accesses.front()->getParent());
  bool Searches = Awaited.size() == 1 && !mayStoreBefore(*Awaited.front(), L);
  bool Waits = !Awaited.empty() && !Searches;

  IRBuilder<> B(&L.getLoopPreheader()->back());
  if (Waits || !Plan.Checks.all().empty()) {
    LoopCopy Original(Plan.Nest, Plan.Checks.emit(B, Invariants));
    if (Waits)
      Original.handOverAfter(Awaited.getArrayRef());
    Original.updateAnalyses();
  }
  if (Searches) {
    LoopCopy Search(Plan.Nest, B.getFalse());
    Search.handOverAt(*Awaited.front());
    Search.updateAnalyses();
  }
  for (Instruction *Load : Plan.Invariant) {
    Load->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa});
    Load->moveBefore(L.getLoopPreheader()->back().getIterator());
  }
}
