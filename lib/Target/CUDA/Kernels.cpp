// Prints a kernel's parameters, what its threads do before and after their
// points, and the grid with one thread for each point.

#include "Body.h"
#include "KernelPrinter.h"
#include "Signs.h"
#include "Totals.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::cuda;
using namespace vmcc::offload;

/// Those are written where no cast is made for them.
static bool isCountOrStart(const Launcher &Source, unsigned Parameter) {
  auto IsCount = [&](const Axis &Along) { return Along.Count == Parameter; };
  auto IsStart = [&](const Total &T) { return T.Initial == Parameter; };
  return any_of(Source.Kernels, [&](const Kernel &K) {
    return any_of(K.Axes, IsCount) || any_of(K.Totals, IsStart) ||
           (K.Shapes.AsScan && any_of(K.Shapes.AsScan->Sums, IsStart));
  });
}

LauncherScope::LauncherScope(const Launcher &Source, const Scope &File)
    : Source(Source), Around(File) {
  for (StringRef Own : {"launch", "loop", "ranges", "work", "threads",
                        "launches", "totals", "patch", "point", "Tile"})
    Around.Names.claim(Own);
  for (auto [Index, P] : enumerate(Source.Parameters)) {
    Binding &B = Bindings.emplace_back(Around.Names.claim(P.Name));
    SmallVector<const Value *> Arguments;
    for (const Kernel &K : Source.Kernels)
      for (const Function *F : K.functions())
        Arguments.push_back(F->getArg(Index));
    if (!P.Type->isPointerTy()) {
      B.IsUnsigned =
          !isCountOrStart(Source, Index) && readsBetterUnsigned(Arguments);
      continue;
    }
    SmallVector<const CType *> Declared;
    for (const DIType *T : P.Pointees)
      Declared.push_back(Around.Types.get(T));
    B.Pointee = &choosePointee(Arguments, Declared, Around.Types);
    B.IsConst = P.Array && !P.Array->Out && !P.Array->RowStride &&
                B.Pointee->declare("").find('*') == std::string::npos;
  }
  for (auto [P, B] : zip(Source.Parameters, Bindings))
    OnDevice.push_back(P.Array || P.Copies ? Around.Names.claim("d_" + B.Name)
                                           : B.Name);
}

std::string LauncherScope::declare(unsigned Parameter,
                                   StringRef Qualifier) const {
  const Binding &B = Bindings[Parameter];
  if (!B.Pointee)
    return (getTypeName(*Source.Parameters[Parameter].Type, B.IsUnsigned) +
            " " + B.Name)
        .str();
  return (B.IsConst ? "const " : "") +
         B.Pointee->declare(("*" + Qualifier + B.Name).str());
}

std::string LauncherScope::countOf(const Axis &Along) const {
  return Along.Count ? Bindings[*Along.Count].Name : itostr(Along.FixedCount);
}

KernelPrinter::KernelPrinter(const Kernel &K, LauncherScope &Launcher,
                             FunctionAnalysisManager &FAM, raw_ostream &OS)
    : K(K), Launcher(Launcher), FAM(FAM), OS(OS), Inner(Launcher.Around) {
  if (ArrayRef<Kernel> All = Launcher.Source.Kernels; All.size() > 1)
    Part = "_part" + utostr(&K - All.data() + 1);
  Name = claimGlobal("");
  Shape = claimOwn("shape");
}

std::string KernelPrinter::claimOwn(StringRef Thing) {
  return Launcher.Around.Names.claim(Thing.str() + Part);
}

std::string KernelPrinter::claimGlobal(StringRef Suffix) {
  std::string Claimed =
      Launcher.Around.Names.claim(Launcher.Source.Name + Part + Suffix.str());
  Inner.Names.claim(Claimed);
  return Claimed;
}

std::string KernelPrinter::initializeTotals(bool ForThread) const {
  auto GetStart = [&](const Total &T) {
    std::optional<std::string> Identity = getIdentity(T);
    return Identity && (ForThread || !T.Initial)
               ? *Identity
               : Launcher.Bindings[*T.Initial].Name;
  };
  return "{" + join(map_range(K.Totals, GetStart), ", ") + "}";
}

