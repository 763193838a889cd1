// Makes a StripPlan:
//
//   1. Build the operation graph, and apply remedies until no cycle can be
//      broken. A recurrence that is caught in a cycle becomes serial.
//   2. Check that what runs ahead of a cut can do no harm.
//   3. Order the graph into steps, and find what varies from lane to lane.
//
//   a[i] = b[i-1] + c[i];          load c; multiply; store b;
//   b[i] = c[i] * c[i];      =>    load b; add; store a

#include "Cuts.h"
#include "Lanes.h"
#include "MemoryOrder.h"
#include "OperationGraph.h"
#include "SharedAccesses.h"
#include "Transformations.h"
#include "vmcc/Plan/SourceNames.h"
#include "vmcc/Plan/StripPlan.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;

/// The stack that the copies of one private array may take.
static constexpr int64_t MaxPrivateBytes = int64_t(256) << 10;

namespace {

class Planner {
public:
  Planner(StripPlan &Plan, const SourceNames &Names, Strategy How)
      : Plan(Plan), Nest(Plan.Nest), Root(Plan.root()), Names(Names), How(How),
        Memory(Plan, How) {}
  Error run();

private:
  Error checkShape() const;
  void findClosedForms();
  void classify();
  void buildGraph(bool CutsLongLoops);
  bool serializeCaughtRecurrences();
  void serializeStoresOfSerialValues();
  void explainSerialSteps();
  Error checkSerialSteps() const;

  StripPlan &Plan;
  const NestModel &Nest;
  Loop &Root;
  const SourceNames &Names;
  Strategy How;
  MemoryOrder Memory;
  std::optional<OperationGraph> Graph;
  SmallVector<Carried> Phis;
  /// The recurrences that have been found in a cycle.
  SmallPtrSet<Value *, 4> Caught;
};

} // namespace

Error Planner::checkShape() const {
  for (Loop *Inner : Nest.innerLoops()) {
    SmallVector<BasicBlock *> Exits;
    Inner->getExitBlocks(Exits);
    if (Exits.empty() || any_of(Exits, [&](BasicBlock *BB) {
          return Nest.analyses().LI.getLoopFor(BB) != Inner->getParentLoop();
        }))
      return refuse("a loop inside it is left by a jump out of both");
  }
  if (Root.hasNoExitBlocks())
    return refuse("it never ends");
  for (const Access &A : Nest.accesses()) {
    auto *Array = dyn_cast<AllocaInst>(Nest.symbols()[A.Base].V);
    if (A.PrivateTo &&
        getPrivateStride(*Array) > MaxPrivateBytes / Plan.MaxLength)
      return refuse(formatv("a copy of {0} for each element would take more "
                            "than {1} KiB of stack",
                            Names.variable(*Array), MaxPrivateBytes >> 10));
  }
  return Error::success();
}

void Planner::findClosedForms() {
  IterationSpace &Space = Nest.space();
  for (Loop *L : Nest.loops())
    for (PHINode &Phi : L->getHeader()->phis())
      if (std::optional<Induction> IV = Space.inductionOf(Phi))
        Plan.ClosedForms[&Phi] = IV->Form;
  if (Plan.isSearch())
    return;

  for (PHINode &Phi : Root.getExitBlock()->phis()) {
    auto *I = dyn_cast<Instruction>(Phi.getIncomingValue(0));
    if (!I || !Root.contains(I) || Plan.inductionOf(I))
      continue;
    Polynomial Form = I->getType()->isIntOrPtrTy() && !isa<PHINode>(I)
                          ? Space.bitsOf(I)
                          : Polynomial::invalid();
    if (Nest.symbols().isAffine(Form))
      Plan.ClosedForms[I] = Form;
    else
      Plan.Results.push_back(I);
  }
}

static void takeAsSteady(Recurrence &R, const NestModel &Nest) {
  std::optional<int64_t> Step = guessUsualStep(R, Nest);
  if (!Step)
    return;
  R.Kind = Recurrence::Steady;
  R.Step = Step == 0 ? std::nullopt : Step;
}

void Planner::classify() {
  SmallVector<Carried> Values(Memory.forwardedLoads());
  Values.append(Phis);
  Plan.Recurrences = classifyRecurrences(
      Nest, Values, getBooleanLoopAttribute(&Root, loop_attribute::Reassociate),
      /*CanStopAtNaN=*/true);
  for (Recurrence &R : Plan.Recurrences) {
    if (Caught.contains(R.Value.Current))
      R.Kind = Recurrence::Serial;
    else if (Caught.contains(R.Key))
      R.Kind = Recurrence::LastValue;
    else if (How == Strategy::Speculate &&
             (R.Kind == Recurrence::Serial || R.Kind == Recurrence::Hold))
      takeAsSteady(R, Nest);
  }
}

void Planner::buildGraph(bool CutsLongLoops) {
  std::vector<Cut> Cuts = findCuts(Plan, Memory.conflicts(), CutsLongLoops);
  SmallVector<Instruction *> Needed;
  if (!Plan.isSearch())
    Needed = Plan.Results;
  for (const Cut &C : Cuts)
    Needed.append(C.Inputs);
  findLive(Plan, Needed);

  Graph.emplace(Plan);
  for (const Cut &C : Cuts)
    Graph->addCut(C.Test, C.Inputs);
  Memory.addEdges(*Graph);
  Graph->findCycles();
}

