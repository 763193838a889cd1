// From the inside out, a loop's best plan is chosen if that is cheaper than the
// best that the loops inside it can do.

#include "Candidates.h"

#include "vmcc/Support/LoopAttributes.h"

#include "Operations.h"
#include "ScalarCost.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;

static cl::opt<bool> IgnoreCost(
    "vmcc-ignore-cost",
    cl::desc("Vectorize the outermost loops that can be, whatever the cost"));

/// An in-order sum is bound by the adder's latency either way. A tie goes to
/// the vector form, whose loads and products are the surer to be hidden.
static constexpr double TieMargin = 1.04;

/// A lane loop starts anew in each strip, and is likely to be underestimated.
static constexpr double PartialMargin = 0.95;

/// So is a very short loop, whose broadcasts still fill whole registers.
static constexpr double ShortLoopMargin = 0.7;

static constexpr unsigned MaxFullUnrolling = 16;

/// Twice the copies of a body must save this share of the cycles.
static constexpr double MinJamGain = 0.1;
static constexpr unsigned MaxJamCopies = 8;
static constexpr unsigned MaxJammedInstructions = 256;
/// Of the eight vector registers, the rest are for a copy's own work.
static constexpr unsigned MaxHeldVectors = 5;

bool Candidate::isChosen() const {
  if (!Plan || IgnoreCost)
    return Plan != nullptr;
  double Margin = Plan->has(Step::Serial)                   ? PartialMargin
                  : Plan->has(Recurrence::OrderedReduction) ? TieMargin
                                                            : 1;
  if (2 * Iterations <= MaxFullUnrolling)
    Margin = ShortLoopMargin;
  return VectorCycles <= OtherCycles * Margin;
}

Candidates::Candidates(ArrayRef<Loop *> Nests, FunctionAnalyses &Analyses,
                       const Machine &Target, const SourceNames &Names)
    : Analyses(Analyses), Target(Target), Names(Names),
      Costs(Target, Analyses) {
  for (Loop *L : Nests)
    choose(*L);
}

Error Candidates::analyze(Loop &L, Candidate &C) {
  if (getBooleanLoopAttribute(&L, loop_attribute::NoVector))
    return refuse("a pragma asks for that");
  if (Error E = NestModel::analyze(L, Analyses,
                                   {.AssumeInvariantLoads = true,
                                    .PrivatizeScratchArrays = true})
                    .moveInto(C.Nest))
    return E;
  Costs.estimateIterations(*C.Nest);
  C.Pairs = findDependences(*C.Nest);
  return Error::success();
}

/// Keeps the plan if it is the best so far. Returns whether another strategy
/// could give another one.
Expected<bool> Candidates::tryStrategy(Candidate &C, Strategy How) {
  auto Plan = planStrips(*C.Nest, C.Pairs, Names, Target.MVL, How);
  if (Error E = Plan ? checkOperations(**Plan, Names) : Plan.takeError())
    return E;
  bool HasAlternative = (*Plan)->shortensStrips(Target.MVL);
  double Cycles = Costs.strips(**Plan);
  if (!C.Plan || Cycles < C.VectorCycles) {
    C.Plan = std::move(*Plan);
    C.VectorCycles = Cycles;
  }
  return HasAlternative;
}

void Candidates::plan(Candidate &C) {
  // If all fail, the last one's reasons are those nearest the source.
  for (Strategy How :
       {Strategy::Align, Strategy::Shorten, Strategy::Distribute}) {
    if (How == Strategy::Align && findTriangles(*C.Nest).empty())
      continue;
    Expected<bool> HasAlternative = tryStrategy(C, How);
    if (!HasAlternative)
      C.Obstacles = takeObstacles(HasAlternative.takeError());
    else if (!*HasAlternative)
      break;
  }
  // That a guess is of no use either is nothing to tell the user.
  if (!C.Plan || C.Plan->has(Step::Serial) || C.Plan->has(Recurrence::Hold))
    consumeError(tryStrategy(C, Strategy::Speculate).takeError());
  assert((C.Plan || !C.Obstacles.empty()) && "a refusal must have a reason");
}

static bool mayBeUnrolled(const Loop &L) {
  return !getBooleanLoopAttribute(&L, loop_attribute::NoVector) &&
         !(hasUnrollTransformation(&L) & TM_Disable) &&
         !(hasUnrollAndJamTransformation(&L) & TM_Disable);
}

void Candidates::considerJam(Loop &L, Candidate &C) {
  if (C.Nest->innerLoops().size() != 1 || !mayBeUnrolled(L))
    return;
  const Candidate &Inner = ByLoop.at(L.getSubLoops().front());
  if (!Inner.isWhollyVector() ||
      any_of(Inner.Plan->Recurrences, [](const Recurrence &R) {
        return R.Kind != Recurrence::Reduction;
      }))
    return;

  double Unjammed = C.OtherCycles;
  for (unsigned Copies = 2;
       Copies <= MaxJamCopies &&
       Copies * Inner.Plan->Live.size() <= MaxJammedInstructions;
       Copies *= 2) {
    std::optional<JamPlan> Jam = planJam(*C.Nest, C.Pairs, Copies);
    if (!Jam || Jam->HeldValues + Copies * Inner.Plan->Recurrences.size() >
                    MaxHeldVectors)
      return;
    double Cycles = Unjammed - Costs.savedByJam(*Jam, *Inner.Plan);
    if (Cycles < C.OtherCycles * (1 - MinJamGain)) {
      C.OtherCycles = Cycles;
      C.Jam.emplace(std::move(*Jam));
    }
  }
}

void Candidates::choose(Loop &L) {
  Candidate &C = ByLoop[&L];
  C.Obstacles = takeObstacles(analyze(L, C));
  auto [Issue, Recurrence, Latency] =
      estimateScalarCost(L, C.Nest.get(), C.Pairs, Analyses, Target);
  double Iteration = std::max(Issue, Recurrence);
  for (Loop *Inner : L) {
    choose(*Inner);
    Iteration += ByLoop[Inner].cycles();
  }
  C.Iterations = Costs.iterationsOf(L);
  C.OtherCycles = C.Iterations * Iteration;
  // A short loop is unrolled whole, and merges with the code around it. One of
  // unknown count also waits in the groups that run what unrolling leaves over.
  unsigned Count = Analyses.SE.getSmallConstantTripCount(&L);
  if (Count == 0 || Count > MaxFullUnrolling)
    C.OtherCycles += Target.LoopOverhead + (Count == 0 ? 2 : 1) * Latency;
  if (C.Nest) {
    considerJam(L, C);
    plan(C);
  }
  if (C.Plan && C.Plan->mayGiveUp() && !IgnoreCost)
    C.Plan->UsefulLength = Costs.usefulLength(*C.Plan, Iteration);
  Costs.setBestCycles(L, C.cycles());
}