bool KernelPrinter::isNeeded(unsigned Parameter) const {
  auto Uses = [&](const Function *F) {
    return !F->getArg(Parameter)->use_empty();
  };
  auto IsCount = [&](const Axis &Along) { return Along.Count == Parameter; };
  auto IsStart = [&](const Total &T) {
    return T.Initial == Parameter && !getIdentity(T);
  };
  return any_of(K.functions(), Uses) || any_of(K.Axes, IsCount) ||
         any_of(K.Totals, IsStart);
}

/// The type of the elements, if \p Array has atomic operations.
static Type *findBinType(const Argument &Array) {
  for (const Instruction &I : instructions(*Array.getParent()))
    if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
      if (&findArray(*Update->getPointerOperand()) == &Array)
        return I.getType();
  return nullptr;
}

const std::string &KernelPrinter::bindRange(unsigned Parameter) {
  std::string &Range = Ranges[Parameter];
  if (Range.empty()) {
    Range = Inner.Names.claim(Launcher.Bindings[Parameter].Name + "_range");
    Declarations.push_back("VmccRange " + Range);
    Arguments.push_back(Launcher.OnDevice[Parameter] + ".range()");
  }
  return Range;
}

void KernelPrinter::bindParameter(unsigned Index) {
  const Argument &A = *K.Body->getArg(Index);
  const std::string &OnDevice = Launcher.OnDevice[Index];
  Binding &B = Inner.Bindings[&A] = Launcher.Bindings[Index];
  Declarations.push_back(Launcher.declare(Index, "__restrict__ "));
  Arguments.push_back(OnDevice);
  Type *Bin = findBinType(A);
  if (Bin && K.ChecksIndices) {
    std::string Claims = Inner.Names.claim(B.Name + "_claims");
    std::string Scratch = claimOwn("d_" + Claims);
    B.Atomic = Claims;
    Declarations.push_back("vmcc::Claims " + Claims);
    Arguments.push_back(Scratch);
    ++Text.Pointers;
    AfterShape += formatv("auto {0} = launch.claims({1}, /*Size=*/{2});\n",
                          Scratch, OnDevice, Bin->getScalarSizeInBits() / 8);
    AfterLaunch += "if (!launch.confirm(" + Scratch + "))\nreturn 0;\n";
  } else if (Bin) {
    std::string Range = bindRange(Index);
    std::string Histogram = Inner.Names.claim(B.Name + "_histogram");
    B.Atomic = Histogram;
    Prologue +=
        formatv("vmcc::Histogram<{0}, {1}> {2}({3}, {4});\n", getTypeName(*Bin),
                Histograms++, Histogram, B.Name, Range);
    Epilogue += Histogram + ".flush();\n";
  }
}

void KernelPrinter::bindTotals() {
  std::string Type = claimGlobal("_totals"), Partials = claimOwn("partials");
  std::string OnDevice = claimOwn("d_partials");
  std::string InKernel = Inner.Names.claim("partials");
  printTotalsStruct(Type, K.Totals, K.Selections, OS);
  Declarations.push_back(Type + " *" + InKernel);
  Arguments.push_back(OnDevice);
  Prologue += formatv("{0} totals = {1};\n", Type, initializeTotals(true));
  Epilogue += "vmcc::reduceBlock(totals, " + InKernel + ");\n";
  ++Text.Pointers;
  AfterShape += formatv("vmcc::Partials<{0}> {1}({2});\n"
                        "auto {3} = launch.copyOut({1}{4});\n",
                        Type, Partials, Shape, OnDevice,
                        K.GaveUp ? ", VMCC_ARRAY_VERDICT" : "");
  if (K.Totals.size() > K.GaveUp.has_value())
    Text.Results = formatv("{0} totals = {1}.merge({2});\n", Type, Partials,
                           initializeTotals(false));
  std::vector<std::string> Members = nameMembers(K.Totals);
  if (K.GaveUp)
    AfterLaunch += formatv("if (!launch.confirm({0}, &{1}::{2}))\nreturn 0;\n",
                           Partials, Type, Members[*K.GaveUp]);
  if (K.MetNaN)
    Text.Results += "// Only the source's order tells what a NaN leaves.\n"
                    "if (totals." +
                    Members[*K.MetNaN] + ")\nreturn 0;\n";

  size_t Argument = Launcher.Bindings.size() + K.Axes.size();
  for (auto [T, Member] : zip(K.Totals, Members)) {
    Inner.Bindings[K.Body->getArg(Argument++)] = {.Name = "totals." + Member,
                                                  .IsTotal = true};
    if (!T.Initial)
      continue;
    std::string Result = Launcher.Around.Names.claim("final_" + Member);
    Text.ResultParameters.push_back(
        (getTypeName(*T.Type) + " *" + Result).str());
    Text.Results += formatv("*{0} = totals.{1};\n", Result, Member);
  }
}

