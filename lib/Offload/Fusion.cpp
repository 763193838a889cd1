// Fuses a producer with its consumers, so that what passes between them is not
// read back from memory:
//
//   for (i ...) r[i] -= a * q[i];          for (i ...) {
//   for (i ...) s += r[i] * r[i];     =>     r[i] = t = r[i] - a * q[i];
//                                            s += t * t;
//                                          }
//
// The nests must count alike, and each array that passes between them must have
// one address in all of them. SimpleNest.h says why that is enough.

#include "Fusion.h"

#include "Subscripts.h"
#include "vmcc/Analysis/IterationSpace.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr size_t MaxNests = 4;

static bool onlyComputes(BasicBlock &BB) {
  return all_of(BB, [](Instruction &I) {
    return I.isTerminator() || (isa<PHINode>(I) && I.use_empty()) ||
           (!isa<LoadInst>(I) && isSafeToSpeculativelyExecute(&I));
  });
}

static void hoistComputations(BasicBlock &BB, Instruction &Before) {
  for (Instruction &I : make_early_inc_range(BB))
    if (!isa<PHINode>(I) && !I.isTerminator())
      I.moveBefore(Before.getIterator());
}

/// The loop that always runs just before \p L, if only arithmetic parts them.
static Loop *findLoopBefore(const Loop &L, const LoopInfo &LI) {
  for (BasicBlock *BB = L.getLoopPreheader(); BB;
       BB = BB->getSinglePredecessor()) {
    if (Loop *Around = LI.getLoopFor(BB); Around != L.getParentLoop())
      return Around && Around->getParentLoop() == L.getParentLoop() ? Around
                                                                    : nullptr;
    if (!BB->getSingleSuccessor() || !onlyComputes(*BB))
      break;
  }
  return nullptr;
}

/// The test by which an iteration of the loop around \p L gets to it. It is
/// true if there is none, and null if there is more to it.
static Value *findGuard(const Loop &L, const DominatorTree &DT) {
  auto AlwaysRuns = [&](BasicBlock *BB) {
    return DT.dominates(BB, L.getParentLoop()->getLoopLatch());
  };
  BasicBlock *Preheader = L.getLoopPreheader();
  if (AlwaysRuns(Preheader))
    return ConstantInt::getTrue(Preheader->getContext());
  BasicBlock *Before = Preheader->getSinglePredecessor();
  auto *Test = Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
  return Test && Test->isConditional() && AlwaysRuns(Before) &&
                 Test->getSuccessor(0) == Preheader
             ? Test->getCondition()
             : nullptr;
}

/// Whether the variables of both nests take the same values.
static bool countAlike(const SimpleNest &A, const SimpleNest &B,
                       FunctionAnalyses &Analyses) {
  ScalarEvolution &SE = Analyses.SE;
  auto Describe = [&](const SimpleNest &Nest, size_t Level) {
    const Loop &L = *Nest.Loops[Level];
    const auto *Values =
        cast<SCEVAddRecExpr>(SE.getSCEV(Nest.Variables[Level]));
    return std::tuple(Values->getStart(), Values->getStepRecurrence(SE),
                      SE.getBackedgeTakenCount(&L),
                      Level ? findGuard(L, Analyses.DT)
                            : L.getHeader()->getParent());
  };
  return A.Loops.size() == B.Loops.size() &&
         all_of(seq(A.Loops.size()), [&](size_t Level) {
           auto [Start, Step, Last, Guard] = Describe(A, Level);
           return Guard && !isa<SCEVCouldNotCompute>(Last) &&
                  Describe(A, Level) == Describe(B, Level);
         });
}

/// Whether \p Nest stores in its innermost loop only, to addresses that move
/// with all its loops.
static bool storesEachPoint(const SimpleNest &Nest) {
  Subscripts Addresses;
  for (const auto &[Array, Accesses] : Nest.Accesses)
    for (Instruction *Store : make_filter_range(Accesses, IsaPred<StoreInst>))
      if (!all_of(Nest.Variables, [&](PHINode *Variable) {
            return Addresses.dependsOn(Store->getOperand(1), Variable);
          }))
        return false;
  return true;
}

/// Whether \p Nest hands nothing on but its variables and what it stores.
static bool carriesNothing(const SimpleNest &Nest) {
  return !Nest.hasResults() && all_of(Nest.Loops, [](const Loop *L) {
    return hasSingleElement(L->getHeader()->phis());
  });
}

