// LICM leaves such a store in the loop, since another pointer may reach the
// place, and since the source may never write it:
//
//   for (i ...)                    if (hi is not in a[]) {
//     if (a[i] > *hi)       =>       v = start = *hi;
//       *hi = a[i];                  for (i ...) if (a[i] > v) v = a[i];
//                                    if (v differs from start) *hi = v;
//                                  } else the original loop

#include "vmcc/Plan/Promotion.h"

#include "PromotionGuards.h"
#include "vmcc/Analysis/Overlap.h"

#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace vmcc;

using Place = PromotedPlace;

/// How far back an earlier access to a place is looked for.
static constexpr unsigned MaxBlocksScanned = 8;

/// Whether \p I loads or stores just what \p Store writes.
static bool isSamePlace(const Instruction &I, const StoreInst &Store) {
  auto Locate = [](const Instruction &Access) {
    int64_t Offset = 0;
    const Value *Base = GetPointerBaseWithConstantOffset(
        getLoadStorePointerOperand(&Access), Offset, Access.getDataLayout());
    return std::tuple(Base, Offset, getLoadStoreType(&Access));
  };
  return isa<LoadInst, StoreInst>(I) && Locate(I) == Locate(Store);
}

/// Whether the place that \p Store writes has a value when \p L is entered.
static bool isReadable(StoreInst &Store, const Loop &L) {
  Value *Pointer = Store.getPointerOperand();
  Type *Ty = getLoadStoreType(&Store);
  if (isa<GlobalVariable, AllocaInst>(getUnderlyingObject(Pointer)) &&
      isDereferenceablePointer(Pointer, Ty, Store.getDataLayout()))
    return true;
  BasicBlock *BB = L.getLoopPreheader();
  for (unsigned Scanned = 0; BB && Scanned < MaxBlocksScanned;
       ++Scanned, BB = BB->getSinglePredecessor())
    for (Instruction &I : reverse(*BB)) {
      if (isSamePlace(I, Store))
        return true;
      if (isa<CallBase>(I) && I.mayWriteToMemory() && !I.isLifetimeStartOrEnd())
        return false;
    }
  return false;
}

/// Whether each store to \p P adds to what it has just loaded from there, and
/// nothing else reads \p P.
static bool isOnlyAddedTo(const Place &P) {
  const Instruction *Pending = nullptr;
  for (Instruction *I : P.Accesses) {
    if (isa<StoreInst>(I)) {
      if (std::exchange(Pending, nullptr) != I)
        return false;
      continue;
    }
    auto *Sum =
        I->hasOneUse() ? dyn_cast<BinaryOperator>(I->user_back()) : nullptr;
    if (Pending || !Sum || !Sum->hasOneUse())
      return false;
    bool Adds =
        Sum->getOpcode() == Instruction::Add ||
        (Sum->getOpcode() == Instruction::Sub && Sum->getOperand(0) == I) ||
        (Sum->getOpcode() == Instruction::FAdd && Sum->hasAllowReassoc() &&
         Sum->hasNoSignedZeros());
    Pending = Sum->user_back();
    if (!Adds || Pending->getParent() != I->getParent())
      return false;
  }
  return !Pending;
}

std::optional<Place> Place::find(StoreInst &Store, ArrayRef<Instruction *> All,
                                 const Loop &L, bool MayAwait) {
  Place P{&Store};
  Type *Ty = getLoadStoreType(&Store);
  copy_if(All, std::back_inserter(P.Accesses),
          [&](Instruction *I) { return isSamePlace(*I, Store); });
  if (!Ty->isIntOrPtrTy() && !Ty->isFloatTy() && !Ty->isDoubleTy())
    return std::nullopt;
  if (isReadable(Store, L))
    P.Kind = Place::Copy;
  else if (all_of(P.Accesses, IsaPred<StoreInst>))
    P.Kind = Place::WriteOnly;
  else if (isOnlyAddedTo(P))
    P.Kind = Place::Change;
  else if (MayAwait)
    P.Kind = Place::Awaited;
  else
    return std::nullopt;
  return P;
}

/// Adds to \p Checks what keeps the other accesses away from \p P, if any can.
static bool isolate(const Place &P, const NestModel &Nest,
                    ArrayRef<AccessPair> Pairs, RuntimeChecks &Checks) {
  OverlapAnalysis Overlap(Nest);
  SmallVector<Assumption, 0> Needed;
  for (const AccessPair &Pair : Pairs) {
    if (is_contained(P.Accesses, Pair.First->I) ==
        is_contained(P.Accesses, Pair.Second->I))
      continue;
    append_range(Needed, Pair.Assumptions);
    if (Pair.Dependences.empty())
      continue;
    Needed.push_back(Overlap.assumeDisjoint(*Pair.First, *Pair.Second));
    if (Pair.Relation != AccessPair::DifferentPointers ||
        Needed.back().isFalse())
      return false;
  }
  Checks.add(Needed);
  return true;
}

/// In `list->items[list->count++]`, the wait for the count is one for `items`.
static void findInvariantLoads(PromotionPlan &Plan,
                               ArrayRef<AccessPair> Pairs) {
  const NestModel &Nest = Plan.Nest;
  for (const Access &A : Nest.accesses()) {
    auto ComesWith = [&](const Place &P) {
      return P.Kind == Place::Awaited &&
             Nest.analyses().DT.dominates(A.I->getParent(),
                                          P.Accesses.front()->getParent());
    };
    if (!A.IsWrite && Nest.root().isLoopInvariant(A.I->getOperand(0)) &&
        any_of(Plan.Places, ComesWith) &&
        none_of(Pairs, [&](auto &Pair) { return &Pair.reader() == &A; }))
      Plan.Invariant.push_back(A.I);
  }
}

