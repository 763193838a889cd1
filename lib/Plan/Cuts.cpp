// Lists a plan's cuts, and checks each operation that runs ahead of one.

#include "Cuts.h"

#include "vmcc/Plan/SourceNames.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;

std::vector<Cut> vmcc::findCuts(const StripPlan &Plan,
                                ArrayRef<const AccessPair *> Conflicts,
                                bool AtLongLoops) {
  std::vector<Cut> Cuts;
  IterationSpace &Space = Plan.Nest.space();
  const LoopBound *Bound = Space.boundOf(Plan.root());
  for (BasicBlock *BB : Plan.Nest.flow().blocks())
    if (Plan.root().isLoopExiting(BB) && !(Bound && Bound->Exiting == BB))
      Cuts.push_back({{.Kind = Step::CutAtExit, .Test = BB->getTerminator()},
                      Plan.inputsOf(*BB->getTerminator())});

  for (const AccessPair *Pair : Conflicts) {
    Cuts.push_back({{.Kind = Step::CutAtConflict, .Pair = Pair}, {}});
    for (const Access *A : {Pair->First, Pair->Second})
      Cuts.back().Inputs.append(
          Plan.inputsOf(A->address(), *A->I->getParent()));
  }

  for (const Recurrence &R : Plan.Recurrences)
    if (R.Kind == Recurrence::Extreme && R.IsResetByNaN) {
      Cuts.push_back({{.Kind = Step::CutAtNaN, .Test = R.Comparison},
                      Plan.inputsOf(*R.Comparison)});
      Cuts.back().Inputs.append(Plan.inputsOf(0, *R.Comparison->getParent()));
    }

  // No later cut may take away the lane that makes the change.
  SmallVector<Instruction *> Updates;
  for (const Recurrence &R : Plan.Recurrences)
    if (R.Kind == Recurrence::Steady)
      Updates.push_back(cast<Instruction>(R.Value.Next));
  if (!Updates.empty())
    Cuts.push_back({{.Kind = Step::CutAtChange, .Test = Updates[0]}, Updates});

  for (Loop *Inner : Plan.root())
    if (const Polynomial *Last = Space.lastIterationOf(*Inner);
        AtLongLoops && Updates.empty() && Last &&
        !Space.symbols().isAffine(*Last))
      Cuts.push_back({{.Kind = Step::CutAtLongLoop,
                       .Test = Inner->getLoopLatch()->getTerminator()},
                      Plan.inputsOf(*Last, *Inner->getLoopPreheader())});

  if (!Plan.Watched.empty())
    Cuts.push_back(
        {{.Kind = Step::CutAtOverlap, .Pair = Plan.Watched.front()}, {}});
  for (const AccessPair *Pair : Plan.Watched)
    Cuts.back().Inputs.push_back(Pair->reader().I);
  return Cuts;
}

static bool isAlwaysInBounds(const Access &A, const SymbolTable &Symbols) {
  if (!A.IsAffine)
    return false;
  bool CanBeNull = false;
  bool CanBeFreed = false;
  uint64_t Bytes = Symbols[A.Base].V->getPointerDereferenceableBytes(
      A.I->getDataLayout(), CanBeNull, CanBeFreed);
  Interval End = Symbols.rangeOf(A.Offset + A.Size);
  return !CanBeNull && End.Min >= A.Size && End.Max &&
         uint64_t(*End.Max) <= Bytes;
}

namespace {
/// Decides what may run for lanes that a cut then takes away.
class RunAheadChecker {
public:
  RunAheadChecker(StripPlan &Plan, ArrayRef<const AccessPair *> Conflicts,
                  const SourceNames &Names);

  bool canRunAhead(Loop &L, const Step &Cut) const;
  Error check(Instruction &I, const Step &Cut);

private:
  bool dependsOn(Instruction &I, ArrayRef<Instruction *> Values) const;
  Instruction *findExitThatUses(ArrayRef<Instruction *> Values) const;

  StripPlan &Plan;
  const SourceNames &Names;
  /// Loads that may miss the store of an earlier lane.
  SmallVector<Instruction *> Stale;
  /// Values that are wrong in the lanes after a change.
  SmallVector<Instruction *> Steady;
};
} // namespace

RunAheadChecker::RunAheadChecker(StripPlan &Plan,
                                 ArrayRef<const AccessPair *> Conflicts,
                                 const SourceNames &Names)
    : Plan(Plan), Names(Names) {
  for (const AccessPair *Pair : Conflicts)
    Stale.push_back(Pair->First->I);
  for (const AccessPair *Pair : Plan.Watched)
    Stale.push_back(Pair->reader().I);
  for (const Recurrence &R : Plan.Recurrences)
    if (R.Kind == Recurrence::Steady)
      Steady.push_back(R.Value.Current);
}

