// Prints a .cu file: the structs that the kernels index, the functions that
// they call, and for each source loop its kernels and their launcher.

#include "vmcc/Target/CUDA/Printer.h"

#include "Body.h"
#include "Steps.h"
#include "vmcc/Offload/SimplifyKernel.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::cuda;
using namespace vmcc::offload;

namespace {

class LoopPrinter : LauncherScope {
public:
  LoopPrinter(const Launcher &Source, const Scope &File,
              FunctionAnalysisManager &FAM, raw_ostream &OS)
      : LauncherScope(Source, File), FAM(FAM), OS(OS), Steps(*this, FAM, OS) {}

  void print();

private:
  void printCopies();
  void printKernelsInTurn();
  void printLauncher();

  FunctionAnalysisManager &FAM;
  raw_ostream &OS;
  std::vector<LaunchText> Kernels;
  StepsPrinter Steps;
};

} // namespace

void LoopPrinter::printCopies() {
  unsigned Range = 0;
  for (auto [P, B, Device] : zip(Source.Parameters, Bindings, OnDevice)) {
    if (!P.Array)
      continue;
    const ArrayUse &Use = *P.Array;
    OS << formatv("auto {0} = launch.copy{1}{2}{3}({4}, ranges[{5}]", Device,
                  Use.RowStride ? "Rows" : "", Use.In ? "In" : "",
                  Use.Out ? "Out" : "", B.Name, Range++);
    if (Use.RowStride)
      OS << formatv(", /*Stride=*/{0}, ranges[{1}]", Use.RowStride, Range++);
    OS << (Use.IsExact   ? ", VMCC_ARRAY_EXACT);\n"
           : Use.MustFit ? ", VMCC_ARRAY_WITHIN);\n"
                         : ");\n");
    if (Use.InnerStride)
      OS << formatv("launch.followRows(/*Stride=*/{0}, ranges[{1}]);\n",
                    Use.InnerStride, Range++);
  }
}

void LoopPrinter::printKernelsInTurn() {
  std::string Threads, Results;
  for (const LaunchText &K : Kernels) {
    OS << K.Setup;
    Results += K.Results;
    Threads = Threads.empty() ? K.Threads
                              : "fmax(" + Threads + ", " + K.Threads + ")";
  }
  OS << "if (!launch.begin(work, " << Threads << "))\nreturn 0;\n";
  for (const LaunchText &K : Kernels)
    OS << K.Launch;
  if (Results.empty())
    OS << "return launch.end();\n";
  else
    OS << "if (!launch.end())\nreturn 0;\n" << Results << "return 1;\n";
}

void LoopPrinter::printLauncher() {
  SmallVector<std::string> Declarations;
  // Steps may have launched a kernel by the time that it fails to launch.
  size_t Pointers = 0, Launches = Source.Steps != nullptr;
  for (auto [Index, P] : enumerate(Source.Parameters)) {
    if (P.comesFromHost())
      Declarations.push_back(declare(Index));
    Pointers += (P.Array || P.Copies) + (P.Array && P.Array->InnerStride);
  }
  append_values(Declarations, "const VmccRange *ranges", "double work");
  if (Source.Steps)
    append_values(Declarations, "double threads", "double launches");
  for (const LaunchText &K : Kernels) {
    Pointers += K.Pointers;
    Launches += K.Launches;
    append_range(Declarations, K.ResultParameters);
  }

  OS << formatv("extern \"C\" int {0}({1}) {{\n"
                "static VmccLoop loop = {{{2}, {3}, {4}, /*Kernels=*/{5}};\n"
                "vmcc::Launch<{6}> launch(loop);\n",
                Source.symbol(), join(Declarations, ", "), quote(Source.File),
                quote(Source.Function), Source.Line, Launches, Pointers);
  printCopies();
  if (Source.Steps)
    Steps.printLaunches(Kernels);
  else
    printKernelsInTurn();
  OS << "}\n\n";
}