std::optional<PromotionPlan>
vmcc::planPromotion(const NestModel &Nest, ArrayRef<AccessPair> Pairs,
                    function_ref<bool(const Loop &)> Wanting) {
  PromotionPlan Plan{Nest};
  Loop &Root = Nest.root();
  auto All = to_vector(map_range(Nest.accesses(), std::mem_fn(&Access::I)));
  SmallPtrSet<Instruction *, 4> Seen;
  for (const Access &A : Nest.accesses()) {
    // The planner itself deals with a store that every iteration makes.
    bool IsPlain =
        A.L == &Root && Nest.flow().decidersOf(*A.I->getParent()).empty();
    if (!A.IsWrite || IsPlain || A.PrivateTo || !Wanting(*A.L) ||
        !Root.isLoopInvariant(A.I->getOperand(1)) || Seen.contains(A.I))
      continue;
    // Around an inner loop, the wait would take a whole run of that.
    std::optional<Place> P = Place::find(*cast<StoreInst>(A.I), All, Root,
                                         /*MayAwait=*/Root.isInnermost());
    if (!P)
      continue;
    Seen.insert_range(P->Accesses);
    if (isolate(*P, Nest, Pairs, Plan.Checks))
      Plan.Places.push_back(std::move(*P));
  }
  findInvariantLoads(Plan, Pairs);
  Plan.Checks.add(Nest.assumptions());
  if (Plan.Places.empty() ||
      Plan.Checks.all().size() > RuntimeChecks::MaxChecks)
    return std::nullopt;
  return Plan;
}

namespace {

/// The variable that stands for one place.
class Variable {
public:
  Variable(const Place &P, Loop &L);
  void writeBack(BasicBlock &Exit, DominatorTree &DT, LoopInfo &LI) const;
  Value *start() const { return Start; }

private:
  Value *loadPlace(IRBuilder<> &B) const;

  const Place &P;
  Type *Ty;
  Value *Pointer;
  Align Alignment;
  Value *Start = nullptr;
  Value *Slot = nullptr;
  /// For a place that is only written, whether it was.
  Value *Written = nullptr;
};

} // namespace

/// Its place in the source names the variable in the report.
Value *Variable::loadPlace(IRBuilder<> &B) const {
  B.SetCurrentDebugLocation(P.Store->getDebugLoc());
  return B.CreateAlignedLoad(Ty, Pointer, Alignment);
}

Variable::Variable(const Place &P, Loop &L)
    : P(P), Ty(getLoadStoreType(P.Store)), Pointer(P.Store->getOperand(1)),
      Alignment(getLoadStoreAlignment(P.Store)) {
  for (Instruction *I : P.Accesses)
    Alignment = std::min(Alignment, getLoadStoreAlignment(I));
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  Start = P.Kind == Place::Copy || P.Kind == Place::Awaited
              ? loadPlace(B)
              : Constant::getNullValue(Ty);
  // A local may not have been set yet.
  if (isa<AllocaInst>(getUnderlyingObject(Pointer)))
    Start = B.CreateFreeze(Start);
  Slot = createSlot(Start, B);
  // An i1 would turn into an `or`, which no longer follows an extreme.
  if (P.Kind == Place::WriteOnly)
    Written = createSlot(B.getInt8(0), B);

  for (Instruction *I : P.Accesses) {
    I->setOperand(isa<StoreInst>(I), Slot);
    setLoadStoreAlignment(I, Align(1));
    // The change may overflow where the total does not.
    if (P.Kind == Place::Change && isa<StoreInst>(I))
      cast<Instruction>(I->getOperand(0))->dropPoisonGeneratingFlags();
    I->dropUnknownNonDebugMetadata();
    if (Written)
      IRBuilder<>(I).CreateStore(B.getInt8(1), Written);
  }
}

void Variable::writeBack(BasicBlock &Exit, DominatorTree &DT,
                         LoopInfo &LI) const {
  IRBuilder<> B(&*Exit.getFirstInsertionPt());
  Value *Final = B.CreateLoad(Ty, Slot);
  auto BitsOf = [&](Value *V) {
    return B.CreateBitOrPointerCast(
        V, B.getIntNTy(Exit.getDataLayout().getTypeSizeInBits(Ty)));
  };
  Value *IsNew = Written
                     ? B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), Written))
                     : B.CreateICmpNE(BitsOf(Final), BitsOf(Start));
  DomTreeUpdater Updater(DT, DomTreeUpdater::UpdateStrategy::Eager);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      IsNew, B.GetInsertPoint(), /*Unreachable=*/false,
      /*BranchWeights=*/nullptr, &Updater, &LI));
  if (P.Kind == Place::Change)
    Final =
        B.CreateBinOp(Ty->isIntegerTy() ? Instruction::Add : Instruction::FAdd,
                      loadPlace(B), Final);
  B.SetCurrentDebugLocation(P.Store->getDebugLoc());
  B.CreateAlignedStore(Final, Pointer, Alignment);
}

Value *Place::promote(Loop &L, DominatorTree &DT, LoopInfo &LI) const {
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  Variable Promoted(*this, L);
  for (BasicBlock *Exit : Exits)
    Promoted.writeBack(*Exit, DT, LI);
  return Promoted.start();
}

void vmcc::promote(const PromotionPlan &Plan, Expander &Invariants) {
  guardPromotion(Plan, Invariants);
  for (const Place &P : Plan.Places)
    P.promote(Plan.Nest.root(), Plan.Nest.analyses().DT,
              Plan.Nest.analyses().LI);
}
