// Gives a nest a copy that is fit for the GPU, where the nest itself is not:
//
//   for (i ...) {                 if (fork)
//     assert(d[i] > 0);             for (i ...) {
//     x[i] /= d[i];        =>         bailout(d[i] > 0);
//   }                                 x[i] /= d[i];
//                                   }
//                                 else
//                                   the nest, as it was;
//
//   1. Copy the nest. Turn its rare edges into bailouts (Bailouts.cpp),
//      make its red-black loops visit every cell (Colours.cpp), and move its
//      scratch blocks to the stack (HeapScratch.cpp). Or else untile it
//      (Untiling.cpp), or fuse the nests before it into it (Fusion.cpp).
//   2. Canonicalize the copy, which those edges no longer hold back.
//   3. If it cannot be offloaded, drop it and try the loops inside the nest.
//
// Only the copy's kernels ever run. If they are declined, or give up and are
// taken back, control goes to the source, which reports the error itself.

#include "Attempts.h"

#include "Bailouts.h"
#include "Colours.h"
#include "Fusion.h"
#include "HeapScratch.h"
#include "Untiling.h"
#include "vmcc/Offload/Offload.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr StringLiteral ForkName = "vmcc.fork";
static constexpr char IsCopy[] = "vmcc.loop.copy";
static constexpr char LimitsSizes[] = "vmcc.loop.limits.sizes";
static constexpr char HasLargeBlocks[] = "vmcc.loop.large.blocks";
static constexpr char HasBeenCopied[] = "vmcc.loop.copied";

namespace {
/// What a nest's copy is to do without.
struct Wish {
  Loop *Root;
  SmallVector<RareEdge> Edges;
  SmallVector<ColouredLoop> Coloured;
  std::optional<TiledNest> Tiled = {};
  /// If there are any, Root is the last.
  std::vector<SimpleNest> Fused = {};
  std::optional<HeapScratch> Scratch = {};
  /// Under which the copy does what the source does.
  Value *Enters = nullptr;
};
} // namespace

static BranchInst *findBranch(CallInst &Fork) {
  auto *Branch = dyn_cast<BranchInst>(Fork.getParent()->getTerminator());
  return Branch && Fork.hasOneUse() && Fork.user_back() == Branch ? Branch
                                                                  : nullptr;
}

BasicBlock &Attempt::sourceEntry() const {
  return *findBranch(*Fork)->getSuccessor(1);
}

/// The one loop with \p Attribute that only \p Entry leads to, or null.
static Loop *findLoopAfter(BasicBlock &Entry, StringRef Attribute,
                           const LoopInfo &LI, const DominatorTree &DT) {
  Loop *Around = LI.getLoopFor(&Entry);
  for (Loop *L : Around ? Around->getSubLoops() : LI.getTopLevelLoops())
    if (Entry.getSinglePredecessor() && DT.dominates(&Entry, L->getHeader()) &&
        getBooleanLoopAttribute(L, Attribute) && L->isLoopSimplifyForm())
      return L;
  return nullptr;
}

/// \p Last, and the loops that run between \p Entry and it.
static SmallVector<Loop *, 1> findLoopsUpTo(Loop &Last, BasicBlock &Entry,
                                            const LoopInfo &LI,
                                            const DominatorTree &DT) {
  SmallVector<Loop *, 1> Found;
  for (const DomTreeNode *Node = DT.getNode(Last.getHeader());
       Node->getBlock() != &Entry; Node = Node->getIDom())
    if (Loop *L = LI.getLoopFor(Node->getBlock());
        L && L->getHeader() == Node->getBlock() &&
        L->getParentLoop() == Last.getParentLoop())
      Found.insert(Found.begin(), L);
  return Found;
}

/// Whether the source could still take over when \p Copy is reached.
static bool hasNoEffectBefore(const Loop &Copy, const BasicBlock &Fork) {
  SmallSetVector<const BasicBlock *, 8> Between;
  Between.insert(Copy.getLoopPreheader());
  for (size_t Next = 0; Next < Between.size(); ++Next)
    if (Between[Next] != &Fork) {
      if (any_of(*Between[Next], [](const Instruction &I) {
            return I.mayWriteToMemory() || isBailout(I);
          }))
        return false;
      Between.insert_range(predecessors(Between[Next]));
    }
  return true;
}

