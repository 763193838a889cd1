// Predicts a loop's cycles by issuing its body, in order, for a few strips, and
// extending the pace of the last ones to the rest. Nothing is computed, so what
// depends on values is assumed:
//
// - Every instruction runs, and every mask bit is set.
// - An unknown stride, or an index vector, meets no conflict of its own, but
//   is out of step with the other accesses.
// - Every array starts in bank 0, as those of compiled programs do, and an
//   access is as far into its array as the constants in the code say.

#include "vmcc/Machine/Prediction.h"

#include "vmcc/Machine/Banks.h"
#include "vmcc/Machine/Convoys.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MathExtras.h"

#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

using namespace llvm;
using namespace vmcc;

/// The pace is measured over the second half of these.
static constexpr unsigned TimedStrips = 16;
/// Arrays are taken to be this far apart.
static constexpr uint64_t ArraySpacingRounds = uint64_t{1} << 20;

namespace {

/// When a register's value is there.
struct Register {
  /// For a vector, when each element is. Empty for a scalar.
  std::vector<Cycle> Elements;
  Cycle Complete = 0;
  /// A new vector that arrives at the full rate from here on stays behind every
  /// earlier read and write.
  Cycle Overwritable = 0;
};

/// An instruction with its names looked up.
struct Step {
  const TimedInstruction *Op = nullptr;
  SmallVector<Register *, 4> Reads;
  SmallVector<Register *, 1> Writes;
  Stream Accesses;
  /// Whether each strip moves the address on.
  bool Advances = false;
};

class Pipeline {
public:
  Pipeline(ArrayRef<TimedInstruction> Body, const Machine &M);

  /// Issues the body once more, and returns when all so far is complete.
  Cycle runStrip(unsigned Length);

private:
  void placeArrays(ArrayRef<TimedInstruction> Body);
  Cycle &findUnit(Unit U);
  void issueScalar(const Step &S);
  void issueVector(const Step &S, unsigned Length);
  std::vector<Cycle> scheduleElements(const Step &S, unsigned Length);

  const Machine &M;
  StringMap<Register> Registers;
  std::vector<Step> Steps;
  /// When each copy of each unit is next free.
  std::array<std::vector<Cycle>, NumUnits> Units;
  Banks Memory;
  Cycle Now = 0;
  Cycle Finished = 0;
};

} // namespace

Pipeline::Pipeline(ArrayRef<TimedInstruction> Body, const Machine &M)
    : M(M), Memory(M) {
  for (auto [Index, Copies] : enumerate(Units))
    Copies.resize(M.unitCount(static_cast<Unit>(Index)));
  for (const TimedInstruction &Op : Body) {
    Step &S = Steps.emplace_back();
    S.Op = &Op;
    for (const std::string &Name : Op.Reads)
      S.Reads.push_back(&Registers[Name]);
    for (const std::string &Name : Op.Writes)
      S.Writes.push_back(&Registers[Name]);
  }
  placeArrays(Body);
}

/// A stride that visits every bank in turn, and as unlike adjacent words as it
/// can be: the golden section of the banks.
static int64_t getScatteredStride(const Machine &M) {
  auto Words = static_cast<int64_t>(std::ceil(M.Banks / std::numbers::phi));
  while (std::gcd(Words, M.Banks) != 1)
    ++Words;
  return Words * BankWordBytes;
}

void Pipeline::placeArrays(ArrayRef<TimedInstruction> Body) {
  StringSet<> Written;
  for (const TimedInstruction &Op : Body)
    Written.insert_range(Op.Writes);

  std::map<uint64_t, uint64_t> Numbers;
  uint64_t Round = uint64_t{M.Banks} * BankWordBytes;
  for (Step &S : Steps) {
    const TimedInstruction &Op = *S.Op;
    if (Op.RunsOn != Unit::Memory)
      continue;
    uint64_t Number =
        Numbers.try_emplace(Op.Place.Array, Numbers.size()).first->second;
    uint64_t Start =
        (MiddleOfMemory / Round + Number * ArraySpacingRounds) * Round;
    S.Accesses = {Start + Op.Place.Offset,
                  Op.StrideBytes.value_or(getScatteredStride(M)), Op.IsStore};
    S.Advances = Written.contains(Op.Address);
  }
}

/// Waits for the copy of \p U that is free first.
Cycle &Pipeline::findUnit(Unit U) {
  Cycle &Free = *min_element(Units[static_cast<unsigned>(U)]);
  Now = std::max(Now, Free);
  return Free;
}

