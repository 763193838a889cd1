// Gives the functions, the issue stage and every copy of a unit a track each.

#include "Reports/PerfettoTrace.h"

#include "Reports/Names.h"

#include "vmcc/Support/UTF8.h"

#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::sim;

/// About 200 MB. An endless loop would fill the disk.
static constexpr uint64_t MaxInstructions = 1'000'000;

PerfettoTrace::PerfettoTrace(raw_ostream &OS, const Program &Code,
                             const Machine &M, const Window &Shown)
    : J(OS), Code(Code), Shown(Shown) {
  J.objectBegin();
  J.attributeBegin("traceEvents");
  J.arrayBegin();
  J.value(json::Object{
      {"ph", "M"},
      {"pid", 1},
      {"name", "process_name"},
      {"args", json::Object{{"name", "VMIPS, a cycle a microsecond"}}}});
  FunctionTrack = addTrack("function");
  IssueTrack = addTrack("issue");
  for (auto [U, Name] : enumerate(UnitNames)) {
    UnitTracks[U] = NumTracks + 1;
    unsigned Count = M.unitCount(static_cast<Unit>(U));
    for (unsigned Copy = 0; Copy != Count; ++Copy)
      addTrack(Count == 1 ? Twine(Name) : Name + " " + Twine(Copy));
  }
}

unsigned PerfettoTrace::addTrack(const Twine &Name) {
  J.value(json::Object{{"ph", "M"},
                       {"pid", 1},
                       {"tid", ++NumTracks},
                       {"name", "thread_name"},
                       {"args", json::Object{{"name", Name.str()}}}});
  return NumTracks;
}

void PerfettoTrace::addSlice(unsigned Track, StringRef Name, Cycle Begin,
                             Cycle End, json::Object Details) {
  if (Begin == End)
    return;
  J.object([&] {
    J.attribute("ph", "X");
    J.attribute("pid", 1);
    J.attribute("tid", Track);
    J.attribute("name", toUTF8(Name));
    J.attribute("ts", Begin);
    J.attribute("dur", End - Begin);
    if (!Details.empty())
      J.attribute("args", std::move(Details));
  });
}

void PerfettoTrace::observe(const Event &E) {
  if (NumInstructions > MaxInstructions || !Code.isInWindow(E, Shown))
    return;
  if (++NumInstructions > MaxInstructions) {
    WithColor::warning(errs(), "vmips-sim")
        << "the trace ends at cycle " << E.Reached << ", after "
        << MaxInstructions
        << " instructions; --perfetto-window chooses another part\n";
    return;
  }
  StringRef Function = Code.getFunctionName(E.Index);
  if (Function != Visited || E.Reached != VisitEnd) {
    closeVisit();
    Visited = Function;
    VisitBegin = E.Reached;
  }
  VisitEnd = E.getNext();

  std::string Text = Code.getText(E.Index);
  Cycle Now = E.Reached;
  for (auto [C, Count] : enumerate(E.Spent)) {
    bool IsIssue = static_cast<Cause>(C) == Cause::Issue;
    addSlice(IssueTrack, IsIssue ? Text : StringRef(CauseNames[C]), Now,
             Now + Count);
    Now += Count;
  }

  if (E.Busy == 0)
    return;
  auto U = static_cast<unsigned>(Code.steps()[E.Index].Info->ExecutionUnit);
  addSlice(UnitTracks[U] + E.UnitCopy, Text, E.First, E.Last + 1,
           json::Object{{"source", toUTF8(Code.formatLocation(
                                       Code.getLocation(E.Index)))},
                        {"length", E.Length},
                        {"active", E.Active},
                        {"done", E.Done}});
}

void PerfettoTrace::closeVisit() {
  addSlice(FunctionTrack, Visited, VisitBegin, VisitEnd);
}

void PerfettoTrace::finish() {
  closeVisit();
  J.arrayEnd();
  J.attributeEnd();
  J.objectEnd();
}