SmallVector<Attempt> offload::findAttempts(Function &F, const LoopInfo &LI,
                                           const DominatorTree &DT) {
  SmallVector<Attempt> Found;
  if (Function *Declared = F.getParent()->getFunction(ForkName))
    for (User *Fork : Declared->users())
      if (cast<CallInst>(Fork)->getFunction() == &F)
        Found.push_back({cast<CallInst>(Fork)});
  for (Attempt &A : Found) {
    BranchInst *Branch = findBranch(*A.Fork);
    if (!Branch)
      continue;
    Loop *Copy = findLoopAfter(*Branch->getSuccessor(0), IsCopy, LI, DT);
    Loop *Source = findLoopAfter(A.sourceEntry(), HasBeenCopied, LI, DT);
    if (Copy && Source && hasNoEffectBefore(*Copy, *Branch->getParent()))
      A = {A.Fork, Copy, findLoopsUpTo(*Source, A.sourceEntry(), LI, DT)};
  }
  return Found;
}

void offload::settle(const Attempt &A, bool IsLaunched) {
  BranchInst *Branch = findBranch(*A.Fork);
  A.Fork->replaceAllUsesWith(IsLaunched
                                 ? A.Fork->getArgOperand(0)
                                 : ConstantInt::getFalse(A.Fork->getContext()));
  A.Fork->eraseFromParent();
  if (IsLaunched || !Branch)
    return;
  Branch->getSuccessor(0)->removePredecessor(Branch->getParent());
  ReplaceInstWithInst(Branch, BranchInst::Create(Branch->getSuccessor(1)));
}

void offload::forgetAttempts(Module &M) {
  forgetBailouts(M);
  if (Function *Declared = M.getFunction(ForkName))
    Declared->eraseFromParent();
}

/// Gives \p L an empty preheader, and returns the old one.
static BasicBlock *splitPreheader(Loop &L, LoopInfo &LI, DominatorTree &DT) {
  BasicBlock *Before = L.getLoopPreheader();
  SplitBlock(Before, Before->getTerminator(), &DT, &LI);
  return Before;
}

/// Returns the copy, which nothing leads to yet.
static Loop &copyNest(Loop &Root, ValueToValueMapTy &Copies, LoopInfo &LI,
                      DominatorTree &DT) {
  BasicBlock *Before = splitPreheader(Root, LI, DT);
  SmallVector<BasicBlock *> Blocks;
  Loop &Copy = *cloneLoopWithPreheader(Root.getLoopPreheader(), Before, &Root,
                                       Copies, "", &LI, &DT, Blocks);
  remapInstructionsInBlocks(Blocks, Copies);
  SmallVector<Loop::Edge> Exits;
  Root.getExitEdges(Exits);
  for (auto [From, To] : Exits)
    for (PHINode &Phi : To->phis()) {
      Value *Last = Phi.getIncomingValueForBlock(From);
      Phi.addIncoming(Copies.count(Last) ? &*Copies[Last] : Last,
                      cast<BasicBlock>(Copies[From]));
    }
  addStringMetadataToLoop(&Root, HasBeenCopied, 1);
  return Copy;
}

/// A condition that is the same in every iteration joins \p Enters instead, so
/// that it also guards what is hoisted out of the copy.
static void cutOff(const RareEdge &Edge, BranchInst &Branch, const Loop &Root,
                   IRBuilderBase &Before, Value *&Enters) {
  bool IsInvariant =
      Edge.IsAlwaysTested && Root.isLoopInvariant(Edge.Branch->getCondition());
  IRBuilder<> Inside(&Branch);
  IRBuilderBase &B = IsInvariant ? Before : Inside;
  Value *Passes = Branch.getCondition();
  if (Edge.Taken == 0)
    Passes = B.CreateNot(Passes);
  if (IsInvariant)
    Enters = B.CreateAnd(Enters, B.CreateFreeze(Passes));
  else
    createBailout(B, Passes, Edge.IsFatal);
  Branch.getSuccessor(Edge.Taken)
      ->removePredecessor(Branch.getParent(), /*KeepOneInputPHIs=*/true);
  Instruction *Jump = Inside.CreateBr(Branch.getSuccessor(1 - Edge.Taken));
  Jump->copyMetadata(Branch, LLVMContext::MD_loop);
  Branch.eraseFromParent();
}

