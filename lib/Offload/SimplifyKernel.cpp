// Cleans up the IR of device code, with what is known only there: the runtime
// launches no kernel in which one array overlaps another that is written.

#include "vmcc/Offload/SimplifyKernel.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/MergedLoadStoreMotion.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

DeviceAnalyses::DeviceAnalyses() {
  Functions.registerPass([] { return PassBuilder().buildDefaultAAPipeline(); });
  PassBuilder Builder;
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, SCCs, Modules);
}

static SimplifyCFGPass tidyBranches() {
  return SimplifyCFGPass(SimplifyCFGOptions().speculateBlocks(false));
}

/// C has no counterpart, and needs none.
static void removeFreezes(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<FreezeInst>(I)) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    }
}

/// Shows the sum in an `fma` that may be reordered. The printer fuses it again.
static void splitFusedSums(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || Call->getIntrinsicID() != Intrinsic::fma ||
        !I.hasAllowReassoc() || !I.hasAllowContract())
      continue;
    IRBuilder<> B(&I);
    Value *Product = B.CreateFMulFMF(I.getOperand(0), I.getOperand(1), &I);
    Value *Sum = B.CreateFAddFMF(Product, I.getOperand(2), &I);
    Sum->takeName(&I);
    I.replaceAllUsesWith(Sum);
    I.eraseFromParent();
  }
}

/// `noalias` says nothing of the rows behind a table, so each table's get a
/// scope, which no access through another argument is in.
static void separateRows(Function &F) {
  MDBuilder Builder(F.getContext());
  MDNode *Domain = nullptr;
  SmallMapVector<const Value *, Metadata *, 4> Scopes;
  SmallVector<std::pair<Instruction *, const Value *>> TableOf;
  for (Instruction &I : instructions(F)) {
    if (!isa<LoadInst, StoreInst>(I))
      continue;
    const Value *Base = getUnderlyingObject(getLoadStorePointerOperand(&I));
    const auto *Row = dyn_cast<LoadInst>(Base);
    if (Row)
      Base = getUnderlyingObject(Row->getPointerOperand());
    if (!isa<Argument>(Base))
      continue;
    TableOf.emplace_back(&I, Row ? Base : nullptr);
    if (!Row || Scopes.contains(Base))
      continue;
    if (!Domain)
      Domain = Builder.createAnonymousAliasScopeDomain();
    Scopes[Base] = Builder.createAnonymousAliasScope(Domain);
  }
  for (auto [Access, Own] : TableOf)
    for (auto [Table, Scope] : Scopes) {
      unsigned Kind =
          Table == Own ? LLVMContext::MD_alias_scope : LLVMContext::MD_noalias;
      Access->setMetadata(
          Kind, MDNode::concatenate(Access->getMetadata(Kind),
                                    MDNode::get(F.getContext(), Scope)));
    }
}

/// Whether \p Test, in the header of \p L, leads straight on to the next
/// iteration by its successor number \p Way.
static bool skipsIteration(const Loop &L, const BranchInst &Test,
                           unsigned Way) {
  auto IsIdle = [](const BasicBlock *BB) {
    return none_of(*BB, std::mem_fn(&Instruction::mayHaveSideEffects));
  };
  const BasicBlock *Next = Test.getSuccessor(Way);
  return Next == L.getLoopLatch() && IsIdle(Next) && IsIdle(L.getHeader());
}

/// Moves a test that skips each iteration of \p L, or none, in front of it.
static bool hoistGuard(Loop &L, ScalarEvolution &SE) {
  auto *Test = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
  BasicBlock *Exit = L.getExitBlock(), *Preheader = L.getLoopPreheader();
  if (!Test || !Test->isConditional() || !Exit || !Preheader ||
      !Exit->phis().empty() || !findDefsUsedOutsideOfLoop(&L).empty())
    return false;
  bool RunsIfTrue = skipsIteration(L, *Test, 1), HasMoved = false;
  if ((!RunsIfTrue && !skipsIteration(L, *Test, 0)) ||
      !SE.hasLoopInvariantBackedgeTakenCount(&L) ||
      !L.makeLoopInvariant(Test->getCondition(), HasMoved))
    return false;
  BranchInst *Guard =
      BranchInst::Create(L.getHeader(), Exit, Test->getCondition());
  if (!RunsIfTrue)
    Guard->swapSuccessors();
  ReplaceInstWithInst(Preheader->getTerminator(), Guard);
  Test->setCondition(ConstantInt::getBool(Test->getContext(), RunsIfTrue));
  return true;
}