/// Whether the nests meet only in the same iteration, and in arrays that a
/// launch is as likely to find apart as those of each nest alone.
static bool meetPointByPoint(const SimpleNest &A, const SimpleNest &B,
                             AAResults &AA) {
  auto AreKeptApart = [&](const Value *X, const Value *Y) {
    return AA.isNoAlias(X, Y) ||
           any_of(std::array{&A, &B}, [&](const SimpleNest *Nest) {
             return Nest->Accesses.contains(X) && Nest->Accesses.contains(Y) &&
                    (Nest->writes(X) || Nest->writes(Y));
           });
  };
  for (const auto &[X, OfA] : A.Accesses)
    for (const auto &[Y, OfB] : B.Accesses) {
      if (!A.writes(X) && !B.writes(Y))
        continue;
      if (X != Y && !AreKeptApart(X, Y))
        return false;
      for (Instruction *First :
           X == Y ? ArrayRef(OfA) : ArrayRef<Instruction *>())
        for (Instruction *Second : OfB)
          if (!areAlike(*First, A, *Second, B))
            return false;
    }
  return true;
}

static bool shareArray(const SimpleNest &A, const SimpleNest &B) {
  return any_of(A.Accesses.keys(),
                [&](const Value *Array) { return B.Accesses.contains(Array); });
}

static bool isInTimeLoop(const Loop &Inner, ScalarEvolution &SE) {
  if (Inner.isOutermost())
    return false;
  const Loop &L = *Inner.getParentLoop();
  auto Counts = [&](PHINode &Phi) {
    return SE.isSCEVable(Phi.getType()) &&
           isa<SCEVAddRecExpr>(SE.getSCEV(&Phi));
  };
  auto HasCall = [](const BasicBlock *BB) {
    return any_of(*BB, [](const Instruction &I) {
      return isa<CallBase>(I) && I.mayWriteToMemory() &&
             !I.isLifetimeStartOrEnd();
    });
  };
  return SE.hasLoopInvariantBackedgeTakenCount(&L) &&
         all_of(L.getHeader()->phis(), Counts) && none_of(L.blocks(), HasCall);
}

/// A branch on the same condition whose two ways meet at \p Guard, or null.
static BranchInst *findSameGuard(BranchInst &Guard, const DominatorTree &DT) {
  BasicBlock *Block = Guard.getParent(),
             *Above = DT.getNode(Block)->getIDom()->getBlock();
  auto *Same = dyn_cast<BranchInst>(Above->getTerminator());
  if (!Same || !Same->isConditional() || !Block->hasNPredecessors(2) ||
      Same->getCondition() != Guard.getCondition() || !onlyComputes(*Block))
    return nullptr;
  return Same;
}

void offload::joinGuards(Function &F, FunctionAnalysisManager &FAM) {
  FunctionAnalyses Analyses(F, FAM);
  SmallVector<Loop *, 4> Loops = Analyses.LI.getLoopsInPreorder();
  erase_if(Loops, [&](Loop *L) { return isInTimeLoop(*L, Analyses.SE); });
  for (Loop *L : Loops) {
    BasicBlock *Preheader = L->getLoopPreheader();
    BasicBlock *Block = Preheader ? Preheader->getSinglePredecessor() : nullptr;
    auto *Guard =
        Block ? dyn_cast<BranchInst>(Block->getTerminator()) : nullptr;
    if (!Guard || !Guard->isConditional() || Block->isEntryBlock())
      continue;
    unsigned Skips = Guard->getSuccessor(0) == Preheader;
    BasicBlock *After = Guard->getSuccessor(Skips);
    BranchInst *Same = findSameGuard(*Guard, Analyses.DT);
    if (!Same || Same->getSuccessor(Skips) != Block ||
        Analyses.LI.isLoopHeader(After) ||
        any_of(std::array{After, Block, Same->getParent()},
               [&](BasicBlock *BB) {
                 return Analyses.LI.getLoopFor(BB) != L->getParentLoop();
               }))
      continue;
    BasicBlock *Above = Same->getParent();
    hoistComputations(*Block, *Same);
    Block->removePredecessor(Above);
    After->replacePhiUsesWith(Block, Above);
    Same->setSuccessor(Skips, After);
    ReplaceInstWithInst(Guard, BranchInst::Create(Preheader));
    Analyses.DT.applyUpdates({{DominatorTree::Insert, Above, After},
                              {DominatorTree::Delete, Above, Block},
                              {DominatorTree::Delete, Block, After}});
  }
  FAM.invalidate(F, PreservedAnalyses::none());
}

std::vector<SimpleNest> offload::findFusible(Loop &Last,
                                             FunctionAnalyses &Analyses,
                                             function_ref<bool(Loop &)> IsFit) {
  if (!findLoopBefore(Last, Analyses.LI) || isInTimeLoop(Last, Analyses.SE))
    return {};
  std::vector<SimpleNest> Run;
  for (Loop *L = &Last; L && Run.size() < MaxNests;
       L = findLoopBefore(*L, Analyses.LI)) {
    std::optional<SimpleNest> Nest = SimpleNest::match(*L, Analyses.SE);
    auto Shares = [&](const SimpleNest &Later) {
      return shareArray(*Nest, Later);
    };
    auto Suits = [&](const SimpleNest &Later) {
      return countAlike(*Nest, Later, Analyses) &&
             meetPointByPoint(*Nest, Later, Analyses.AA);
    };
    if (!Nest || !storesEachPoint(*Nest) ||
        (L != &Last && !(carriesNothing(*Nest) && any_of(Run, Shares) &&
                         all_of(Run, Suits) && IsFit(*L))))
      break;
    Run.insert(Run.begin(), std::move(*Nest));
  }
  if (Run.size() < 2 || !IsFit(Last))
    Run.clear();
  return Run;
}

