// Parts a point into the loads that are adjacent along another axis than x, and
// the rest:
//
//   b[i][j] += a[j][i];   =>   Fetch:   a = a[j][i];
//                              Finish:  b[i][j] += a;

#include "ShortBody.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// In bytes, for one point.
static constexpr uint64_t MaxOperandsSize = 32;

static std::string nameArray(const ShortBody &Body, const Instruction &Load) {
  const Value *Base = getUnderlyingObject(Load.getOperand(0));
  if (const auto *Row = dyn_cast<LoadInst>(Base))
    return nameArray(Body, *Row);
  const auto *Array = dyn_cast<Argument>(Base);
  return Array ? Body.Owner.Parameters[Array->getArgNo()].Name : "element";
}

std::optional<Transposition>
offload::splitTransposition(const ShortBody &Body) {
  if (!Body.isStraight() || Body.K.hasSharedResults() ||
      Body.Whole.readsEarlierStore())
    return std::nullopt;
  Subscripts Addresses;
  std::optional<unsigned> Along;
  SmallVector<Instruction *> Loads;
  for (Instruction *I : Body.Accesses) {
    std::optional<unsigned> Axis =
        findTransposedAxis(Body.K, Body.Owner.Parameters.size(), *I, Addresses);
    if (!Axis)
      continue;
    if (isa<StoreInst>(I) || Along.value_or(*Axis) != *Axis)
      return std::nullopt;
    Along = Axis;
    Loads.push_back(I);
  }
  if (!Along || sizeAsStruct(Loads) > MaxOperandsSize)
    return std::nullopt;

  Transposition Result{*Along};
  for (Instruction *Load : Loads)
    Result.Operands.push_back({nameArray(Body, *Load), Load->getType()});
  std::unique_ptr<Piece> Fetch = Body.copy(Loads.size()),
                         Finish = Body.copy(Loads.size());
  Fetch->eraseEffects();
  Fetch->handOut(Loads, 0);
  Finish->takeIn(Loads, 0);
  Fetch->simplify();
  Finish->simplify();
  Result.Fetch = Fetch->release();
  Result.Finish = Finish->release();
  return Result;
}
