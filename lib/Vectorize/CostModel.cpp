// A strip takes as many chimes as its busiest unit has work, stretched by bank
// conflicts, unless it is so short that start-up and issue take longer. Cuts,
// in-order sums and lane loops stall the machine and add to that.

#include "CostModel.h"

#include "Operations.h"
#include "ScalarCost.h"
#include "vmcc/Machine/Banks.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Instructions.h"

#include <cmath>

using namespace llvm;
using namespace vmcc;

/// Guesses for a loop whose count is known only at run time, and for one whose
/// count depends on the data, such as the row of a sparse matrix.
static constexpr double UnknownIterations = 256;
static constexpr double DataDependentIterations = 12;

static constexpr double CyclesPerCheck = 5;
static constexpr double CyclesPerChangeTest = 25;
/// For working out the next length, and whether to go on.
static constexpr double CyclesPerCut = 25;
/// What handing a lane's arguments and result through memory adds to a call.
static constexpr double LaneCallCycles = 24;
/// For each lane's value that enters or leaves a lane loop.
static constexpr double CyclesPerCrossing = 2;
/// Cycles for each element of an indexed access, when its indices are random.
static constexpr double IndexedAccessPenalty = 2;
/// Likewise for a stride that is known only at run time.
static constexpr double UnknownStridePenalty = 1.5;
/// The share of the lanes that run an inner loop which they leave one by one.
static constexpr double LaneUtilization = 0.5;

/// Whether what the nest loads decides how often \p L runs.
static bool dependsOnData(const Loop &L, const NestModel &Nest) {
  const SCEV *Count = Nest.analyses().SE.getBackedgeTakenCount(&L);
  return isa<SCEVCouldNotCompute>(Count) ||
         SCEVExprContains(Count, [&](const SCEV *Part) {
           const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
           return Leaf && isa<LoadInst, PHINode>(Leaf->getValue()) &&
                  !Nest.root().isLoopInvariant(Leaf->getValue());
         });
}

void CostModel::estimateIterations(const NestModel &Nest) {
  const SymbolTable &Symbols = Nest.symbols();
  for (Loop *L : Nest.loops()) {
    const LoopBound *Bound = Nest.space().boundOf(*L);
    double Expected = Bound || L == &Nest.root() || !dependsOnData(*L, Nest)
                          ? UnknownIterations
                          : DataDependentIterations;
    if (std::optional<int64_t> Last =
            Symbols[Symbols.counterOf(*L)].Range.Max) {
      double Most = static_cast<double>(*Last) + 1;
      Expected =
          Bound && Bound->Span.asConstant() ? Most : std::min(Expected, Most);
    }
    if (Bound && !Symbols.isInvariant(Bound->Span))
      Expected = std::max(Expected / 2, 1.0);
    Iterations.try_emplace(L, Expected);
  }
}

double CostModel::iterationsOf(const Loop &L) const {
  return Iterations.lookup_or(&L, UnknownIterations);
}

double CostModel::latencyOf(const Instruction &I) const {
  if (isLongCall(I))
    return ScalarCallCycles;
  std::optional<Unit> RunsOn = getUnit(I);
  if (!RunsOn || isa<PHINode, StoreInst, GetElementPtrInst>(I))
    return 0;
  bool IsSimple = RunsOn == Unit::Integer || RunsOn == Unit::Logical ||
                  isa<ICmpInst, SwitchInst>(I);
  return IsSimple ? 1 : Target.startup(*RunsOn);
}

/// One pass over the body of a loop of the plan, for all lanes.
class CostModel::StripCost {
public:
  StripCost(const CostModel &Model, const StripPlan &Plan, unsigned Length)
      : Model(Model), Target(Model.Target), Plan(Plan), Length(Length),
        Chime(std::ceil(double(Length) / Target.Lanes) + Target.DeadTime) {}

