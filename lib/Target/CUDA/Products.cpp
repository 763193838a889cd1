// Prints the kernels around a product that cuBLAS may compute.

#include "KernelPrinter.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::cuda;
using namespace vmcc::offload;

std::string KernelPrinter::printMultiplication(const Product &Parts) {
  std::string Multiply = claimGlobal("_multiply");
  NameTable Outside = Inner.Names;
  std::string Step = Inner.Names.claim("tk"),
              Offset = Inner.Names.claim("offset");
  auto Describe = [&](const Product::Matrix &M) {
    return Launcher.Bindings[M.Parameter].Name + ", " +
           makeLambda(
               {"long " + Counters[M.Axis], "long " + Step, "long &" + Offset},
               *M.Locate, {{Step}, {.Name = Offset, .IsTotal = true}});
  };
  OS << formatv(
      "// Has cuBLAS do the inner loop, if that pays. Null if not.\n"
      "static const {0} *{1}({2}) {{\nreturn vmcc::multiply<{0}>({3}, {4},"
      "{5});\n}\n\n",
      getTypeName(*Parts.Element), Multiply, join(Declarations, ", "),
      Launcher.countOf(K.Axes[Parts.Columns.Axis]),
      Launcher.countOf(K.Axes[Parts.Rows.Axis]),
      annotate({{"The steps of the inner loop.", makeFind(*Parts.Find, {})},
                {"Where the columns' factors are.", Describe(Parts.Columns)},
                {"Where the rows' are.", Describe(Parts.Rows)}}));
  Inner.Names = Outside;
  return Multiply + "(" + join(Arguments, ", ") + ")";
}

std::string KernelPrinter::printGathering(const Product &Parts) {
  StringRef Type = getTypeName(*Parts.Element);
  std::string Gathered = claimOwn("gathered");
  auto PrintSide = [&](const Product::Matrix &M, StringRef Side) {
    std::string Gather = claimGlobal("_gather_" + Side.lower());
    NameTable Outside = Inner.Names;
    std::string All = Inner.Names.claim("factors"),
                Step = Inner.Names.claim("tk"),
                Own = Inner.Names.claim("factor");
    OS << "// Copies the " << Side.lower() << "' factors for cuBLAS.\n";
    printHead(Gather, formatv("vmcc::Factors<{0}> {1}", Type, All).str());
    OS << formatv("{0}.gather({1});\n}\n\n", All,
                  makeLambda({"long " + Counters[M.Axis], "long " + Step,
                              (Type + " &" + Own).str()},
                             *M.Load,
                             {{Step}, {.Name = Own, .IsTotal = true}}));
    Inner.Names = Outside;
    std::string Grid = Gathered + "." + Side.str();
    return makeLaunch(Gather, Grid, Grid);
  };
  auto Describe = [&](const Product::Matrix &M) {
    return formatv("{0}, /*IsAlongSteps=*/{1}",
                   Launcher.countOf(K.Axes[M.Axis]), M.IsAlongSteps)
        .str();
  };
  Text.Launch += formatv("vmcc::GatheredProduct<{0}> {1}({2}, {3}, {4});\n"
                         "if ({1}.pays()) {{\n",
                         Type, Gathered, Describe(Parts.Columns),
                         Describe(Parts.Rows), makeFind(*Parts.Find, {}));
  Text.Launch += PrintSide(Parts.Columns, "Columns");
  Text.Launch += PrintSide(Parts.Rows, "Rows") + "}\n";
  return Gathered + ".multiply()";
}

void KernelPrinter::printProduct(const Product &Parts) {
  std::string Multiply =
      Parts.Rows.Locate ? printMultiplication(Parts) : printGathering(Parts);
  std::string Finish = claimGlobal("_finish"), Made = claimOwn("d_product");
  NameTable Outside = Inner.Names;
  std::string All = Inner.Names.claim("products"),
              Own = Inner.Names.claim("product");
  StringRef Type = getTypeName(*Parts.Element);
  OS << "// The rest of the work, once cuBLAS has done the inner loop.\n";
  printHead(Finish, formatv("const {0} *__restrict__ {1}", Type, All).str());
  OS << makeGridLoop(Parts.Rows.Axis) << makeGridLoop(Parts.Columns.Axis)
     << formatv("{{\n{0} {1} = {2}[{3} * {4} + {5}];\n{6}}\n}\n\n", Type, Own,
                All, Counters[Parts.Rows.Axis],
                Launcher.countOf(K.Axes[Parts.Columns.Axis]),
                Counters[Parts.Columns.Axis],
                printPiece(*Parts.Finish, {{Own}}));
  Inner.Names = Outside;
  Text.Launch += formatv("if (const {0} *{1} = {2})\n{3}else ", Type, Made,
                         Multiply, makeLaunch(Finish, Shape, Made));
}