std::string KernelPrinter::listCounts() const {
  SmallVector<std::string, 3> Counts(K.Axes.size());
  for (const Axis &Along : K.Axes)
    Counts[Along.Dimension - 'x'] = Launcher.countOf(Along);
  return join(Counts, ", ");
}

void KernelPrinter::setUpShape(const Twine &Maker) {
  Text.Setup += formatv("auto {0} = {1};\n{2}", Shape, Maker, AfterShape);
  Text.Threads = Shape + ".Threads";
}

void KernelPrinter::printHead(StringRef Callee, Strings Own, StringRef Bounds) {
  OS << formatv("static __global__ void "
                "__launch_bounds__(vmcc::MaxBlockSize{0})\n{1}({2}) {{\n",
                Bounds, Callee,
                join(concat<const std::string>(Declarations, Own), ", "));
}

std::string KernelPrinter::makeLaunch(StringRef Callee, StringRef Grid,
                                      Strings Own) const {
  return formatv("{0}<<<{1}.Grid, {1}.Block>>>({2});\n", Callee, Grid,
                 join(concat<const std::string>(Arguments, Own), ", "));
}

std::string KernelPrinter::printPiece(Function &Piece, ArrayRef<Binding> Own) {
  Scope Local = Inner;
  for (auto [OfBody, A] : zip_first(K.Body->args(), Piece.args()))
    Local.Bindings[&A] = Inner.Bindings.lookup(&OfBody);
  for (auto [B, A] : zip_first(reverse(Own), reverse(Piece.args())))
    Local.Bindings[&A] = B;
  std::string Statements;
  raw_string_ostream Stream(Statements);
  printBody(Piece, FAM, Local, Stream);
  return Statements;
}

std::string KernelPrinter::makeLambda(Strings Parameters, Function &Piece,
                                      ArrayRef<Binding> Own,
                                      StringRef Opening) {
  return formatv("[&]({0}) {{\n{1}{2}}", join(Parameters, ", "), Opening,
                 printPiece(Piece, Own));
}

std::string KernelPrinter::makeGridLoop(size_t Axis, bool OverPatch) const {
  char Dimension = K.Axes[Axis].Dimension;
  std::string Side(1, toUpper(Dimension));
  return formatv("for (long {0} = {3}blockIdx.{1} * blockDim.{1} + "
                 "threadIdx.{1}; {0} < {2}; {0} += gridDim.{1} * "
                 "blockDim.{1})\n",
                 Counters[Axis], Dimension,
                 OverPatch ? "patch.End" + Side
                           : Launcher.countOf(K.Axes[Axis]),
                 OverPatch ? "patch.Begin" + Side + " + " : "");
}

std::string KernelPrinter::printLayerLoop(unsigned Columns, unsigned Rows) {
  if (K.Axes.size() < 3)
    return "1";
  unsigned Third = 0 + 1 + 2 - Columns - Rows;
  std::string Layers = Launcher.countOf(K.Axes[Third]);
  OS << formatv("for (long {0} = blockIdx.z; {0} < {1}; {0} += gridDim.z)\n",
                Counters[Third], Layers);
  return Layers;
}