  void add(const Step &S);
  double cycles() const;
  /// What starting and finishing the recurrences takes, once.
  double Setup = 0;
  /// What the first strip does before an in-order sum can begin.
  double Filling = 0;
  /// Where the loads are the slower, what the last strip's sum takes after
  /// them.
  double Draining = 0;
  double AccessShare = 1;

private:
  void occupy(Unit U, double Chimes) {
    Busy[unsigned(U)] += Chimes * Chime / Target.unitCount(U);
    Slots += Chimes;
  }
  void addInstruction(Instruction &I);
  void addAccess(const Access &A);
  void addRecurrence(const Recurrence &R);
  void addLoop(Loop &L);
  void addLaneLoop(ArrayRef<Operation> Operations);

  const CostModel &Model;
  const Machine &Target;
  const StripPlan &Plan;
  unsigned Length;
  double Chime;
  std::array<double, NumUnits> Busy = {};
  double Slots = ScalarLoopOverhead;
  double Path = 0;
  double Stalls = 0;
  DenseMap<const Instruction *, double> Ready;
  SmallPtrSet<const Value *, 2> Winners;
};

double CostModel::StripCost::cycles() const {
  return std::max(*max_element(Busy), Slots + Path) + Stalls;
}

void CostModel::StripCost::addAccess(const Access &A) {
  LaneShape Shape = Plan.shapeOf(A);
  double Cycles = Chime;
  if (Shape.IsIndexed) {
    occupy(Unit::Integer, 1);
    Cycles *= IndexedAccessPenalty;
  } else if (std::optional<int64_t> Stride = Shape.Stride.asConstant()) {
    Cycles = static_cast<double>(countAccessCycles(Target, *Stride, Length));
  } else {
    Cycles *= UnknownStridePenalty;
  }
  occupy(Unit::Memory, AccessShare * Cycles / Chime);
  if (Shape.IsIndexed && any_of(Plan.Watched, [&](const AccessPair *Pair) {
        return &Pair->reader() == &A;
      }))
    occupy(Unit::Integer, 1);
}

void CostModel::StripCost::addRecurrence(const Recurrence &R) {
  if (R.Kind == Recurrence::Steady)
    return occupy(Unit::Integer, R.Step ? 2 : 0);
  // However short the loop, it starts by filling a whole register.
  if (R.Kind == Recurrence::Scan || R.Kind == Recurrence::Hold)
    Setup += double(Target.MVL) / Target.Lanes;
  if (R.isPrivatizable()) {
    bool IsReduction = R.Kind == Recurrence::Reduction;
    // Finding the lane that won takes several passes, which companions share.
    double Passes = IsReduction || R.Kind == Recurrence::Extreme ? 1 : 0;
    if (Passes == 0 && Winners.insert(R.Key ? R.Key : R.Value.Current).second)
      Passes = 3;
    bool HasVector = !Plan.closedUpdateOf(R);
    Setup += HasVector * Chime + Passes * (Chime + Target.StartupLoad);
    // Its stamps, which a companion shares.
    occupy(Unit::Logical, IsReduction || R.Key ? 0 : 1);
    return;
  }
  if (R.Kind == Recurrence::OrderedReduction) {
    // Several terms are interleaved through memory.
    double Terms = count_if(R.Chain, IsaPred<BinaryOperator>);
    occupy(Unit::Memory, Terms > 1 ? 2 * Terms : 0);

    Unit Adder = R.Operation == RecurKind::FMul ? Unit::Multiply : Unit::Add;
    double Adding = Terms * Length * Target.startup(Adder);
    Busy[unsigned(Adder)] += Adding;
    // The other units go on meanwhile, except at one end of the loop.
    if (Busy[unsigned(Unit::Memory)] > Adding)
      Draining += Adding;
    else
      Filling += Busy[unsigned(Unit::Memory)];
    return;
  }
  // The next strip waits for the last lane.
  Path += Chime;
  occupy(Unit::Logical, 1);
  if (R.Kind == Recurrence::Hold)
    Stalls += 2 * (Chime + Target.StartupLoad);
  if (R.Kind != Recurrence::Scan)
    return;
  auto IsUniform = [&](Value *V) {
    return R.inChain(V) || !Plan.Varying.contains(V);
  };
  bool HasFixedStep = all_of(drop_begin(R.Chain), [&](Instruction *I) {
    return !isa<PHINode>(I) && all_of(I->operands(), IsUniform);
  });
  bool IsCounter =
      R.Operation == RecurKind::Add &&
      (HasFixedStep || (R.Value.Current->getType()->isIntOrPtrTy() &&
                        any_of(drop_begin(R.Chain), [](Instruction *I) {
                          return !getChoices(I).empty();
                        })));
  if (IsCounter || R.Step)
    return;
  if (R.hasConstantLinks()) {
    // Its second table.
    Setup += double(Target.MVL) / Target.Lanes + Target.StartupLoad;
    Path += Chime;
    occupy(Unit::Multiply, 1);
    return occupy(R.Value.Current->getType()->isIntegerTy() ? Unit::Integer
                                                            : Unit::Add,
                  1);
  }
  // Little else fits between the rounds, each of which needs the one before.
  double Rounds = Log2_32_Ceil(Plan.MaxLength);
  Stalls +=
      (R.Operation == RecurKind::Mul ? 2 * Rounds - 2 : Rounds - 1) * Chime;
  Path += Rounds * (Target.StartupAdd + 2);
}

