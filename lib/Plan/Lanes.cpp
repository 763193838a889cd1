// Liveness spreads back from the effects, and variation on from the counter.

#include "Lanes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace vmcc;

void vmcc::findLive(StripPlan &Plan, ArrayRef<Instruction *> Needed) {
  Plan.Live.clear();
  SmallVector<Instruction *> Pending;
  auto Keep = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !Plan.root().contains(I) ||
        Plan.Nest.space().invariantLoads().contains(I) || Plan.inductionOf(I))
      return;
    if (Plan.Live.insert(I).second)
      Pending.push_back(I);
  };

  SmallPtrSet<Value *, 4> DoneAfterwards;
  for (const Recurrence &R : Plan.Recurrences) {
    Keep(R.Value.Current);
    DoneAfterwards.insert(R.Value.FinalStore);
    if (R.Kind == Recurrence::OrderedReduction)
      DoneAfterwards.insert(R.Value.Next);
    else
      Keep(R.Value.Next);
    if (R.Comparison)
      Keep(R.Comparison);
  }
  for (const Access &A : Plan.Nest.accesses())
    if (A.IsWrite && !DoneAfterwards.contains(A.I))
      Keep(A.I);
  for (Instruction *I : Needed)
    if (!DoneAfterwards.contains(I))
      Keep(I);
  // An inner loop needs its own tests, and those that lead to it.
  for (Loop *Inner : Plan.Nest.innerLoops()) {
    SmallVector<BasicBlock *> Deciding;
    Inner->getExitingBlocks(Deciding);
    Deciding.push_back(Inner->getLoopLatch());
    for (BasicBlock *BB : Deciding)
      Keep(BB->getTerminator());
  }

  while (!Pending.empty())
    for (Instruction *Input : Plan.inputsOf(*Pending.pop_back_val()))
      Keep(Input);
}

static bool mayVary(Instruction &I, const StripPlan &Plan) {
  auto Varies = [&](Value *V) { return Plan.Varying.contains(V); };
  if (const Recurrence *R = Plan.recurrenceOf(&I))
    return R->Kind != Recurrence::Steady || R->Step;
  if (Plan.Nest.space().invariantLoads().contains(&I))
    return false;
  if (const Polynomial *Form = Plan.inductionOf(&I))
    return Plan.variesByLane(*Form);
  // With no lane sure to be active, only a masked operation is safe.
  if (needsMask(I) && Plan.isMasked(Plan.blockOf(I)))
    return true;
  if (Plan.SunkStores.contains(&I) &&
      Plan.lockstepOf(*Plan.Nest.loopOf(I)) != Lockstep::Uniform)
    return true;
  if (const Access *A = Plan.Nest.accessOf(I))
    return A->PrivateTo || Plan.variesByLane(A->address()) ||
           (A->IsWrite && Varies(I.getOperand(0)));
  if (any_of(I.operands(), Varies))
    return true;

  Loop *L = Plan.Nest.analyses().LI.getLoopFor(I.getParent());
  if (I.isTerminator())
    return L != &Plan.root() && L->isLoopExiting(I.getParent()) &&
           L->getExitingBlock() != L->getLoopLatch();
  if (!isa<PHINode>(I))
    return false;
  if (I.getParent() == L->getHeader())
    return Plan.Skews.contains(L);
  if (Loop *Left = Plan.Nest.loopOf(I); Left != L)
    return Plan.lockstepOf(*Left) != Lockstep::Uniform;
  return any_of(Plan.Nest.flow().decidersOfArrival(*I.getParent()), Varies);
}

void vmcc::findVarying(StripPlan &Plan) {
  SmallDenseSet<Operation> Serial;
  for (const Step &S : Plan.Steps)
    if (S.Kind == Step::Serial)
      Serial.insert_range(S.Operations);

  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock *BB : Plan.Nest.flow().blocks())
      for (Instruction &I : *BB)
        if (!Plan.Varying.contains(&I) &&
            ((Plan.Live.contains(&I) && Serial.contains(Plan.operationOf(I))) ||
             mayVary(I, Plan))) {
          Plan.Varying.insert(&I);
          Changed = true;
        }
}

static bool testsOnlyCount(BasicBlock &Guard, const Loop &Inner,
                           const NestModel &Nest) {
  IterationSpace &Space = Nest.space();
  const Polynomial &Last = *Space.lastIterationOf(Inner);
  Interval Range = Nest.symbols().rangeOf(Last + 1);
  auto *Test = dyn_cast<ICmpInst>(getBranchCondition(Guard.back()));
  return Test && Test->isRelational() && Range.Min && Range.Max &&
         is_contained(Space.factsAt(*Inner.getLoopPreheader()), Last) &&
         !is_contained(Space.factsAt(Guard), Last);
}

void vmcc::findCountGuards(StripPlan &Plan) {
  for (Loop *Inner : Plan.Nest.innerLoops()) {
    BasicBlock *Guard = Inner->getLoopPreheader()->getSinglePredecessor();
    if (Guard && Plan.Varying.contains(&Guard->back()) &&
        Plan.Nest.loopOf(Guard->back()) == Inner->getParentLoop() &&
        !Plan.Skews.contains(Inner) &&
        Plan.lockstepOf(*Inner) == Lockstep::Counted &&
        testsOnlyCount(*Guard, *Inner, Plan.Nest))
      Plan.CountGuards[Inner] = Guard;
  }
}
