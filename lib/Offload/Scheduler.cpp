// Reorders a nest with isl's scheduler:
//
//   1. Let stored values flow through memory (Reloads.cpp), and totals too
//      (TotalHomes.cpp).
//   2. Find the order that accesses must keep, and give each iteration its own
//      copy of a scratch array (Orderings.cpp).
//   3. Cut the nest into statements (Statements.cpp).
//   4. Ask isl for a schedule whose outer loops are parallel where they can be.
//      That fuses, distributes, interchanges and skews.
//   5. Its outer serial loops go to the launcher, the parallel ones after them
//      to a grid, and the rest to each thread (ScheduleTree.cpp).
//
//   for (i ...)                              for (step ...)
//     for (j ...)                        =>    kernel, grid (i), j = step - i:
//       a[i][j] = a[i-1][j] + a[i][j-1];         a[i][j] = ...;
//
// For as long as the GPU would be far from full, that is tried again: with old
// values read from a copy, with statements split, and with scalars in memory
// (ScalarHomes.cpp).

#include "Scheduler.h"

#include "DeviceCode.h"
#include "Estimate.h"
#include "Parameters.h"
#include "Reloads.h"
#include "ScalarHomes.h"
#include "Schedule.h"
#include "ScheduleGrid.h"
#include "SimpleNest.h"
#include "TotalHomes.h"

#include "llvm/Analysis/LoopInfo.h"

#include <cmath>
#include <isl/options.h>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// The estimates are rough, so a simpler plan gives way only to one that is
/// this many times faster.
static constexpr double MinGain = 2;

/// What no order can beat.
static double findLeastTime(const NestModel &Nest) {
  double Time = LaunchTime;
  for (const Access &A : Nest.accesses())
    if (A.IsWrite && !A.PrivateTo)
      Time += timeOnDevice(guessWork(Nest, Slice(Nest, A.I)), INFINITY);
  return Time;
}

/// With \p KeepsRoot, the root stays outermost, and isl orders one iteration.
static isl::schedule computeTree(const Schedule &Draft, const Orderings &All,
                                 bool KeepsRoot) {
  isl::ctx Context = Draft.Sets->context();
  isl_options_set_schedule_outer_coincidence(Context.get(), 1);
  isl_options_set_schedule_maximize_coincidence(Context.get(), 1);
  isl_options_set_schedule_maximize_band_depth(Context.get(), 1);
  isl_options_set_schedule_whole_component(Context.get(), 0);

  Statements Parts = Draft.Parts;
  isl::union_pw_aff RootRow =
      isl::union_pw_aff::empty(isl::space::unit(Context));
  isl::union_set Instances = isl::union_set::empty(Context);
  for (Statement &S : Parts) {
    isl::pw_aff Row = isl::pw_aff::var_on_domain(
        isl::local_space(S.Instances.space()), isl::dim::set, 0);
    RootRow = RootRow.union_add(Row);
    if (KeepsRoot)
      S.Instances = S.Instances.intersect(Row.bind(getStepName(Context, 0)));
    Instances = Instances.unite(S.Instances);
  }
  isl::union_map Waits = isl::union_map::empty(Context);
  for (const Statement &From : Parts)
    for (const Statement &To : Parts)
      Waits = Waits.unite(findWaits(All, From, To));
  // The C++ interface would copy these, which crashes once isl has given up.
  isl_schedule_constraints *Rules = isl_schedule_constraints_set_context(
      isl_schedule_constraints_on_domain(Instances.release()),
      Draft.Sets->knownAtEntry().release());
  for (auto *Set : {isl_schedule_constraints_set_validity,
                    isl_schedule_constraints_set_coincidence,
                    isl_schedule_constraints_set_proximity})
    Rules = Set(Rules, Waits.copy());
  isl::schedule Tree =
      isl::manage(isl_schedule_constraints_compute_schedule(Rules));
  return KeepsRoot ? Tree.insert_partial_schedule(RootRow) : Tree;
}

