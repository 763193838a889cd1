// Adds to the report what is known of a launch only once its kernels have their
// shapes.

#include "vmcc/Offload/LaunchSketch.h"

#include "ChooseShapes.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static LaunchSketch::Kernel sketch(const Kernel &K) {
  LaunchSketch::Kernel Result{{}, K.TileRows, K.TileColumns};
  for (const Axis &Along : K.Axes)
    Result.Axes.push_back(
        {Along.Dimension, Along.Line,
         Along.Count ? std::nullopt : std::optional(Along.FixedCount)});
  if (const auto &Several = K.Shapes.AsSeveral)
    (K.Axes[Several->Axis].Dimension == 'x' ? Result.TileColumns
                                            : Result.TileRows) = Several->Count;
  if (K.Shapes.AsPacks)
    Result.TileColumns = K.Shapes.AsPacks->Points;
  return Result;
}

static void describe(const Launcher &Source, LaunchSketch &Sketch,
                     Decision &D) {
  for (const Kernel &K : Source.Kernels) {
    if (K.ChecksIndices)
      continue;
    Sketch.Kernels.push_back(sketch(K));
    size_t FirstNew = D.Launch.size();
    describeShapes(K, D);
    if (K.TileRows * K.TileColumns > 1)
      D.Launch.push_back(formatv("on a large grid, each thread takes a tile of "
                                 "{0} by {1} iterations",
                                 K.TileRows, K.TileColumns));
    if (Source.Kernels.size() > 1)
      for (std::string &Item : drop_begin(D.Launch, FirstNew))
        Item = formatv("kernel {0}: {1}", Sketch.Kernels.size(), Item).str();
  }
  for (const Parameter &P : Source.Parameters)
    if (P.Array)
      Sketch.Arrays.push_back({P.Name, P.Array->In, P.Array->Out});
}

void offload::sketchLaunches(const DeviceProgram &Program, LoopReport &Report) {
  // Of the copies that inlining made, the first has given the verdict.
  std::map<std::tuple<StringRef, unsigned, StringRef>, const Launcher *> First;
  for (const Launcher &L : Program.Launchers)
    First.try_emplace({L.File, L.Line, L.Function}, &L);

  for (LoopRecord &Loop : Report.records()) {
    auto Found = First.find({Loop.File, Loop.Line, Loop.Function});
    if (Found != First.end() && Loop.Best && !Loop.Best->Launch.empty() &&
        Loop.Launch.Kernels.empty())
      describe(*Found->second, Loop.Launch, *Loop.Best);
  }
}
