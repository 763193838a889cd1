// Maps isl's schedule tree to a launcher and its kernels. On the way down, each
// dimension that goes to the launcher or to a grid becomes a parameter, so that
// isl can write what remains for one thread of one launch.

#include "Estimate.h"
#include "Schedule.h"
#include "ScheduleGrid.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"

#include <cmath>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

namespace {
/// The body of one of the launcher's loops, or of the launcher.
struct Level {
  /// What is known of the parameters there.
  isl::set Known;
  /// How often the launcher comes here: at most, and by our guess.
  isl::ast_expr Visits;
  double GuessedVisits = 1;
  SmallVector<Dimension, 2> Around = {};
  std::vector<LauncherStep> Steps = {};
  /// What is to be the next kernel.
  SmallVector<GridPart, 1> Pending = {};
};

class TreeMapper {
public:
  TreeMapper(const Orderings &All, Schedule &Result)
      : All(All), Result(Result), Sets(*Result.Sets), Nest(Sets.nest()) {}

  bool run(const isl::schedule &Tree);

private:
  isl::ast_expr constant(long Value) const;
  GridPart makePart(const isl::schedule_node &Node,
                    const isl::union_set &Instances) const;
  isl::ast_expr writeGreatestCount(const Span &Values, const Level &Here) const;
  Dimension describe(const Row &Of, const GridPart &Part, const isl::set &Known,
                     const isl::id &Variable) const;
  void estimate(const GridPart &Part, size_t Steps);
  void findMeetings(const GridPart &Thread, ScheduledKernel &Kernel) const;
  void addKernel(Level &Here);
  void addPart(GridPart Part, ArrayRef<int> Parallel, Level &Here);
  void addLoop(const GridPart &Part, int Member, Level &Here);
  void visitBand(GridPart Part, int Member, Level &Here);
  void visit(const isl::schedule_node &Node, isl::union_set Instances,
             Level &Here);

  const Orderings &All;
  Schedule &Result;
  IntegerSets &Sets;
  const NestModel &Nest;
  double MostThreads = 0;
};
} // namespace

isl::id offload::getStepName(isl::ctx Context, size_t Level) {
  return isl::id(Context, "step" + utostr(Level));
}

static bool isParallel(const isl::schedule_node &Band, int Member) {
  return isl_schedule_node_band_member_get_coincident(Band.get(), Member) ==
         isl_bool_true;
}

/// Whether a dimension from \p Member on, or below \p Node, is parallel.
static bool hasParallelism(const isl::schedule_node &Node, int Member = 0) {
  for (; Member < countMembers(Node); ++Member)
    if (isParallel(Node, Member))
      return true;
  for (int Child = 0; Child < Node.n_children().release(); ++Child)
    if (hasParallelism(Node.child(Child)))
      return true;
  return false;
}

/// isl writes simpler code for a convex context.
static isl::set simplify(const isl::set &Known) {
  return Known.remove_divs().simple_hull();
}

/// isl's code generator can take one parameter for another, unless the context
/// has the same ones as \p What, in the same order. This sees to that.
template <typename T, typename Aligner>
static isl::ast_build prepareBuild(const isl::set &Known, T &What,
                                   Aligner Align) {
  What = isl::manage(Align(What.release(), Known.space().release()));
  return isl::ast_build::from_context(Known.align_params(What.space()));
}

static isl::ast_expr write(isl::set Test, const isl::set &Known) {
  isl::ast_build Build = prepareBuild(Known, Test, isl_set_align_params);
  return Build.expr_from(Test);
}

static isl::ast_expr write(isl::pw_aff Value, const isl::set &Known) {
  isl::ast_build Build = prepareBuild(Known, Value, isl_pw_aff_align_params);
  return Build.expr_from(Value);
}

static isl::ast_node write(isl::union_map Order, const isl::set &Known) {
  isl::ast_build Build = prepareBuild(Known, Order, isl_union_map_align_params);
  return Build.node_from_schedule_map(Order);
}

/// The test that \p Instances is not empty, which is then added to \p Known.
static isl::ast_expr enterGuard(const isl::union_set &Instances,
                                isl::set &Known) {
  isl::set Exists = Instances.params().coalesce();
  isl::ast_expr Guard = write(Exists, Known);
  Known = simplify(Known.intersect(Exists));
  return Guard;
}

static isl::set assumeWithin(const isl::id &Variable, const Span &Values,
                             const isl::set &Known) {
  isl::pw_aff Value = isl::pw_aff::param_on_domain(Known, Variable);
  return simplify(
      Value.ge_set(Values.First).intersect(Value.le_set(Values.Last)));
}

isl::ast_expr TreeMapper::constant(long Value) const {
  return isl::ast_expr::from_val(isl::val(Sets.context(), Value));
}

