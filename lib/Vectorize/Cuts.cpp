// Each cut makes a mask of the lanes that must wait, and finds the first.

#include "Cuts.h"

#include "SteadyValues.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;

/// An inner loop is long in a lane where it runs more than this many times the
/// strip's mean, plus the slack. The other lanes would idle through it.
static constexpr int64_t LongLoopFactor = 3;
static constexpr int64_t LongLoopSlack = 8;

static Value *findLeavingLanes(BasicBlock &Exiting, EmitContext &Context,
                               BodyEmitter &Body) {
  Value *Leaving = nullptr;
  for (BasicBlock *To : successors(&Exiting))
    if (!Context.Plan.root().contains(To)) {
      Value *Taking = Body.lanesTaking(Exiting, *To);
      Leaving =
          Leaving ? Context.B.binary(Instruction::Or, Leaving, Taking) : Taking;
    }
  return Leaving;
}

static Value *findConflictingLanes(const AccessPair &Pair, EmitContext &Context,
                                   BodyEmitter &Body) {
  VectorBuilder &B = Context.B;
  const NestModel &Nest = Context.Plan.Nest;
  const Access &First = *Pair.First;
  const Access &Second = *Pair.Second;
  // Offsets from one pointer can be compared as they are.
  bool IsRelative = First.Base == Second.Base && First.Size == Second.Size &&
                    Nest.symbols()[First.Base].IsInvariant;
  auto Place = [&](const Access &A) {
    Value *Bytes = Body.expand(IsRelative ? A.Offset : A.address());
    if (First.Size != Second.Size)
      Bytes = B.binary(Instruction::And, Bytes,
                       B.getInt64(-std::max(First.Size, Second.Size)));
    // The address in a lane that is masked off may be poison.
    return Nest.flow().decidersOf(*A.I->getParent()).empty()
               ? Bytes
               : B.CreateFreeze(Bytes);
  };
  Value *Earlier = Place(Second);
  Value *Later = Place(First);
  Value *Meets =
      B.conflict(Earlier, Later, Body.lanesIn(*Second.I->getParent()));
  return B.both(Body.lanesIn(*First.I->getParent()), Meets);
}

static Value *findNaNLanes(Instruction &Comparison, EmitContext &Context,
                           BodyEmitter &Body) {
  const Recurrence &R = *find_if(Context.Plan.Recurrences, [&](auto &Any) {
    return Any.Comparison == &Comparison;
  });
  bool NewIsSecond = Comparison.getOperand(0) == R.Value.Current;
  Value *New = Body.get(Comparison.getOperand(NewIsSecond));
  return Context.B.both(Body.lanesIn(*Comparison.getParent()),
                        Context.B.CreateFCmpUNE(New, New));
}

/// The lanes before the first one in which Pair.First can touch what
/// Pair.Second touched in an earlier one.
static Value *countLanesBefore(Meeting Meets, const AccessPair &Pair,
                               EmitContext &Context, BodyEmitter &Body) {
  VectorBuilder &B = Context.B;
  Value *Gap =
      Body.expandInFirstLane(Pair.Second->address() - Pair.First->address());
  // The lane in which the two are nearest, if it is not negative.
  Value *Lane =
      B.CreateSDiv(Gap, B.getInt64(Meets.FirstStride - Meets.SecondStride));
  Value *IsAhead = B.CreateICmpULT(Lane, B.Length);
  // Every earlier lane has touched a fixed Second, so that lane itself must
  // wait.
  if (Meets.SecondStride == 0)
    return B.CreateSelect(B.CreateAnd(IsAhead, B.CreateIsNotNull(Lane)), Lane,
                          B.Length);
  return B.CreateSelect(IsAhead, B.CreateAdd(Lane, B.getInt64(1)), B.Length);
}

/// Most strips have no long run at all, and are spared the search for one.
static Value *cutAtLongLoop(Loop &Inner, EmitContext &Context,
                            BodyEmitter &Body) {
  VectorBuilder &B = Context.B;
  Value *Entering = Body.lanesIn(Context.Plan.entryOf(Inner));
  Value *Counts = Body.countIterations(Inner);
  Value *Longest = Body.findLongestRun(Inner);
  Value *WholeLength = B.Length;
  Value *MayBeUneven = B.CreateICmpSGT(Longest, B.getInt64(2 * LongLoopSlack));
  SmallVector<Value *> Shortened = Body.emitIf(MayBeUneven, [&] {
    Value *Running =
        B.both(Entering, B.compare(CmpInst::ICMP_SGT, Counts, B.getInt64(0)));
    Value *Total = B.reduce(RecurKind::Add, B.getInt64(0), Counts, Running);
    Value *Limit = B.CreateAdd(
        B.CreateUDiv(B.CreateMul(Total, B.getInt64(LongLoopFactor)), B.Length),
        B.getInt64(LongLoopSlack));
    Value *IsLong =
        B.both(Entering, B.compare(CmpInst::ICMP_SGT, Counts, Limit));
    B.Length = B.CreateBinaryIntrinsic(Intrinsic::umax, B.firstSet(IsLong),
                                       B.getInt64(1));
    return SmallVector<Value *>{B.Length, Body.findLongestRun(Inner)};
  });
  Context.LongestRuns.clear();
  Context.LongestRuns[&Inner] =
      B.CreateSelect(MayBeUneven, Shortened[1], Longest);
  return B.CreateSelect(MayBeUneven, Shortened[0], WholeLength);
}

Value *vmcc::emitCut(const Step &Cut, EmitContext &Context, BodyEmitter &Body) {
  VectorBuilder &B = Context.B;
  Context.locate((Cut.Pair ? Cut.Pair->Second->I : Cut.Test)->getDebugLoc());
  switch (Cut.Kind) {
  case Step::CutAtExit:
    return B.firstSet(findLeavingLanes(*Cut.Test->getParent(), Context, Body));
  case Step::CutAtNaN:
    return B.firstSet(findNaNLanes(*Cut.Test, Context, Body));
  case Step::CutAtConflict:
    if (std::optional<Meeting> Meets = Context.Plan.findMeeting(*Cut.Pair))
      return countLanesBefore(*Meets, *Cut.Pair, Context, Body);
    return B.firstSet(findConflictingLanes(*Cut.Pair, Context, Body));
  case Step::CutAtChange:
    return cutAfterChange(Context, Body);
  case Step::CutAtOverlap:
    return B.CreateSelect(Body.endWatching(), B.getInt64(0), B.Length);
  case Step::CutAtLongLoop:
    return cutAtLongLoop(*Context.Plan.Nest.loopOf(*Cut.Test), Context, Body);
  default:
    llvm_unreachable("not a cut");
  }
}
