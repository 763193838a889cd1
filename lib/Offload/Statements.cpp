// Cuts a nest into statements:
//
//   1. Each store starts as one, with as many loops as no value crosses.
//      Neighbours that would each run the same inner loop start together.
//   2. Running the statements in the source's order may break a dependence,
//      since each repeats the loads that it shares. Where it does, statements
//      are joined, or take a loop inside, until it no longer does.

#include "Statements.h"

#include "vmcc/Support/LoopAttributes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

#include <isl/constraint.h>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// The scheduler's time grows steeply with their number.
static constexpr size_t MaxStatements = 24, MaxPlanes = 2;

/// Whether \p Part can run any one iteration of \p L on its own.
static bool canPickIteration(const Loop &L, const Slice &Part,
                             const IntegerSets &Sets) {
  const NestModel &Nest = Sets.nest();
  auto IsNeeded = [&](PHINode &Phi) { return Part.contains(&Phi); };
  auto IsCarried = [&](PHINode &Phi) {
    std::optional<Induction> Steps = Nest.space().inductionOf(Phi);
    return IsNeeded(Phi) && !(Steps && Nest.symbols().isInvariant(Steps->Step));
  };
  auto IsSharedInside = [&](const Access &A) {
    return A.PrivateTo && Part.contains(A.I) && !L.contains(A.PrivateTo);
  };
  // Every iteration would repeat a loop that stands beside this one.
  auto IsBeside = [&](const Loop *Other) {
    return Part.contains(*Other) && !Other->contains(&L) && !L.contains(Other);
  };
  return Sets.isCounted(L) &&
         !getBooleanLoopAttribute(&L, loop_attribute::NoVector) &&
         none_of(L.getExitBlock()->phis(), IsNeeded) &&
         none_of(L.getHeader()->phis(), IsCarried) &&
         none_of(Nest.accesses(), IsSharedInside) &&
         none_of(Nest.loops(), IsBeside);
}

static std::optional<Statement> makeStatement(ArrayRef<Instruction *> Stores,
                                              size_t MaxLoops,
                                              IntegerSets &Sets) {
  FunctionAnalyses &Analyses = Sets.nest().analyses();
  BasicBlock *Anchor = Stores.front()->getParent();
  for (Instruction *Store : Stores)
    Anchor = Analyses.DT.findNearestCommonDominator(Anchor, Store->getParent());
  Slice Part(Sets.nest(), Stores);
  IntegerSets::LoopList Loops =
      Sets.loopsDownTo(Analyses.LI.getLoopFor(Anchor));
  size_t Depth = 0;
  while (Depth < std::min(Loops.size(), MaxLoops) &&
         Loops[Depth]->contains(Stores.back()) &&
         canPickIteration(*Loops[Depth], Part, Sets))
    ++Depth;
  if (Depth == 0)
    return std::nullopt;
  if (Depth < Loops.size())
    Anchor = Loops[Depth]->getLoopPreheader();
  Loops.truncate(Depth);
  return Statement{SmallVector<Instruction *>(Stores), std::move(Part), Loops,
                   Anchor, Sets.iterationsAt(*Anchor)};
}

/// From the instances of \p S to the iterations of \p Around that they run.
static isl::map mapToIterations(const Statement &S, const isl::space &Around) {
  isl::map Runs =
      isl::map::from_domain_and_range(S.Instances, Around.universe_set());
  int Common =
      std::min<int>(S.Loops.size(), Around.dim(isl::dim::set).release());
  for (int Level = 0; Level < Common; ++Level)
    Runs = Runs.equate(isl::dim::in, Level, isl::dim::out, Level);
  return Runs;
}

std::optional<isl::map> offload::findInstances(const Ordering &O,
                                               const Statement &From,
                                               const Statement &To) {
  if (!From.Part.contains(O.source().I) || !To.Part.contains(O.sink().I))
    return std::nullopt;
  return mapToIterations(From, O.Pairs.space().domain())
      .apply_range(O.Pairs)
      .apply_range(mapToIterations(To, O.Pairs.space().range()).reverse());
}

isl::map offload::findWaits(const Orderings &All, const Statement &From,
                            const Statement &To) {
  isl::map Waits = isl::map::empty(
      isl::map::from_domain_and_range(From.Instances, To.Instances).space());
  for (const Ordering &O : All)
    if (std::optional<isl::map> Pairs = findInstances(O, From, To))
      Waits = Waits.unite(*Pairs);
  if (&From == &To)
    Waits = Waits.subtract(From.Instances.identity());
  return Waits.coalesce();
}

/// Whether an instance of \p To waits for one of \p From that comes later in
/// the source. The two lie in one list, in that order.
static bool waitsForLater(const Orderings &All, const Statement &From,
                          const Statement &To) {
  isl::map Waits = findWaits(All, From, To);
  unsigned Common =
      llvm::mismatch(From.Loops, To.Loops).first - From.Loops.begin();
  auto *Later = &From > &To ? isl_map_lex_ge_first : isl_map_lex_gt_first;
  return Waits.is_disjoint(isl::manage(Later(Waits.space().release(), Common)))
      .is_false();
}

