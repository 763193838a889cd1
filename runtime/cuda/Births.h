// Heap blocks that no launch has looked for yet. Most are freed before one
// does, or belong to a program that never launches.

#ifndef VMCC_RUNTIME_BIRTHS_H
#define VMCC_RUNTIME_BIRTHS_H

#include "Nursery.h"

#include <array>
#include <memory_resource>
#include <unordered_map>

namespace vmcc::runtime {

class Births {
public:
  explicit Births(std::pmr::memory_resource &Records)
      : Large(&Records), Small(&Records) {}

  void add(const Birth &Block);
  /// False if there is no such block.
  bool remove(uintptr_t Begin);
  size_t size() const { return Large.size() + SmallCount; }
  /// Removes them all, and returns them in the order of their addresses.
  std::vector<Birth> take();

  /// Tried first, and without the lock.
  static inline constinit Nursery Newest{};

private:
  /// A program may have millions of small blocks, and a hash table would cost
  /// more than malloc. Each has two bytes in a map of its part of the heap.
  static constexpr uintptr_t Grain = 16, PartSize = 16 << 10;
  static constexpr unsigned SizeBits = 10, GroupBits = 6;
  struct Entry {
    uint16_t Size : SizeBits, Group : GroupBits;
  };

  bool addSmall(const Birth &Block);

  std::pmr::unordered_map<uintptr_t, Birth> Large;
  std::pmr::unordered_map<uintptr_t, std::array<Entry, PartSize / Grain>> Small;
  size_t SmallCount = 0;
  /// What an Entry's Group numbers.
  std::vector<VmccGroup *> Groups;
};

} // namespace vmcc::runtime

#endif
