// Prints the kernels whose threads work together. Each hands the pieces of its
// body, as lambdas, to a function of the runtime's headers.

#include "KernelPrinter.h"
#include "Totals.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::cuda;
using namespace vmcc::offload;

SmallVector<Binding> KernelPrinter::bindMembers(StringRef Object,
                                                ArrayRef<Total> Members) {
  SmallVector<Binding> Bindings;
  for (const std::string &Member : nameMembers(Members))
    Bindings.push_back({.Name = Object.str() + "." + Member, .IsTotal = true});
  return Bindings;
}

std::string KernelPrinter::annotate(
    std::initializer_list<std::pair<StringRef, std::string>> Arguments) {
  auto Annotate = [](const auto &Argument) {
    return ("\n// " + Argument.first + "\n" + Argument.second).str();
  };
  return join(map_range(Arguments, Annotate), ",");
}

void KernelPrinter::printScan(const Scan &Parts) {
  std::string Type = claimGlobal("_sums"), Grid = Inner.Names.claim("scan"),
              Board = Inner.Names.claim("board"),
              Initial = Inner.Names.claim("initial"),
              Sums = Inner.Names.claim("running");
  SmallVector<Binding> Members = bindMembers(Sums, Parts.Sums);
  const std::string OfLambda[] = {"long " + Counters.front(),
                                  Type + " &" + Sums};
  std::string OfGrid = formatv("vmcc::Scan<{0}, {1}>", Type, Parts.PerThread);
  std::string Tile =
      formatv("vmcc::scanTile({0}, {1}, {2},{3})", Grid, Board, Initial,
              annotate({{"What an iteration adds.",
                         makeLambda(OfLambda, *Parts.Add, Members)},
                        {"The iteration, given the sums before it.",
                         makeLambda(OfLambda, *K.Body, Members)}}));
  printSumsStruct(Type, Parts.Sums, OS);
  printHead(Name, {OfGrid + " " + Grid, "vmcc::Notice *" + Board,
                   Type + " " + Initial});
  OS << Prologue << (Epilogue.empty() ? Tile + ";" : "while (" + Tile + ") {}")
     << '\n'
     << Epilogue << "}\n\n";

  std::string Scratch = claimOwn("d_board");
  auto GetInitial = [&](const Total &T) {
    return Launcher.Bindings[*T.Initial].Name;
  };
  setUpShape(formatv("{0}({1}){2}", OfGrid, listCounts(), limitBlocks()));
  Text.Setup +=
      formatv("auto {0} = launch.scratch<vmcc::Notice>({1}.countNotices());\n",
              Scratch, Shape);
  Text.Launch =
      formatv("{0}.clear({1});\n", Shape, Scratch).str() +
      makeLaunch(
          Name, Shape,
          {Shape, Scratch,
           Type + "{" + join(map_range(Parts.Sums, GetInitial), ", ") + "}"});
  ++Text.Pointers;
  Text.Launches = 2;
}

std::string KernelPrinter::makeFind(Function &Find, Strings Point,
                                    StringRef Opening) {
  NameTable Outside = Inner.Names;
  std::string Range = Inner.Names.claim("steps");
  SmallVector<std::string> Parameters(Point);
  Parameters.push_back("vmcc::Steps &" + Range);
  std::string Lambda = makeLambda(Parameters, Find,
                                  {{.Name = Range + ".Begin", .IsTotal = true},
                                   {.Name = Range + ".End", .IsTotal = true}},
                                  Opening);
  Inner.Names = Outside;
  return Lambda;
}

