// Times vector instructions.
//
// 1. Issue: wait for a unit and for the first element of every operand.
// 2. Flow: find when the elements enter the unit. They normally do so at the
//    full rate, which takes no work for each element. Only a bank conflict, a
//    serial chain, or an operand that met one of those, is paced one by one.
// 3. Note when the unit, the result and the sources are next available.

#include "Timing.h"

#include "vmcc/Machine/Prediction.h"

#include <numeric>

using namespace vmcc;
using namespace vmcc::sim;
using vmips::Operation;

Timing::Timing(const State &CPU)
    : CPU(CPU), M(CPU.Parameters), Scalars(CPU.Scalar.size()), Memory(M),
      Entered(M.MVL), Words(M.MVL) {
  for (Schedule &Register : Vectors)
    Register.Ready.resize(M.MVL);
  for (unsigned U = 0; U != NumUnits; ++U)
    Units[U].resize(M.unitCount(static_cast<Unit>(U)));
}

static std::array<uint8_t, 4> getVectorSources(const Step &S) {
  return {S.Vectors[0], S.Vectors[1], S.Vectors[2],
          S.Info->IsMasked ? vreg::VM : vreg::Broadcast};
}

/// The cycles from one beat of \p S's elements to the next.
static Cycle getPace(const Step &S) {
  return S.Info->IsSerial ? std::max(S.Latency, 1U) : 1;
}

void Timing::issueVector(const Step &S, const uint64_t *Mask, Event &E) {
  await(Scalars[reg::VLR], Cause::Operand, E);
  if (E.Length == 0) {
    issueScalar(S, E);
    return complete(S, E, {Now, 0});
  }

  Moment &UnitFree = awaitUnit(S.Info->ExecutionUnit, E);
  awaitScalars(S, E);
  for (uint8_t Source : getVectorSources(S))
    await(M.Chaining ? Vectors[Source].First : Vectors[Source].Done,
          Cause::Operand, E);
  issue(E);

  Cycle Overwritable = Vectors[S.VectorResult].Overwritable;
  Cycle Start = std::max(E.Issued + S.Latency, Overwritable) - S.Latency;
  Flow F = findFlow(S, Mask, E.Length, Start);
  Cycle Beats = countBeats(E.Length);
  Cycle Pace = getPace(S);
  E.First = F.First;
  E.Last = F.Last;
  E.Busy = S.Info->IsSerial ? E.Length * Pace : Beats;
  UnitFree = {F.Last + Pace + M.DeadTime, F.LastBankDelay};
  Cycle Done = F.Last + S.Latency + 1;
  if (S.Result != reg::Discard && !S.Info->IsSerial && S.Info->isReduction())
    Done += getFoldingTime(M, S.Latency, E.Length);
  complete(S, E, {Done, F.LastBankDelay});

  // Where a load must stop is known from its addresses: with its first element
  // or, for a gather, its last.
  if (S.Info->StopsAtFault)
    Scalars[reg::VLR] = CPU.Accessed.IsIndexed
                            ? Moment{F.Last + S.Latency, F.LastBankDelay}
                            : Moment{F.First + S.Latency, F.FirstBankDelay};

  // Masks are copied at issue, so only a vector waits for its readers.
  for (uint8_t Source : S.Vectors)
    if (Source < vreg::VM)
      Vectors[Source].Overwritable =
          std::max(Vectors[Source].Overwritable, F.Last + 2 - Beats);
  if (S.VectorResult != vreg::Scratch)
    scheduleResult(S, Mask, E.Length, F);
}

Timing::Flow Timing::findFlow(const Step &S, const uint64_t *Mask,
                              unsigned Length, Cycle Start) {
  Flow F = {Start, Start + countBeats(Length) - 1, /*IsSteady=*/true};
  bool IsMemory = S.Info->ExecutionUnit == Unit::Memory;
  Lateness Operands = listLateSources(S, Length, F);
  if (Operands == Lateness::None) {
    if (IsMemory ? tryBookSteadily(S, Mask, Length, F) : !S.Info->IsSerial)
      return F;
    std::fill_n(Entered.begin(), Length, 0);
  }

  // What left one unit in its lanes can enter another in the same cycles.
  bool FollowsOperands =
      Operands == Lateness::Whole && Entered[0] >= Start && !S.Info->IsSerial;
  Entered[0] = std::max(Entered[0], Start);
  Banks::Delay Waited;
  if (IsMemory)
    Waited = bookElements(S, Mask, Length);
  else if (!FollowsOperands)
    paceElements(S, Length);

  // Of the time lost to late operands, the banks get what the operands blame
  // on them.
  Cycle Beats = S.Info->IsSerial ? Length : countBeats(Length);
  Cycle Last = Entered[Length - 1];
  Cycle Lost = Last - Start - (Beats - 1) * getPace(S);
  return {Entered[0], Last, !S.Info->IsSerial && isAtFullRate(Length),
          Waited.OfFirst, std::min(Lost, Waited.Total + F.LastBankDelay)};
}

