// Chooses the axes of a scheduled kernel, and lets independent kernels share a
// launch.

#include "ScheduleGrid.h"

#include "Estimate.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr size_t MaxAxes = 3;

Span::Span(const Row &Of, const isl::union_set &Instances) {
  isl::set Values =
      Instances.apply(isl::manage(isl_union_map_from_union_pw_aff(Of.copy())))
          .as_set()
          .coalesce();
  First = Values.dim_min(0).coalesce();
  Last = Values.dim_max(0).coalesce();
}

/// For any values of the parameters.
static std::optional<int64_t> findGreatest(const isl::pw_aff &Function) {
  isl::val Most = isl::manage(isl_set_from_pw_aff(Function.copy()))
                      .project_out_all_params()
                      .dim_max_val(0);
  if (!Most.is_int().is_true() || Most.abs().cmp_si(INT64_MAX) >= 0)
    return std::nullopt;
  return Most.num_si();
}

double Span::guessCount() const {
  return offload::guessCount(findGreatest(count()));
}

int offload::countMembers(const isl::schedule_node &Band) {
  return isl_schedule_node_get_type(Band.get()) == isl_schedule_node_band
             ? isl_schedule_node_band_n_member(Band.get())
             : 0;
}

Row offload::getRow(const isl::schedule_node &Band, int Member) {
  return isl::manage(isl_schedule_node_band_get_partial_schedule(Band.get()))
      .at(Member);
}

/// How the coordinates of \p S change when \p Member alone grows by one.
static std::optional<isl::point>
findMove(const Statement &S, const isl::schedule_node &Band, int Member) {
  isl::map Time =
      Band.prefix_schedule_union_map()
          .flat_range_product(isl::manage(
              isl_schedule_node_get_subtree_schedule_union_map(Band.get())))
          .intersect_domain(S.Instances)
          .as_map();
  isl::multi_aff Next = Time.space().range().identity_multi_aff_on_domain();
  int Position = Band.schedule_depth().release() + Member;
  Next = Next.set_at(Position, Next.at(Position).add_constant(1));
  isl::set Moves =
      Time.apply_range(Next.as_map()).apply_range(Time.reverse()).deltas();
  if (!Moves.is_empty().is_false())
    return std::nullopt;
  return Moves.sample_point();
}

using Strides = SmallMapVector<const Access *, Polynomial, 8>;

/// How far each access moves when \p Member alone grows by one.
static Strides findStrides(const GridPart &Part, int Member,
                           const IntegerSets &Sets) {
  const NestModel &Nest = Sets.nest();
  Strides Found;
  for (const Statement &S : make_second_range(Part.Members)) {
    std::optional<isl::point> Move = findMove(S, Part.Node, Member);
    auto StrideOf = [&](const Access &A) {
      Polynomial Offset = Sets.inCoordinates(A.Offset), Stride;
      for (auto [Level, L] : enumerate(S.Loops))
        Stride =
            Stride + Offset.coefficientOf(Nest.symbols().counterOf(*L)) *
                         Move->coordinate_val(isl::dim::set, Level).num_si();
      return Stride;
    };
    for (const Access &A : Nest.accesses()) {
      if (!Move || !S.Part.contains(A.I) || A.PrivateTo)
        continue;
      Found[&A] = StrideOf(A);
      for (const Access *Slot = &A; (Slot = findRowLoad(*Slot, Nest));)
        if (!StrideOf(*Slot).isZero())
          Found[&A] = Polynomial::invalid();
    }
  }
  return Found;
}

void offload::chooseAxes(GridPart &Part, SmallVector<int> Parallel,
                         const IntegerSets &Sets) {
  DenseMap<int, uint64_t> Costs;
  if (Parallel.size() > 1)
    for (int Member : Parallel)
      for (const auto &[A, Stride] : findStrides(Part, Member, Sets))
        Costs[Member] += costOfWarp(*A, Stride.asConstant(), Sets.nest());
  sort(Parallel, [&](int A, int B) {
    return std::pair(Costs.lookup(A), -A) > std::pair(Costs.lookup(B), -B);
  });
  for (int Member : ArrayRef(Parallel).take_back(MaxAxes))
    Part.Rows.push_back(getRow(Part.Node, Member));
}

/// The row of \p Part for the axis that is \p Back before x, from 0 on.
static Row getRowFromZero(const GridPart &Part, size_t Back) {
  isl::union_set All = Part.Instances.universe();
  if (Back >= Part.Rows.size())
    return isl::manage(isl_union_pw_aff_val_on_domain(
        All.copy(), isl_val_zero(isl_union_set_get_ctx(All.get()))));
  const Row &Own = Part.Rows.rbegin()[Back];
  return Own.sub(isl::manage(isl_union_pw_aff_pw_aff_on_domain(
      All.copy(), Span(Own, Part.Instances).First.release())));
}

/// Whether the grid of \p Small is hardly longer than that of \p Large, along
/// any axis.
static bool fitsInto(const GridPart &Small, const GridPart &Large) {
  constexpr int64_t MaxExcess = 4;
  return all_of(seq(Small.Rows.size()), [&](size_t Back) {
    auto CountOf = [&](const GridPart &Part) {
      return Span(getRowFromZero(Part, Back), Part.Instances).count();
    };
    return findGreatest(CountOf(Small).sub(CountOf(Large)))
               .value_or(INT64_MAX) <= MaxExcess;
  });
}

bool offload::hasInnerLoop(const GridPart &Part, size_t Steps,
                           const NestModel &Nest) {
  return any_of(make_second_range(Part.Members), [&](const Statement &S) {
    return any_of(Nest.loops(), [&](const Loop *L) {
      return S.Part.contains(*L) &&
             L->getLoopDepth() - Nest.root().getLoopDepth() >=
                 Steps + Part.Rows.size() + S.Planes;
    });
  });
}

bool offload::canShareGrid(const GridPart &A, const GridPart &B, size_t Steps,
                           const Orderings &All, const NestModel &Nest) {
  // A thread with a loop is better off in a kernel that is shaped for it.
  if (hasInnerLoop(A, Steps, Nest) || hasInnerLoop(B, Steps, Nest))
    return false;
  for (const Statement &From : make_second_range(A.Members))
    for (const Statement &To : make_second_range(B.Members))
      if (!findWaits(All, From, To).is_empty().is_true())
        return false;
  return fitsInto(A, B) || fitsInto(B, A);
}

SmallVector<Row, 3> offload::joinRows(ArrayRef<GridPart> Parts) {
  // isl simplifies the subscripts if it knows where an axis starts, but would
  // repeat the body for each case of a start that is not affine.
  auto StartsPlainly = [&](const Row &Along) {
    isl::pw_aff First = Span(Along, Parts.front().Instances).First;
    return isl_pw_aff_n_piece(First.get()) == 1 &&
           First.involves_locals().is_false();
  };
  if (Parts.size() == 1 && !all_of(Parts.front().Rows, StartsPlainly))
    return Parts.front().Rows;
  SmallVector<Row, 3> Rows;
  for (size_t Back = 0;
       any_of(Parts,
              [&](const GridPart &Part) { return Back < Part.Rows.size(); });
       ++Back) {
    Row Joined = getRowFromZero(Parts.front(), Back);
    for (const GridPart &Part : drop_begin(Parts))
      Joined = Joined.union_add(getRowFromZero(Part, Back));
    Rows.insert(Rows.begin(), Joined);
  }
  return Rows;
}
