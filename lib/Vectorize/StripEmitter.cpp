// The loop over strips, and the ways into and out of it:
//
//   preheader ---------------------------.  a run-time check fails
//       |                                |
//   strip: first = 0, length = n mod MVL |
//     the plan's steps   <--.            |
//     first += length ------'            |
//       |                                v
//   strips.done: combine the lanes -> scalar.entry -> the original loop
//       |                          (a search, or       |
//       v                           many conflicts)    |
//      exit <------------------------------------------'
//
// The short strip comes first, so no scalar remainder is left.

#include "StripEmitter.h"

#include "BodyEmitter.h"
#include "Cuts.h"
#include "LaneLoops.h"
#include "Progress.h"
#include "SparseBlocks.h"
#include "vmcc/Plan/LoopMarks.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace vmcc;

/// Conflicts and changes may hold strips below their useful length before the
/// original loop takes over: all told, by this many times that length, and by
/// one iteration in so many.
static constexpr int64_t ShortfallAllowance = 6;
static constexpr int64_t IterationsPerShortfall = 32;
/// Many searches end early, and records fall early, so their first strip is
/// short.
static constexpr int64_t FirstSearchLength = 16;

/// Whether the original loop may have to finish what the strips began.
static bool mayResume(const StripPlan &Plan) {
  return Plan.isSearch() || Plan.mayGiveUp() || Plan.has(Step::CutAtOverlap);
}

bool vmcc::keepsOriginalLoop(const StripPlan &Plan) {
  return !Plan.Checks.all().empty() || !Plan.Leads.empty() || mayResume(Plan);
}

namespace {

class StripEmitter {
public:
  StripEmitter(const StripPlan &Plan, Expander &Expand, unsigned RecordID)
      : Plan(Plan), Root(Plan.root()), Preheader(*Root.getLoopPreheader()),
        B(Preheader.getContext()), Context{Plan, B, Expand, RecordID} {}
  void emit();

private:
  Value *umin(Value *X, Value *Y) {
    return B.CreateBinaryIntrinsic(Intrinsic::umin, X, Y);
  }
  bool isCut() const {
    return Plan.isSearch() || Plan.mayGiveUp() || Plan.has(Step::CutAtLongLoop);
  }
  Value *emitEntryTest();
  Value *emitLimit(const Lead &L);
  Value *emitFirstLength();
  Value *emitStartOf(const Recurrence &R);

  void emitLoop(Progress Initial);
  void emitSteps(BodyEmitter &Body, LaneLoops &Serial, const Progress &Now);
  void stopAfter(Value *Staying, const Progress &Now);
  Value *emitGoesOn(Value *NextFirst);

  void describeStrips(Instruction &BackEdge);
  void takeResults(LaneLoops &Serial);
  void finishRecurrences(const Progress &End);
  void resumeScalarLoop(Value *First);
  void leaveLoop();

  const StripPlan &Plan;
  Loop &Root;
  BasicBlock &Preheader;
  VectorBuilder B;
  EmitContext Context;
  std::vector<RecurrenceEmitter> Recurrences;

  /// The iterations for the strips to run; null if there is no bound.
  Value *Count = nullptr;
  Value *MaxLength = nullptr;
  Value *FoundExit = nullptr;
  BasicBlock *Header = nullptr;
  BasicBlock *Done = nullptr;
  BasicBlock *ScalarEntry = nullptr;
  SmallVector<std::pair<BasicBlock *, Progress>> WaysOut;
  /// The scalars that values of the loop end with.
  DenseMap<Value *, Value *> Finals;
  /// What the phis of the original loop would start with after the last strip.
  DenseMap<Value *, Value *> Resumed;
};

} // namespace

Value *StripEmitter::emitLimit(const Lead &L) {
  Value *Ahead = Context.Expand.expand(L.Ahead, B);
  Value *Gap = B.CreateSDiv(B.CreateSub(Ahead, B.getInt64(L.FirstSize)),
                            B.getInt64(L.Stride));
  Value *IsBehind = B.CreateICmpSLE(Ahead, B.getInt64(L.Stride - L.SecondSize));
  return B.CreateSelect(IsBehind, MaxLength,
                        umin(MaxLength, B.CreateAdd(Gap, B.getInt64(1))));
}