GridPart TreeMapper::makePart(const isl::schedule_node &Node,
                              const isl::union_set &Instances) const {
  GridPart Part{Node, Instances, {}};
  for (auto [Index, S] : enumerate(Result.Parts))
    if (isl::set Own = Instances.extract_set(S.Instances.space());
        Own.is_empty().is_false())
      Part.Members.emplace_back(Index, S).second.Instances = Own;
  return Part;
}

/// Over all steps.
isl::ast_expr TreeMapper::writeGreatestCount(const Span &Values,
                                             const Level &Here) const {
  isl::set Counts = isl::manage(isl_set_from_pw_aff(Values.count().release()));
  for (const Dimension &Step : Here.Around)
    Counts = Counts.project_out_param(Step.Variable);
  return write(Counts.coalesce().dim_max(0).coalesce(), Sets.knownAtEntry());
}

static double guessWork(const NestModel &Nest, const Statement &S,
                        double SumSpeedUp = TeamSpeedUp) {
  return guessWork(Nest, S.Part, {}, SumSpeedUp) /
         std::pow(GuessedCount, S.Planes);
}

Dimension TreeMapper::describe(const Row &Of, const GridPart &Part,
                               const isl::set &Known,
                               const isl::id &Variable) const {
  Span Values(Of, Part.Instances);
  Dimension New{Variable,
                write(Values.First, Known),
                write(Values.Last, Known),
                write(Values.count().coalesce(), Known),
                {}};
  if (Part.Members.empty())
    return New;
  const Statement &Busiest =
      max_element(Part.Members, [&](const auto &A, const auto &B) {
        return ::guessWork(Nest, A.second) < ::guessWork(Nest, B.second);
      })->second;
  isl::pw_aff Own = isl::manage(isl_union_pw_aff_extract_pw_aff(
      Of.get(), Busiest.Instances.space().add_unnamed_tuple(1).release()));
  for (auto [Position, L] : enumerate(Busiest.Loops))
    if (isl_pw_aff_involves_dims(Own.get(), isl_dim_in, Position, 1) ==
        isl_bool_true)
      New.Loops.push_back(L);
  return New;
}

void TreeMapper::estimate(const GridPart &Part, size_t Steps) {
  for (const Statement &S : make_second_range(Part.Members)) {
    // A statement may keep only a line or a plane of the grid busy.
    isl::union_set Instances = S.Instances;
    double Busy = 1;
    for (auto [Axis, Along] : enumerate(Part.Rows)) {
      Busy *= Span(Along, Instances).guessCount();
      Instances = Instances.intersect(
          Along.bind(isl::id(Sets.context(), "axis" + utostr(Axis))));
    }
    // Teams take only the outermost loop of a thread.
    bool HasTeams = S.Loops.size() <= Steps + Part.Rows.size() + S.Planes;
    Result.Time +=
        timeOnDevice(::guessWork(Nest, S, HasTeams ? TeamSpeedUp : 1), Busy);
    MostThreads = std::max(MostThreads, Busy);
  }
}

void TreeMapper::findMeetings(const GridPart &Thread,
                              ScheduledKernel &Kernel) const {
  for (const Ordering &O : All)
    for (const Statement &From : make_second_range(Thread.Members))
      for (const Statement &To : make_second_range(Thread.Members)) {
        if (Kernel.Meeting.contains({O.source().I, O.sink().I}))
          continue;
        std::optional<isl::map> Pairs = findInstances(O, From, To);
        if (!Pairs || Pairs->is_empty().is_true())
          continue;
        Kernel.Meeting.insert({O.source().I, O.sink().I});
        Kernel.Meeting.insert({O.sink().I, O.source().I});
      }
}

