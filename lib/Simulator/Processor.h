// Runs a program's steps: executes each, times it, and reports the event.

#ifndef VMCC_LIB_SIMULATOR_PROCESSOR_H
#define VMCC_LIB_SIMULATOR_PROCESSOR_H

#include "Profile.h"
#include "Program.h"
#include "Progress.h"
#include "Timing.h"

namespace vmcc::sim {

class Process;

class Processor {
public:
  Processor(const Program &Code, State &CPU, Process &Library);

  void addListener(Listener &L) { Listeners.push_back(&L); }

  /// Makes Ctrl-C end the run as a fault does, so that it can be reported on.
  static void stopAtInterrupt();
  /// Runs from the step \p Entry until the program ends or fails.
  void run(uint32_t Entry, Cycle MaxCycles);

  const Profile &profile() const { return Totals; }
  /// The step at which the run stopped, and the calls that led there.
  std::vector<uint32_t> getBacktrace() const;

private:
  /// Bounds the host's memory when a program only pretends to have a stack.
  static constexpr size_t MaxCallDepth = 1 << 23;

  struct Frame {
    uint32_t Call;
    Address StackPointer;
  };

  void runUntil(Cycle Deadline);
  uint32_t step(const Step &S, Event &E);
  uint32_t runComplexStep(const Step &S);
  uint32_t jump(const Step &S, Address Target, Event &E);
  void noteCall(uint32_t Index);
  void noteReturn(uint32_t To);
  void runVector(const Step &S, Event &E);
  uint32_t runServed(const Step &S, Event &E);
  void report(const Step &S, const Event &E);

  const Program &Code;
  State &CPU;
  Process &Library;
  Timing Clock;
  Profile Totals;
  Progress Display;
  std::vector<Listener *> Listeners;
  /// May end with calls that have returned; their stack pointers tell.
  std::vector<Frame> Calls;
  uint32_t Current = 0;
};

} // namespace vmcc::sim

#endif
