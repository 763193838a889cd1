// Says why a plan is legal, or what keeps part of it serial.

#include "Explain.h"

#include "Operations.h"
#include "SparseBlocks.h"
#include "vmcc/Plan/Parallelism.h"
#include "vmcc/Plan/SourceNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;

static std::string explainRecurrence(const Recurrence &R,
                                     const SourceNames &Names) {
  static constexpr StringLiteral Roles[] = {
      " only carries a value into the next iteration",
      " is a reduction",
      " is a reduction that keeps its order",
      " only keeps the last value that it is given",
      " is a minimum or maximum",
      " only marks where an extreme is",
      " only holds the last value that it is given",
      " is a running total",
      " is serial",
      " is likely to change seldom, and a strip ends where it does"};
  StringRef Role = Roles[R.Kind];
  if (R.Kind == Recurrence::Scan && R.Operation == RecurKind::Mul)
    Role = " is a linear recurrence";
  if (R.Kind == Recurrence::Steady && R.Step)
    Role = " counts on, and a strip ends where it wraps around";
  return Names.variable(*R.Value.Current) + Role.str();
}

/// How the strips honour what one iteration leaves in memory for a later one.
static std::string explainMemory(const StripPlan &Plan,

                                 const SourceNames &Names) {
  for (const Step &S : Plan.Steps)
    if (S.Kind == Step::CutAtConflict)
      return "a strip ends where " + Names.access(*S.Pair->Second->I) +
             " meets a later iteration";
  for (const AccessPair &Pair : Plan.Pairs)
    for (const Dependence &D : Pair.Dependences)
      if (Pair.Relation != AccessPair::DifferentPointers &&
          D.carrier() == &Plan.root() && D.Distances[0].Min <= Plan.MaxLength &&
          !Plan.recurrenceOf(Pair.First->I) &&
          !is_contained(Plan.Watched, &Pair) &&
          Plan.Live.contains(Pair.Second->I) &&
          !isVouchedFor(Plan.root(), Pair, D))
        return "the strips keep the order in which " +
               Names.dependence(Pair, D).Reason;
  return "";
}

static std::string explainSuccess(const StripPlan &Plan,

                                  const SourceNames &Names) {
  std::vector<std::string> Clauses;
  if (Plan.has(Step::CutAtExit))
    Clauses.emplace_back(
        "a strip can test for the exit before it has any effect");
  for (const Recurrence &R : Plan.Recurrences)
    if (!Plan.mirrorsKey(R))
      addOnce(Clauses, explainRecurrence(R, Names));
  addOnce(Clauses, explainMemory(Plan, Names));
  if (Clauses.empty())
    Clauses.emplace_back("its iterations are independent");
  if (!Plan.Checks.all().empty() || !Plan.Watched.empty())
    Clauses.back() += ", given the run-time checks";
  return join(Clauses, ", and ");
}

static SmallVector<const CallInst *> findLaneCalls(const StripPlan &Plan) {
  SmallVector<const CallInst *> Calls;
  for (BasicBlock *BB : Plan.Nest.flow().blocks())
    for (Instruction &I : *BB)
      if (lacksVectorForm(I) && Plan.Live.contains(&I) &&
          Plan.Varying.contains(&I))
        Calls.push_back(cast<CallInst>(&I));
  return Calls;
}

std::vector<Obstacle> vmcc::findSerialWork(const StripPlan &Plan) {
  std::vector<Obstacle> Obstacles;
  if (Plan.has(Step::Serial))
    Obstacles = Plan.Obstacles;
  for (const CallInst *Call : findLaneCalls(Plan))
    if (!isRare(*Call->getParent()))
      Obstacles.push_back(
          {"it " + describeCall(*Call) + ", which has no vector form",
           adviseOnCall(*Call)});
  return Obstacles;
}

Decision vmcc::explainPlan(const StripPlan &Plan, const SourceNames &Names) {
  Decision D;
  if (std::vector<Obstacle> Serial = findSerialWork(Plan); !Serial.empty()) {
    D = explainRefusal(Serial);
    D.Outcome = Verdict::Partial;
  } else {
    D = {Verdict::Vector, explainSuccess(Plan, Names)};
  }
  D.Transformations = Plan.Transformations;
  if (hasSparseBlock(Plan))
    D.Transformations.emplace_back("compression of a sparse mask");
  if (!findLaneCalls(Plan).empty())
    D.Transformations.emplace_back("calls lane by lane");
  D.Checks = Plan.Checks.describe(Names);
  for (const AccessPair *Pair : Plan.Watched)
    addOnce(D.Checks, describeCheck({.Kind = Assumption::FarApart,
                                     .First = Pair->First->I,
                                     .Second = Pair->Second->I},
                                    Names));
  if (Plan.has(Recurrence::OrderedReduction))
    addOnce(D.Advice, ReassociationAdvice.str());
  return D;
}