/// Whether \p Node, and all below it, has only small coefficients. Large ones
/// string loops together, as in `1000 * i + j`, and could overflow.
static bool isModest(const isl::schedule_node &Node) {
  constexpr long MaxCoefficient = 16;
  bool Modest = true;
  auto CheckPiece = [&](const isl::set &, const isl::aff &Piece) {
    for (isl_dim_type Kind : {isl_dim_param, isl_dim_in})
      for (int Index = 0; Index < isl_aff_dim(Piece.get(), Kind); ++Index)
        Modest &=
            isl::manage(isl_aff_get_coefficient_val(Piece.get(), Kind, Index))
                .abs()
                .cmp_si(MaxCoefficient) <= 0;
    return isl::stat::ok();
  };
  for (int Member = 0; Member < countMembers(Node); ++Member)
    getRow(Node, Member).foreach_pw_aff([&](const isl::pw_aff &Own) {
      return Own.foreach_piece(CheckPiece);
    });
  for (int Child = 0; Child < Node.n_children().release(); ++Child)
    Modest &= isModest(Node.child(Child));
  return Modest;
}

namespace {
class Search {
public:
  explicit Search(const NestPlan &Plan)
      : Plan(Plan), Sets(std::make_shared<IntegerSets>(*Plan.Nest)) {}

  std::optional<Schedule> run();

private:
  bool isGoodEnough() const {
    return Best && Best->Time < MinGain * findLeastTime(*Plan.Nest);
  }
  bool hasNestedSteps() const {
    return any_of(Best->Kernels, [](auto &K) { return K.Steps.size() > 1; });
  }
  void attempt(Schedule Draft, const Orderings &All, bool KeepsRoot);
  void attempt(const Schedule &Draft, const Orderings &All);

  const NestPlan &Plan;
  std::shared_ptr<IntegerSets> Sets;
  std::optional<Schedule> Best;
};
} // namespace

void Search::attempt(Schedule Draft, const Orderings &All, bool KeepsRoot) {
  Draft.Time = Draft.Copies.size() * LaunchTime;
  isl::schedule Tree = computeTree(Draft, All, KeepsRoot);
  if (!Sets->hasFailed() && isModest(Tree.root()) &&
      mapScheduleTree(Tree, All, Draft) && !Sets->hasFailed() &&
      (!Best || MinGain * Draft.Time < Best->Time))
    Best = std::move(Draft);
  Sets->restart();
}

void Search::attempt(const Schedule &Draft, const Orderings &All) {
  const NestModel &Nest = *Plan.Nest;
  auto SuitsDevice = [&](const Statement &S) {
    return !errorToBool(checkDeviceCode(Nest, S.Part, S.Loops));
  };
  if (Draft.Parts.empty() || Sets->hasFailed() ||
      !all_of(Draft.Parts, SuitsDevice))
    return Sets->restart();

  bool IsRootSerial = any_of(All, [&](const Ordering &O) {
    return O.Summary->carrier() == &Nest.root();
  });
  if (IsRootSerial)
    attempt(Draft, All, /*KeepsRoot=*/true);
  // A loop that sweeps the same data again and again is costly to reorder, and
  // that can only gain by skewing it with a wavefront inside.
  bool IsTimeLoop = none_of(Nest.accesses(), [&](const Access &A) {
    return A.IsWrite && movesWithRoot(A, Nest);
  });
  for (const ArrayCopy &Copy : Draft.Copies)
    IsTimeLoop &= !is_contained(Copy.Loops, &Nest.root());
  if (!Best || hasNestedSteps() || !(IsTimeLoop || isGoodEnough()))
    attempt(Draft, All, /*KeepsRoot=*/false);
}

