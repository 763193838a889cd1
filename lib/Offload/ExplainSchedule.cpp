// What the report says of the loops of a reordered nest.

#include "ExplainSchedule.h"

#include "Schedule.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static std::string describeLoops(const Dimension &D) {
  auto LineOf = [](const Loop *L) {
    return utostr(L->getStartLoc() ? L->getStartLoc().getLine() : 0);
  };
  if (D.Loops.empty())
    return "the statements";
  return (D.Loops.size() > 1 ? "diagonals of the loops on lines "
                             : "the loop on line ") +
         join(map_range(D.Loops, LineOf), " and ");
}

static std::string describeKernel(const ScheduledKernel &K) {
  auto DescribeAxis = [](const auto &Axis) {
    return formatv("{0} over {1}", Axis.second, describeLoops(Axis.first))
        .str();
  };
  std::string Text = K.Axes.empty()
                         ? "one thread"
                         : formatv("a {0}-D grid, with {1}", K.Axes.size(),
                                   join(map_range(K.Axes, DescribeAxis), ", "))
                               .str();
  if (!K.Steps.empty())
    Text += ", launched for each step through " +
            join(map_range(K.Steps, describeLoops), " and ");
  return Text;
}

static std::vector<std::string> nameTransformations(const Schedule &Order) {
  const Loop *Root = &Order.Sets->nest().root();
  SetVector<StringRef> Names;
  for (const ArrayCopy &Copy : Order.Copies)
    Names.insert(Copy.IsOfScalar      ? "scalar expansion"
                 : Copy.Loops.empty() ? "array renaming"
                                      : "array privatization");
  if (any_of(Order.Parts, std::mem_fn(&Statement::Planes)))
    Names.insert("index-set splitting");
  for (const ScheduledKernel &K : Order.Kernels) {
    for (const Dimension &Step : K.Steps)
      Names.insert(Step.Loops.size() > 1 ? "wavefront" : "time loop");
    auto HasRoot = [&](const Dimension &D) {
      return is_contained(D.Loops, Root);
    };
    if (K.Steps.empty() ? none_of(make_first_range(K.Axes), HasRoot)
                        : !HasRoot(K.Steps.front()))
      Names.insert("interchange");
    const Statement &First = Order.Parts[K.Members.front()];
    if (!K.Axes.empty() && any_of(K.Members, [&](unsigned Other) {
          const Statement &S = Order.Parts[Other];
          return S.Loops.size() == First.Loops.size() && S.Loops != First.Loops;
        }))
      Names.insert("fusion");
  }
  if (count_if(Order.Kernels, [](auto &K) { return K.Steps.empty(); }) > 1)
    Names.insert("distribution");
  return {Names.begin(), Names.end()};
}

void offload::explainSchedule(const Schedule &Order, const Loop &L,
                              const Launcher &Target, Decision &D) {
  D.Reason = "in a new order it runs within the threads of " + Target.Name;
  for (const ScheduledKernel &K : Order.Kernels)
    for (const auto &[Along, Name] : K.Axes)
      if (is_contained(Along.Loops, &L))
        D.Reason = formatv("in a new order its iterations spread along {0} of "
                           "a grid of {1}",
                           Name, Target.Name);
  for (const ScheduledKernel &K : Order.Kernels)
    for (const Dimension &Step : K.Steps)
      if (is_contained(Step.Loops, &L))
        D.Reason =
            formatv(Step.Loops.size() > 1
                        ? "{0} runs it as a wavefront, a launch at a time"
                        : "{0} launches kernels for each iteration",
                    Target.Name);
  if (&L != &Order.Sets->nest().root())
    return;
  D.Transformations = nameTransformations(Order);
  for (const ScheduledKernel &K : Order.Kernels)
    D.Launch.push_back(describeKernel(K));
  if (Target.HasPersistentKernel)
    D.Launch.emplace_back("where the grids are small, one persistent kernel "
                          "runs all the steps");
}