void CostModel::StripCost::addInstruction(Instruction &I) {
  double Start = 0;
  for (Instruction *Input : Plan.inputsOf(I))
    Start = std::max(Start, Ready.lookup(Input));
  double Latency = Model.latencyOf(I);
  std::optional<Unit> RunsOn = getUnit(I);
  if (const Recurrence *R = Plan.recurrenceOf(&I)) {
    addRecurrence(*R);
  } else if (!Plan.Varying.contains(&I) ||
             any_of(Plan.Recurrences, [&](const Recurrence &Other) {
               return Other.inChain(&I) && Plan.closedUpdateOf(Other);
             })) {
    ++Slots;
  } else if (Plan.isMadeElsewhere(I)) {
    occupy(Unit::Logical, isa<StoreInst>(I));
  } else if (const Access *A = Plan.Nest.accessOf(I)) {
    addAccess(*A);
    Slots += 2;
  } else if (getMathFunction(I)) {
    Stalls += VectorMathChimes * Chime;
  } else if (lacksVectorForm(I)) {
    // Even a call that no lane makes has to wait for its mask.
    Stalls += isLongCall(I) ? Length * (Latency + LaneCallCycles) : Chime;
  } else if (RunsOn && !(isa<PHINode>(I) && I.getNumOperands() == 1) &&
             !Model.Analyses.LI.isLoopHeader(isa<PHINode>(I) ? I.getParent()
                                                             : nullptr)) {
    occupy(*RunsOn, 1);
    if (!Target.Chaining)
      Latency += Chime;
  }
  Ready[&I] = Start + Latency;
  Path = std::max(Path, Start + Latency);
}

void CostModel::StripCost::addLoop(Loop &L) {
  StripCost Iteration(Model, Plan, Length);
  for (BasicBlock *BB : Plan.Nest.flow().blocks()) {
    Loop *Owner = Model.Analyses.LI.getLoopFor(BB);
    if (Owner->getParentLoop() == &L && Owner->getHeader() == BB)
      Iteration.addLoop(*Owner);
    for (Instruction &I : *BB)
      if (Owner == &L && Plan.Live.contains(&I) &&
          Plan.operationOf(I) != Operation(&I))
        (Plan.SunkStores.contains(&I) ? *this : Iteration).addInstruction(I);
  }

  double Count = Model.iterationsOf(L);
  Lockstep Mode = Plan.lockstepOf(L);
  if (int64_t Delay = Plan.isWavefront(L) ? Plan.Skews.lookup(&L) : 0) {
    // Each wavefront waits for the stores of the one before.
    Count += static_cast<double>(Delay) * (Length - 1);
    Iteration.Stalls += Target.StartupStore + Target.StartupLoad;
  } else if (Mode != Lockstep::Uniform) {
    Count /= LaneUtilization;
  }
  if (Mode == Lockstep::Divergent)
    Iteration.Stalls += Chime + Target.StartupAdd;
  Stalls += Count * Iteration.cycles();
}