/// Whether \p F reaches the array around \p Place nowhere else.
static bool isOnlyPlace(Function &F, const Value *Place) {
  const Value *Array = getUnderlyingObject(Place);
  return isa<Argument>(Array) && all_of(instructions(F), [&](Instruction &I) {
           const Value *Other = getLoadStorePointerOperand(&I);
           return !Other || Other == Place ||
                  getUnderlyingObject(Other) != Array;
         });
}

/// Lets LICM keep `if (x < c[i][j]) c[i][j] = x` in a register. It invents no
/// store, for fear of other threads, but a place that one point may write is no
/// other's. So \p L may as well store that place's own value in every
/// iteration.
static void completeStores(Loop &L, const DominatorTree &DT) {
  Instruction *End = L.getLoopLatch()->getTerminator();
  SmallVector<StoreInst *> Guarded;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (isa<StoreInst>(I) && !DT.dominates(BB, End->getParent()))
        Guarded.push_back(cast<StoreInst>(&I));
  for (StoreInst *Store : Guarded) {
    Value *Place = Store->getPointerOperand();
    Type *T = getLoadStoreType(Store);
    auto AlwaysLoads = [&](User *U) {
      return isa<LoadInst>(U) && U->getType() == T && DT.dominates(U, End);
    };
    bool HasMoved = false;
    if (!isOnlyPlace(*End->getFunction(), Place) ||
        none_of(Place->users(), AlwaysLoads) ||
        !L.makeLoopInvariant(Place, HasMoved))
      continue;
    IRBuilder<> B(End);
    LoadInst *Own = B.CreateAlignedLoad(T, Place, Store->getAlign());
    Own->setAAMetadata(Store->getAAMetadata());
    B.CreateAlignedStore(Own, Place, Store->getAlign())
        ->setAAMetadata(Store->getAAMetadata());
  }
}

namespace {
/// If LICM can do nothing with such a store, EarlyCSE drops it again.
struct CompleteStoresPass : PassInfoMixin<CompleteStoresPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
      if (L->isInnermost() && L->isLoopSimplifyForm())
        completeStores(*L, FAM.getResult<DominatorTreeAnalysis>(F));
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

/// A loop that stood around loops of the grid is left with their guards, which
/// would keep its sums in memory. LLVM's unswitching would copy other loops
/// too.
struct HoistGuardsPass : PassInfoMixin<HoistGuardsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    auto Hoist = [&](Loop *L) {
      return hoistGuard(*L, FAM.getResult<ScalarEvolutionAnalysis>(F));
    };
    while (true) {
      FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
      if (none_of(FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder(), Hoist))
        return PreservedAnalyses::none();
      FAM.invalidate(F, PreservedAnalyses::none());
      FAM.invalidate(F, tidyBranches().run(F, FAM));
    }
  }
};
} // namespace

void offload::simplifyKernel(Function &F, FunctionAnalysisManager &FAM) {
  for (Argument &A : F.args())
    if (A.getType()->isPointerTy())
      A.addAttr(Attribute::NoAlias);
  removeFreezes(F);
  splitFusedSums(F);
  separateRows(F);
  FAM.invalidate(F, PreservedAnalyses::none());

  LoopPassManager OnLoops;
  // `c[i][j] += ...` can stay in a register throughout an inner loop.
  OnLoops.addPass(
      LICMPass(LICMOptions(SetLicmMssaOptCap, SetLicmMssaNoAccForPromotionCap,
                           /*AllowSpeculation=*/false)));
  OnLoops.addPass(LoopDeletionPass());
  FunctionPassManager Passes;
  Passes.addPass(InstSimplifyPass());
  Passes.addPass(tidyBranches());
  Passes.addPass(EarlyCSEPass());
  // What both arms of a test store is stored after it, where loads can see it.
  Passes.addPass(MergedLoadStoreMotionPass());
  Passes.addPass(HoistGuardsPass());
  Passes.addPass(CompleteStoresPass());
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(OnLoops),
                                                 /*UseMemorySSA=*/true));
  // Such a register may start from what has just been stored.
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(DSEPass());
  Passes.addPass(InstSimplifyPass());
  Passes.addPass(tidyBranches());
  Passes.addPass(ADCEPass());
  Passes.addPass(LoopSimplifyPass());
  Passes.run(F, FAM);
  // Simplification may have frozen values anew.
  removeFreezes(F);
  FAM.invalidate(F, PreservedAnalyses::none());
}
