// LICM leaves a load in a loop when it may not run, and so a size or a pointer
// that an inner loop reads from a struct looks as if it varied with the outer
// loop. This pass hoists such a load together with its invariant conditions:
//
//   for (i ...)                    w = n > 0 ? m->width : 0;
//     if (n > 0)            =>     for (i ...)
//       use(m->width);               if (n > 0) use(w);
//
// Unswitching has the same effect, but doubles the loop for each condition.

#include "vmcc/Frontend/Canonicalize.h"
#include "vmcc/Support/FunctionAttributes.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace vmcc;

namespace {

struct Guard {
  Value *Condition;
  bool Holds;
};

class GuardedLoadHoister {
public:
  GuardedLoadHoister(Function &F, FunctionAnalysisManager &FAM, RowLoads Rows)
      : LI(FAM.getResult<LoopAnalysis>(F)), AA(FAM.getResult<AAManager>(F)),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)), Rows(Rows) {}

  bool run() {
    // Outer loops first, so that each load moves once, as far as it can.
    for (Loop *L : LI.getLoopsInPreorder())
      if (L->getLoopPreheader())
        hoistFrom(*L);
    return Changed;
  }

private:
  void hoistFrom(Loop &L);
  bool mayBeOverwritten(LoadInst &Load, ArrayRef<Instruction *> Writers);
  std::optional<SmallVector<Guard>> findGuards(BasicBlock *BB, Loop &L);
  void hoist(LoadInst &Load, ArrayRef<Guard> Guards, Loop &L);

  LoopInfo &LI;
  AAResults &AA;
  DominatorTree &DT;
  RowLoads Rows;
  bool Changed = false;
};

} // namespace

/// Each load is compared with every writer, and looks at every block.
static constexpr size_t MaxWriters = 128;
static constexpr size_t MaxBlocks = 256;

/// A `restrict` scope that begins in the loop lasts for only one iteration.
static AAMDNodes getTagsOutside(LoadInst &Load,
                                ArrayRef<Instruction *> Writers) {
  AAMDNodes Tags = Load.getAAMetadata();
  if (any_of(Writers, IsaPred<NoAliasScopeDeclInst>))
    Tags.Scope = Tags.NoAlias = nullptr;
  return Tags;
}

bool GuardedLoadHoister::mayBeOverwritten(LoadInst &Load,
                                          ArrayRef<Instruction *> Writers) {
  MemoryLocation Location = MemoryLocation::get(&Load);
  Location.AATags = getTagsOutside(Load, Writers);
  return any_of(Writers, [&](Instruction *Writer) {
    return isModSet(AA.getModRefInfo(Writer, Location));
  });
}

/// Whether every path from \p From gets to \p To before it leaves \p L or goes
/// round again.
static bool isSureToReach(BasicBlock &From, BasicBlock &To, const Loop &L) {
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(&To);
  for (BasicBlock *BB : depth_first_ext(&From, Seen))
    if (!L.contains(BB) || L.isLoopLatch(BB))
      return false;
  return true;
}

/// The invariant conditions, outermost first, under which entering \p L leads
/// to \p BB.
std::optional<SmallVector<Guard>> GuardedLoadHoister::findGuards(BasicBlock *BB,
                                                                 Loop &L) {
  SmallVector<Guard> Guards;
  while (BB != L.getHeader()) {
    BasicBlock *Dominator = DT.getNode(BB)->getIDom()->getBlock();
    if (!isSureToReach(*Dominator, *BB, L)) {
      auto *Branch = dyn_cast<BranchInst>(Dominator->getTerminator());
      if (!Branch || !Branch->isConditional() || !BB->getSinglePredecessor() ||
          !L.makeLoopInvariant(Branch->getCondition(), Changed))
        return std::nullopt;
      Guards.push_back({Branch->getCondition(), Branch->getSuccessor(0) == BB});
    }
    BB = Dominator;
  }
  std::reverse(Guards.begin(), Guards.end());
  return Guards;
}

void GuardedLoadHoister::hoist(LoadInst &Load, ArrayRef<Guard> Guards,
                               Loop &L) {
  Changed = true;
  Instruction *End = L.getLoopPreheader()->getTerminator();
  if (Guards.empty()) {
    Load.moveBefore(End->getIterator());
    return;
  }

  IRBuilder<> B(End);
  Value *Runs = nullptr;
  for (const Guard &G : Guards) {
    Value *Passes = G.Holds ? G.Condition : B.CreateNot(G.Condition);
    Runs = Runs ? B.CreateLogicalAnd(Runs, Passes) : Passes;
  }
  BasicBlock *Skip = End->getParent();
  DomTreeUpdater Updater(DT, DomTreeUpdater::UpdateStrategy::Eager);
  Instruction *Then =
      SplitBlockAndInsertIfThen(Runs, End, /*Unreachable=*/false,
                                /*BranchWeights=*/nullptr, &Updater, &LI);
  Load.moveBefore(Then->getIterator());

  B.SetInsertPoint(End);
  PHINode *Loaded = B.CreatePHI(Load.getType(), 2);
  Load.replaceAllUsesWith(Loaded);
  Loaded->addIncoming(&Load, Then->getParent());
  Loaded->addIncoming(Constant::getNullValue(Load.getType()), Skip);
}

static bool goesOnOrFails(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return isGuaranteedToTransferExecutionToSuccessor(&I) ||
         (Call && Call->hasFnAttr(ReturnsOrFails));
}

void GuardedLoadHoister::hoistFrom(Loop &L) {
  SmallVector<LoadInst *> Loads;
  SmallVector<Instruction *> Writers;
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&LI);
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB) {
      // No block is sure to run after a call that may not return.
      if (!goesOnOrFails(I))
        return;
      if (I.mayWriteToMemory())
        Writers.push_back(&I);
      else if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple())
        Loads.push_back(Load);
    }
  if (Writers.size() > MaxWriters || L.getNumBlocks() > MaxBlocks)
    return;

  auto IsKept = [&](LoadInst *Load) {
    return Rows == RowLoads::Keep && Load->getType()->isPointerTy() &&
           !L.getOutermostLoop()->isLoopInvariant(Load->getPointerOperand());
  };
  for (LoadInst *Load : Loads)
    if (L.makeLoopInvariant(Load->getPointerOperand(), Changed) &&
        !mayBeOverwritten(*Load, Writers))
      if (auto Guards = findGuards(Load->getParent(), L);
          Guards && (Guards->empty() || !IsKept(Load))) {
        Load->setAAMetadata(getTagsOutside(*Load, Writers));
        hoist(*Load, *Guards, L);
      }
}

PreservedAnalyses HoistGuardedLoadsPass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  if (FAM.getResult<LoopAnalysis>(F).empty() ||
      !GuardedLoadHoister(F, FAM, Rows).run())
    return PreservedAnalyses::all();
  return PreservedAnalyses::none();
}
