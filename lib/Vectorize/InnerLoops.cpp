// Loops inside the vector loop. All lanes go through one in step, and a mask
// holds those that are in it. One that makes a scalar access is entered only if
// some lane enters it, and each ends with the last lane to leave.

#include "BodyEmitter.h"

#include "StripEmitter.h"
#include "vmcc/Plan/LoopMarks.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;

class BodyEmitter::InnerLoop {
public:
  InnerLoop(BodyEmitter &Body, Loop &L, Value *EntryMask);

  /// Null if the loop is sure to be entered.
  Value *emitIsEntered(Value *Uniform);
  /// Returns the values of Results, and then the lanes that took each of Exits.
  SmallVector<Value *> emit();

  /// The phis through which values leave the loop, and the sunk stores of its
  /// own values, each of which stands for the last that it would have stored.
  SmallVector<Instruction *> Results;
  /// For a result that a lane holds from before it starts, what it starts with.
  SmallDenseMap<Instruction *, Value *> HeldFrom;
  /// The exit blocks, where the lanes have a choice of them.
  SmallVector<BasicBlock *> Exits;

private:
  PHINode *carry(Value *Start, const Twine &Name);
  void carryOn(Value *Phi, Value *Next);
  Value *findActiveLanes();
  void emitBlocks();
  Value *gather(BasicBlock &Exit, Value *Start, ValueFn ValueFrom);
  SmallVector<Value *> emitResults();
  Value *emitGoesOn(Value *NextCounter);

  BodyEmitter &Body;
  const StripPlan &Plan;
  VectorBuilder &B;
  Loop &L;
  Lockstep Mode;
  Value *EntryMask;
  BasicBlock *Before = nullptr;
  BasicBlock *Header = nullptr;
  Value *Active = nullptr;
  /// For a counted loop, the iterations of each lane, and the steps of all.
  Value *Counts = nullptr;
  Value *Steps = nullptr;
  SmallVector<std::pair<PHINode *, Value *>> BackEdgeValues;
};

BodyEmitter::InnerLoop::InnerLoop(BodyEmitter &Body, Loop &L, Value *EntryMask)
    : Body(Body), Plan(Body.Plan), B(Body.B), L(L),
      Mode(Body.isForOneLane() ? Lockstep::Uniform : Plan.lockstepOf(L)),
      EntryMask(EntryMask) {
  L.getUniqueExitBlocks(Exits);
  for (BasicBlock *Exit : Exits)
    for (PHINode &Phi : Exit->phis())
      if (Plan.Live.contains(&Phi))
        Results.push_back(&Phi);
  for (const Access &A : Plan.Nest.accesses())
    if (A.L == &L && Plan.storesLoopResult(*A.I))
      Results.push_back(A.I);
  if (Exits.size() == 1)
    Exits.clear();
}

/// A phi of the new loop, which carryOn completes.
PHINode *BodyEmitter::InnerLoop::carry(Value *Start, const Twine &Name) {
  PHINode *Phi = PHINode::Create(Start->getType(), 2, Name);
  Phi->insertInto(Header, Header->getFirstNonPHIIt());
  Phi->addIncoming(Start, Before);
  return Phi;
}

void BodyEmitter::InnerLoop::carryOn(Value *Phi, Value *Next) {
  BackEdgeValues.emplace_back(cast<PHINode>(Phi),
                              B.isVector(Phi) ? B.splat(Next) : Next);
}

Value *BodyEmitter::countIterations(Loop &Inner) {
  return expand(*Plan.Nest.space().lastIterationOf(Inner) + 1);
}

Value *BodyEmitter::findLongestRun(Loop &Inner) {
  Value *Ends = countIterations(Inner);
  if (int64_t Delay = Plan.Skews.lookup(&Inner))
    Ends = B.binary(Instruction::Add, Ends,
                    B.binary(Instruction::Mul, B.lanes(), B.getInt64(Delay)));
  return B.reduce(RecurKind::SMax, B.getInt64(0), Ends,
                  lanesIn(Plan.entryOf(Inner)));
}