/// Makes a kernel of what is pending, if anything is.
void TreeMapper::addKernel(Level &Here) {
  if (Here.Pending.empty())
    return;
  isl::union_set Instances = isl::union_set::empty(Sets.context());
  for (const GridPart &Part : Here.Pending)
    Instances = Instances.unite(Part.Instances);
  const GridPart Whole = makePart({}, Instances);
  isl::set Known = Here.Known;
  Here.Steps.push_back({.Guard = enterGuard(Instances, Known),
                        .Kernel = unsigned(Result.Kernels.size())});
  ScheduledKernel &Kernel = Result.Kernels.emplace_back(Here.Around);
  append_range(Kernel.Members, make_first_range(Whole.Members));

  isl::set InThread = Known;
  isl::ast_expr Threads = constant(1);
  SmallVector<Row, 3> Rows = joinRows(Here.Pending);
  for (auto [Index, Along] : enumerate(Rows)) {
    char Name = 'x' + Rows.size() - 1 - Index;
    isl::id Variable(Sets.context(), std::string(1, Name));
    Kernel.Axes.emplace_back(describe(Along, Whole, Known, Variable), Name);
    Span Values(Along, Whole.Instances);
    Threads = Threads.mul(writeGreatestCount(Values, Here));
    InThread = assumeWithin(Variable, Values, InThread);
    Instances = Instances.intersect(Along.bind(Variable));
  }

  Result.Time += Here.GuessedVisits * LaunchTime;
  Result.Threads.push_back(Threads);
  Result.Launches = Result.Launches.add(Here.Visits);
  for (const GridPart &Part : std::exchange(Here.Pending, {})) {
    estimate(Part, Here.Around.size());
    Kernel.HasInnerLoop |= hasInnerLoop(Part, Here.Around.size(), Nest);
    isl::union_set Own = Instances.intersect(Part.Instances);
    findMeetings(makePart({}, Own), Kernel);
    isl::union_map Order = isl::manage(
        isl_schedule_node_get_subtree_schedule_union_map(Part.Node.get()));
    Kernel.Bodies.push_back(write(Order.intersect_domain(Own), InThread));
  }
}

void TreeMapper::addPart(GridPart Part, ArrayRef<int> Parallel, Level &Here) {
  chooseAxes(Part, SmallVector<int>(Parallel), Sets);
  if (!all_of(Here.Pending, [&](const GridPart &Earlier) {
        return canShareGrid(Earlier, Part, Here.Around.size(), All, Nest);
      }))
    addKernel(Here);
  Here.Pending.push_back(std::move(Part));
}

void TreeMapper::addLoop(const GridPart &Part, int Member, Level &Here) {
  addKernel(Here);
  Row Along = getRow(Part.Node, Member);
  Span Values(Along, Part.Instances);
  isl::id Variable = getStepName(Sets.context(), Here.Around.size());
  Level Inner{Here.Known, Here.Visits.mul(writeGreatestCount(Values, Here)),
              Here.GuessedVisits * Values.guessCount(), Here.Around};
  isl::ast_expr Guard = enterGuard(Part.Instances, Inner.Known);
  Inner.Around.push_back(describe(Along, Part, Inner.Known, Variable));
  Inner.Known = assumeWithin(Variable, Values, Inner.Known);
  visitBand(makePart(Part.Node, Part.Instances.intersect(Along.bind(Variable))),
            Member + 1, Inner);
  addKernel(Inner);
  Here.Steps.push_back({Guard, Inner.Around.back(), std::move(Inner.Steps)});
}

/// The members before \p Member are loops of the launcher already.
void TreeMapper::visitBand(GridPart Part, int Member, Level &Here) {
  const isl::schedule_node Band = Part.Node;
  if (Member == countMembers(Band))
    return visit(Band.child(0), Part.Instances, Here);
  bool IsPermutable =
      isl_schedule_node_band_get_permutable(Band.get()) == isl_bool_true;
  SmallVector<int> Parallel;
  for (int Next : seq(Member, IsPermutable ? countMembers(Band) : Member + 1))
    if (isParallel(Band, Next) &&
        Span(getRow(Band, Next), Part.Instances).guessCount() >=
            MinInnerIterations)
      Parallel.push_back(Next);
  if (Parallel.empty() && hasParallelism(Band, Member + 1))
    addLoop(Part, Member, Here);
  else
    addPart(std::move(Part), Parallel, Here);
}

void TreeMapper::visit(const isl::schedule_node &Node, isl::union_set Instances,
                       Level &Here) {
  if (isl_schedule_node_get_type(Node.get()) == isl_schedule_node_filter)
    Instances = Instances.intersect(
        isl::manage(isl_schedule_node_filter_get_filter(Node.get())));
  if (!Instances.is_empty().is_false())
    return;
  if (countMembers(Node))
    return visitBand(makePart(Node, Instances), 0, Here);
  if (!hasParallelism(Node))
    return addPart(makePart(Node, Instances), {}, Here);
  for (int Child = 0; Child < Node.n_children().release(); ++Child)
    visit(Node.child(Child), Instances, Here);
}

bool TreeMapper::run(const isl::schedule &Tree) {
  Level Top{Sets.knownAtEntry(), constant(1)};
  isl::union_set Instances = isl::union_set::empty(Sets.context());
  for (const Statement &S : Result.Parts)
    Instances = Instances.unite(S.Instances.intersect_params(Top.Known));
  Result.Launches = constant(0);
  visit(Tree.root().child(0), Instances, Top);
  addKernel(Top);
  Result.Steps = std::move(Top.Steps);
  return MostThreads >= MinThreads;
}

bool offload::mapScheduleTree(const isl::schedule &Tree, const Orderings &All,
                              Schedule &Result) {
  return TreeMapper(All, Result).run(Tree);
}