/// The first and the last of a run of statements that are too fine.
static std::optional<std::pair<size_t, size_t>>
findMisorderedRun(const Statements &Found, const Orderings &All) {
  for (size_t Length = 0; Length < Found.size(); ++Length)
    for (size_t First = 0, Last = Length; Last < Found.size(); ++First, ++Last)
      if (waitsForLater(All, Found[Last], Found[First]) ||
          (Length && waitsForLater(All, Found[First], Found[Last])))
        return std::pair(First, Last);
  return std::nullopt;
}

/// Whether an instance of each would run some loop whole.
static bool repeatLoop(const Statement &A, const Statement &B,
                       const NestModel &Nest) {
  return A.Loops == B.Loops && any_of(Nest.loops(), [&](Loop *L) {
           return A.Part.contains(*L) && B.Part.contains(*L) &&
                  !is_contained(A.Loops, L);
         });
}

/// Makes one statement of those from \p First to \p Last, with fewer loops if
/// that is just one.
static bool coarsen(Statements &Found, size_t First, size_t Last,
                    IntegerSets &Sets) {
  SmallVector<Instruction *> Stores;
  for (size_t Index = First; Index <= Last; ++Index)
    append_range(Stores, Found[Index].Stores);
  std::optional<Statement> Coarser =
      makeStatement(Stores, Found[First].Loops.size() - (First == Last), Sets);
  if (!Coarser)
    return false;
  Found.erase(Found.begin() + First + 1, Found.begin() + Last + 1);
  Found[First] = std::move(*Coarser);
  return true;
}

static void nameInstances(Statements &All) {
  for (auto [Index, S] : enumerate(All))
    S.Instances = isl::manage(isl_set_set_tuple_name(
        S.Instances.release(), ("S" + utostr(Index)).c_str()));
}

Statements offload::findStatements(IntegerSets &Sets, const Orderings &All) {
  Statements Found;
  for (const Access &A : Sets.nest().accesses()) {
    if (!A.IsWrite || A.PrivateTo)
      continue;
    std::optional<Statement> S = makeStatement(A.I, NestModel::MaxDepth, Sets);
    if (!S || Found.size() == MaxStatements)
      return {};
    Found.push_back(std::move(*S));
    if (size_t Last = Found.size() - 1;
        Last && repeatLoop(Found[Last - 1], Found[Last], Sets.nest()))
      coarsen(Found, Last - 1, Last, Sets);
  }
  while (auto Run = findMisorderedRun(Found, All))
    if (!coarsen(Found, Run->first, Run->second, Sets))
      return {};
  nameInstances(Found);
  return Found;
}

/// Adds the functions that are zero on all of \p Some, but not on all of \p S.
static void addPlanes(const isl::set &Some, const Statement &S,
                      SmallVectorImpl<isl::aff> &Planes) {
  if (!Some.is_empty().is_false())
    return;
  isl::basic_set Hull = Some.affine_hull();
  isl_constraint_list *Equations = isl_basic_set_get_constraint_list(
      isl::manage(isl_basic_set_remove_divs(Hull.release())).get());
  for (int Index = 0; Index < isl_constraint_list_size(Equations); ++Index) {
    isl::constraint Equation =
        isl::manage(isl_constraint_list_get_at(Equations, Index));
    isl::aff Plane = isl::manage(isl_constraint_get_aff(Equation.get()));
    auto Zeros = [](const isl::aff &Of) {
      return isl::set(isl::manage(isl_aff_zero_basic_set(Of.copy())));
    };
    if (S.Instances.is_subset(Zeros(Plane)).is_false() &&
        none_of(Planes, [&](const isl::aff &Known) {
          return Zeros(Known).is_equal(Zeros(Plane)).is_true();
        }))
      Planes.push_back(Plane);
  }
  isl_constraint_list_free(Equations);
}

static SmallVector<isl::aff> findPlanes(const Statement &S,
                                        const Orderings &All) {
  SmallVector<isl::aff> Planes;
  for (const Ordering &O : All)
    if (std::optional<isl::map> Pairs = findInstances(O, S, S)) {
      // The root is left to order its own iterations.
      isl::map Inner = Pairs->equate(isl::dim::in, 0, isl::dim::out, 0)
                           .subtract(S.Instances.identity());
      addPlanes(Inner.domain(), S, Planes);
      addPlanes(Inner.range(), S, Planes);
    }
  if (Planes.size() > MaxPlanes)
    Planes.clear();
  return Planes;
}

static Statements cutAlong(const isl::aff &Plane, const Statements &Pieces) {
  isl::aff Zero = Plane.sub(Plane);
  const isl::set Sides[] = {Plane.lt_set(Zero), Plane.eq_set(Zero),
                            Plane.gt_set(Zero)};
  Statements Finer;
  for (const Statement &Piece : Pieces)
    for (auto [Index, Side] : enumerate(Sides))
      if (!Piece.Instances.is_disjoint(Side).is_true()) {
        Finer.emplace_back(Piece).Instances = Piece.Instances.intersect(Side);
        Finer.back().Planes += Index == 1;
      }
  return Finer;
}

bool offload::splitStatements(Statements &Whole, const Orderings &All) {
  Statements Cut;
  for (const Statement &S : Whole) {
    Statements Pieces = {S};
    for (const isl::aff &Plane : findPlanes(S, All))
      Pieces = cutAlong(Plane, Pieces);
    append_range(Cut, Pieces);
  }
  if (Cut.size() <= Whole.size() || Cut.size() > MaxStatements)
    return false;
  nameInstances(Cut);
  Whole = std::move(Cut);
  return true;
}