Value *BodyEmitter::InnerLoop::findActiveLanes() {
  if (Mode == Lockstep::Uniform)
    return EntryMask;
  if (Mode == Lockstep::Divergent)
    return carry(B.maskOrAll(EntryMask), "active");
  Value *Iteration =
      Body.expand(Polynomial::symbol(Plan.Nest.symbols().counterOf(L)));
  // A lane that has yet to start is at a negative iteration. Without a skew,
  // one that skips the loop may have a negative count.
  CmpInst::Predicate IsWithin =
      Plan.Skews.contains(&L) ? CmpInst::ICMP_ULT : CmpInst::ICMP_SLT;
  return B.both(EntryMask, B.splat(B.compare(IsWithin, Iteration, Counts)));
}

void BodyEmitter::InnerLoop::emitBlocks() {
  for (BasicBlock *BB : Plan.Nest.flow().blocks()) {
    Loop *Owner = Plan.Nest.analyses().LI.getLoopFor(BB);
    if (Owner->getParentLoop() == &L && Owner->getHeader() == BB)
      Body.emitLoop(*Owner);
    if (Owner != &L)
      continue;
    for (Instruction &I : *BB)
      if (Plan.Live.contains(&I) && !I.isTerminator() &&
          !Plan.SunkStores.contains(&I))
        Body.emitInstruction(I);
  }
}

/// Collects, for each lane that leaves by \p Exit, what \p ValueFrom gives for
/// the block that it leaves from.
Value *BodyEmitter::InnerLoop::gather(BasicBlock &Exit, Value *Start,
                                      ValueFn ValueFrom) {
  if (Mode == Lockstep::Uniform)
    return ValueFrom(L.getLoopLatch());
  PHINode *SoFar = carry(B.splat(Start), "left");
  Value *Gathered = SoFar;
  for (BasicBlock *From : predecessors(&Exit)) {
    // In a counted loop the last iteration to write a lane is its own last.
    Value *Leaving =
        Mode == Lockstep::Counted ? Active : Body.lanesTaking(*From, Exit);
    Gathered = B.select(Leaving, ValueFrom(From), Gathered);
  }
  carryOn(SoFar, Gathered);
  return Gathered;
}

SmallVector<Value *> BodyEmitter::InnerLoop::emitResults() {
  DenseMap<Value *, std::pair<Value *, PHINode *>> Held;
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (!Plan.Live.contains(&Phi))
      continue;
    Value *Source = Phi.getIncomingValueForBlock(L.getLoopLatch());
    Value *Current = Body.get(&Phi);
    Value *Next = Body.get(Source);
    // A lane keeps its value before it starts and after it ends.
    if (Mode == Lockstep::Counted && B.isVector(Current)) {
      Next = B.select(Active, Next, Current);
      Held[Source] = {Next, &Phi};
    }
    carryOn(Current, Next);
  }

  SmallVector<Value *> Values;
  for (Instruction *Taker : Results) {
    auto *Phi = dyn_cast<PHINode>(Taker);
    Value *Taken = Taker->getOperand(0);
    auto [Result, Holder] = Held.lookup(Taken);
    if (Result)
      HeldFrom[Taker] = Holder->getIncomingValueForBlock(L.getLoopPreheader());
    else
      Result =
          gather(Phi ? *Phi->getParent() : *L.getExitBlock(),
                 Constant::getNullValue(Taken->getType()), [&](Value *From) {
                   return Body.get(Phi ? Phi->getIncomingValueForBlock(
                                             cast<BasicBlock>(From))
                                       : Taken);
                 });
    Values.push_back(Result);
  }
  for (BasicBlock *Exit : Exits)
    Values.push_back(
        gather(*Exit, B.getFalse(), [&](Value *) { return B.getTrue(); }));
  return Values;
}

Value *BodyEmitter::InnerLoop::emitGoesOn(Value *NextCounter) {
  if (Mode == Lockstep::Counted)
    return B.CreateICmpSLT(NextCounter, Steps);
  if (Mode == Lockstep::Uniform)
    return Body.conditionOfEdge(*L.getLoopLatch(), *L.getHeader());
  Value *Staying = Body.lanesTaking(*L.getLoopLatch(), *L.getHeader());
  carryOn(Active, Staying);
  return B.any(Staying);
}

