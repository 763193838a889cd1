// The simulator's main loop.

#include "Processor.h"

#include "Library/ServedFunction.h"

#include <csignal>
#include <numeric>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::sim;

/// A few hundredths of a second of the host's time, without and with listeners.
static constexpr Cycle ProgressInterval = 1 << 22, ListenedInterval = 1 << 12;

static volatile std::sig_atomic_t IsInterrupted = 0;

void Processor::stopAtInterrupt() {
  struct sigaction Action = {};
  Action.sa_handler = [](int) { IsInterrupted = 1; };
  // A second one ends a program that waits for input.
  Action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &Action, nullptr);
}

Processor::Processor(const Program &Code, State &CPU, Process &Library)
    : Code(Code), CPU(CPU), Library(Library), Clock(CPU),
      Totals(Code.steps().size(), Code.functions().size()) {}

void Processor::run(uint32_t Entry, Cycle MaxCycles) {
  Current = Entry;
  while (true) {
    Cycle Interval = Listeners.empty() ? ProgressInterval : ListenedInterval;
    runUntil(std::min(MaxCycles, Clock.now() + Interval));
    if (Code.steps()[Current].Kind == StepKind::End)
      CPU.End.exit(0);
    if (Clock.now() >= MaxCycles)
      CPU.End.fail(Fault::CycleLimit, "still running after " +
                                          Twine(MaxCycles) +
                                          " cycles (--max-cycles)");
    if (IsInterrupted)
      CPU.End.fail(Fault::Interrupted,
                   "interrupted after " + Twine(Clock.now()) + " cycles");
    if (CPU.End.hasEnded())
      break;
    if (Listeners.empty())
      Display.update(Clock.now(), Code.getFunctionName(Current));
  }
  Display.hide();
  Totals.finish();
}

// Inlining lets each kind of step keep its event in registers, and drop the
// fields that it never sets.
[[gnu::always_inline]] inline void Processor::report(const Step &S,
                                                     const Event &E) {
  if (CPU.End.hasFailed()) [[unlikely]]
    return;
  Totals.record(E, S.Function);
  if (!Listeners.empty()) [[unlikely]]
    for (Event Copy = E; Listener *L : Listeners)
      L->observe(Copy);
}

[[gnu::always_inline]] inline uint32_t
Processor::jump(const Step &S, Address Target, Event &E) {
  std::optional<uint32_t> Next = Code.findStep(Target);
  if (!Next) [[unlikely]] {
    CPU.End.fail(Fault::BadAddress, Target
                                        ? "jump to " + formatAddress(Target) +
                                              ", where there is no instruction"
                                        : "jump to a null pointer");
    return E.Index;
  }
  E.LeavesFunction =
      S.Kind != StepKind::Call && Code.steps()[*Next].Function != S.Function;
  if (E.LeavesFunction)
    noteReturn(*Next);
  return *Next;
}

/// Runs and reports \p S, and returns the index of the next step.
[[gnu::always_inline]] inline uint32_t Processor::step(const Step &S,
                                                       Event &E) {
  uint64_t *Registers = CPU.Scalar.data();
  uint64_t First = Registers[S.Scalars[0]], Second = Registers[S.Scalars[1]];
  uint32_t Next = E.Index + 1;
  switch (S.Kind) {
  case StepKind::Compute:
    Registers[S.Result] = S.Operation.Apply(First, Second);
    Clock.issueScalar(S, E);
    break;
  case StepKind::Scalar:
    S.Execute(CPU, S);
    Clock.issueScalar(S, E);
    break;
  case StepKind::Memory:
    S.Execute(CPU, S);
    Clock.issueMemory(S, E);
    break;
  case StepKind::Branch:
    Clock.issueScalar(S, E);
    if (S.Operation.Apply(First, Second)) {
      Clock.takeBranch(E);
      Next = jump(S, Registers[S.Scalars[2]], E);
    }
    break;
  case StepKind::Call:
    Registers[S.Result] = Program::getAddress(Next);
    noteCall(E.Index);
    [[fallthrough]];
  case StepKind::Jump:
    Clock.issueScalar(S, E);
    Clock.takeBranch(E);
    Next = jump(S, First, E);
    break;
  default:
    return runComplexStep(S);
  }
  report(S, E);
  return Next;
}

uint32_t Processor::runComplexStep(const Step &S) {
  Event E = {.Index = Current, .Reached = Clock.now()};
  uint32_t Next = Current + 1;
  if (S.Kind == StepKind::Vector) {
    runVector(S, E);
  } else if (S.Kind == StepKind::Transfer) {
    Clock.issueTransfer(S, CPU.Scalar[S.Scalars[0]], E);
    S.Execute(CPU, S);
  } else if (S.Kind == StepKind::Served) {
    Next = runServed(S, E);
  } else {
    CPU.End.exit(0);
    return Current;
  }
  report(S, E);
  return Next;
}

void Processor::runUntil(Cycle Deadline) {
  const Step *Steps = Code.steps().data();
  while (Clock.now() < Deadline) {
    Event E = {.Index = Current, .Reached = Clock.now()};
    uint32_t Next = step(Steps[Current], E);
    if (CPU.End.hasEnded())
      return;
    Current = Next;
  }
}

void Processor::runVector(const Step &S, Event &E) {
  const uint64_t *Mask = nullptr;
  E.Length = E.Active = CPU.getLength();
  if (S.Info->IsMasked && !CPU.MaskIsFull) {
    const uint64_t *VM = CPU.Vector[vreg::VM].data();
    E.Active = std::accumulate(VM, VM + E.Length, uint64_t(0));
    Mask = E.Active < E.Length ? VM : nullptr;
  }
  S.Execute(CPU, S);
  CPU.MaskIsFull &= S.VectorResult != vreg::VM;
  // A load that stops at a fault has done only this much.
  E.Length = CPU.getLength();
  E.Active = std::min(E.Active, E.Length);
  Clock.issueVector(S, Mask, E);
}

uint32_t Processor::runServed(const Step &S, Event &E) {
  const ServedFunction &Function = Code.getServed(E.Index);
  Display.hide();
  Clock.awaitArguments(Function.Chimes != 0, E);
  Clock.issueServed(Function.serve(Library, Clock.now()), E);
  return jump(S, CPU.Scalar[reg::ReturnAddress], E);
}

void Processor::noteCall(uint32_t Index) {
  // A function that calls has a frame, so its callers' stack pointers are
  // higher. That finds the calls that are over, after longjmp too.
  Address StackPointer = CPU.Scalar[reg::StackPointer];
  while (!Calls.empty() && Calls.back().StackPointer <= StackPointer)
    Calls.pop_back();
  if (Calls.size() < MaxCallDepth)
    Calls.push_back({Index, StackPointer});
}

/// The caller may lower its stack pointer next, which would hide the return.
void Processor::noteReturn(uint32_t To) {
  if (!Calls.empty() && Calls.back().Call + 1 == To && !CPU.End.hasEnded())
    Calls.pop_back();
}

std::vector<uint32_t> Processor::getBacktrace() const {
  Address StackPointer = CPU.Scalar[reg::StackPointer];
  std::vector<uint32_t> Trace = {Current};
  for (const Frame &Caller : reverse(Calls)) {
    bool IsOwnCall =
        Code.steps()[Caller.Call].Function == Code.steps()[Current].Function;
    if (Caller.StackPointer > StackPointer ||
        (Caller.StackPointer == StackPointer && !IsOwnCall))
      Trace.push_back(Caller.Call);
  }
  return Trace;
}
