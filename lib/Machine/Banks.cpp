// Books accesses in the banks, element by element. The book's rule says whether
// a stride stalls; this also says for how long.

#include "vmcc/Machine/Banks.h"

#include <bit>
#include <cassert>
#include <cstring>
#include <utility>

using namespace vmcc;

uint64_t vmcc::getArrayAlignment(const Machine &M, uint64_t Bytes) {
  uint64_t Round = uint64_t{M.Banks} * BankWordBytes;
  bool IsLong = Bytes >= 4 * Round;
  return IsLong && std::has_single_bit(Round) ? Round : 1;
}

Banks::Banks(const Machine &M)
    : Layout{M.Banks, std::has_single_bit(M.Banks) ? M.Banks - 1 : 0},
      BusyTime(M.BankBusy), Lanes(M.Lanes),
      Free(M.MemoryPipes > 1 ? 0 : M.Banks),
      Shared(M.MemoryPipes > 1 ? M.Banks : 0) {}

/// Makes room in a full list, by dropping what is over by \p Now.
void Banks::makeRoom(SharedBank &Bank, Cycle Now) {
  constexpr size_t SpareRoom = 48;
  std::vector<Booking> &Room = Bank.Room;
  size_t Live = 0;
  while (Live != Room.size() && Room.rbegin()[Live].End > Now)
    ++Live;
  if (Live != 0)
    std::memmove(&Room[1], &Room[Room.size() - Live], Live * sizeof(Booking));
  if (Room.size() < 2 * Live + SpareRoom / 2)
    Room.resize(2 * Live + SpareRoom);
  Bank.Last = &Room[Live];
  Bank.LastOfRoom = &Room.back();
}

void Banks::prolong(uint64_t Word, bool IsStore, Cycle End, Cycle Now) {
  Cycle &SearchUntil = Shared[Layout.getBank(Word)].SearchUntil;
  SearchUntil = std::max(SearchUntil, End);
  const Booking Longer = {End, 2 * Word + IsStore};
  if (!Prolonged.empty() && Prolonged.back().Access == Longer.Access) {
    Prolonged.back().End = std::max(Prolonged.back().End, End);
    return;
  }
  std::erase_if(Prolonged, [Now](const Booking &B) { return B.End <= Now; });
  Prolonged.push_back(Longer);
}

/// Books \p Access after all others in \p Bank, which has room.
[[gnu::always_inline]] inline Cycle
Banks::append(SharedBank &Bank, uint64_t Access, Cycle Earliest, Cycle Busy) {
  Cycle Start = Bank.Last->End;
  if (Earliest > Start) {
    if (Earliest >= Start + Busy)
      Bank.SearchUntil = std::max(Bank.SearchUntil, Earliest - Busy + 1);
    Start = Earliest;
  }
  *++Bank.Last = {Start + Busy, Access};
  return Start;
}

/// Fits \p Access between those that other memory pipes have booked.
[[gnu::noinline]] Cycle Banks::insert(SharedBank &Bank, uint64_t Access,
                                      Cycle Earliest, Cycle Now) {
  if (Bank.Last == Bank.LastOfRoom)
    makeRoom(Bank, Now);
  for (const Booking &Longer : Prolonged)
    if (Longer.precedes(Access))
      Earliest = std::max(Earliest, Longer.End);

  const Cycle Busy = BusyTime;
  Booking *const Last = Bank.Last, *Before = Last;
  while (Before->End > Earliest && !Before->precedes(Access))
    --Before;
  Cycle Start = std::max(Earliest, Before->End);
  while (Before != Last && Start + 2 * Busy > Before[1].End)
    Start = (++Before)->End;
  if (Before == Last)
    return append(Bank, Access, Start, Busy);

  // So few move that a call of memmove would cost more.
  for (Booking Moving = {Start + Busy, Access}; Before <= Last;)
    std::swap(Moving, *++Before);
  ++Bank.Last;
  return Start;
}

Cycle Banks::bookShared(uint64_t Word, bool IsStore, Cycle Earliest,
                        Cycle Now) {
  return insert(Shared[Layout.getBank(Word)], 2 * Word + IsStore, Earliest,
                Now);
}

/// The simulator spends much of its time here, hence the copies of members,
/// which the stores would otherwise make the host load again.
template <bool IsShared, bool HasOneLane>
Banks::Delay Banks::bookElements(std::span<const uint64_t> Words, bool IsStore,
                                 Cycle *Starts, Cycle Now) {
  const Cycle Busy = BusyTime, FirstWanted = Starts[0];
  const Interleaving Map = Layout;
  const size_t Width = Lanes;
  SharedBank *const Bookings = Shared.data();
  Cycle At = 0, Waited = 0, LastBooked = 0;
  uint64_t LastWord = NoAccess;

  auto Book = [&](uint64_t Word) {
    if (!IsShared)
      return bookLast(Free[Map.getBank(Word)], At, Busy);
    SharedBank &Bank = Bookings[Map.getBank(Word)];
    if (At < Bank.SearchUntil || Bank.Last == Bank.LastOfRoom) [[unlikely]]
      return insert(Bank, 2 * Word + IsStore, At, Now);
    return append(Bank, 2 * Word + IsStore, At, Busy);
  };
  for (size_t I = 0; I != Words.size(); ++I) {
    // An element follows the one before it, and the last one in its lane.
    Cycle Ready = Starts[I];
    if (!HasOneLane && I >= Width)
      Ready = std::max(Ready, Starts[I - Width] + 1);
    At = std::max(At, Ready);
    if (uint64_t Word = Words[I]; Word != NoAccess) {
      if (std::exchange(LastWord, Word) != Word) [[likely]] {
        LastBooked = Book(Word);
        Waited += LastBooked - At;
        At = LastBooked;
      } else if (IsShared && At >= LastBooked + Busy) [[unlikely]] {
        prolong(Word, IsStore, At + 1, Now);
      }
    }
    Starts[I] = At;
    At += HasOneLane;
  }
  return {Starts[0] - FirstWanted, Waited};
}

Banks::Delay Banks::book(std::span<const uint64_t> Words, bool IsStore,
                         std::span<Cycle> Starts, Cycle Now) {
  assert(Words.size() == Starts.size());
  if (Words.empty())
    return {};
  auto Book = Shared.empty() ? (Lanes == 1 ? &Banks::bookElements<false, true>
                                           : &Banks::bookElements<false, false>)
                             : (Lanes == 1 ? &Banks::bookElements<true, true>
                                           : &Banks::bookElements<true, false>);
  return (this->*Book)(Words, IsStore, Starts.data(), Now);
}

void vmcc::bookStream(Banks &Memory, const Stream &Accesses,
                      std::span<Cycle> Starts, Cycle Now) {
  std::vector<uint64_t> Words(Starts.size());
  for (uint64_t Address = Accesses.Base; uint64_t &Word : Words) {
    Word = Banks::getWord(Address);
    Address += Accesses.StrideBytes;
  }
  Memory.book(Words, Accesses.IsStore, Starts, Now);
}

uint64_t vmcc::countAccessCycles(const Machine &M, int64_t StrideBytes,
                                 unsigned Elements) {
  Banks Memory(M);
  std::vector<Cycle> Starts(Elements);
  bookStream(Memory, {MiddleOfMemory, StrideBytes}, Starts, 0);
  return Starts.empty() ? 0 : Starts.back() + 1;
}
