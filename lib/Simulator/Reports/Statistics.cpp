// Sums a profile by function and by loop, and prints it as text or JSON.

#include "Reports/Statistics.h"

#include "Reports/Names.h"

#include "vmcc/Machine/MachineKeys.h"
#include "vmcc/Support/UTF8.h"
#include "vmcc/Target/VMIPS/Assembler/Loops.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::sim;

static constexpr unsigned FormatVersion = 1;

static double getRatio(uint64_t Part, uint64_t Whole, double IfNone = 0) {
  return Whole ? static_cast<double>(Part) / Whole : IfNone;
}

void Figures::add(const Step &S, const StepCounters &Counters) {
  const vmips::InstructionInfo &Info = *S.Info;
  for (unsigned C = 0; C != NumCauses; ++C)
    Spent[C] += Counters.Spent[C];
  Instructions += Counters.Executions;
  Busy[static_cast<unsigned>(Info.ExecutionUnit)] += Counters.Busy;
  Flops += Info.Flops *
           (Info.IsVector ? Counters.ActiveElements : Counters.Executions);
  if (Info.IsVector) {
    VectorInstructions += Counters.Executions;
    Elements += Counters.Elements;
  }
  if (Info.IsMasked) {
    MaskableElements += Counters.Elements;
    ActiveElements += Counters.ActiveElements;
  }
}

Cycle Figures::getCycles() const {
  return std::accumulate(Spent.begin(), Spent.end(), Cycle(0));
}

double Figures::getFlopsPerCycle() const {
  return getRatio(Flops, getCycles());
}

double Figures::getMeanVectorLength() const {
  return getRatio(Elements, VectorInstructions);
}

double Figures::getMaskDensity() const {
  return getRatio(ActiveElements, MaskableElements, 1);
}

double Figures::getUtilization(unsigned U, const Machine &M) const {
  // A loop's last instructions keep their units busy while what follows runs.
  return std::min(
      1.0, getRatio(Busy[U], getCycles() * M.unitCount(static_cast<Unit>(U))));
}

static vmips::ControlStep getControlStep(const Program &Code, uint32_t Index) {
  const Step &S = Code.steps()[Index];
  return {*S.Info, Code.findStep(Code.image().Instructions[Index].Immediate),
          S.Scalars[0] == reg::ReturnAddress};
}

/// Of the branches that leave a C loop, its own test has the first line. An
/// endless loop has only the jump that closes it, and a listing's has no line.
static vmips::SourceLocation locate(const Program &Code,
                                    const vmips::CodeLoop &Loop) {
  auto GetLine = [&](uint32_t Index) {
    return Code.image().Origins[Index].Source.Line;
  };
  for (std::vector<uint32_t> Branches : {Loop.Exits, Loop.BackEdges}) {
    erase_if(Branches, [&](uint32_t Index) { return GetLine(Index) == 0; });
    if (!Branches.empty())
      return Code.getLocation(std::ranges::min(Branches, {}, GetLine));
  }
  return Code.getLocation(Loop.Header);
}

Statistics::Statistics(const Program &Code, const Profile &Counters,
                       const Machine &M)
    : Code(Code), M(M) {
  auto Ran = [&](uint32_t I) { return Counters[I].Executions != 0; };
  for (const vmips::Function &Function : Code.functions()) {
    auto Steps = seq(Function.Begin, Function.End);
    if (none_of(Steps, Ran))
      continue;
    Figures &Own = Functions[Function.Name];
    for (uint32_t I : Steps) {
      Total.add(Code.steps()[I], Counters[I]);
      Own.add(Code.steps()[I], Counters[I]);
    }
    if (Function.IsFromLibrary)
      continue;
    auto GetStep = [&](uint32_t I) { return getControlStep(Code, I); };
    for (const vmips::CodeLoop &Loop : vmips::findLoops(Function, GetStep)) {
      vmips::SourceLocation Location = locate(Code, Loop);
      for (uint32_t I : make_filter_range(Loop.Own, Ran))
        Loops[{Function.Name, Location.File, Location.Line}].add(
            Code.steps()[I], Counters[I]);
    }
  }
}

static void writeFigures(json::OStream &J, const Figures &F, const Machine &M) {
  J.attribute("cycles", F.getCycles());
  J.attribute("instructions", F.Instructions);
  J.attribute("vector_instructions", F.VectorInstructions);
  J.attribute("vector_elements", F.Elements);
  J.attribute("flops", F.Flops);
  J.attribute("flops_per_cycle", F.getFlopsPerCycle());
  J.attribute("mean_vector_length", F.getMeanVectorLength());
  J.attribute("mask_density", F.getMaskDensity());
  J.attributeObject("utilization", [&] {
    for (auto [U, Name] : enumerate(UnitNames))
      J.attribute(Name, F.getUtilization(U, M));
  });
  J.attributeObject("cycles_by_cause", [&] {
    for (auto [Name, Count] : zip_equal(CauseNames, F.Spent))
      J.attribute(Name, Count);
  });
}

