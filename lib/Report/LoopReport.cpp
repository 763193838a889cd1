// Keeps one record for each source loop, by whatever path its file is reached.

#include "vmcc/Report/LoopReport.h"

#include "vmcc/Support/Text.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace vmcc;

SourcePosition vmcc::getSourcePosition(const DILocation &Location) {
  return {Location.getFilename().str(), Location.getLine(),
          Location.getColumn()};
}

void LoopRecord::decide(Decision D) {
  if (!Best || D.Outcome > Best->Outcome)
    Best = std::move(D);
}

static std::vector<std::string> splitLines(StringRef Text) {
  std::vector<std::string> Lines;
  while (!Text.empty())
    Lines.emplace_back(takeLine(Text));
  return Lines;
}

void LoopReport::addFile(const SourceNotes::File &File) {
  SmallString<128> Real;
  if (sys::fs::real_path(File.Name, Real))
    Real = File.Name;
  const std::string &First =
      NameByRealPath.try_emplace(Real.str().str(), File.Name).first->second;
  if (First == File.Name)
    SourceLines[First] = splitLines(File.Text);
  else
    Aliases[File.Name] = First;
}

std::string_view LoopReport::resolve(std::string_view File) const {
  auto Found = Aliases.find(File);
  return Found == Aliases.end() ? File : Found->second;
}

void LoopReport::addSource(Module &M) {
  SourceNotes Notes = SourceNotes::detachFrom(M);
  for (const SourceNotes::File &File : Notes.Files)
    addFile(File);
  for (const SourceNotes::Loop &Loop : Notes.Loops)
    get(Loop.Start, Loop.Function).EndLine = Loop.EndLine;
  for (SourceNotes::Access &Access : Notes.Accesses)
    AccessTexts[std::move(Access.Position)] = std::move(Access.Text);
}

LoopRecord &LoopReport::get(const SourcePosition &Start,
                            const std::string &Function) {
  std::string File(resolve(Start.File));
  LoopRecord *&Record =
      ByLocation[{{File, Start.Line, Start.Column}, Function}];
  if (!Record) {
    Record = &Records.emplace_back();
    Record->ID = Records.size();
    Record->File = File;
    Record->Function = Function;
    Record->Line = Record->EndLine = Start.Line;
    Record->Column = Start.Column;
  }
  return *Record;
}

LoopRecord &LoopReport::get(const DILocation &Start) {
  // Clang moves an OpenMP region of `f` to a function named `f.omp_outlined`.
  StringRef Function = Start.getScope()->getSubprogram()->getName();
  return get(getSourcePosition(Start), Function.split('.').first.str());
}

LoopRecord *LoopReport::find(unsigned ID) {
  return ID >= 1 && ID <= Records.size() ? &Records[ID - 1] : nullptr;
}

void LoopReport::decideRest(const Decision &D) {
  for (LoopRecord &Record : Records)
    if (!Record.Best)
      Record.Best = D;
}

std::string LoopReport::describeAccess(const DILocation *Location) const {
  if (!Location)
    return "";
  auto Found = AccessTexts.find(getSourcePosition(*Location));
  return Found == AccessTexts.end() ? "" : Found->second;
}

std::string_view LoopReport::getSourceLine(std::string_view File,
                                           unsigned Line) const {
  auto Found = SourceLines.find(resolve(File));
  if (Found == SourceLines.end() || Line < 1 || Line > Found->second.size())
    return {};
  return Found->second[Line - 1];
}
