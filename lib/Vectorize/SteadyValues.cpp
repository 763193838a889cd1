// All lanes start from the value that the strip has, which is right up to the
// first lane that changes it. The strip ends with that lane, and works out the
// new value for it alone:
//
//   if (at < 0 || a[i] < a[at])        lane = first(at < 0 || a < a[at])
//     at = i;                     =>   if (lane < length)
//                                        length = lane + 1, at = first + lane

#include "SteadyValues.h"

#include "Recurrences.h"

using namespace llvm;
using namespace vmcc;

/// What \p R comes to \p Iterations after it was \p From, if the guess holds.
static Value *stepOn(const Recurrence &R, Value *From, Value *Iterations,
                     VectorBuilder &B) {
  if (!R.Step)
    return From;
  Value *Way = B.CreateMul(Iterations, B.getInt64(*R.Step->asConstant()));
  if (From->getType()->isPtrOrPtrVectorTy())
    return B.CreatePtrAdd(From, Way);
  return B.binary(Instruction::Add, From,
                  B.CreateTrunc(Way, From->getType()->getScalarType()));
}

static Value *findChangingLanes(const Recurrence &R, BodyEmitter &Body,
                                VectorBuilder &B) {
  Instruction *Current = R.Value.Current;
  auto BitsOf = [&](Value *V) {
    Type *Bits = B.getIntNTy(
        Current->getDataLayout().getTypeSizeInBits(Current->getType()));
    return B.CreateBitOrPointerCast(V, V->getType()->getWithNewType(Bits));
  };
  Value *Expected = stepOn(R, Body.get(Current), B.getInt64(1), B);
  bool HasWayRound = any_of(R.Chain, [&](Instruction *Link) {
    return R.isChoice(Link) && is_contained(getChoices(Link), Current);
  });
  return chooseOutcome(R, Body, [&](Value *Outcome) -> Value * {
    if (Outcome == Current)
      return B.getInt1(R.Step.has_value());
    // New data that happens to be the same is not worth a comparison.
    if (HasWayRound && !R.inChain(Outcome) && !isa<Constant>(Outcome))
      return B.getTrue();
    return B.compare(CmpInst::ICMP_NE, BitsOf(Body.get(Outcome)),
                     BitsOf(Expected));
  });
}

/// Repeats for one lane the operations ahead of the cut. Nothing has been
/// stored yet, and the vectors of the new values need never be made.
static void repeatForLane(const StripPlan &Plan, BodyEmitter &Lane) {
  for (const Step &S : Plan.Steps) {
    if (S.Kind == Step::CutAtChange)
      return;
    if (Instruction *I = S.instruction(); I && !Plan.recurrenceOf(I))
      Lane.emit(I);
  }
}

Value *vmcc::cutAfterChange(EmitContext &Context, BodyEmitter &Body) {
  VectorBuilder &B = Context.B;
  SmallVector<const Recurrence *> Steady;
  Value *Changing = B.getFalse();
  for (const Recurrence &R : Context.Plan.Recurrences)
    if (R.Kind == Recurrence::Steady) {
      Steady.push_back(&R);
      Changing =
          B.binary(Instruction::Or, findChangingLanes(R, Body, B), Changing);
    }

  Value *Lane = B.firstSet(Changing);
  Value *Changes = B.CreateICmpULT(Lane, B.Length);
  SmallVector<Value *> Changed = Body.emitIf(Changes, [&] {
    BodyEmitter Last(Body, Lane);
    for (const Recurrence *R : Steady)
      Last.set(R->Value.Current,
               stepOn(*R, Context.SteadyValues.at(R), Lane, B));
    repeatForLane(Context.Plan, Last);
    SmallVector<Value *> Values;
    for (const Recurrence *R : Steady)
      Values.push_back(Last.get(R->Value.Next));
    return Values;
  });
  for (auto [R, New] : zip(Steady, Changed)) {
    Value *&Held = Context.SteadyValues[R];
    Held = B.CreateSelect(Changes, New, stepOn(*R, Held, B.Length, B));
  }
  return B.CreateSelect(Changes, B.CreateAdd(Lane, B.getInt64(1)), B.Length);
}