/// If an operand may not keep up with the full rate, puts in Entered the cycle
/// at which each element has all its operands.
Timing::Lateness Timing::listLateSources(const Step &S, unsigned Length,
                                         Flow &F) {
  Lateness Found = Lateness::None;
  Cycle *Cycles = Entered.data();
  for (uint8_t Index : getVectorSources(S)) {
    const Schedule &Source = Vectors[Index];
    if (Source.NumListed == 0 || Source.Done.At <= F.First)
      continue;
    unsigned Count = std::min(Length, Source.NumListed);
    const Cycle *Ready = Source.Ready.data();
    if (Found == Lateness::None)
      std::fill_n(std::copy_n(Ready, Count, Cycles), Length - Count, 0);
    else
      for (unsigned I = 0; I != Count; ++I)
        Cycles[I] = std::max(Cycles[I], Ready[I]);
    Found =
        std::max(Found, Count == Length ? Lateness::Whole : Lateness::Partial);
    F.LastBankDelay = std::max(F.LastBankDelay, Source.Done.BankDelay);
  }
  return Found;
}

/// Whether a stream with \p Stride bytes never meets a bank that it made busy.
bool Timing::isConflictFree(int64_t Stride) const {
  constexpr int64_t Word = BankWordBytes;
  unsigned BanksUsed = 0;
  if (Stride >= -Word && Stride <= Word)
    BanksUsed = M.Lanes == 1 || Stride % Word == 0 ? M.Banks : M.Banks - 1;
  else if (Stride % Word == 0)
    BanksUsed = M.Banks / std::gcd<int64_t>(Stride / Word, M.Banks);
  return BanksUsed >= M.BankBusy * M.Lanes;
}

/// In a stream that has no conflict with itself, only the accesses of the first
/// few cycles can meet earlier ones, and only those of the last few later ones.
bool Timing::tryBookSteadily(const Step &S, const uint64_t *Mask,
                             unsigned Length, Flow &F) {
  const AccessPattern &Where = CPU.Accessed;
  bool SharesWords =
      Where.Stride % int64_t(BankWordBytes) != 0 || Where.Stride == 0;
  if (M.MemoryPipes > 1 || Where.IsIndexed || (Mask && SharesWords) ||
      !isConflictFree(Where.Stride))
    return false;

  auto GetWord = [&](unsigned I) { return Banks::getWord(Where[I]); };
  auto MakesAccess = [&](unsigned I) {
    return Mask ? Mask[I] : I == 0 || GetWord(I) != GetWord(I - 1);
  };
  auto GetBeat = [&](unsigned I) { return countBeats(I + 1) - 1; };
  Cycle First = MakesAccess(0)
                    ? std::max(F.First, Memory.getFreeCycle(GetWord(0)))
                    : F.First;
  unsigned Window = std::min(Length, M.BankBusy * M.Lanes);
  for (unsigned I = 1; I < Window; ++I)
    if (MakesAccess(I) && Memory.getFreeCycle(GetWord(I)) > First + GetBeat(I))
      return false;
  for (unsigned I = Length - Window; I != Length; ++I)
    if (MakesAccess(I))
      Memory.book(GetWord(I), S.Info->isStore(), First + GetBeat(I), Now);

  Cycle Delay = First - F.First;
  F = {First, F.Last + Delay, /*IsSteady=*/true, Delay, Delay};
  return true;
}

Banks::Delay Timing::bookElements(const Step &S, const uint64_t *Mask,
                                  unsigned Length) {
  const AccessPattern &Where = CPU.Accessed;
  std::span<uint64_t> Touched(Words.data(), Length);
  if (Where.IsIndexed)
    std::transform(Where.Addresses.data(), Where.Addresses.data() + Length,
                   Touched.data(), Banks::getWord);
  else
    for (Address Next = Where.Base, Stride = Where.Stride;
         uint64_t &Word : Touched)
      Word = Banks::getWord(std::exchange(Next, Next + Stride));
  if (Mask)
    for (unsigned I = 0; I != Length; ++I)
      Touched[I] |= Mask[I] - 1; // Makes a masked-off one Banks::NoAccess.
  return Memory.book(Touched, S.Info->isStore(), {Entered.data(), Length},
                     Now - 1);
}