/// Whether a step that no lane takes does nothing.
static bool masksEverything(const Loop &L, const StripPlan &Plan) {
  return L.isInnermost() && all_of(L.blocks(), [&](BasicBlock *BB) {
           return all_of(*BB, [&](Instruction &I) {
             return !Plan.Live.contains(&I) || !needsMask(I) ||
                    Plan.Varying.contains(&I);
           });
         });
}

Value *BodyEmitter::InnerLoop::emitIsEntered(Value *Uniform) {
  if (Mode == Lockstep::Counted) {
    Counts = Body.countIterations(L);
    Steps = Body.Context.LongestRuns.lookup(&L);
    if (!Steps)
      Steps = Body.findLongestRun(L);
    if (masksEverything(L, Plan))
      return Uniform;
    return B.both(Uniform, B.CreateICmpSGT(Steps, B.getInt64(0)));
  }
  bool MayBeEmpty = EntryMask && Plan.isMasked(*L.getLoopPreheader());
  return MayBeEmpty ? B.both(Uniform, B.any(EntryMask)) : Uniform;
}

SmallVector<Value *> BodyEmitter::InnerLoop::emit() {
  Before = B.GetInsertBlock();
  Header = B.createBlock("inner");
  SmallVector<std::pair<PHINode *, Value *>> Starts;
  for (PHINode &Phi : L.getHeader()->phis())
    if (Plan.Live.contains(&Phi)) {
      Value *Start =
          Body.get(Phi.getIncomingValueForBlock(L.getLoopPreheader()));
      Starts.emplace_back(&Phi, Body.varies(Phi) ? B.splat(Start) : Start);
    }
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  for (auto [Phi, Start] : Starts)
    Body.set(Phi, carry(Start, Phi->getName()));
  PHINode *Counter = carry(B.getInt64(0), "iteration");
  Body.Counters[&L] = Counter;
  Active = findActiveLanes();
  Body.Predicates[L.getHeader()] = {nullptr, Active};

  emitBlocks();
  SmallVector<Value *> Values = emitResults();
  Body.Context.locate(L.getStartLoc());
  Value *NextCounter = B.CreateNSWAdd(Counter, B.getInt64(1));
  carryOn(Counter, NextCounter);
  Value *GoesOn = emitGoesOn(NextCounter);
  for (auto [Phi, Next] : BackEdgeValues)
    Phi->addIncoming(Next, B.GetInsertBlock());
  BasicBlock *After = B.createBlock("inner.done");
  BranchInst *BackEdge = B.CreateCondBr(GoesOn, Header, After);
  if (Body.isForOneLane())
    markLoop(*BackEdge, L.getLoopID(), loop_attribute::InSerialPart);
  B.SetInsertPoint(After);
  return Values;
}

void BodyEmitter::emitLoop(Loop &L) {
  Context.locate(L.getStartLoc());
  Predicate Entry =
      predicateOf(isForOneLane() ? *L.getLoopPreheader() : Plan.entryOf(L));
  InnerLoop Inner(*this, L, Entry.Mask);
  Value *IsEntered = Inner.emitIsEntered(Entry.Uniform);
  SmallVector<Value *> Left = emitIf(IsEntered, [&] { return Inner.emit(); });
  for (auto [Taker, Result] : zip(Inner.Results, Left)) {
    Values[Taker] = Result;
    if (Value *Start = Inner.HeldFrom.lookup(Taker); Start && !IsEntered)
      Merged[Result] = {predicateOf(*L.getLoopPreheader()), get(Start)};
  }
  for (auto [Exit, Lanes] :
       zip(Inner.Exits, drop_begin(Left, Inner.Results.size())))
    Predicates[Exit] = {nullptr, Lanes};
  // In the root's own body such a store is an operation by itself.
  if (L.getParentLoop() != &Plan.root())
    for (const Access &A : Plan.Nest.accesses())
      if (A.L == &L && Plan.SunkStores.contains(A.I))
        emitInstruction(*A.I);
}