void Statistics::printJSON(raw_ostream &OS) const {
  json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] {
    J.attribute("version", FormatVersion);
    J.attribute("machine", formatMachine(M));
    writeFigures(J, Total, M);
    J.attributeObject("functions", [&] {
      for (const auto &[Name, F] : Functions)
        J.attributeObject(toUTF8(Name), [&] { writeFigures(J, F, M); });
    });
    J.attributeArray("loops", [&] {
      for (const auto &[Key, F] : Loops)
        J.object([&] {
          J.attribute("function", toUTF8(Key.Function));
          J.attribute("file", toUTF8(Code.image().Files[Key.File]));
          J.attribute("line", Key.Line);
          writeFigures(J, F, M);
        });
    });
  });
  OS << '\n';
}

namespace {
struct Row {
  std::string Name;
  const Figures *Sums;
};
using Cells = std::vector<std::string>;
} // namespace

/// Names go on the left of their column, and figures on the right of theirs.
static void printTable(raw_ostream &OS, const Cells &Headings,
                       ArrayRef<Row> Rows,
                       function_ref<Cells(const Figures &)> GetCells) {
  std::vector<Cells> Lines = {Headings};
  for (const Row &R : Rows) {
    Lines.push_back({R.Name});
    append_range(Lines.back(), GetCells(*R.Sums));
  }
  std::vector<size_t> Widths(Headings.size());
  for (const Cells &Line : Lines)
    for (auto [Width, Cell] : zip_equal(Widths, Line))
      Width = std::max(Width, Cell.size());
  OS << '\n';
  for (const Cells &Line : Lines) {
    OS << left_justify(Line.front(), Widths.front());
    for (auto [Width, Cell] : drop_begin(zip_equal(Widths, Line)))
      OS << right_justify(Cell, Width + 2);
    OS << '\n';
  }
}

static Cells describeWork(const Figures &F) {
  bool IsVector = F.VectorInstructions != 0;
  return {std::to_string(F.getCycles()),
          std::to_string(F.Instructions),
          std::to_string(F.VectorInstructions),
          formatv("{0:f2}", F.getFlopsPerCycle()),
          IsVector ? formatv("{0:f1}", F.getMeanVectorLength()).str() : "-",
          IsVector ? formatv("{0:p0}", F.getMaskDensity()).str() : "-"};
}

void Statistics::print(raw_ostream &OS) const {
  auto ByCycles = [](const auto *A, const auto *B) {
    return std::pair(B->second.getCycles(), A->first) <
           std::pair(A->second.getCycles(), B->first);
  };
  std::vector<Row> Rows = {{"total", &Total}};
  auto Sorted = to_vector(make_pointer_range(Functions));
  sort(Sorted, ByCycles);
  for (const auto *Function : Sorted) {
    StringRef Name = Function->first;
    Rows.push_back({Name.str(), &Function->second});
    for (auto It = Loops.lower_bound({Name, 0, 0});
         It != Loops.end() && It->first.Function == Name; ++It)
      Rows.push_back(
          {"  loop at " + Code.formatLocation({It->first.File, It->first.Line}),
           &It->second});
  }

  OS << formatv("{0} simulated cycles, {1:f1} us at {2} MHz\n",
                Total.getCycles(), Total.getCycles() / double(M.ClockMHz),
                M.ClockMHz);
  printTable(OS,
             {"Work", "cycles", "instructions", "vector", "flops/cycle",
              "mean length", "mask density"},
             Rows, describeWork);

  Cells Headings = {"Cycles by cause"};
  for (StringRef Name : CauseNames)
    Headings.push_back(Name.str());
  printTable(OS, Headings, Rows, [](const Figures &F) {
    Cells Result;
    for (Cycle Count : F.Spent)
      Result.push_back(std::to_string(Count));
    return Result;
  });

  Headings = {"Utilization"};
  for (StringRef Name : UnitNames)
    Headings.push_back(Name.str());
  erase_if(Rows, [](const Row &R) { return *max_element(R.Sums->Busy) == 0; });
  printTable(OS, Headings, Rows, [&](const Figures &F) {
    Cells Result;
    for (unsigned U = 0; U != NumUnits; ++U)
      Result.push_back(formatv("{0:p0}", F.getUtilization(U, M)));
    return Result;
  });
}
