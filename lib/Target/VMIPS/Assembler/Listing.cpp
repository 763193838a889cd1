// Cuts each function into regions. A statement belongs to the innermost loop
// around it, or else to the stretch between two loops.

#include "vmcc/Target/VMIPS/Assembler/Listing.h"

#include "Program.h"
#include "Strides.h"

#include "vmcc/Machine/Figures.h"
#include "vmcc/Support/UTF8.h"
#include "vmcc/Target/VMIPS/Assembler/Loops.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

#include <map>
#include <set>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

namespace {

class RegionFinder {
public:
  RegionFinder(const Object &Owner, const Function &F);

  void appendTo(std::vector<Region> &Regions) const;

private:
  TimedInstruction describe(uint32_t Index) const;
  std::optional<Region> makeRegion(ArrayRef<uint32_t> Indices,
                                   bool IsLoop) const;

  const Object &Owner;
  const Function &F;
  DenseMap<uint32_t, int64_t> Strides;
  /// For each statement of the function.
  std::vector<TimedInstruction> Described;
};

} // namespace

TimedInstruction RegionFinder::describe(uint32_t Index) const {
  const Statement &S = Owner.Statements[Index];
  auto NameRegister = [&](unsigned Position) {
    unsigned Number = S.Registers[Position];
    if (Number >= FirstSymbolic)
      return Owner.SymbolicRegisters[Number - FirstSymbolic].Name;
    return getRegisterName(getRegisterFile(S.info().Operands[Position].Kind),
                           Number);
  };
  auto Stride = Strides.find(Index);
  TimedInstruction Result = describeInstruction(
      S.info(), NameRegister,
      Stride == Strides.end() ? std::nullopt : std::optional(Stride->second));
  Result.Line = S.Line;
  Result.Text = collapseSpaces(S.Text);
  return Result;
}

RegionFinder::RegionFinder(const Object &Owner, const Function &F)
    : Owner(Owner), F(F), Strides(findStrides(Owner, F)) {
  AddressTracker Addresses;
  for (uint32_t Index = F.Begin; Index != F.End; ++Index) {
    const Statement &S = Owner.Statements[Index];
    const Symbol *Named =
        S.Value.Plus == NoSymbol ? nullptr : &Owner.Symbols[S.Value.Plus];
    // A listing's data lies as it is written.
    bool IsPlaced =
        Named && !Owner.IsStrict && Named->What == Symbol::Kind::Label;
    Addresses.visit(Described.emplace_back(describe(Index)), S.info(),
                    Named ? Named->Name : "",
                    (IsPlaced ? Named->Offset : 0) + S.Value.Constant);
  }
}

std::optional<Region> RegionFinder::makeRegion(ArrayRef<uint32_t> Indices,
                                               bool IsLoop) const {
  const auto *FirstVector = find_if(Indices, [&](uint32_t Index) {
    return Owner.Statements[Index].info().IsVector;
  });
  if (FirstVector == Indices.end())
    return std::nullopt;

  Region Result;
  Result.File = Owner.File;
  Result.Function = F.Name == Owner.File ? "" : F.Name;
  Result.IsLoop = IsLoop;
  if (SourceLocation Source = Owner.Statements[*FirstVector].Source;
      Source.Line) {
    Result.SourceFile = Owner.Files[Source.File];
    Result.SourceLine = Source.Line;
  }
  for (uint32_t Index : Indices)
    Result.Body.push_back(Described[Index - F.Begin]);
  Result.Body.back().IsTakenBranch |= IsLoop;
  return Result;
}

void RegionFinder::appendTo(std::vector<Region> &Regions) const {
  // By first statement.
  std::map<uint32_t, Region> Found;
  auto Add = [&](ArrayRef<uint32_t> Indices, bool IsLoop) {
    if (std::optional<Region> Made = makeRegion(Indices, IsLoop))
      Found.emplace(Indices.front(), std::move(*Made));
  };

  std::set<uint32_t> Unclaimed;
  for (uint32_t Index = F.Begin; Index != F.End; ++Index)
    Unclaimed.insert(Unclaimed.end(), Index);
  auto GetStep = [&](uint32_t Index) {
    const Statement &S = Owner.Statements[Index];
    return ControlStep{S.info(), Owner.getTarget(S),
                       S.Registers[0] == ReturnAddressRegister};
  };
  for (const CodeLoop &Loop : findLoops(F, GetStep)) {
    Add(Loop.Own, /*IsLoop=*/true);
    for (uint32_t Index : Loop.Own)
      Unclaimed.erase(Index);
  }

  std::vector<uint32_t> Stretch;
  for (uint32_t Index : Unclaimed) {
    Stretch.push_back(Index);
    if (!Unclaimed.contains(Index + 1))
      Add(std::exchange(Stretch, {}), /*IsLoop=*/false);
  }
  for (Region &Made : make_second_range(Found))
    Regions.push_back(std::move(Made));
}

Expected<Listing> vmips::readListing(MemoryBufferRef File) {
  Expected<Program> Parsed = readProgram(File);
  if (!Parsed)
    return Parsed.takeError();
  Listing Result = {Parsed->Target.value_or(Machine()), {}};
  for (const Object &Owner : Parsed->Objects)
    for (const Function &F : Owner.findFunctions())
      RegionFinder(Owner, F).appendTo(Result.Regions);
  return Result;
}

void vmips::writeRegion(json::OStream &JSON, const Region &R, const Machine &M,
                        uint64_t N) {
  JSON.attribute("file", toUTF8(R.File));
  JSON.attribute("line", R.Body.front().Line);
  JSON.attribute("function", toUTF8(R.Function));
  JSON.attribute("is_loop", R.IsLoop);
  if (R.SourceLine) {
    JSON.attribute("source_file", toUTF8(R.SourceFile));
    JSON.attribute("source_line", R.SourceLine);
  }
  writeFigures(JSON, ConvoyAnalysis(R.Body, M), N);
}

void vmips::writeListingForPage(json::OStream &JSON, MemoryBufferRef File,
                                ArrayRef<Region> Regions, const Machine &M,
                                uint64_t N) {
  JSON.object([&] {
    JSON.attribute("name", toUTF8(File.getBufferIdentifier()));
    JSON.attribute("text", toUTF8(File.getBuffer()));
    JSON.attributeArray("regions", [&] {
      for (const Region &R : Regions)
        JSON.object([&] {
          writeRegion(JSON, R, M, N);
          writeChartData(JSON, ConvoyAnalysis(R.Body, M), N);
        });
    });
  });
}
