// Prints the kernels of short bodies, whose shapes only order the accesses.

#include "KernelPrinter.h"
#include "Totals.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::cuda;
using namespace vmcc::offload;

SmallVector<std::string> KernelPrinter::declareCounters() const {
  SmallVector<std::string> Point;
  for (unsigned Index = 0; Index < K.Axes.size(); ++Index)
    Point.push_back("long " + Counters[K.axisAlong('x' + Index)]);
  return Point;
}

void KernelPrinter::printSeveral(const SeveralPoints &Points) {
  std::string Group =
      formatv("'{0}', {1}", K.Axes[Points.Axis].Dimension, Points.Count);
  printHead(Name);
  OS << formatv("vmcc::forPoints<{0}>({1}, {2});\n}\n\n", Group, listCounts(),
                makeLambda(declareCounters(), *K.Body));
  setUpShape(makePlainShape() + ".withPointsPerThread(" + Group + ")");
  Text.Launch = makeLaunch(Name, Shape);
}

std::string KernelPrinter::makeStream(const Packs::Stream &S,
                                      StringRef Address) {
  static constexpr StringLiteral Uses[] = {"Read", "Write", "Update",
                                           "MayUpdate"};
  std::string Kind = formatv("{0}, vmcc::{1}", getElement(S).Name, Uses[S.Use]);
  bool IsPlain = S.Step == 1 && !S.Before && !S.After;
  if (S.IsLazy || !IsPlain)
    Kind += formatv(", /*IsLazy=*/{0}", S.IsLazy);
  if (!IsPlain)
    Kind += formatv(", /*Step=*/{0}, /*Before=*/{1}, /*After=*/{2}", S.Step,
                    S.Before, S.After);
  SmallVector<std::string> Parameters = declareCounters();
  Parameters.push_back("const void *&" + Address.str());
  return formatv(
      "vmcc::Stream<{0}>::at({1}, {2},\n// Where a point's elements lie.\n{3})",
      Kind, Launcher.Bindings[S.Parameter].Name, bindRange(S.Parameter),
      makeLambda(Parameters, *S.Locate,
                 {{.Name = Address.str(), .IsTotal = true}}));
}

const CType &KernelPrinter::getElement(const Packs::Stream &S) {
  const CType &Declared = *Launcher.Bindings[S.Parameter].Pointee;
  return Declared.holds(*S.Element) ? Declared : Inner.Types.get(*S.Element);
}

void KernelPrinter::printPacks(const Packs &Parts) {
  std::string Grid = Inner.Names.claim("packs"),
              Address = Inner.Names.claim("own"),
              Wanted = Inner.Names.claim("is_wanted");
  SmallVector<std::string> Parameters = declareCounters(), Streams;
  SmallVector<Binding> Pointers;
  std::string Located;
  for (const Packs::Stream &S : Parts.Streams) {
    Streams.push_back(
        Inner.Names.claim(Launcher.Bindings[S.Parameter].Name + "_stream"));
    Located +=
        formatv("auto {0} = {1};\n", Streams.back(), makeStream(S, Address));
    Binding &Own = Pointers.emplace_back(
        Inner.Names.claim(Launcher.Bindings[S.Parameter].Name + "_at"),
        &getElement(S), /*IsConst=*/S.Use == Packs::Stream::Read);
    Parameters.push_back((Own.IsConst ? "const " : "") +
                         Own.Pointee->declare("*" + Own.Name));
  }
  std::string Run = makeLambda(Parameters, *Parts.Run, Pointers);
  std::string Probe = "vmcc::NoProbe()";
  if (Parts.Probe) {
    Parameters.push_back("bool &" + Wanted);
    Pointers.push_back({.Name = Wanted, .IsTotal = true});
    Probe = makeLambda(Parameters, *Parts.Probe, Pointers);
  }

  std::string Type =
      formatv("vmcc::Packs<{0}, '{1}', {2}>", Parts.Points,
              K.Axes[Parts.Groups.Axis].Dimension, Parts.Groups.Count);
  printHead(Name, Type + " " + Grid);
  OS << Prologue << Located << "vmcc::forPacks<" << K.Axes.size() << ">("
     << Grid << ','
     << annotate(
            {{"A point by itself.", makeLambda(declareCounters(), *K.Body)},
             {"Whether it needs the arrays that it may skip.", Probe},
             {"A point of a group, on registers.", Run}})
     << ", " << join(Streams, ", ") << ");\n"
     << Epilogue << "}\n\n";
  setUpShape(formatv("{0}({1}){2}", Type, listCounts(), limitBlocks()));
  Text.Launch = makeLaunch(Name, Shape, Shape);
}

void KernelPrinter::printTransposition(const Transposition &Parts) {
  std::string Type = claimGlobal("_operands"), Tiled = claimGlobal("_tiled");
  std::string Tiles = claimOwn("tiles");
  NameTable Outside = Inner.Names;
  std::string Own = Inner.Names.claim("in_tile");
  auto MakePart = [&](StringRef Comment, Function &Part) {
    return annotate(
        {{Comment,
          makeLambda({"long " + Counters[Parts.Across],
                      "long " + Counters[Parts.Down], Type + " &" + Own},
                     Part, bindMembers(Own, Parts.Operands))}});
  };
  std::string Counts = Launcher.countOf(K.Axes[Parts.Across]) + ", " +
                       Launcher.countOf(K.Axes[Parts.Down]);

  printPlainStruct(Type, Parts.Operands, OS);
  OS << "\n// For grids that fill enough tiles in shared memory.\n";
  printHead(Tiled);
  std::string Layers = printLayerLoop(Parts.Across, Parts.Down);
  OS << formatv(
      "vmcc::transpose<{0}>({1},{2},{3}", Type, Counts,
      MakePart("The loads that are adjacent down a tile.", *Parts.Fetch),
      MakePart("The rest of the point.", *Parts.Finish));
  if (Parts.Deliver)
    OS << ','
       << MakePart("The stores that are adjacent down it.", *Parts.Deliver);
  OS << ");\n}\n\n";
  Inner.Names = Outside;
  Text.Setup += formatv("vmcc::Transposition<{0}> {1}({2}, {3});\n", Type,
                        Tiles, Counts, Layers);
  Text.Launch +=
      formatv("if ({0}.Pays)\n{1}else ", Tiles, makeLaunch(Tiled, Tiles));
}