bool RunAheadChecker::dependsOn(Instruction &I,
                                ArrayRef<Instruction *> Values) const {
  if (Values.empty())
    return false;
  SmallSetVector<Instruction *, 8> Sources;
  Sources.insert_range(Plan.inputsOf(I));
  for (size_t Index = 0; Index < Sources.size(); ++Index)
    Sources.insert_range(Plan.inputsOf(*Sources[Index]));
  return any_of(Values, [&](Instruction *V) { return Sources.contains(V); });
}

/// Such an exit may have been missed in a lane where the values are wrong.
Instruction *
RunAheadChecker::findExitThatUses(ArrayRef<Instruction *> Values) const {
  for (BasicBlock *BB : Plan.Nest.flow().blocks())
    if (Plan.root().isLoopExiting(BB) && dependsOn(BB->back(), Values))
      return BB->getTerminator();
  return nullptr;
}

bool RunAheadChecker::canRunAhead(Loop &L, const Step &Cut) const {
  SmallVector<Instruction *> Doubtful = Stale;
  if (Cut.Kind == Step::CutAtChange)
    Doubtful.append(Steady);
  else if (Cut.Kind != Step::CutAtOverlap)
    return false;
  // The lane that makes the change could not tell by which exit it had left.
  if (Cut.Kind == Step::CutAtChange &&
      (findExitThatUses(Doubtful) || !L.getUniqueExitBlock()))
    return false;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      if (!Plan.Live.contains(&I) || Plan.operationOf(I) != Operation(&L))
        continue;
      if (isa<StoreInst>(I) ||
          ((needsMask(I) || I.isTerminator()) && dependsOn(I, Doubtful)))
        return false;
    }
  return true;
}

Error RunAheadChecker::check(Instruction &I, const Step &Cut) {
  const Access *A = Plan.Nest.accessOf(I);
  if (!needsMask(I) || (A && isAlwaysInBounds(*A, Plan.Nest.symbols())))
    return Error::success();
  std::string What = (A                 ? "reading " + Names.access(I)
                      : I.isIntDivRem() ? "the division"
                                        : "the call") +
                     onLine(I);
  if (dependsOn(I, Stale))
    return refuse(
        What + " depends on a value that an earlier iteration may overwrite");
  auto RefusePast = [&](const Instruction &Exit) {
    return refuse(What + " could fault in an iteration past the exit" +
                  onLine(Exit));
  };

  bool CanStopAtFault = A ? !A->PrivateTo : I.isIntDivRem();
  if (Cut.Kind == Step::CutAtExit) {
    // The first lane must be sure to get to it.
    if (!CanStopAtFault || !Plan.Nest.flow().precedes(I, *Cut.Test))
      return RefusePast(*Cut.Test);
    Plan.Speculated.insert(&I);
    return Error::success();
  }
  // By these cuts, all lanes that are left are sure to run.
  if (Cut.Kind == Step::CutAtLongLoop || Cut.Kind == Step::CutAtOverlap)
    return Error::success();
  if (Instruction *Exit = findExitThatUses(Stale))
    return RefusePast(*Exit);
  if (!dependsOn(I, Steady) && !findExitThatUses(Steady))
    return Error::success();
  if (!CanStopAtFault)
    return refuse(What + " could fault once a value that it needs has changed");
  Plan.Speculated.insert(&I);
  return Error::success();
}

Error vmcc::checkRunAhead(StripPlan &Plan, OperationGraph &Graph,
                          ArrayRef<const AccessPair *> Conflicts,
                          const SourceNames &Names) {
  RunAheadChecker Checker(Plan, Conflicts, Names);
  for (OperationGraph::Node &N : Graph.nodes()) {
    if (N.isCut() || !Graph.runsBeforeCut(N))
      continue;
    const Step &Cut = Graph.cutNeeding(N);
    auto *I = dyn_cast<Instruction *>(N.operation());
    if (I && !N.IsSerial && !isa<StoreInst>(I)) {
      if (Error E = Checker.check(*I, Cut))
        return E;
      continue;
    }
    if (!I && !N.IsSerial &&
        Checker.canRunAhead(*cast<Loop *>(N.operation()), Cut))
      continue;
    if (N.IsSerial && !Plan.Obstacles.empty())
      return refuse(Plan.Obstacles);
    if (Cut.Pair)
      return refuse({Names.dependence(*Cut.Pair, Cut.Pair->Dependences[0])});
    return refuse(formatv("the test{0} must wait for {1}", onLine(*Cut.Test),
                          I ? "the store to " + Names.access(*I)
                            : "a loop inside this one"));
  }
  return Error::success();
}