void KernelPrinter::printTeams(const Teams &Parts) {
  if (K.Shapes.AsRelay)
    printRelay(*K.Shapes.AsRelay);
  std::string Type = claimGlobal("_sums"), Limits = Inner.Names.claim("teams");
  std::string Sums = Inner.Names.claim("part"),
              First = Inner.Names.claim("first_step"),
              End = Inner.Names.claim("end_step"),
              Stride = Inner.Names.claim("team_size");
  std::string Point = "long " + Counters.front(), Opening, Count = listCounts();
  if (K.Axes.size() > 1) {
    Point = "long point";
    Count = "vmcc::countRows(" + Count + ")";
    std::string Rest = "point";
    for (unsigned Index = 0; Index < K.Axes.size(); ++Index) {
      unsigned Axis = K.axisAlong('x' + Index);
      std::string Own = Launcher.countOf(K.Axes[Axis]);
      Opening += formatv("long {0} = {1}{2};\n", Counters[Axis], Rest,
                         Index + 1 < K.Axes.size() ? " % " + Own : "");
      Rest += " / " + Own;
    }
  }

  SmallVector<Binding> Members = bindMembers(Sums, Parts.Sums);
  SmallVector<Binding> OfSum = {{First}, {End}, {Stride}};
  append_range(OfSum, Members);
  printSumsStruct(Type, Parts.Sums, OS);
  printHead(Name, "vmcc::Teams " + Limits);
  OS << Prologue << "vmcc::sumRows<" << Type << ">(" << Limits << ','
     << annotate({{"The steps of a row's inner loop.",
                   makeFind(*Parts.Find, Point, Opening)},
                  {"One thread's share of them.",
                   makeLambda({Point, "long " + First, "long " + End,
                               "long " + Stride, Type + " &" + Sums},
                              *Parts.Sum, OfSum, Opening)},
                  {"The rest, given what all shares come to.",
                   makeLambda({Point, Type + " " + Sums}, *Parts.Finish,
                              Members, Opening)}})
     << ");\n"
     << Epilogue << "}\n\n";

  setUpShape(formatv("vmcc::Teams({0}, /*IsAlongRows=*/{1}){2}", Count,
                     Parts.IsAlongRows, limitBlocks()));
  Text.Launch += makeLaunch(Name, Shape, Shape);
}

static void printForm(StringRef Name, const Contraction &Parts,
                      raw_ostream &OS) {
  OS << "struct " << Name << " {\n";
  printPlainStruct("Sums", Parts.Sums, OS);
  printPlainStruct("OfColumn", Parts.Columns.Operands, OS);
  printPlainStruct("OfRow", Parts.Rows.Operands, OS);
  OS << formatv("static constexpr bool IsColumnAlongSteps = {0}, "
                "IsRowAlongSteps = {1}, IsRagged = {2};\n};\n\n",
                Parts.Columns.IsAlongSteps, Parts.Rows.IsAlongSteps,
                Parts.IsRagged);
}

std::string KernelPrinter::makeTileParts(const Contraction &Parts,
                                         const std::string &Form) {
  std::string Step = Inner.Names.claim("tk"), Sums = Inner.Names.claim("own"),
              OfColumn = Inner.Names.claim("of_column"),
              OfRow = Inner.Names.claim("of_row");
  std::string X = "long " + Counters[Parts.Columns.Axis],
              Y = "long " + Counters[Parts.Rows.Axis], At = "long " + Step;
  std::string SumsDeclared = Form + "::Sums &" + Sums;
  SmallVector<Binding> OfSums = bindMembers(Sums, Parts.Sums);
  SmallVector<Binding> OfAdvance = {{Step}};
  auto MakeLoad = [&](const Contraction::Side &Side, StringRef Type,
                      StringRef Object) {
    SmallVector<Binding> Own = bindMembers(Object, Side.Operands);
    append_range(OfAdvance, Own);
    Own.insert(Own.begin(), {Step});
    return makeLambda({"long " + Counters[Side.Axis], At,
                       (Form + "::" + Type + " &" + Object).str()},
                      *Side.Load, Own);
  };
  std::string LoadColumn = MakeLoad(Parts.Columns, "OfColumn", OfColumn);
  std::string LoadRow = MakeLoad(Parts.Rows, "OfRow", OfRow);
  append_range(OfAdvance, OfSums);
  return annotate(
      {{"The steps of a point's inner loop.", makeFind(*Parts.Find, {X, Y})},
       {"What that loop begins with.",
        makeLambda({X, Y, SumsDeclared}, *Parts.Start, OfSums)},
       {"What a column's points have in common.", LoadColumn},
       {"What a row's do.", LoadRow},
       {"One step.", makeLambda({X, Y, At, Form + "::OfColumn " + OfColumn,
                                 Form + "::OfRow " + OfRow, SumsDeclared},
                                *Parts.Advance, OfAdvance)},
       {"The point's work around the loop.",
        makeLambda({X, Y, SumsDeclared}, *Parts.Finish, OfSums)}});
}