static void emitProvisos(Wish &W, ScalarEvolution &SE) {
  IRBuilder<> B(W.Root->getLoopPreheader()->getTerminator());
  W.Enters = B.getTrue();
  for (const ColouredLoop &Coloured : W.Coloured)
    W.Enters = B.CreateAnd(W.Enters, emitProviso(Coloured, SE, B));
  if (W.Scratch)
    W.Enters = B.CreateAnd(W.Enters, emitProviso(*W.Scratch, B));
  if (W.Tiled)
    emitEnds(*W.Tiled, SE);
  if (!W.Fused.empty())
    clearGaps(W.Fused);
}

static void makeAttempt(const Wish &W, LoopInfo &LI, DominatorTree &DT) {
  Loop &First = W.Fused.empty() ? *W.Root : W.Fused.front().root();
  BasicBlock *Before = splitPreheader(First, LI, DT);
  ValueToValueMapTy Copies;
  Loop &Copy = copyNest(*W.Root, Copies, LI, DT);
  BasicBlock *Entry = cast<BasicBlock>(Copies[W.Root->getLoopPreheader()]);
  addStringMetadataToLoop(W.Tiled ? &untile(*W.Tiled, Copy, Copies) : &Copy,
                          IsCopy, 1);
  IRBuilder<> B(Before->getTerminator());
  Value *Enters = W.Enters;
  for (const RareEdge &Edge : W.Edges)
    cutOff(Edge, *cast<BranchInst>(Copies[Edge.Branch]), *W.Root, B, Enters);
  for (const ColouredLoop &Coloured : W.Coloured)
    visitEveryCell(Coloured, Copies);
  if (W.Scratch) {
    moveToStack(*W.Scratch, Copies);
    addStringMetadataToLoop(&Copy, LimitsSizes, !isa<Constant>(W.Enters));
  }

  // Nothing may take the copy's results for certain while the fork stands.
  FunctionCallee Fork = Before->getModule()->getOrInsertFunction(
      ForkName, B.getInt1Ty(), B.getInt1Ty());
  CallInst *Call = B.CreateCall(Fork, Enters);
  Call->setOnlyAccessesInaccessibleMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  ReplaceInstWithInst(
      Before->getTerminator(),
      BranchInst::Create(Entry, Before->getSingleSuccessor(), Call));
  if (!W.Fused.empty())
    fuse(W.Fused, Copy, Copies);
}

static std::optional<Wish> findWish(Loop &L, FunctionAnalyses &Analyses,
                                    function_ref<bool(Loop &)> MayFuse) {
  if (!L.isLoopSimplifyForm() || !L.isRotatedForm() || !L.isSafeToClone() ||
      L.getNumBlocks() > NestModel::MaxBlocks ||
      getBooleanLoopAttribute(&L, HasBeenCopied))
    return std::nullopt;
  std::optional<HeapScratch> Scratch =
      getBooleanLoopAttribute(&L, HasLargeBlocks)
          ? std::nullopt
          : findHeapScratch(L, Analyses.LI);
  std::optional<SmallVector<RareEdge>> Edges =
      findRareEdges(L, Analyses, [&](const Instruction &I) {
        return Scratch && Scratch->goesAway(I);
      });
  if (!Edges)
    return std::nullopt;
  Wish W{&L, std::move(*Edges), findColouredLoops(L, Analyses.SE)};
  W.Scratch = std::move(Scratch);
  if (!W.Edges.empty() || !W.Coloured.empty() || W.Scratch ||
      (W.Tiled = findTiledNest(L, Analyses.SE)))
    return W;
  W.Fused = findFusible(L, Analyses, MayFuse);
  return W.Fused.empty() ? std::nullopt : std::optional(std::move(W));
}