void Timing::paceElements(const Step &S, unsigned Length) {
  const unsigned Lanes = S.Info->IsSerial ? 1 : M.Lanes;
  const Cycle Pace = getPace(S);
  Cycle *Cycles = Entered.data(), At = 0;
  for (unsigned I = 0; I != Length; ++I) {
    At = std::max(At, Cycles[I]);
    if (I >= Lanes)
      At = std::max(At, Cycles[I - Lanes] + Pace);
    Cycles[I] = At;
  }
}

/// No element enters early, so it is enough that the last of each beat is on
/// time.
bool Timing::isAtFullRate(unsigned Length) const {
  if (Entered[Length - 1] != Entered[0] + countBeats(Length) - 1)
    return false;
  Cycle Due = Entered[0];
  for (unsigned I = M.Lanes - 1; I < Length; I += M.Lanes)
    if (Entered[I] != Due++)
      return false;
  return true;
}

void Timing::scheduleResult(const Step &S, const uint64_t *Mask,
                            unsigned Length, const Flow &F) {
  Schedule &Result = Vectors[S.VectorResult];
  Result.First = {F.First + S.Latency, F.FirstBankDelay};
  Result.Done = {F.Last + S.Latency + 1, F.LastBankDelay};
  if (S.VectorResult < vreg::VM)
    Result.Overwritable = Result.Done.At + 1 - countBeats(Length);

  bool Packs = Mask && (S.Info->Op == Operation::Compress ||
                        S.Info->Op == Operation::CreateIndex);
  Result.NumListed = 0;
  if (F.IsSteady && !Packs)
    return;
  if (F.IsSteady)
    for (unsigned I = 0; I != Length; ++I)
      Entered[I] = F.First + I / M.Lanes;
  // A packed element is ready when the one that it comes from is.
  unsigned Count = Packs ? 0 : Length;
  for (unsigned I = 0; Packs && I != Length; ++I)
    if (Mask[I])
      Entered[Count++] = Entered[I];
  std::transform(Entered.data(), Entered.data() + Count, Result.Ready.data(),
                 [Latency = S.Latency](Cycle At) { return At + Latency; });
  Result.NumListed = Count;
  if (Count != 0)
    Result.First.At = Result.Ready[0];
}

void Timing::issueTransfer(const Step &S, uint64_t Element, Event &E) {
  Schedule &Source = Vectors[S.Vectors[0]];
  Moment Ready = Source.Done;
  bool Inserts = S.Info->Op == Operation::Insert;
  if (M.Chaining && (Inserts || S.Info->Op == Operation::Extract) &&
      Element < M.MVL) {
    if (Element < Source.NumListed)
      Ready.At = Source.Ready[Element];
    else if (Source.NumListed == 0)
      Ready.At = std::min(Ready.At, Source.First.At + Element / M.Lanes);
  }
  // A new element stays behind the earlier readers of the old one.
  if (Inserts && Element < M.MVL && Source.Overwritable != 0)
    Ready.At = std::max(Ready.At, Source.Overwritable + Element / M.Lanes - 1);
  await(Ready, Cause::Operand, E);
  issueScalar(S, E);
  if (Inserts)
    for (Moment *When : {&Source.First, &Source.Done})
      if (When->At < E.Done)
        *When = {E.Done, 0};
  if (S.VectorResult == vreg::VM) {
    Schedule &Mask = Vectors[vreg::VM];
    Mask.First = Mask.Done = {E.Done, 0};
    Mask.NumListed = 0;
  }
}

void Timing::awaitArguments(bool AreVectors, Event &E) {
  for (unsigned I = 0; I != reg::NumArguments; ++I) {
    await(Scalars[reg::Argument + I], Cause::Operand, E);
    await(Scalars[reg::FloatArgument + I], Cause::Operand, E);
  }
  if (AreVectors)
    for (uint8_t Source : {0, 1})
      await(Vectors[vreg::V0 + Source].First, Cause::Operand, E);
}

void Timing::issueServed(uint64_t Cost, Event &E) {
  E.First = E.Last = issue(E);
  spend(Cause::Library, Cost - 1, E);
  E.Done = Now;
}