Value *StripEmitter::emitEntryTest() {
  Value *Passes = Plan.Checks.emit(B, Context.Expand);
  if (const LoopBound *Bound = Plan.Nest.space().boundOf(Root))
    Count = Context.Expand.expand(*Bound->Last + (Plan.isSearch() ? 0 : 1), B);
  if (Count && Plan.isSearch())
    Passes = B.CreateAnd(B.CreateIsNotNull(Count), Passes);

  MaxLength = B.getInt64(Plan.MaxLength);
  for (const Lead &L : Plan.Leads)
    MaxLength = emitLimit(L);
  if (Plan.Leads.empty())
    return Passes;
  int64_t Shortest = std::min(StripPlan::MinUsefulLength, Plan.MaxLength);
  return B.CreateAnd(B.CreateICmpUGE(MaxLength, B.getInt64(Shortest)), Passes);
}

Value *StripEmitter::emitFirstLength() {
  Value *One = B.getInt64(1);
  if (!isCut())
    return B.CreateAdd(B.CreateURem(B.CreateSub(Count, One), MaxLength), One);
  Value *Length = Count ? umin(Count, MaxLength) : MaxLength;
  return Plan.isSearch() || Plan.has(Step::CutAtChange)
             ? umin(Length, B.getInt64(FirstSearchLength))
             : Length;
}

Value *StripEmitter::emitStartOf(const Recurrence &R) {
  if (auto *Phi = dyn_cast<PHINode>(R.Value.Current))
    return Phi->getIncomingValue(Phi->getIncomingBlock(0) != ScalarEntry);
  BodyEmitter First(Context, B.getInt64(0), BodyEmitter::OneIteration);
  First.emit(R.Value.Current);
  return First.get(R.Value.Current);
}

/// Goes on with \p Staying lanes, and then leaves the rest to the original
/// loop.
void StripEmitter::stopAfter(Value *Staying, const Progress &Now) {
  FoundExit = B.CreateOr(B.CreateICmpNE(Staying, B.Length), FoundExit);
  B.Length = Staying;
  BasicBlock *Rest = B.createBlock("strip.cut");
  WaysOut.emplace_back(B.GetInsertBlock(), Now);
  B.CreateCondBr(B.CreateIsNull(Staying), Done, Rest);
  B.SetInsertPoint(Rest);
}

void StripEmitter::emitSteps(BodyEmitter &Body, LaneLoops &Serial,
                             const Progress &Now) {
  auto IndexOf = [&](const Recurrence *R) {
    return R - Plan.Recurrences.data();
  };
  for (ArrayRef<Step> Steps = Plan.Steps; !Steps.empty();) {
    if (std::optional<SparseBlock> Block = findSparseBlock(Steps, Plan)) {
      emitSparseBlock(*Block, Context, Body);
      Steps = Steps.drop_front(Block->Instructions.size());
      continue;
    }
    const Step &S = Steps.consume_front();
    switch (S.Kind) {
    case Step::CutAtExit:
    case Step::CutAtNaN:
    case Step::CutAtOverlap:
      stopAfter(emitCut(S, Context, Body), Now);
      break;
    case Step::CutAtConflict:
    case Step::CutAtChange:
    case Step::CutAtLongLoop:
      B.Length = emitCut(S, Context, Body);
      break;
    case Step::Serial:
      Serial.emit(S.Operations, [&](const Recurrence &R) {
        return Now.States[IndexOf(&R)].Value;
      });
      break;
    case Step::Parallel:
      if (const Recurrence *R = Plan.recurrenceOf(S.instruction()))
        Recurrences[IndexOf(R)].enter(Body, Now.States[IndexOf(R)]);
      else
        Body.emit(S.Operations.front());
      break;
    }
  }
}

Value *StripEmitter::emitGoesOn(Value *NextFirst) {
  Value *GoesOn = Count ? B.CreateICmpNE(NextFirst, Count) : B.getTrue();
  if (Plan.isSearch())
    GoesOn = B.CreateAnd(B.CreateNot(FoundExit), GoesOn);
  if (!Plan.mayGiveUp())
    return GoesOn;

  PHINode *Allowance = PHINode::Create(B.getInt64Ty(), 2, "allowance");
  Allowance->insertInto(Header, Header->begin());
  int64_t Useful = std::min(Plan.UsefulLength, Plan.MaxLength);
  Value *Left =
      B.CreateAdd(Allowance, B.CreateSub(B.Length, B.getInt64(Useful)));
  IRBuilder<> Before(&Header->getSinglePredecessor()->back());
  Value *Initial = B.getInt64(ShortfallAllowance * Useful);
  if (Count)
    Initial = Before.CreateAdd(
        Before.CreateUDiv(Count, B.getInt64(IterationsPerShortfall)), Initial);
  Allowance->addIncoming(Initial, Before.GetInsertBlock());
  Allowance->addIncoming(Left, B.GetInsertBlock());
  return B.CreateAnd(B.CreateICmpSGE(Left, B.getInt64(0)), GoesOn);
}

