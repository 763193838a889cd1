// Parts a point into the accesses that are adjacent across a tile, and those
// before and after them that are adjacent down it:
//
//   t = a[i][j];               Fetch:    old = a[j][i];
//   a[i][j] = a[j][i];    =>   Finish:   new = a[i][j]; a[i][j] = old;
//   a[j][i] = t;               Deliver:  a[j][i] = new;

#include "ShortBody.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// In bytes, for one point.
static constexpr uint64_t MaxOperandsSize = 32;

namespace {
/// The accesses that are adjacent along Down, and not along Across.
struct Transposed {
  unsigned Across, Down = 0;
  SmallVector<Instruction *> Loads = {}, Stores = {};
};
} // namespace

static std::optional<Transposed> findTransposed(const ShortBody &Body,
                                                unsigned Across) {
  Subscripts Addresses;
  Transposed Found{Across};
  std::optional<unsigned> Down;
  for (Instruction *I : Body.Accesses)
    if (std::optional<unsigned> Axis =
            findTransposedAxis(*I, Body.counters(), Across, Addresses)) {
      if (std::exchange(Down, Axis).value_or(*Axis) != *Axis)
        return std::nullopt;
      Found.Down = *Axis;
      (isa<LoadInst>(I) ? Found.Loads : Found.Stores).push_back(I);
    }
  return Down ? std::optional(Found) : std::nullopt;
}

/// Whether \p Stores can wait until the point's other accesses are done.
static bool mayComeLast(const ShortBody &Body, ArrayRef<Instruction *> Stores) {
  AAResults &AA = Body.FAM.getResult<AAManager>(Body.Whole.code());
  return all_of(Stores, [&](Instruction *Store) {
    return all_of(make_range(find(Body.Accesses, Store), Body.Accesses.end()),
                  [&](Instruction *Later) {
                    return is_contained(Stores, Later) ||
                           AA.isNoAlias(MemoryLocation::get(Store),
                                        MemoryLocation::get(Later));
                  });
  });
}

/// Null if it takes the data to tell which stores happen, or where.
static std::unique_ptr<Piece> makeDeliver(const ShortBody &Body,
                                          const Transposed &Parts) {
  std::unique_ptr<Piece> P =
      Body.copy(Parts.Loads.size() + Parts.Stores.size());
  SmallPtrSet<Instruction *, 4> Kept;
  for (auto [Index, Store] : enumerate(Parts.Stores)) {
    Instruction *Copy = *Kept.insert(P->copyOf(Store)).first;
    Copy->setOperand(
        0, IRBuilder<>(Copy).CreateLoad(getLoadStoreType(Copy),
                                        P->own(Parts.Loads.size() + Index)));
  }
  P->eraseEffects([&](const Instruction &I) { return Kept.contains(&I); });
  auto ReadsData = [&](Instruction &I) {
    if (!isa<LoadInst>(I) || I.getType()->isPointerTy())
      return false;
    const auto *Home = dyn_cast<Argument>(I.getOperand(0));
    return !Home || Home->getArgNo() < Body.Owner.Parameters.size();
  };
  return any_of(instructions(P->simplify()), ReadsData) ? nullptr
                                                        : std::move(P);
}

static std::string nameArray(const ShortBody &Body, const Instruction &Access) {
  const Value *Base = getUnderlyingObject(getLoadStorePointerOperand(&Access));
  if (const auto *Row = dyn_cast<LoadInst>(Base))
    return nameArray(Body, *Row);
  const auto *Array = dyn_cast<Argument>(Base);
  return Array ? Body.Owner.Parameters[Array->getArgNo()].Name : "element";
}

static std::optional<Transposition> split(const ShortBody &Body,
                                          const Transposed &Parts) {
  Transposition Result{Parts.Across, Parts.Down};
  SmallVector<Value *> Values;
  for (Instruction *I : concat<Instruction *const>(Parts.Loads, Parts.Stores)) {
    Values.push_back(isa<LoadInst>(I) ? I : I->getOperand(0));
    Result.Operands.push_back(
        {(isa<LoadInst>(I) ? "" : "new_") + nameArray(Body, *I),
         getLoadStoreType(I)});
  }
  if (sizeAsStruct(Values) > MaxOperandsSize)
    return std::nullopt;
  if (!Parts.Stores.empty()) {
    std::unique_ptr<Piece> Deliver = makeDeliver(Body, Parts);
    if (!Deliver)
      return std::nullopt;
    Result.Deliver = Deliver->release();
  }

  std::unique_ptr<Piece> Fetch = Body.copy(Values.size()),
                         Finish = Body.copy(Values.size());
  Fetch->eraseEffects();
  Fetch->handOut(Parts.Loads, 0);
  for (auto [Index, Store] : enumerate(Parts.Stores))
    Finish->copyOf(Store)->setOperand(1,
                                      Finish->own(Parts.Loads.size() + Index));
  Finish->takeIn(Parts.Loads, 0);
  Fetch->simplify();
  Finish->simplify();
  Result.Fetch = Fetch->release();
  Result.Finish = Finish->release();
  return Result;
}

std::optional<Transposition>
offload::splitTransposition(const ShortBody &Body) {
  if (!Body.isStraight() || Body.K.hasSharedResults() ||
      Body.Whole.readsEarlierStore())
    return std::nullopt;
  std::optional<Transposed> Parts = findTransposed(Body, Body.K.axisAlong('x'));
  if (Parts && !mayComeLast(Body, Parts->Stores))
    Parts = findTransposed(Body, Parts->Down);
  if (!Parts || !mayComeLast(Body, Parts->Stores))
    return std::nullopt;
  return split(Body, *Parts);
}
