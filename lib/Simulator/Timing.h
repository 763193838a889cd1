// The cycle-exact timing of the machine. docs/simulator.md has the rules.
//
// There is no clock that ticks. Instructions issue in order, so each one's
// times follow from those before it: the model keeps the cycle at which each
// register and unit is next ready, and moves straight to the next issue.

#ifndef VMCC_LIB_SIMULATOR_TIMING_H
#define VMCC_LIB_SIMULATOR_TIMING_H

#include "Event.h"
#include "Step.h"

#include "vmcc/Machine/Banks.h"

namespace vmcc::sim {

class Timing {
public:
  explicit Timing(const State &CPU);

  /// The cycle at which the next instruction is reached.
  Cycle now() const { return Now; }

  // Each of these times a step that has just been executed, and fills in E.

  [[gnu::always_inline]] void issueScalar(const Step &S, Event &E) {
    awaitScalars(S, E);
    E.First = E.Last = issue(E);
    complete(S, E, {E.Issued + S.Latency, 0});
  }

  [[gnu::always_inline]] void issueMemory(const Step &S, Event &E) {
    Moment &Pipe = awaitUnit(Unit::Memory, E);
    awaitScalars(S, E);
    issue(E);
    E.First = E.Last = Memory.book(Banks::getWord(CPU.Accessed.Base),
                                   S.Info->isStore(), E.Issued, E.Issued);
    E.Busy = 1;
    Pipe = {E.Last + 1, E.Last - E.Issued};
    complete(S, E, {E.Last + S.Latency, Pipe.BankDelay});
  }

  void takeBranch(Event &E) { spend(Cause::Branch, 1, E); }
  /// \p Element is the one that MVFV reads or MVTV writes.
  void issueTransfer(const Step &S, uint64_t Element, Event &E);
  /// E.Length is set. \p Mask is null if every element is active.
  void issueVector(const Step &S, const uint64_t *Mask, Event &E);
  /// A served call waits for its arguments, and then takes \p Cost cycles.
  void awaitArguments(bool AreVectors, Event &E);
  void issueServed(uint64_t Cost, Event &E);

private:
  /// A cycle, and how much earlier it would be if no bank had been busy.
  struct Moment {
    Cycle At = 0;
    Cycle BankDelay = 0;
  };

  /// When the elements of a vector register are ready.
  struct Schedule {
    Moment First, Done;
    /// Elements normally follow First at the full rate, and this is zero.
    /// Otherwise this many have their own cycles in Ready.
    unsigned NumListed = 0;
    std::vector<Cycle> Ready;
    /// A new value that arrives at the full rate from here on stays behind
    /// every earlier read and write.
    Cycle Overwritable = 0;
  };

  /// The cycles at which an instruction's elements enter its unit.
  struct Flow {
    Cycle First, Last;
    /// If not, the cycles are in Timing::Entered.
    bool IsSteady;
    Cycle FirstBankDelay = 0, LastBankDelay = 0;
  };

  /// Whether operands have their cycles listed, and for how many elements.
  enum class Lateness : uint8_t { None, Whole, Partial };

  void spend(Cause Why, Cycle Count, Event &E) {
    E.Spent[Why] += Count;
    Now += Count;
  }

  [[gnu::always_inline]] void await(const Moment &Ready, Cause Why, Event &E) {
    if (Ready.At <= Now)
      return;
    Cycle Wait = Ready.At - Now, ForBank = std::min(Wait, Ready.BankDelay);
    spend(Why, Wait - ForBank, E);
    spend(Cause::Bank, ForBank, E);
  }

  [[gnu::always_inline]] void awaitScalars(const Step &S, Event &E) {
    for (uint32_t Source : S.Scalars)
      await(Scalars[Source], Cause::Operand, E);
  }

  /// Waits for the copy of \p U that is free first.
  [[gnu::always_inline]] Moment &awaitUnit(Unit U, Event &E) {
    std::vector<Moment> &Copies = Units[static_cast<unsigned>(U)];
    auto Free = std::ranges::min_element(Copies, {}, &Moment::At);
    E.UnitCopy = Free - Copies.begin();
    await(*Free, Cause::Unit, E);
    return *Free;
  }

  Cycle issue(Event &E) {
    E.Issued = Now;
    spend(Cause::Issue, 1, E);
    return E.Issued;
  }

  void complete(const Step &S, Event &E, Moment Ready) {
    E.Done = Ready.At;
    Scalars[S.Result] = Ready;
  }

  Cycle countBeats(unsigned Length) const {
    return M.Lanes == 1 ? Length : (Length + M.Lanes - 1) / M.Lanes;
  }
  Lateness listLateSources(const Step &S, unsigned Length, Flow &F);
  bool tryBookSteadily(const Step &S, const uint64_t *Mask, unsigned Length,
                       Flow &F);
  bool isConflictFree(int64_t Stride) const;
  // In these two, Entered holds each element's earliest cycle, and gets its
  // actual one.
  Banks::Delay bookElements(const Step &S, const uint64_t *Mask,
                            unsigned Length);
  void paceElements(const Step &S, unsigned Length);
  bool isAtFullRate(unsigned Length) const;
  Flow findFlow(const Step &S, const uint64_t *Mask, unsigned Length,
                Cycle Start);
  void scheduleResult(const Step &S, const uint64_t *Mask, unsigned Length,
                      const Flow &F);

  const State &CPU;
  const Machine &M;
  Cycle Now = 0;
  std::vector<Moment> Scalars;
  std::array<Schedule, vreg::Count> Vectors;
  std::array<std::vector<Moment>, NumUnits> Units;
  Banks Memory;
  /// For each element of the instruction in hand: when it enters the unit, and
  /// the word that it accesses.
  std::vector<Cycle> Entered;
  std::vector<uint64_t> Words;
};

} // namespace vmcc::sim

#endif