void LoopPrinter::print() {
  OS << formatv("// {0}:{1}, in {2}:\n//   {3}\n\n", toCommentText(Source.File),
                Source.Line, toCommentText(Source.Function),
                toCommentText(Source.Source));
  for (const Kernel &K : Source.Kernels) {
    if (K.ChecksIndices)
      OS << "// Finds out whether an index repeats.\n";
    else if (Source.Kernels.size() > 1)
      OS << "// The part in the loop on line " << K.Line << ".\n";
    Kernels.push_back(printKernel(K, *this, FAM, OS));
  }
  Steps.printPersistentKernel();
  printLauncher();
}

/// Prints \p F after the functions that it calls, unless that has been done.
static void printDeviceFunction(Function &F, Scope &File,
                                FunctionAnalysisManager &FAM, raw_ostream &OS);

static void printCallees(Function &F, Scope &File, FunctionAnalysisManager &FAM,
                         raw_ostream &OS) {
  prepare(F, FAM);
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call)
      continue;
    if (std::optional<DeviceFunction> Known = findDeviceFunction(*Call)) {
      // No variable may hide it.
      File.Names.claim(Known->Name);
      File.Names.claim(Known->Name.str() + "f");
    } else if (!Call->getCalledFunction()->isDeclaration()) {
      printDeviceFunction(*Call->getCalledFunction(), File, FAM, OS);
    }
  }
}

static void printDeviceFunction(Function &F, Scope &File,
                                FunctionAnalysisManager &FAM, raw_ostream &OS) {
  if (File.Bindings.contains(&F))
    return;
  printCallees(F, File, FAM, OS);
  std::string Name = File.Names.claim(F.getName());
  File.Bindings[&F] = {Name};

  Scope Inner = File;
  SmallVector<std::string> Declarations;
  for (Argument &A : F.args()) {
    Binding &B =
        Inner.Bindings[&A] = {Inner.Names.claim(A.getName().split('.').first)};
    Declarations.push_back((getTypeName(*A.getType()) + " " + B.Name).str());
  }
  OS << formatv("static __device__ {0} {1}({2}) {{\n",
                getTypeName(*F.getReturnType()), Name,
                join(Declarations, ", "));
  printBody(F, FAM, Inner, OS);
  OS << "}\n\n";
}

std::string cuda::printProgram(DeviceProgram &Program) {
  DeviceAnalyses Analyses;
  FunctionAnalysisManager &FAM = Analyses.Functions;
  TypeTable Types;
  Scope File{Types};
  for (StringRef Own : {"fmod", "fmodf", "fmax"})
    File.Names.claim(Own);
  std::string Functions;
  raw_string_ostream OfFunctions(Functions);
  for (const Launcher &L : Program.Launchers) {
    for (const Kernel &K : L.Kernels)
      for (Function *F : K.functions())
        printCallees(*F, File, FAM, OfFunctions);
    if (L.Steps)
      prepare(*L.Steps, FAM);
  }
  for (const Launcher &L : Program.Launchers)
    LoopPrinter(L, File, FAM, OfFunctions).print();

  std::string Text;
  raw_string_ostream OS(Text);
  OS << "// CUDA kernels made by vmcc. For the same bits as the C source "
        "gives,\n"
        "// compile them with --fmad=false. Before CUDA 13.2, nvcc also needs\n"
        "// -Xcicc=--Xllc,-do-base-address-strength-reduce=3.\n\n"
        "#include <vmcc/kernel.cuh>\n";
  // It slows nvcc down.
  if (any_of(Program.Launchers, std::mem_fn(&Launcher::HasPersistentKernel)))
    OS << "#include <vmcc/persistent.cuh>\n";
  OS << "\nnamespace generated {\n\n";
  Types.printStructs(OS);
  OS << Functions << "} // namespace generated\n";
  return Text;
}
