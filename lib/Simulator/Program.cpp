// Links a program with the C library, and says where its steps come from.

#include "Program.h"

#include "Library/GuestCode.h"
#include "Library/ServedFunctions.h"

#include "vmcc/Support/Text.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::sim;

Expected<Program> Program::load(MemoryBufferRef Text,
                                ArrayRef<std::string> PresetRegisters) {
  MapVector<const ServedFunction *, Address> Used;
  auto Resolve = [&](StringRef Name) -> std::optional<Address> {
    const ServedFunction *Function = ServedFunctions::get().lookup(Name);
    if (!Function)
      return Process::findVariable(Name);
    Address Next =
        vmips::TextBase - (Used.size() + 1) * vmips::InstructionBytes;
    return Used.try_emplace(Function, Next).first->second;
  };
  Expected<vmips::Image> Loaded =
      vmips::loadImage(Text, {getGuestCode(), Resolve, PresetRegisters});
  if (!Loaded)
    return Loaded.takeError();

  Program Result;
  Result.Image = std::move(*Loaded);
  for (const ServedFunction *Function : make_first_range(Used)) {
    uint32_t Index = Result.Image.Instructions.size() + Result.Served.size();
    Result.Image.Functions.push_back(
        {Function->Name.str(), Index, Index + 1, /*IsFromLibrary=*/true});
    Result.Served.push_back(Function);
  }
  return Result;
}

bool Program::hasVectorCode() const {
  return any_of(steps().take_front(Image.ProgramEnd),
                [](const Step &S) { return S.Kind == StepKind::Vector; });
}

bool Program::isInWindow(const Event &E, const Window &W) const {
  return E.Reached < W.End && std::max(E.Done, E.getNext()) > W.Begin &&
         (W.Function.empty() || W.Function == getFunctionName(E.Index));
}

std::string Program::getText(uint32_t Index) const {
  if (Index >= Image.Origins.size())
    return (getFunctionName(Index) + "()").str();
  return collapseSpaces(Image.Origins[Index].Text);
}

vmips::SourceLocation Program::getLocation(uint32_t Index) const {
  if (Index >= Image.Origins.size())
    return {};
  const vmips::InstructionOrigin &Origin = Image.Origins[Index];
  return Origin.Source.Line ? Origin.Source
                            : vmips::SourceLocation{Origin.File, Origin.Line};
}

std::string
Program::formatLocation(const vmips::SourceLocation &Location) const {
  if (Location.Line == 0)
    return "";
  return Image.Files[Location.File] + ":" + std::to_string(Location.Line);
}