void StripEmitter::emitLoop(Progress Initial) {
  Value *FirstLength = emitFirstLength();
  BasicBlock *Before = B.GetInsertBlock();
  Header = B.createBlock("strip");
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  Context.locate(Root.getStartLoc());
  Progress Now = Progress::merge({{Before, Initial}}, B);
  Now.First->setName("first");
  PHINode *Length = B.CreatePHI(B.getInt64Ty(), 2, "length");
  Length->addIncoming(FirstLength, Before);
  B.Length = Length;
  FoundExit = B.getFalse();

  BodyEmitter Body(Context, Now.First, BodyEmitter::WholeStrip);
  LaneLoops Serial(Context, Body);
  if (!Plan.Watched.empty())
    Body.beginWatching();
  emitSteps(Body, Serial, Now);

  Context.locate(Root.getStartLoc());
  Progress Next{B.CreateNUWAdd(Now.First, B.Length), {}};
  for (auto [Emitter, State] : zip(Recurrences, Now.States)) {
    const Recurrence &R = Emitter.recurrence();
    if (R.isPrivatizable())
      Next.States.push_back(Emitter.advance(Body, State, Now.First));
    else if (R.Kind == Recurrence::Steady)
      Next.States.push_back({Context.SteadyValues.at(&R)});
    else
      Next.States.push_back({Serial.lastOf(R.Value.Next)});
  }
  Value *NextLength = MaxLength;
  if (isCut()) {
    // A strip that is cut still pays for testing all its lanes.
    NextLength =
        umin(MaxLength, B.CreateAdd(B.CreateShl(B.Length, 1),
                                    B.getInt64(StripPlan::MinUsefulLength)));
    if (Count)
      NextLength = umin(NextLength, B.CreateSub(Count, Next.First));
  }
  Value *GoesOn = emitGoesOn(Next.First);
  BasicBlock *Latch = B.GetInsertBlock();
  for (auto [Phi, Incoming] : zip(Now.slots(), Next.slots()))
    cast<PHINode>(*Phi)->addIncoming(*Incoming, Latch);
  Length->addIncoming(NextLength, Latch);
  BasicBlock *AfterLast = B.createBlock("strips.last");
  describeStrips(*B.CreateCondBr(GoesOn, Header, AfterLast));
  WaysOut.emplace_back(AfterLast, Next);

  B.SetInsertPoint(AfterLast);
  B.SetCurrentDebugLocation(Root.getStartLoc());
  takeResults(Serial);
  finishRecurrences(Progress::merge(WaysOut, B));
}

/// Tells the back end what it needs to fill in the formula for T_n.
void StripEmitter::describeStrips(Instruction &BackEdge) {
  auto *Length = dyn_cast<Constant>(MaxLength);
  if (isCut() || !Length)
    return;
  markLoop(BackEdge, nullptr, loop_attribute::StripLength, Length);
  if (auto *Elements = dyn_cast<ConstantInt>(Count))
    markLoop(BackEdge, BackEdge.getMetadata(LLVMContext::MD_loop),
             loop_attribute::Elements, Elements);
}

/// Goes from the last strip to Done. On the other ways there, the original loop
/// takes over and makes the results.
void StripEmitter::takeResults(LaneLoops &Serial) {
  BasicBlock *AfterLast = B.GetInsertBlock();
  SmallVector<std::pair<Value *, Value *>> Lasts;
  for (Instruction *I : Plan.Results)
    if (!Plan.isSearch() && none_of(Plan.Recurrences, [&](const Recurrence &R) {
          return R.Value.Next == I;
        }))
      Lasts.emplace_back(I, Serial.lastOf(I));
  B.CreateBr(Done);

  B.SetInsertPoint(Done);
  for (auto [Result, Last] : Lasts) {
    PHINode *Merged = B.CreatePHI(Last->getType(), WaysOut.size());
    for (BasicBlock *From : make_first_range(WaysOut))
      Merged->addIncoming(
          From == AfterLast ? Last : PoisonValue::get(Last->getType()), From);
    Finals[Result] = Merged;
  }
}