bool KernelPrinter::printRegisterTiles() {
  if (K.Axes.size() != 2 || !Epilogue.empty() || K.ChecksIndices)
    return false;
  std::string Coordinates;
  for (auto [Counter, Along] : zip(Counters, K.Axes))
    Coordinates +=
        formatv("long {0} = Tile::{1}(point);\n", Counter, Along.Dimension);
  Scope Local = Inner;
  std::optional<std::string> Body =
      printTiledBody(*K.Body, FAM, Local, Coordinates);
  if (!Body)
    return false;
  // These sizes, and two blocks at a time, were the fastest on an H100.
  bool IsWide = any_of(instructions(*K.Body), [](const Instruction &I) {
    return isa<PHINode, LoadInst>(I) && I.getType()->getScalarSizeInBits() > 32;
  });
  K.TileRows = K.TileColumns = IsWide ? 4 : 8;
  std::string Size = formatv("{0}, {1}", K.TileRows, K.TileColumns);
  std::string Tiled = claimGlobal("_tiled"), Tiling = claimOwn("tiling");
  OS << "// For whole tiles. The next kernel does the edges, and small "
        "grids.\n";
  printHead(Tiled, {}, ", 2");
  OS << "using Tile = vmcc::Tile<" << Size << ">;\n" << *Body << "}\n\n";

  Text.Setup +=
      formatv("vmcc::Tiling {0}({1}, {2});\n", Tiling, listCounts(), Size);
  Text.Launch +=
      formatv("if ({0}.HasTiles)\n{1}"
              "for (vmcc::Patch patch : {0})\n"
              "{2}<<<patch.grid(), patch.block()>>>({3}, patch);\n",
              Tiling, makeLaunch(Tiled, Tiling), Name, join(Arguments, ", "));
  Text.Launches = 3;
  return true;
}

std::string KernelPrinter::makePlainShape() const {
  std::string Maker = "vmcc::Shape(" + listCounts() + ")";
  if (K.Transposes && Epilogue.empty())
    Maker += ".withSquareBlocks(" + listCounts() + ")";
  return Maker + limitBlocks().str();
}

void KernelPrinter::printPlain() {
  if (K.Shapes.AsRelay)
    printRelay(*K.Shapes.AsRelay);
  else
    setUpShape(makePlainShape());
  if (K.Shapes.AsProduct)
    printProduct(*K.Shapes.AsProduct);
  if (K.Shapes.AsContraction)
    printContraction(*K.Shapes.AsContraction);
  if (K.Shapes.AsTransposition)
    printTransposition(*K.Shapes.AsTransposition);
  bool IsTiled = Text.Launch.empty() && printRegisterTiles();
  if (IsTiled) {
    printHead(Name, {"vmcc::Patch patch"});
  } else {
    printHead(Name);
    Text.Launch += makeLaunch(Name, Shape);
  }
  OS << Prologue;
  for (size_t Axis = 0; Axis < K.Axes.size(); ++Axis)
    OS << makeGridLoop(Axis, IsTiled);
  OS << "{\n" << printPiece(*K.Body, {}) << "}\n" << Epilogue << "}\n\n";
}

LaunchText KernelPrinter::print() {
  size_t Parameters = Launcher.Bindings.size();
  for (unsigned Index = 0; Index < Parameters; ++Index)
    if (isNeeded(Index))
      bindParameter(Index);
  for (auto [Index, Along] : enumerate(K.Axes)) {
    Counters.push_back(Inner.Names.claim(std::string("t") + Along.Dimension));
    Inner.Bindings[K.Body->getArg(Parameters + Index)] = {
        .Name = Counters.back(), .IsCounter = true};
  }
  if (!K.Totals.empty())
    bindTotals();

  if (K.Shapes.AsScan)
    printScan(*K.Shapes.AsScan);
  else if (K.Shapes.AsTeams)
    printTeams(*K.Shapes.AsTeams);
  else if (K.Shapes.AsPacks)
    printPacks(*K.Shapes.AsPacks);
  else if (K.Shapes.AsSeveral)
    printSeveral(*K.Shapes.AsSeveral);
  else
    printPlain();
  Text.Launch += AfterLaunch;
  return std::move(Text);
}

LaunchText cuda::printKernel(const Kernel &K, LauncherScope &Launcher,
                             FunctionAnalysisManager &FAM, raw_ostream &OS) {
  return KernelPrinter(K, Launcher, FAM, OS).print();
}
