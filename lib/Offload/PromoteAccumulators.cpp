// Keeps a variable that a loop updates in memory in a register instead:
//
//   for (...)                       int old = count, new = old;
//     if (x[i] > 0)          =>     for (...)
//       count++;                      if (x[i] > 0)
//                                       new++;
//                                   if (new != old)
//                                     count = new;
//
// It is then a reduction like any other. LICM does this only if the store is
// sure to happen, since it stores after the loop in any case.
//
// The rewrite is that of Plan/Promotion.cpp. There run-time checks keep other
// accesses away, and a copy of the loop is the fallback. Here alias analysis
// must, since that copy would hide the nest around it from the GPU.

#include "vmcc/Offload/Offload.h"

#include "vmcc/Plan/Promotion.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace vmcc;

/// False if \p L does more with memory than plain loads and stores.
static bool findAccesses(const Loop &L, SmallVectorImpl<Instruction *> &Found) {
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile())
        Found.push_back(&I);
      else if (I.mayReadOrWriteMemory() && !I.isLifetimeStartOrEnd())
        return false;
    }
  return true;
}

static const Value *getBase(const Instruction &Access) {
  int64_t Offset = 0;
  return GetPointerBaseWithConstantOffset(getLoadStorePointerOperand(&Access),
                                          Offset, Access.getDataLayout());
}

/// An element of an array is better left where the scheduler can see it.
static bool isVariable(const StoreInst &Store, const Loop &L) {
  const Value *Base = getBase(Store);
  return !getLoadStoreType(&Store)->isPointerTy() && L.isLoopInvariant(Base) &&
         !isa<GetElementPtrInst>(Base);
}

static bool isIsolated(const PromotedPlace &Place, const Loop &L,
                       ArrayRef<Instruction *> All, AAResults &AA) {
  return all_of(All, [&](Instruction *Other) {
    // An address that varies stands for its whole object.
    MemoryLocation Reached =
        L.isLoopInvariant(getBase(*Other))
            ? MemoryLocation::get(Other)
            : MemoryLocation::getBeforeOrAfter(
                  getLoadStorePointerOperand(Other), Other->getAAMetadata());
    return is_contained(Place.Accesses, Other) ||
           all_of(Place.Accesses, [&](Instruction *Own) {
             return AA.isNoAlias(MemoryLocation::get(Own), Reached);
           });
  });
}

/// Each variable is taken from the outermost loop that allows it.
static std::vector<std::pair<Loop *, PromotedPlace>>
findAccumulators(LoopInfo &LI, AAResults &AA) {
  std::vector<std::pair<Loop *, PromotedPlace>> Found;
  SmallPtrSet<Instruction *, 16> Taken;
  for (Loop *L : LI.getLoopsInPreorder()) {
    SmallVector<Instruction *> All;
    if (!L->isLoopSimplifyForm() || !findAccesses(*L, All))
      continue;
    for (Instruction *I : All) {
      auto *Store = dyn_cast<StoreInst>(I);
      if (!Store || Taken.contains(I) || !isVariable(*Store, *L))
        continue;
      std::optional<PromotedPlace> Place = PromotedPlace::find(*Store, All, *L);
      if (bool HasMoved = false;
          Place && isIsolated(*Place, *L, All, AA) &&
          L->makeLoopInvariant(Store->getPointerOperand(), HasMoved)) {
        Taken.insert_range(Place->Accesses);
        Found.emplace_back(L, std::move(*Place));
      }
    }
  }
  return Found;
}

/// Another thread may be writing a place that this one never gets to.
static void freeze(LoadInst &Start) {
  auto *Frozen = new FreezeInst(&Start, "", std::next(Start.getIterator()));
  Start.replaceUsesWithIf(Frozen,
                          [&](Use &U) { return U.getUser() != Frozen; });
}

PreservedAnalyses PromoteAccumulatorsPass::run(Function &F,
                                               FunctionAnalysisManager &FAM) {
  FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  auto Found = findAccumulators(LI, FAM.getResult<AAManager>(F));
  for (auto &[L, Place] : Found)
    if (auto *Start = dyn_cast<LoadInst>(
            Place.promote(*L, FAM.getResult<DominatorTreeAnalysis>(F), LI)))
      freeze(*Start);
  FAM.invalidate(F, PreservedAnalyses::none());
  if (!Found.empty())
    SROAPass(SROAOptions::PreserveCFG).run(F, FAM);
  return PreservedAnalyses::none();
}
