// Joins the loops over tiles with those over their points:
//
//   for (ii = 0; ii < n; ii += B)
//     for (kk = 0; kk < n; kk += B)                for (i = 0; i < n; i++)
//       for (i = ii; i < min(ii + B, n); i++)  =>    for (k = 0; k < n; k++)
//         for (k = kk; k < kk + B; k++)                y[i] += a[i][k];
//           y[i] += a[i][k];
//
// Two iterations that differ in one variable only keep their order. So each
// written array must have one address, which moves with all loops but one at
// most. SimpleNest.h says why that is enough.

#include "Untiling.h"

#include "Subscripts.h"
#include "vmcc/Support/LatchTest.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::offload;

static Value *initialOf(const PHINode &Phi, const Loop &L) {
  return Phi.getIncomingValueForBlock(L.getLoopPreheader());
}

static Value *nextOf(const PHINode &Phi, const Loop &L) {
  return Phi.getIncomingValueForBlock(L.getLoopLatch());
}

namespace {
/// A loop goes on while the next value of its variable is less than Bound.
struct Limit {
  const SCEV *Bound;
  bool IsSigned;
};
} // namespace

static std::optional<Limit> findLimit(const Loop &L, PHINode &Variable,
                                      ScalarEvolution &SE) {
  auto [Stays, Tested, Bound] = LatchTest(L);
  if (!ICmpInst::isLT(Stays) || !L.isLoopInvariant(Bound) ||
      (Tested != &Variable && Tested != nextOf(Variable, L)))
    return std::nullopt;
  const SCEV *Ahead =
      SE.getMinusSCEV(SE.getSCEV(nextOf(Variable, L)), SE.getSCEV(Tested));
  return Limit{SE.getAddExpr(SE.getSCEV(Bound), Ahead),
               CmpInst::isSigned(Stays)};
}

/// Where the last of \p Tiles ends, if each ends at \p OfPoints and is not
/// empty.
static const SCEV *findEnd(const Loop &Tiles, PHINode &Corner, Limit OfPoints,
                           ScalarEvolution &SE) {
  std::optional<Limit> OfTiles = findLimit(Tiles, Corner, SE);
  const auto *Corners = cast<SCEVAddRecExpr>(SE.getSCEV(&Corner));
  const SCEV *Next = Corners->getPostIncExpr(SE), *Start = Corners->getStart();
  if (!OfTiles || !Corners->isAffine())
    return nullptr;
  if (OfPoints.Bound == Next) {
    const SCEV *End = SE.getSCEVAtScope(Next, Tiles.getParentLoop());
    return SE.isLoopInvariant(End, &Tiles) ? End : nullptr;
  }
  bool IsClipped = OfPoints.Bound ==
                   (OfTiles->IsSigned ? SE.getSMinExpr(Next, OfTiles->Bound)
                                      : SE.getUMinExpr(Next, OfTiles->Bound));
  auto Less = OfTiles->IsSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
  return IsClipped && SE.isLoopEntryGuardedByCond(&Tiles, Less, Start,
                                                  OfTiles->Bound)
             ? OfTiles->Bound
             : nullptr;
}

/// What \p Test says of every tile, if it only asks whether that is empty.
static std::optional<bool> foldGuard(ICmpInst &Test, const SimpleNest &Nest,
                                     const TiledLoop &Tiled, Limit OfPoints,
                                     ScalarEvolution &SE) {
  PHINode &Corner = *Nest.Variables[Tiled.Tiles];
  bool IsFirst = Test.getOperand(0) == &Corner;
  if (Test.getOperand(!IsFirst) != &Corner)
    return std::nullopt;
  CmpInst::Predicate Holds =
      IsFirst ? Test.getPredicate() : Test.getSwappedPredicate();
  const SCEV *Other = SE.getSCEV(Test.getOperand(IsFirst));
  if ((Other == OfPoints.Bound || Other == Tiled.End) &&
      (Test.hasSameSign() || Test.isSigned() == Tiled.IsSigned) &&
      (ICmpInst::isLT(Holds) || ICmpInst::isGE(Holds)))
    return ICmpInst::isLT(Holds);

  // If the end of a tile wrapped around, the loop over them would start over.
  const APInt *Side = nullptr;
  if (Tiled.IsSigned ||
      !match(nextOf(Corner, *Nest.Loops[Tiled.Tiles]),
             m_Add(m_Specific(&Corner), m_StrictlyPositive(Side))))
    return std::nullopt;
  ConstantRange Corners(APInt::getZero(Side->getBitWidth()), -*Side);
  for (bool Answer : {true, false})
    if (Corners.icmp(Answer ? Holds : CmpInst::getInversePredicate(Holds),
                     SE.getUnsignedRange(Other)))
      return Answer;
  return std::nullopt;
}

