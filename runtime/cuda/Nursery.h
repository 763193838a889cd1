// The newest heap blocks, which can be noted and forgotten without the lock.

#ifndef VMCC_RUNTIME_NURSERY_H
#define VMCC_RUNTIME_NURSERY_H

#include "RangeSet.h"
#include "vmcc/runtime.h"

#include <atomic>
#include <optional>
#include <sys/single_threaded.h>

namespace vmcc::runtime {

struct Birth {
  Range Extent;
  VmccGroup *Group;
};

/// A hot loop may allocate and free a tiny array in less time than the lock
/// takes. Each block has one place here, which its address decides.
class Nursery {
public:
  /// False if its place is taken.
  bool add(const Birth &Block) {
    Place &P = placeOf(Block.Extent.Begin);
    if (!P.replace(Empty, Busy))
      return false;
    P.Block = Block;
    P.Key.store(Block.Extent.Begin, std::memory_order_release);
    MayHaveAny.store(true, std::memory_order_release);
    return true;
  }

  /// False if the block is not here.
  bool remove(uintptr_t Begin) { return placeOf(Begin).replace(Begin, Empty); }

  // The caller of these two must hold the lock until it has recorded the
  // blocks, for a thread that misses one here goes on to take the lock.

  /// Empties the place of a block at \p Begin.
  std::optional<Birth> evict(uintptr_t Begin) { return placeOf(Begin).take(); }

  void drainInto(std::vector<Birth> &Blocks) {
    if (MayHaveAny.load(std::memory_order_relaxed) &&
        MayHaveAny.exchange(false))
      for (Place &P : Places)
        if (std::optional<Birth> Block = P.take())
          Blocks.push_back(*Block);
  }

private:
  static constexpr uintptr_t Empty = 0, Busy = 1;

  struct Place {
    std::atomic<uintptr_t> Key;
    Birth Block;

    bool replace(uintptr_t Old, uintptr_t New) {
      if (!__libc_single_threaded)
        return Key.compare_exchange_strong(Old, New);
      if (Key.load(std::memory_order_relaxed) != Old)
        return false;
      Key.store(New, std::memory_order_relaxed);
      return true;
    }

    std::optional<Birth> take() {
      if (uintptr_t Seen = Key; Seen <= Busy || !replace(Seen, Busy))
        return std::nullopt;
      Birth Taken = Block;
      Key.store(Empty, std::memory_order_release);
      return Taken;
    }
  };

  Place &placeOf(uintptr_t Begin) { return Places[hashAddress(Begin, Bits)]; }

  static constexpr unsigned Bits = 7;
  Place Places[1 << Bits];
  std::atomic<bool> MayHaveAny;
};

} // namespace vmcc::runtime

#endif
