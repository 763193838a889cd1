// When each memory bank is busy.
//
// One pipe makes its accesses in time order, so the end of each bank's last
// access says it all. With several pipes a later instruction runs alongside an
// earlier one, whose accesses are already booked, and must fit between them.

#ifndef VMCC_MACHINE_BANKS_H
#define VMCC_MACHINE_BANKS_H

#include "vmcc/Machine/Machine.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace vmcc {

using Cycle = uint64_t;

/// Banks are interleaved by words of this size.
inline constexpr unsigned BankWordBytes = 8;

/// The compiler and the simulator's heap start every long array in bank 0. One
/// stream then ends in the banks furthest from where the next begins, and the
/// cycles of a loop do not depend on the sizes of other arrays.
uint64_t getArrayAlignment(const Machine &M, uint64_t Bytes);

class Banks {
public:
  /// In place of a word, for an element that is masked off.
  static constexpr uint64_t NoAccess = UINT64_MAX;

  /// The cycles for which the elements of an instruction waited for banks.
  struct Delay {
    Cycle OfFirst = 0, Total = 0;
  };

  explicit Banks(const Machine &M);

  static uint64_t getWord(uint64_t Address) { return Address / BankWordBytes; }

  /// With one pipe, the cycle from which \p Word's bank is idle.
  Cycle getFreeCycle(uint64_t Word) const { return Free[Layout.getBank(Word)]; }

  /// Books an access at the first possible cycle from \p Earliest, and returns
  /// it. No later call will ask for a cycle before \p Now.
  [[gnu::always_inline]] Cycle book(uint64_t Word, bool IsStore, Cycle Earliest,
                                    Cycle Now) {
    return Shared.empty()
               ? bookLast(Free[Layout.getBank(Word)], Earliest, BusyTime)
               : bookShared(Word, IsStore, Earliest, Now);
  }

  /// Books the \p Words of one vector instruction. \p Starts holds the earliest
  /// cycle for each, and gets the one at which a lane and its bank take it.
  Delay book(std::span<const uint64_t> Words, bool IsStore,
             std::span<Cycle> Starts, Cycle Now);

private:
  /// An access, and the cycle after it.
  struct Booking {
    Cycle End;
    /// Twice the word, plus one for a store.
    uint64_t Access;

    /// Two accesses to one word keep their order, unless both are loads.
    bool precedes(uint64_t Other) const {
      return (Access | (Other & 1)) == (Other | 1);
    }
  };

  /// A bank that several pipes use.
  struct SharedBank {
    /// The bookings by time, from Room's start up to Last. The first is over,
    /// which ends every search.
    std::vector<Booking> Room;
    Booking *Last = nullptr, *LastOfRoom = nullptr;
    /// From this cycle on there is neither a gap between two bookings nor a
    /// prolonged one, so an access simply goes last.
    Cycle SearchUntil = 0;
  };

  struct Interleaving {
    /// Mask is zero unless Count is a power of two.
    uint64_t Count, Mask;

    size_t getBank(uint64_t Word) const {
      if (Mask) [[likely]]
        return Word & Mask;
      return Word % Count;
    }
  };

  static Cycle bookLast(Cycle &BankFree, Cycle Earliest, Cycle Busy) {
    Cycle Start = std::max(Earliest, BankFree);
    BankFree = Start + Busy;
    return Start;
  }
  Cycle bookShared(uint64_t Word, bool IsStore, Cycle Earliest, Cycle Now);
  template <bool IsShared, bool HasOneLane>
  Delay bookElements(std::span<const uint64_t> Words, bool IsStore,
                     Cycle *Starts, Cycle Now);
  static Cycle append(SharedBank &Bank, uint64_t Access, Cycle Earliest,
                      Cycle Busy);
  Cycle insert(SharedBank &Bank, uint64_t Access, Cycle Earliest, Cycle Now);
  static void makeRoom(SharedBank &Bank, Cycle Now);
  void prolong(uint64_t Word, bool IsStore, Cycle End, Cycle Now);

  const Interleaving Layout;
  const unsigned BusyTime, Lanes;
  /// One of these two is empty: the first with several pipes.
  std::vector<Cycle> Free;
  std::vector<SharedBank> Shared;
  /// Accesses that elements went on sharing after their bank was free again.
  std::vector<Booking> Prolonged;
};

/// An address from which no stream of either direction wraps around.
inline constexpr uint64_t MiddleOfMemory = uint64_t{1} << 63;

/// The accesses of one vector instruction whose elements are evenly spaced.
struct Stream {
  uint64_t Base = 0;
  int64_t StrideBytes = BankWordBytes;
  bool IsStore = false;
};

/// Banks::book, for as many of \p Accesses as there are \p Starts.
void bookStream(Banks &Memory, const Stream &Accesses, std::span<Cycle> Starts,
                Cycle Now);

/// The cycles that one pipe takes to start \p Elements accesses that lie
/// \p StrideBytes apart, when every bank is idle at first. Without a conflict
/// that is ceil(Elements / lanes).
uint64_t countAccessCycles(const Machine &M, int64_t StrideBytes,
                           unsigned Elements);

} // namespace vmcc

#endif