/// Finds the guards, if the corner of a tile does nothing else but bound it.
static bool traceCorner(const SimpleNest &Nest, TiledLoop &Tiled,
                        Limit OfPoints, ScalarEvolution &SE) {
  PHINode &Corner = *Nest.Variables[Tiled.Tiles];
  const Value *Expected[] = {&Corner, Nest.Variables[Tiled.Points],
                             Nest.Loops[Tiled.Tiles]->getLatchCmpInst(),
                             Nest.Loops[Tiled.Points]->getLatchCmpInst()};
  SmallSetVector<Value *, 8> Derived;
  Derived.insert(&Corner);
  for (size_t Index = 0; Index < Derived.size(); ++Index)
    for (User *U : Derived[Index]->users()) {
      auto *Test = dyn_cast<ICmpInst>(U);
      if (is_contained(Expected, U) && (!Test || Test->hasOneUse()))
        continue;
      if (std::optional<bool> Answer =
              Test ? foldGuard(*Test, Nest, Tiled, OfPoints, SE) : std::nullopt)
        Tiled.Guards.emplace_back(Test, *Answer);
      else if (isa<BinaryOperator, MinMaxIntrinsic>(U))
        Derived.insert(U);
      else
        return false;
    }
  return true;
}

static std::optional<TiledLoop> matchTiles(const SimpleNest &Nest, size_t Level,
                                           ScalarEvolution &SE) {
  Loop &Tiles = *Nest.Loops[Level];
  PHINode &Corner = *Nest.Variables[Level];
  for (size_t Inner = Level + 1; Inner < Nest.Loops.size(); ++Inner) {
    Loop &Points = *Nest.Loops[Inner];
    PHINode &Variable = *Nest.Variables[Inner];
    if (initialOf(Variable, Points) != &Corner ||
        !match(nextOf(Variable, Points),
               m_AddLike(m_Specific(&Variable), m_One())))
      continue;
    std::optional<Limit> OfPoints = findLimit(Points, Variable, SE);
    const SCEV *End =
        OfPoints ? findEnd(Tiles, Corner, *OfPoints, SE) : nullptr;
    if (!End || !Nest.root().isLoopInvariant(initialOf(Corner, Tiles)) ||
        !SE.isLoopInvariant(End, &Nest.root()) ||
        !SCEVExpander(SE, "").isSafeToExpandAt(
            End, Nest.root().getLoopPreheader()->getTerminator()))
      break;
    TiledLoop Found{Level, Inner, End, findLimit(Tiles, Corner, SE)->IsSigned};
    if (traceCorner(Nest, Found, *OfPoints, SE))
      return Found;
  }
  return std::nullopt;
}

/// The one user of \p V after \p L, past the phis that only hand it on.
static Instruction *findUserAfter(Value &V, Value &IfSkipped, const Loop &L) {
  auto IsOutside = [&](User *U) { return !L.contains(cast<Instruction>(U)); };
  SmallVector<User *> Users;
  copy_if(V.users(), std::back_inserter(Users), IsOutside);
  if (Users.size() != 1)
    return nullptr;
  auto *Phi = dyn_cast<PHINode>(Users.front());
  if (!Phi)
    return cast<Instruction>(Users.front());
  return all_of(Phi->incoming_values(),
                [&](Value *In) { return In == &V || In == &IfSkipped; })
             ? findUserAfter(*Phi, IfSkipped, L)
             : nullptr;
}

