// What the report says of loops on the CUDA target.

#include "Verdicts.h"

#include "ExplainSchedule.h"
#include "Fences.h"
#include "ScalarHomes.h"
#include "SimpleNest.h"
#include "vmcc/Plan/Decisions.h"
#include "vmcc/Plan/SourceNames.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static void decide(const Loop &L, Decision D, LoopReport &Report) {
  if (DebugLoc Start = L.getStartLoc())
    Report.get(*Start).decide(std::move(D));
}

static std::string describeCopy(const Parameter &P) {
  const ArrayUse &Use = *P.Array;
  std::string Text = (Use.RowStride ? "the rows of `" : "`") + P.Name + "`: ";
  if (Use.In)
    Text += "in, unless on the device already";
  if (Use.Out)
    Text +=
        Twine(Use.In ? "; " : "").concat("out, when the host needs it").str();
  return Text;
}

static std::string describeGrid(const KernelPlan &Kernel) {
  auto Describe = [](const GridLoop &Axis) {
    DebugLoc Start = Axis.L->getStartLoc();
    return formatv("{0} over the loop on line {1}", Axis.Dimension,
                   Start ? Start.getLine() : 0)
        .str();
  };
  return formatv("a {0}-D grid, with {1}", Kernel.Grid.size(),
                 join(map_range(Kernel.Grid, Describe), ", "));
}

/// What holds for the nest as a whole.
static void describeLaunch(const NestPlan &Plan, const Launcher &Target,
                           const SourceNames &Names, Decision &D) {
  if (StringRef Rewrite = nameRewrite(Plan.Nest->root()); !Rewrite.empty())
    addOnce(D.Transformations, Rewrite.str());
  if (count_if(Plan.Kernels, [](auto &Kernel) { return !Kernel.Claimed; }) > 1)
    addOnce(D.Transformations, "distribution");
  if (Plan.Fenced && Plan.Fenced->confinesAnything())
    addOnce(D.Transformations, "row confinement");
  if (!Plan.Results.empty())
    addOnce(D.Transformations, "reduction");

  for (const KernelPlan &Kernel : Plan.Kernels)
    if (!Kernel.Claimed)
      D.Launch.push_back(describeGrid(Kernel));

  D.Checks = Plan.Checks.describe(Names);
  for (const Instruction *Bailout : Plan.Bailouts)
    if (const Instruction *Access =
            Plan.Fenced ? Plan.Fenced->accessBehind(*Bailout) : nullptr)
      addOnce(D.Checks, Names.access(*Access) + " stays within its row");
    else
      addOnce(D.Checks, "no iteration takes the rare path" + onLine(*Bailout));
  for (auto [A, P] : zip(Plan.Arrays.arrays(), Target.Parameters)) {
    // The source has no such array.
    if (findHome(*Plan.Nest->symbols()[A.Base].V))
      continue;
    D.Copies.push_back(describeCopy(P));
    if (A.isScattered())
      addOnce(D.Checks,
              "no index of " + Names.access(*A.Accesses.back()->I) +
                  " repeats" +
                  (Plan.Arrays.needsReassociation(*A.Accesses.back()->I)
                       ? "; with -fassociative-math, one may"
                       : ""));
    if (A.IsHistogram)
      addOnce(D.Transformations, "atomic histogram");
    if (A.isTable())
      addOnce(D.Transformations, "translated row pointers");
    if (P.Array->Out && (Plan.Arrays.arrays().size() > 1 || A.isTable()))
      addOnce(D.Checks,
              "nothing else overlaps what is written through `" + P.Name + "`");
    if (!P.Array->IsExact || A.isTable())
      addOnce(D.Checks,
              "`" + P.Name + "` leads to objects whose size is known");
  }
}

void offload::reportOffloaded(const NestPlan &Plan, const Launcher &Target,
                              const SourceNames &Names, LoopReport &Report) {
  Loop &Root = Plan.Nest->root();
  for (const Loop *L : Root.getLoopsInPreorder()) {
    Decision D{Verdict::GPU,
               "it runs within each point of the grid of " + Target.Name};
    for (const KernelPlan &Kernel : reverse(Plan.Kernels))
      for (const GridLoop &Axis : Kernel.Grid)
        if (Axis.L == L)
          D.Reason = formatv(
              "its iterations {0}; they spread along {1} of the grid of {2}",
              Kernel.Scans.all().empty() ? "are independent"
                                         : "share only running sums",
              Axis.Dimension, Target.Name);
    if (Plan.Reordered)
      explainSchedule(*Plan.Reordered, *L, Target, D);
    if (L == &Root)
      describeLaunch(Plan, Target, Names, D);
    decide(*L, std::move(D), Report);
  }
}

void offload::reportRewritten(const Loop &Copy, ArrayRef<Loop *> Sources,
                              const Launcher &Target, LoopReport &Report) {
  if (StringRef Rewrite = nameRewrite(Copy); !Rewrite.empty())
    for (const Loop *Source : Sources)
      for (const Loop *L : Source->getLoopsInPreorder())
        decide(*L,
               {Verdict::GPU,
                formatv("{0} does its work, after {1}", Target.Name, Rewrite)},
               Report);
}

void offload::reportDeviceFunction(const LoopInfo &Loops, LoopReport &Report) {
  for (const Loop *L : Loops.getLoopsInPreorder())
    decide(*L, {Verdict::GPU, "a kernel's threads call its function"}, Report);
}

void offload::reportRefused(const Loop &L, Error Refusal, LoopReport &Report) {
  // The source's own loops will be tried, and have their say.
  if (!nameRewrite(L).empty())
    return consumeError(std::move(Refusal));
  decide(L, explainRefusal(takeObstacles(std::move(Refusal)), Verdict::Host),
         Report);
}