void CostModel::StripCost::addLaneLoop(ArrayRef<Operation> Operations) {
  SmallDenseSet<Instruction *> Members;
  double Iteration = 0;
  for (Operation Op : Operations) {
    if (auto *L = dyn_cast<Loop *>(Op))
      Iteration += Model.BestCycles.lookup(L);
    else
      Members.insert(cast<Instruction *>(Op));
  }
  // Values cross between the vectors and the lane loop one at a time.
  double Crossings = 0;
  for (const Instruction *User : Plan.Live)
    for (Instruction *Input : Plan.inputsOf(const_cast<Instruction &>(*User)))
      Crossings += Members.contains(User) != Members.contains(Input) &&
                   Plan.Varying.contains(Input);
  ScalarCost Own =
      estimateScalarCost(Plan.root(), &Plan.Nest, Plan.Pairs, Model.Analyses,
                         Target, [&](auto &I) { return Members.contains(&I); });
  Iteration +=
      std::max(Own.Issue + CyclesPerCrossing * Crossings, Own.Recurrence);
  Stalls += Length * Iteration + Target.StartupStore + Target.StartupLoad;
}

void CostModel::StripCost::add(const Step &S) {
  if (S.Kind == Step::Serial)
    return addLaneLoop(S.Operations);
  if (S.Kind == Step::CutAtConflict && Plan.findMeeting(*S.Pair)) {
    Slots += CyclesPerCheck;
    return;
  }
  // The test follows its operands, and then the new value is picked out.
  if (S.Kind == Step::CutAtChange) {
    Stalls += Chime / 2 + CyclesPerChangeTest;
    return;
  }
  if (S.Kind != Step::Parallel) {
    // Nothing can issue until the new length is known.
    Stalls += (S.Kind == Step::CutAtConflict ? 2 : 1) * Chime +
              Target.StartupLoad + Target.StartupAdd;
    return;
  }
  if (auto *L = dyn_cast<Loop *>(S.Operations.front()))
    addLoop(*L);
  else
    addInstruction(*cast<Instruction *>(S.Operations.front()));
}

double CostModel::strips(const StripPlan &Plan, double AccessShare) const {
  double Count = iterationsOf(Plan.root());
  double Strips = std::ceil(Count / Plan.MaxLength);
  double Length = Count / Strips;
  // That many random numbers are records, and each wastes a part of its strip.
  if (Plan.has(Step::CutAtChange)) {
    Strips += std::log(Count);
    Length = (Length + Count / Strips) / 2;
  }
  StripCost Strip(*this, Plan, std::ceil(Length));
  Strip.AccessShare = AccessShare;
  for (const Step &S : Plan.Steps)
    Strip.add(S);
  // Of several strips the first is the short one.
  return Target.LoopOverhead + CyclesPerCheck * Plan.Checks.all().size() +
         Strip.Setup + Strip.Filling / std::min(Strips, 2.0) + Strip.Draining +
         Strips * Strip.cycles();
}

unsigned CostModel::usefulLength(const StripPlan &Plan,
                                 double IterationCycles) const {
  // Little of the next strip can start before a changed value is known.
  double Cutting = CyclesPerCut * (Plan.has(Step::CutAtChange) ? 3 : 1);
  unsigned Length = StripPlan::MinUsefulLength;
  for (; 2 * Length < Plan.MaxLength; Length += Length / 4) {
    // What comes before the cut runs for twice the lanes of the strip before.
    StripCost Strip(*this, Plan, 2 * Length);
    for (const Step &S : Plan.Steps)
      Strip.add(S);
    if (Strip.cycles() + Cutting <= Length * IterationCycles)
      break;
  }
  return Length;
}

double CostModel::savedByJam(const JamPlan &Jam, const StripPlan &Inner) const {
  const Loop &Root = Jam.Nest.root();
  double Rows = iterationsOf(Root);
  double LeftOver = Jam.Nest.space().lastIterationOf(Root)->asConstant()
                        ? std::fmod(Rows, Jam.Copies)
                        : std::min(Rows, (Jam.Copies - 1) / 2.0);
  return (Rows - LeftOver) * (strips(Inner) - strips(Inner, Jam.AccessShare)) -
         CyclesPerCheck * double(Jam.Checks.all().size());
}