std::optional<Schedule> Search::run() {
  Orderings All = findOrderings(Plan.Arrays, *Sets);
  Schedule Draft{Sets, privatizeArrays(Plan.Arrays, *Sets, All),
                 findStatements(*Sets, All)};
  if (Sets->hasFailed())
    return std::nullopt;
  attempt(Draft, All);

  if (!isGoodEnough()) {
    Orderings Fewer = All;
    std::vector<ArrayCopy> Copies = renameArrays(Plan.Arrays, *Sets, Fewer);
    if (!Copies.empty()) {
      append_range(Copies, Draft.Copies);
      attempt({Sets, Copies, findStatements(*Sets, Fewer)}, Fewer);
    }
  }
  // Pieces add launches, so they are for a nest that has too many already.
  if (Best && hasNestedSteps() && splitStatements(Draft.Parts, All))
    attempt(Draft, All, /*KeepsRoot=*/true);
  return std::move(Best);
}

/// A plan for the nest as it now is. It has a schedule if one was found.
static std::optional<NestPlan> search(Loop &Root,
                                      std::shared_ptr<TotalHomes> Totals,
                                      FunctionAnalyses &Analyses,
                                      const SourceNames &Names) {
  std::optional<NestPlan> Plan =
      expectedToOptional(describeNest(Root, Analyses, Names));
  auto HasHome = [&](PHINode *Result) {
    return Totals && Totals->homeOf(*Result);
  };
  // These have kernels of their own kind, and hide their dependences.
  if (!Plan || !all_of(Plan->Results, HasHome) || !Plan->Bailouts.empty() ||
      any_of(Plan->Arrays.arrays(),
             [](const Array &A) { return A.IsHistogram || A.isScattered(); }))
    return std::nullopt;
  Plan->Homes = std::move(Totals);
  if (std::optional<Schedule> Found = Search(*Plan).run()) {
    Plan->Checks.add(Found->Sets->assumptions());
    if (!errorToBool(addChecks(*Plan)))
      Plan->Reordered = std::make_shared<Schedule>(std::move(*Found));
  }
  return Plan;
}

static std::shared_ptr<TotalHomes>
houseTotals(Loop &Root, FunctionAnalyses &Analyses, const SourceNames &Names) {
  if (Root.getExitBlock() && Root.getExitBlock()->phis().empty())
    return nullptr;
  std::optional<NestPlan> Plan =
      expectedToOptional(describeNest(Root, Analyses, Names));
  return Plan && !Plan->Results.empty() ? TotalHomes::create(*Plan, Names)
                                        : nullptr;
}

static double getTime(const std::optional<NestPlan> &Plan) {
  return Plan && Plan->Reordered ? Plan->Reordered->Time : INFINITY;
}

std::optional<NestPlan> offload::scheduleNest(Loop &Root, const NestPlan *Plain,
                                              double LastResortTime,
                                              FunctionAnalyses &Analyses,
                                              const SourceNames &Names) {
  if (Root.isInnermost() || !Root.isLoopSimplifyForm() ||
      !nameRewrite(Root).empty() ||
      Root.getNumBlocks() > NestModel::MaxBlocks ||
      (Plain && estimateTime(*Plain) < MinGain * findLeastTime(*Plain->Nest)))
    return std::nullopt;
  Reloads ThroughMemory(Root, Analyses);
  // A plain grid merges its totals in parallel.
  std::shared_ptr<TotalHomes> Totals =
      Plain ? nullptr : houseTotals(Root, Analyses, Names);
  std::optional<NestPlan> Plan = search(Root, Totals, Analyses, Names);
  if (!Plan)
    return std::nullopt;
  double ToBeat = Plain ? estimateTime(*Plain) / MinGain
                        : std::min(estimateTimeOfInnerLoops(*Plan->Nest, Names),
                                   MinGain * LastResortTime);

  if (getTime(Plan) >= MinGain * findLeastTime(*Plan->Nest)) {
    ScalarHomes Homes(*Plan->Nest, Namer(Root, Names));
    std::optional<NestPlan> Expanded =
        Homes.empty() ? std::nullopt : search(Root, Totals, Analyses, Names);
    if (getTime(Expanded) < std::min(getTime(Plan) / MinGain, ToBeat)) {
      Homes.keep();
      ThroughMemory.keep();
      return Expanded;
    }
  }
  if (getTime(Plan) >= ToBeat)
    return std::nullopt;
  ThroughMemory.keep();
  return Plan;
}