void Pipeline::issueScalar(const Step &S) {
  for (const Register *Source : S.Reads)
    Now = std::max(Now, Source->Complete);
  Cycle Start = Now;
  if (S.Op->RunsOn == Unit::Memory) {
    Cycle &Pipe = findUnit(Unit::Memory);
    Start =
        Memory.book(Banks::getWord(S.Accesses.Base), S.Op->IsStore, Now, Now);
    Pipe = Start + 1;
  }
  Cycle Complete = Start + getStartup(*S.Op, M);
  for (Register *Result : S.Writes) {
    Result->Elements.clear();
    Result->Complete = Complete;
  }
  Finished = std::max(Finished, Complete);
  Now += S.Op->IsTakenBranch ? 2 : 1;
}

/// The cycle at which each element enters the unit, for an issue at Now.
std::vector<Cycle> Pipeline::scheduleElements(const Step &S, unsigned Length) {
  Cycle Startup = getStartup(*S.Op, M);
  Cycle First = Now;
  for (const Register *Result : S.Writes)
    First = std::max(First + Startup, Result->Overwritable) - Startup;

  std::vector<Cycle> Starts(Length, First);
  for (const Register *Source : S.Reads)
    for (auto [Start, Ready] : zip(Starts, Source->Elements))
      Start = std::max(Start, Ready);

  if (S.Op->isVectorAccess()) {
    bookStream(Memory, S.Accesses, Starts, Now);
    return Starts;
  }
  unsigned Width = S.Op->IsSerial ? 1 : M.Lanes;
  Cycle Pace = S.Op->IsSerial ? std::max<Cycle>(Startup, 1) : 1;
  for (unsigned I = Width; I < Length; ++I)
    Starts[I] = std::max(Starts[I], Starts[I - Width] + Pace);
  return Starts;
}

unsigned vmcc::getFoldingTime(const Machine &M, unsigned Startup,
                              unsigned Length) {
  return Startup * Log2_32_Ceil(std::clamp(Startup * M.Lanes, 1U, Length));
}

void Pipeline::issueVector(const Step &S, unsigned Length) {
  const TimedInstruction &Op = *S.Op;
  for (const Register *Source : S.Reads)
    Now = std::max(Now, M.Chaining && !Source->Elements.empty()
                            ? Source->Elements.front()
                            : Source->Complete);
  Cycle &Free = findUnit(Op.RunsOn.value_or(Unit::Integer));
  std::vector<Cycle> Times = scheduleElements(S, Length);
  ++Now;

  Cycle Startup = getStartup(Op, M);
  Cycle Last = Times.back();
  Cycle Complete = Last + Startup + 1;
  if (Op.IsReduction && !Op.IsSerial)
    Complete += getFoldingTime(M, Startup, Length);
  Cycle Chime = divideCeil(Length, M.Lanes);
  Free = Last + (Op.IsSerial ? std::max<Cycle>(Startup, 1) : 1) + M.DeadTime;
  Finished = std::max(Finished, Complete);
  for (Register *Source : S.Reads)
    if (!Source->Elements.empty())
      Source->Overwritable = std::max(Source->Overwritable, Last + 2 - Chime);

  for (Cycle &Time : Times)
    Time += Startup;
  for (Register *Result : S.Writes)
    *Result = Op.IsReduction ? Register{{}, Complete}
                             : Register{Times, Complete, Complete + 1 - Chime};
}

Cycle Pipeline::runStrip(unsigned Length) {
  for (Step &S : Steps) {
    if (S.Op->IsVector)
      issueVector(S, Length);
    else
      issueScalar(S);
    if (S.Advances)
      S.Accesses.Base += static_cast<uint64_t>(S.Accesses.StrideBytes) *
                         (S.Op->IsVector ? Length : 1);
  }
  return Finished;
}

Prediction vmcc::predictCycles(ArrayRef<TimedInstruction> Body,
                               const Machine &M, uint64_t N) {
  if (N == 0)
    return {};
  uint64_t Strips = divideCeil(N, M.MVL);
  unsigned FirstLength = N - (Strips - 1) * M.MVL;
  unsigned Length = std::min<uint64_t>(N, M.MVL);

  // When each strip is complete.
  std::array<double, TimedStrips> Ends = {};
  Pipeline Loop(Body, M);
  for (auto [Strip, End] : enumerate(Ends))
    End = static_cast<double>(Loop.runStrip(Strip ? Length : FirstLength));

  constexpr unsigned Measured = TimedStrips / 2;
  double PerStrip = (Ends.back() - Ends[TimedStrips - Measured - 1]) / Measured;
  uint64_t Timed = std::min<uint64_t>(Strips, TimedStrips);
  double Total =
      Ends[Timed - 1] + PerStrip * static_cast<double>(Strips - Timed);
  return {static_cast<uint64_t>(std::round(std::min(Total, 0x1p63))), PerStrip};
}