bool Planner::serializeCaughtRecurrences() {
  auto InCycle = [&](Instruction *I) {
    OperationGraph::Node *N = Graph->nodeOf(*I);
    return N && N->IsSerial;
  };
  bool Changed = false;
  for (const Recurrence &R : Plan.Recurrences)
    if (R.Kind != Recurrence::Serial &&
        (InCycle(R.Value.Current) || any_of(R.Chain, InCycle))) {
      Caught.insert(R.Value.Current);
      if (R.Kind == Recurrence::Companion)
        Caught.insert(R.Key);
      Changed = true;
    }
  return Changed;
}

/// Such a store would only copy the value out of a scratch array.
void Planner::serializeStoresOfSerialValues() {
  for (OperationGraph::Node &N : Graph->nodes()) {
    auto *I = N.isCut() ? nullptr : dyn_cast<Instruction *>(N.operation());
    auto *Stored = isa_and_nonnull<StoreInst>(I)
                       ? dyn_cast<Instruction>(I->getOperand(0))
                       : nullptr;
    if (Stored && Plan.Live.contains(Stored))
      N.IsSerial |= Graph->nodeOf(*Stored)->IsSerial;
  }
}

void Planner::explainSerialSteps() {
  Plan.Obstacles = Memory.explainCycles(*Graph, Names);
  for (const Recurrence &R : Plan.Recurrences) {
    if (R.Kind != Recurrence::Serial || isa<LoadInst>(R.Value.Current))
      continue;
    auto *Next = dyn_cast<Instruction>(R.Value.Next);
    Plan.Obstacles.push_back(
        {formatv("{0} is computed{1} from its value in the iteration before",
                 Names.variable(*R.Value.Current), Next ? onLine(*Next) : "")});
  }
  bool ReassociationHelps = any_of(Plan.Recurrences, [&](const Recurrence &R) {
    return R.Kind == Recurrence::Serial && R.NeedsReassociation &&
           !Caught.contains(R.Value.Current);
  });
  if (ReassociationHelps && !Plan.Obstacles.empty())
    Plan.Obstacles.back().Advice = ReassociationAdvice;
}

Error Planner::checkSerialSteps() const {
  if (!Plan.has(Step::Serial))
    return Error::success();
  // A lane loop follows only scalar branches.
  bool HasIrregularLoop = any_of(Nest.innerLoops(), [](Loop *Inner) {
    return Inner->getExitingBlock() != Inner->getLoopLatch();
  });
  bool HasParallelWork = any_of(Plan.Steps, [&](const Step &S) {
    if (S.Kind != Step::Parallel)
      return false;
    Instruction *I = S.instruction();
    return !I || (!isa<LoadInst, CastInst>(I) && Plan.Varying.contains(I));
  });
  if (HasIrregularLoop || !HasParallelWork || !Plan.Skews.empty())
    return refuse(Plan.Obstacles);
  return Error::success();
}

Error Planner::run() {
  if (Error E = checkShape())
    return E;
  findClosedForms();
  Phis = findCarriedPhis(Nest);
  for (Carried &Phi : Phis)
    Phi.FinalStore = Memory.sinkStoreOf(*Phi.Next);
  for (bool Again = true; Again;) {
    classify();
    buildGraph(/*CutsLongLoops=*/true);
    Again = Memory.breakCycles(*Graph) || serializeCaughtRecurrences();
  }
  if (How == Strategy::Speculate && !Plan.has(Recurrence::Steady))
    return refuse("it has no value that seldom changes");
  explainSerialSteps();
  if (errorToBool(checkRunAhead(Plan, *Graph, Memory.conflicts(), Names))) {
    buildGraph(/*CutsLongLoops=*/false);
    if (Error E = checkRunAhead(Plan, *Graph, Memory.conflicts(), Names))
      return E;
  }

  serializeStoresOfSerialValues();
  Plan.Steps = Graph->schedule();
  findVarying(Plan);
  if (Error E = checkSerialSteps())
    return E;

  shareAccesses(Plan, Memory);
  Plan.Checks.add(Nest.assumptions());
  Memory.commit();
  findCountGuards(Plan);
  if (Plan.Checks.all().size() > RuntimeChecks::MaxChecks)
    return refuse(formatv("it would need more than {0} run-time checks",
                          RuntimeChecks::MaxChecks),
                  "declare its pointers `restrict` if they never overlap");
  Plan.Transformations = nameTransformations(Plan);
  return Error::success();
}

Expected<std::unique_ptr<StripPlan>>
vmcc::planStrips(const NestModel &Nest, ArrayRef<AccessPair> Pairs,
                 const SourceNames &Names, unsigned MaxLength, Strategy How) {
  auto Plan = std::make_unique<StripPlan>(Nest, Pairs, MaxLength);
  if (std::optional<int> Safe =
          getOptionalIntLoopAttribute(&Nest.root(), loop_attribute::SafeLength))
    Plan->MaxLength = std::clamp<unsigned>(*Safe, 1, MaxLength);
  if (How == Strategy::Align)
    for (Loop *Triangle : findTriangles(Nest))
      Plan->Skews[Triangle] = 1;
  if (Error E = Planner(*Plan, Names, How).run())
    return E;
  if (Plan->MaxLength < MaxLength)
    Plan->Transformations.emplace_back("strips no longer than a dependence");
  return Plan;
}