void KernelPrinter::printContraction(const Contraction &Parts) {
  std::string Form = claimGlobal("_form"), Tiled = claimGlobal("_tiled");
  std::string Tiles = claimOwn("tiles");
  NameTable Outside = Inner.Names;
  std::string Rows = Inner.Names.claim("Rows"),
              Columns = Inner.Names.claim("Columns");
  std::string Counts = Launcher.countOf(K.Axes[Parts.Columns.Axis]) + ", " +
                       Launcher.countOf(K.Axes[Parts.Rows.Axis]);
  printForm(Form, Parts, OS);
  OS << formatv("// For grids that fill enough tiles in shared memory.\n"
                "template <int {0}, int {1}>\n",
                Rows, Columns);
  printHead(Tiled, {}, ", 2");
  std::string Layers = printLayerLoop(Parts.Columns.Axis, Parts.Rows.Axis);
  OS << formatv("vmcc::Contraction<{0}, {1}, {2}>({3}).run({4});\n}\n\n", Form,
                Rows, Columns, Counts, makeTileParts(Parts, Form));
  Inner.Names = Outside;

  K.TileRows = Parts.LargeRows;
  K.TileColumns = Parts.LargeColumns;
  std::string Large = formatv("{0}, {1}", Parts.LargeRows, Parts.LargeColumns);
  Text.Setup += formatv("vmcc::Tiles {0}({1}, {2}{3});\n", Tiles, Counts,
                        Layers, Parts.hasLargeTiles() ? ", " + Large : "");
  if (Parts.hasLargeTiles())
    Text.Launch += formatv("if ({0}.AreLarge)\n{1}else ", Tiles,
                           makeLaunch(Tiled + "<" + Large + ">", Tiles));
  Text.Launch += formatv(
      "if ({0}.AreSmall)\n{1}else ", Tiles,
      makeLaunch(formatv("{0}<{1}, {1}>", Tiled, Contraction::SmallSide).str(),
                 Tiles));
}

void KernelPrinter::printRelay(const Relay &Parts) {
  std::string SumsType = claimGlobal("_sums"),
              TermsType = claimGlobal("_terms"),
              Relayed = claimGlobal("_relayed");
  NameTable Outside = Inner.Names;
  std::string Grid = Inner.Names.claim("relay"), Step = Inner.Names.claim("tk"),
              Sums = Inner.Names.claim("own"),
              Terms = Inner.Names.claim("terms");
  std::string Row = "long " + Counters.front(), At = "long " + Step,
              SumsDeclared = SumsType + " &" + Sums;
  SmallVector<Binding> OfSums = bindMembers(Sums, Parts.Sums);
  SmallVector<Binding> OfCompute = {{Step}};
  append_range(OfCompute, bindMembers(Terms, Parts.Terms));
  SmallVector<Binding> OfAdvance = OfCompute;
  append_range(OfAdvance, OfSums);
  std::string Find = makeFind(*Parts.Find, Row);

  printPlainStruct(SumsType, Parts.Sums, OS);
  OS << '\n';
  printPlainStruct(TermsType, Parts.Terms, OS);
  OS << "\n// For long rows: a block computes the terms of several, and one "
        "thread for each\n// takes them in their order.\n";
  printHead(Relayed, "vmcc::Relay " + Grid, " + vmcc::WarpSize");
  OS << formatv(
      "vmcc::relayRows<{0}, {1}, /*IsAlongRows=*/{2}>({3},{4});\n}\n\n",
      SumsType, TermsType, Parts.IsAlongRows, Grid,
      annotate({{"The steps of a row's inner loop.", Find},
                {"What that loop begins with.",
                 makeLambda({Row, SumsDeclared}, *Parts.Start, OfSums)},
                {"The terms of one step.",
                 makeLambda({Row, At, TermsType + " &" + Terms}, *Parts.Compute,
                            OfCompute)},
                {"The rest of that step.",
                 makeLambda({Row, At, TermsType + " " + Terms, SumsDeclared},
                            *Parts.Advance, OfAdvance)},
                {"The row's work around the loop.",
                 makeLambda({Row, SumsDeclared}, *Parts.Finish, OfSums)}}));
  Inner.Names = Outside;

  std::string Maker = formatv("vmcc::Relay({0}, /*IsAlongRows=*/{1}, {2})",
                              listCounts(), Parts.IsAlongRows, Find);
  std::string Own = K.Shapes.AsTeams ? claimOwn("relay") : Shape;
  if (K.Shapes.AsTeams)
    Text.Setup += formatv("auto {0} = {1};\n", Own, Maker);
  else
    setUpShape(Maker);
  Text.Launch += formatv("if ({0}.{1})\n{2}else ", Own,
                         K.Shapes.AsTeams ? "beatsTeams()" : "Pays",
                         makeLaunch(Relayed, Own, Own));
}
