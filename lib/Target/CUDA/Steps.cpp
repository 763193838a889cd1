// Prints a launcher's steps, as loops that call a lambda for each kernel:
//
//   auto run = [&](long step, long x_count) { ... };
//   for (long k = 0; k < n; k++)
//     run(k, n - k);
//
// On the host the lambda launches the kernel. A persistent kernel has the same
// loops, and there the lambda runs the kernel's points and waits at a barrier.

#include "Steps.h"

#include "Body.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::cuda;
using namespace vmcc::offload;

StepsPrinter::StepsPrinter(LauncherScope &Launcher,
                           FunctionAnalysisManager &FAM, raw_ostream &OS)
    : Launcher(Launcher), Source(Launcher.Source), FAM(FAM), OS(OS) {}

/// \p PrintLaunch fills the lambda for the kernel with an index.
void StepsPrinter::printSteps(function_ref<void(size_t)> PrintLaunch) {
  Scope Inner = Launcher.Around;
  auto Declare = [&](unsigned Local) { return Launcher.declare(Local); };
  for (auto [Index, K] : enumerate(Source.Kernels)) {
    std::string Name = Inner.Names.claim(
        Source.Kernels.size() > 1 ? "run_part" + utostr(Index + 1) : "run");
    Inner.Bindings[K.Launch] = {Name};
    OS << formatv("auto {0} = [&]({1}) {{\n", Name,
                  join(map_range(K.Locals, Declare), ", "));
    PrintLaunch(Index);
    OS << "};\n";
  }
  for (auto [A, B] : zip(Source.Steps->args(), Launcher.Bindings))
    Inner.Bindings[&A] = B;
  printBody(*Source.Steps, FAM, Inner, OS);
}

void StepsPrinter::printGrid(const Kernel &K) {
  Scope Inner = Launcher.Around;
  for (auto [B, A] : zip_first(Launcher.Bindings, K.Body->args()))
    Inner.Bindings[&A] = B;
  SmallVector<std::string, 3> Counts, Counters;
  for (auto [Along, A] :
       zip(K.Axes, drop_begin(K.Body->args(), Launcher.Bindings.size()))) {
    std::string Name = Inner.Names.claim(std::string("t") + Along.Dimension);
    Inner.Bindings[&A] = {.Name = Name, .IsCounter = true};
    Counts.push_back(Launcher.countOf(Along));
    Counters.push_back("long " + Name);
  }
  OS << formatv("vmcc::forGrid({0}, [&]({1}) {{\n", join(Counts, ", "),
                join(Counters, ", "));
  printBody(*K.Body, FAM, Inner, OS);
  OS << "});\n";
}

void StepsPrinter::printPersistentKernel() {
  if (!Source.HasPersistentKernel)
    return;
  // Other threads write between the barriers, so nothing is `__restrict__`.
  SmallVector<std::string> Declarations, Arguments;
  for (auto [Index, P] : enumerate(Source.Parameters))
    if (!P.IsLocal) {
      Declarations.push_back(Launcher.declare(Index));
      Arguments.push_back(Launcher.OnDevice[Index]);
    }
  std::string Name = Launcher.Around.Names.claim(Source.Name + "_persistent");
  OS << formatv(
      "// All steps in one launch, for small grids.\n"
      "static __global__ void "
      "__launch_bounds__(vmcc::MaxPersistentBlockSize)\n{0}({1}) {{\n",
      Name, join(Declarations, ", "));
  printSteps([&](size_t Index) { printGrid(Source.Kernels[Index]); });
  OS << "}\n\n";
  Persistent = formatv("vmcc::launchPersistent({0}, threads, {1})", Name,
                       join(Arguments, ", "));
}

void StepsPrinter::printLaunches(ArrayRef<LaunchText> Kernels) {
  std::string Before, After;
  for (auto [P, B, Device] :
       zip(Source.Parameters, Launcher.Bindings, Launcher.OnDevice)) {
    if (!P.Copies)
      continue;
    const auto &[Of, Size, Count, IsOfScalar] = *P.Copies;
    OS << formatv("vmcc::Copies<{0}, /*Size=*/{1}> {2}(launch, {3}{4});\n",
                  B.Pointee->declare(""), Size, Device, Launcher.OnDevice[Of],
                  Count ? ", " + Launcher.Bindings[*Count].Name : "");
    Before += Device + (IsOfScalar ? ".fillAll();\n" : ".fillLast();\n");
    if (Count && !IsOfScalar)
      After += Device + ".keepLast();\n";
  }
  // Barriers count as launches: small grids also suit the CPU's caches, more
  // than the runtime expects.
  OS << "if (!launch.begin(work, threads, launches))\nreturn 0;\n" << Before;
  if (!Persistent.empty())
    OS << "if (!" << Persistent << ") {\n";
  printSteps([&](size_t Index) {
    assert(!Kernels[Index].Pointers && "too late to ask for memory");
    OS << Kernels[Index].Setup << Kernels[Index].Launch;
  });
  OS << (Persistent.empty() ? "" : "}\n") << After << "return launch.end();\n";
}