/// Whether \p I runs after each run of \p L.
static bool alwaysFollows(const Instruction &I, const Loop &L) {
  SmallPtrSet<const BasicBlock *, 4> Seen;
  const BasicBlock *BB = L.getExitBlock();
  while (BB && BB != I.getParent() && Seen.insert(BB).second)
    BB = BB->getSingleSuccessor();
  return BB == I.getParent();
}

/// Whether \p Sum only carries an element through \p Points, from a load before
/// it to a store after it. Both then join \p Settled. A sum whose order is free
/// may also start at zero, and be added to the element.
static bool carriesElement(PHINode &Sum, const Loop &Points,
                           SmallPtrSetImpl<Value *> &Settled) {
  Value *Load = initialOf(Sum, Points), *Next = nextOf(Sum, Points);
  Instruction *Store = findUserAfter(*Next, *Load, Points);
  auto Adds = [](Value *V) {
    return match(V, m_AllowReassoc(m_FAdd(m_Value(), m_Value())));
  };
  if (Store && match(Load, m_AnyZeroFP()) && Adds(Store) &&
      Store->hasOneUse() && Adds(Next) && Sum.hasOneUse() &&
      Sum.user_back() == Next && Next->hasNUses(2)) {
    Load = Store->getOperand(isa<PHINode>(Store->getOperand(0)));
    Store = Load->hasOneUse() ? Store->user_back() : nullptr;
  } else if (!isa<LoadInst>(Load) || !all_of(Load->users(), [&](User *U) {
               return U == &Sum || (isa<PHINode>(U) && U->hasOneUse() &&
                                    U->user_back() == Store);
             })) {
    return false;
  }
  if (!isa<LoadInst>(Load) || !isa_and_present<StoreInst>(Store) ||
      !alwaysFollows(*Store, Points) ||
      !Points.getParentLoop()->contains(cast<LoadInst>(Load)) ||
      getLoadStorePointerOperand(Load) != getLoadStorePointerOperand(Store) ||
      !all_of(Sum.users(),
              [&](User *U) { return Points.contains(cast<Instruction>(U)); }))
    return false;
  Settled.insert({Load, Store});
  return true;
}

/// Whether all that is done once for each tile may as well be done once.
static bool worksOnPointsOnly(const SimpleNest &Nest, size_t Deepest) {
  const Loop &Points = *Nest.Loops[Deepest];
  SmallPtrSet<Value *, 4> Settled;
  for (size_t Level = 0; Level <= Deepest; ++Level)
    for (PHINode &Phi : Nest.Loops[Level]->getHeader()->phis())
      if (&Phi != Nest.Variables[Level] &&
          (Level != Deepest || !carriesElement(Phi, Points, Settled)))
        return false;
  for (const auto &[Array, Accesses] : Nest.Accesses) {
    auto IsInside = [&](Instruction *I) { return Points.contains(I); };
    auto IsSettled = [&](Instruction *I) { return Settled.contains(I); };
    if (Nest.writes(Array) && !all_of(Accesses, IsInside) &&
        !(Accesses.size() == 2 && all_of(Accesses, IsSettled)))
      return false;
  }
  // What comes out of a tile's points goes to those stores alone.
  return count_if(Points.getExitBlock()->phis(),
                  std::not_fn(std::mem_fn(&Value::use_empty))) ==
         ptrdiff_t(Settled.size() / 2);
}