void StripEmitter::finishRecurrences(const Progress &End) {
  // No strip has more lanes than this.
  B.Length = Count ? umin(Count, MaxLength) : MaxLength;
  for (auto [Emitter, State] : zip(Recurrences, End.States)) {
    const Recurrence &R = Emitter.recurrence();
    const Recurrence &Key =
        R.Kind == Recurrence::Companion ? *Plan.recurrenceOf(R.Key) : R;
    Value *Final =
        Emitter.finish(State, End.States[&Key - Plan.Recurrences.data()], Key);
    Finals[R.Value.Next] = Resumed[R.Value.Current] = Final;
    if (StoreInst *Store = R.Value.FinalStore) {
      BodyEmitter Any(Context, B.getInt64(0), BodyEmitter::OneIteration);
      Any.set(R.Value.Next, Final);
      Any.emit(Store);
    }
  }

  if (!mayResume(Plan))
    return leaveLoop();
  if (!Plan.isSearch()) {
    BasicBlock *Unfinished = B.createBlock("strips.abandoned");
    BasicBlock *Finished = B.createBlock("strips.finished");
    B.CreateCondBr(B.CreateICmpEQ(End.First, Count), Finished, Unfinished);
    B.SetInsertPoint(Finished);
    leaveLoop();
    B.SetInsertPoint(Unfinished);
  }
  resumeScalarLoop(End.First);
}

void StripEmitter::resumeScalarLoop(Value *First) {
  BodyEmitter Next(Context, First, BodyEmitter::OneIteration);
  for (PHINode &Phi : Root.getHeader()->phis()) {
    Value *Start = Phi.getIncomingValueForBlock(ScalarEntry);
    PHINode *Entry = PHINode::Create(Phi.getType(), 2, "resume",
                                     ScalarEntry->getFirstNonPHIIt());
    Entry->addIncoming(Start, &Preheader);
    Value *Reached = Plan.inductionOf(&Phi) ? Next.get(&Phi) : Resumed[&Phi];
    // Any other is a counter that SCEVExpander added for a loop inside.
    Entry->addIncoming(Reached ? Reached
                               : B.CreateZExtOrTrunc(First, Phi.getType()),
                       B.GetInsertBlock());
    Phi.setIncomingValueForBlock(ScalarEntry, Entry);
  }
  B.CreateBr(ScalarEntry);
}

void StripEmitter::leaveLoop() {
  BodyEmitter Last(Context, B.CreateSub(Count, B.getInt64(1)),
                   BodyEmitter::OneIteration);
  BasicBlock *Exit = Root.getExitBlock();
  for (PHINode &Phi : Exit->phis()) {
    Value *V = Phi.getIncomingValueForBlock(Root.getLoopLatch());
    Value *Final = Finals.lookup(V);
    if (auto Form = Plan.ClosedForms.find(V); Form != Plan.ClosedForms.end())
      Final = Last.evaluate(Form->second, V->getType());
    Phi.addIncoming(Final ? Final : V, B.GetInsertBlock());
  }
  B.CreateBr(Exit);
}

void StripEmitter::emit() {
  // The preheader keeps its branch, since invariants are computed before that.
  Instruction *Entry = Preheader.getTerminator();
  B.SetInsertPoint(Entry);
  B.SetCurrentDebugLocation(Root.getStartLoc());
  Value *Passes = emitEntryTest();
  ScalarEntry = B.createBlock("scalar.entry");
  Done = B.createBlock("strips.done");
  BasicBlock *Setup = B.createBlock("strips");
  BranchInst::Create(Root.getHeader(), ScalarEntry);
  Root.getHeader()->replacePhiUsesWith(&Preheader, ScalarEntry);

  B.SetInsertPoint(Setup);
  Progress Initial{B.getInt64(0), {}};
  for (const Recurrence &R : Plan.Recurrences)
    Initial.States.push_back(
        Recurrences.emplace_back(Context, R, emitStartOf(R)).begin());
  emitLoop(Initial);

  B.SetInsertPoint(Entry);
  B.CreateCondBr(Passes, Setup, ScalarEntry,
                 MDBuilder(B.getContext()).createLikelyBranchWeights());
  Entry->eraseFromParent();
  // A loop that seldom runs is not worth the space of unrolling.
  if (!Plan.mayGiveUp() && Plan.Leads.empty())
    for (Loop *L : Plan.Nest.loops())
      L->setLoopAlreadyUnrolled();
}

void vmcc::emitStrips(const StripPlan &Plan, Expander &Invariants,
                      unsigned RecordID) {
  StripEmitter(Plan, Invariants, RecordID).emit();
}