/// The outermost nests that have yet to be tried.
static std::vector<Wish> findWishes(Function &F, FunctionAnalysisManager &FAM,
                                    AttemptHooks Hooks) {
  FunctionAnalyses Analyses(F, FAM);
  SmallPtrSet<Loop *, 8> Done;
  for (const Attempt &A : findAttempts(F, Analyses.LI, Analyses.DT))
    Done.insert_range(concat<Loop *const>(ArrayRef(A.Copy), A.Sources));
  std::vector<Wish> Wishes;
  // Later loops come first, so that each takes all that it can fuse.
  SmallVector<Loop *> Pending(reverse(Analyses.LI));
  auto MayFuse = [&](Loop &L) {
    return !Done.contains(&L) && !getBooleanLoopAttribute(&L, HasBeenCopied) &&
           Hooks.CanOffload(L);
  };
  auto HasWish = [&](Loop *L) {
    return findWish(*L, Analyses, MayFuse).has_value();
  };
  while (!Pending.empty()) {
    Loop &L = *Pending.pop_back_val();
    if (Done.contains(&L))
      continue;
    if (std::optional<Wish> W = findWish(L, Analyses, MayFuse)) {
      Done.insert(&L);
      for (const SimpleNest &Nest : W->Fused)
        Done.insert(&Nest.root());
      Wishes.push_back(std::move(*W));
    } else if (any_of(L.getLoopsInPreorder(), HasWish) &&
               (getBooleanLoopAttribute(&L, HasBeenCopied) ||
                !Hooks.CanOffload(L))) {
      append_range(Pending, L);
    }
  }
  return Wishes;
}

/// The source of an attempt has no kernels of its own. Where the blocks are too
/// large for a thread, its inner loops are long enough to deserve them.
static void allowForLargeBlocks(const Attempt &A, LoopInfo &LI,
                                DominatorTree &DT) {
  addStringMetadataToLoop(A.Copy, LimitsSizes, 0);
  Loop &Source = *A.Sources.back();
  BasicBlock *Before = Source.getLoopPreheader();
  ValueToValueMapTy Copies;
  Loop &Large = copyNest(Source, Copies, LI, DT);
  addStringMetadataToLoop(&Large, HasBeenCopied, 0);
  for (Loop *L : Large.getLoopsInPreorder())
    addStringMetadataToLoop(L, HasLargeBlocks, 1);
  BasicBlock *Small = Source.getLoopPreheader();
  ReplaceInstWithInst(Before->getTerminator(),
                      BranchInst::Create(Small, cast<BasicBlock>(Copies[Small]),
                                         A.Fork->getArgOperand(0)));
}

static void dropFailures(Function &F, FunctionAnalysisManager &FAM,
                         AttemptHooks Hooks) {
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  DominatorTree &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  SmallVector<Attempt> Failures, Limited;
  for (const Attempt &A : findAttempts(F, LI, DT))
    if (!A.Copy || !Hooks.CanOffload(*A.Copy))
      Failures.push_back(A);
    else if (getBooleanLoopAttribute(A.Copy, LimitsSizes))
      Limited.push_back(A);
  for (const Attempt &A : Limited)
    allowForLargeBlocks(A, LI, DT);
  for (const Attempt &A : Failures)
    settle(A, /*IsLaunched=*/false);
  EliminateUnreachableBlocks(F, nullptr, /*KeepOneInputPHIs=*/true);
  FAM.invalidate(F, PreservedAnalyses::none());
}

void offload::makeAttempts(Function &F, FunctionAnalysisManager &FAM,
                           AttemptHooks Hooks) {
  joinGuards(F, FAM);
  for (unsigned Depth = 0; Depth < NestModel::MaxDepth; ++Depth) {
    std::vector<Wish> Wishes = findWishes(F, FAM, Hooks);
    if (Wishes.empty())
      return;
    for (Wish &W : Wishes)
      emitProvisos(W, FAM.getResult<ScalarEvolutionAnalysis>(F));
    for (const Wish &W : Wishes)
      makeAttempt(W, FAM.getResult<LoopAnalysis>(F),
                  FAM.getResult<DominatorTreeAnalysis>(F));
    EliminateUnreachableBlocks(F);
    FAM.invalidate(F, PreservedAnalyses::none());
    if (any_of(Wishes, [](const Wish &W) { return W.Scratch.has_value(); }))
      FAM.invalidate(F, ExpandRowCopiesPass().run(F, FAM));
    setBailoutsInert(*F.getParent(), false);
    Hooks.Canonicalize();
    setBailoutsInert(*F.getParent(), true);
    dropFailures(F, FAM, Hooks);
    FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
    LCSSAPass().run(F, FAM);
  }
}