/// The number of loops that all written addresses move with. Zero if an array
/// has several, or more than one loop comes back to them.
static unsigned countAxes(const TiledNest &Tiled, size_t Deepest) {
  const SimpleNest &Nest = Tiled.Nest;
  Subscripts Addresses;
  SmallSet<unsigned, 2> Moves;
  for (const auto &[Array, Accesses] : Nest.Accesses) {
    if (!Nest.writes(Array))
      continue;
    Instruction &First = *Accesses.front();
    unsigned Moving = 0, Still = 0;
    for (auto [Level, L, Variable] : enumerate(Nest.Loops, Nest.Variables))
      if (Addresses.dependsOn(getLoadStorePointerOperand(&First), Variable))
        Moving |= 1 << Level;
      else
        Still += Level <= Deepest;
    if (Still > Tiled.Loops.size() + 1 ||
        !all_of(Accesses, [&](Instruction *I) {
          return areAlike(First, Nest, *I, Nest);
        }))
      return 0;
    Moves.insert(Moving);
  }
  return Moves.size() == 1 ? popcount(*Moves.begin()) : 0;
}

std::optional<TiledNest> offload::findTiledNest(Loop &Root,
                                                ScalarEvolution &SE) {
  constexpr size_t MaxLoops = 8;
  std::optional<SimpleNest> Nest =
      Root.isInnermost() ? std::nullopt : SimpleNest::match(Root, SE);
  if (!Nest || Nest->hasResults() || Nest->Loops.size() > MaxLoops ||
      !matchTiles(*Nest, 0, SE))
    return std::nullopt;
  TiledNest Tiled{std::move(*Nest), {}};
  size_t Deepest = 0;
  for (size_t Level = 0; Level < Tiled.Nest.Loops.size(); ++Level)
    if (std::optional<TiledLoop> Found = matchTiles(Tiled.Nest, Level, SE)) {
      Deepest = std::max(Deepest, Found->Points);
      Tiled.Loops.push_back(std::move(*Found));
    }
  Tiled.Axes = countAxes(Tiled, Deepest);
  if (!Tiled.Axes || !worksOnPointsOnly(Tiled.Nest, Deepest))
    return std::nullopt;
  return Tiled;
}

void offload::emitEnds(TiledNest &Tiled, ScalarEvolution &SE) {
  SCEVExpander Expander(SE, "end");
  for (TiledLoop &Each : Tiled.Loops)
    Each.EndValue = Expander.expandCodeFor(
        Each.End, nullptr,
        Tiled.Nest.root().getLoopPreheader()->getTerminator());
}

Loop &offload::untile(const TiledNest &Tiled, Loop &Copy,
                      ValueToValueMapTy &Copies) {
  const SimpleNest &Nest = Tiled.Nest;
  SmallVector<Loop *, 4> Loops = Copy.getLoopsInPreorder(), Left = Loops;
  for (const TiledLoop &Each : Tiled.Loops) {
    Loop &Tiles = *Loops[Each.Tiles], &Points = *Loops[Each.Points];
    erase(Left, &Tiles);
    for (auto [Guard, Answer] : Each.Guards)
      Copies[Guard]->replaceAllUsesWith(
          ConstantInt::getBool(Guard->getType(), Answer));
    auto *Back = cast<BranchInst>(Tiles.getLoopLatch()->getTerminator());
    Back->setCondition(ConstantInt::getBool(
        Back->getContext(), Back->getSuccessor(0) != Tiles.getHeader()));
    auto *Corner = cast<PHINode>(Copies[Nest.Variables[Each.Tiles]]);
    Corner->replaceAllUsesWith(initialOf(*Corner, Tiles));

    Back = cast<BranchInst>(Points.getLoopLatch()->getTerminator());
    if (Back->getSuccessor(0) != Points.getHeader())
      Back->swapSuccessors();
    Back->setCondition(IRBuilder<>(Back).CreateICmp(
        Each.IsSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT,
        nextOf(*cast<PHINode>(Copies[Nest.Variables[Each.Points]]), Points),
        Each.EndValue));
  }
  promiseGrid(*Left.front(), Rewrite::Untiling, Tiled.Axes,
              count_if(Nest.Accesses.keys(),
                       [&](const Value *Array) { return Nest.writes(Array); }));
  return *Left.front();
}