void offload::clearGaps(ArrayRef<SimpleNest> Nests) {
  Instruction *Start = Nests.front().root().getLoopPreheader()->getTerminator();
  for (auto [Earlier, Later] : zip(Nests, Nests.drop_front()))
    for (BasicBlock *BB = Earlier.root().getExitBlock();
         BB != Later.root().getHeader(); BB = BB->getSingleSuccessor())
      hoistComputations(*BB, *Start);
}

/// Puts before \p Before the iteration of \p Nest that \p Variables pick.
static void insertIteration(const SimpleNest &Nest, ArrayRef<Value *> Variables,
                            Instruction &Before, ValueToValueMapTy &Copies) {
  Loop &Root = Nest.root();
  BasicBlock *Above = Before.getParent(),
             *Below = Above->splitBasicBlock(&Before);
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *BB : Root.blocks())
    Copies[BB] =
        Blocks.emplace_back(CloneBasicBlock(BB, Copies, "", BB->getParent()));
  Copies[Root.getExitBlock()] = Below;
  remapInstructionsInBlocks(Blocks, Copies);
  auto CopyOf = [&](BasicBlock *BB) { return cast<BasicBlock>(Copies[BB]); };
  auto Jump = [&](BasicBlock *From, BasicBlock *To) {
    for (BasicBlock *Other : successors(CopyOf(From)))
      if (Other != CopyOf(To))
        Other->removePredecessor(CopyOf(From), /*KeepOneInputPHIs=*/true);
    ReplaceInstWithInst(CopyOf(From)->getTerminator(),
                        BranchInst::Create(CopyOf(To)));
  };
  Above->getTerminator()->setSuccessor(0, CopyOf(Root.getHeader()));
  for (auto [L, Own, Shared] : zip(Nest.Loops, Nest.Variables, Variables)) {
    auto *Phi = cast<PHINode>(Copies[Own]);
    Phi->replaceAllUsesWith(Shared);
    Phi->eraseFromParent();
    Jump(L->getLoopLatch(), L->getExitBlock());
    // The other nest's guard has passed.
    if (BasicBlock *Guard = L->getLoopPreheader()->getSinglePredecessor();
        Guard && L != &Root)
      Jump(Guard, L->getLoopPreheader());
  }
}

/// Alias analysis may not know that the arrays lie apart, and a load would make
/// the runtime copy to the device what the kernel overwrites.
static void forwardStores(ArrayRef<SimpleNest> Nests, const Value *Array,
                          ValueToValueMapTy &Copies, const DominatorTree &DT) {
  // The array's store, once a nest with just one has passed.
  Instruction *Store = nullptr;
  for (const SimpleNest &Nest : Nests) {
    SmallVector<Instruction *> Loads, Stores;
    for (Instruction *I : Nest.Accesses.lookup(Array))
      (isa<LoadInst>(I) ? Loads : Stores)
          .push_back(cast<Instruction>(Copies[I]));
    for (Instruction *Load : Loads)
      if (Store && DT.dominates(Store, Load) &&
          all_of(Stores, [&](auto *Own) { return DT.dominates(Load, Own); }))
        Load->replaceAllUsesWith(Store->getOperand(0));
    if (!Stores.empty())
      Store = Stores.size() == 1 ? Stores.front() : nullptr;
  }
}

void offload::fuse(ArrayRef<SimpleNest> Nests, Loop &Copy,
                   ValueToValueMapTy &Copies) {
  const SimpleNest &Last = Nests.back();
  SmallSetVector<const Value *, 4> Written;
  for (const SimpleNest &Nest : Nests)
    for (const Value *Array : Nest.Accesses.keys())
      if (Nest.writes(Array))
        Written.insert(Array);
  promiseGrid(Copy, Rewrite::Fusion, Last.Loops.size(), Written.size());

  Instruction &First = *cast<BasicBlock>(Copies[Last.Loops.back()->getHeader()])
                            ->getFirstNonPHIIt();
  SmallVector<Value *> Variables;
  for (PHINode *Variable : Last.Variables)
    Variables.push_back(Copies[Variable]);
  for (const SimpleNest &Nest : Nests.drop_back())
    insertIteration(Nest, Variables, First, Copies);
  DominatorTree DT(*First.getFunction());
  for (const Value *Array : Written)
    forwardStores(Nests, Array, Copies, DT);
}
