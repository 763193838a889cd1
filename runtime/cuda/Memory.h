// The program's objects, and which side has the current copy of their bytes.

#ifndef VMCC_RUNTIME_MEMORY_H
#define VMCC_RUNTIME_MEMORY_H

#include "Births.h"
#include "Device.h"

#include <atomic>
#include <map>
#include <memory>
#include <memory_resource>
#include <unordered_set>

namespace vmcc::runtime {

struct Object;

/// Part of an object, and what a launch or the host is about to do with it.
struct Use {
  Object *Target;
  Range Bytes;
  bool Reads, Writes;
};

/// A table of row pointers with the device's addresses in place of the host's.
struct TranslatedTable {
  /// The loop that uses it, and as which of its arrays.
  const VmccLoop *Loop;
  ptrdiff_t Position;
  std::vector<char> Image;
  DeviceBuffer Buffer;
};

struct Object {
  Range Extent;
  /// Null for a range that is on the device for one launch only.
  VmccGroup *Group = nullptr;
  bool IsManaged = false;
  /// Whether a Precedent relies on what the device has of it.
  bool IsReliedOn = false;
  /// How far before it the program has pointed, as in `a - 1`.
  size_t Reach = 0;

  /// Room for the whole extent, allocated at the first launch.
  DeviceBuffer Buffer = {};
  /// The bytes whose device copy is current.
  RangeSet OnDevice = {};
  /// Those of them that may differ from the host's.
  RangeSet Dirty = {};
  /// The bytes that vmccLend has told of.
  RangeSet Lent = {};
  bool CountsAsResident = false, CountsAsDirty = false;
  const VmccLoop *LastUser = nullptr, *LastWriter = nullptr;
  /// What the device was given, kept where others may write the object while
  /// the device has it. Only bytes that differ from it are copied back.
  std::unique_ptr<char[]> Twin = nullptr;
  /// How far the next hand-over reaches past what was asked for.
  size_t ReadAhead = 0;
  std::vector<TranslatedTable> Tables = {};

  /// Whether code that makes no hand-overs may write the object.
  bool isShared() const {
    return !Group || Group->Flags & VMCC_GROUP_ESCAPED || !Lent.empty();
  }
  bool keepsPointers() const {
    return Group && Group->Flags & VMCC_GROUP_KEEPS_POINTERS;
  }
  bool needsTwin(const Use &U) const {
    return isShared() && U.Reads && U.Writes;
  }
  char *toDevice(uintptr_t Address) const;
  Transfer makeTransfer(Range Bytes, char *Host) const {
    return {Host, toDevice(Bytes.Begin), Bytes.size(), Buffer.Allocation};
  }
  /// The part of the extent that \p Offsets from \p Base describe.
  Range clip(uintptr_t Base, VmccRange Offsets) const;
};

class Memory {
public:
  explicit Memory(Device &GPU) : GPU(GPU) {}

  /// Replaces any object that \p Extent overlaps, whose death went unseen.
  Object &add(Range Extent, VmccGroup *Group);
  /// Blocks that are added when an object is next looked for.
  Births &unseen() { return Unseen; }
  /// How many have been added.
  size_t count() const { return Objects.size(); }
  /// The object at \p Begin, unless that is still unseen. Otherwise null.
  Object *findAdded(uintptr_t Begin);
  /// Forgets \p O without copying anything back.
  void remove(Object &O);
  /// Frees what \p O has on the device, without copying anything back.
  void discard(Object &O);

  /// The object that \p Address points into, or null.
  Object *find(uintptr_t Address);
  /// The last object that overlaps \p Bytes, or null.
  Object *findLastIn(Range Bytes);
  /// The objects that begin after \p Address, but whose reach includes it.
  std::vector<Object *> findReaching(uintptr_t Address);
  void extendReach(Object &O, uintptr_t Address);

  bool hasResident() const { return !Resident.empty(); }
  /// Allocates and copies what kernels need for \p Uses, and makes room if the
  /// device is full. False on failure.
  bool handToDevice(std::span<const Use> Uses);
  /// Records that the kernels of \p Loop have been launched on \p Uses.
  void recordLaunch(std::span<const Use> Uses, const VmccLoop &Loop);
  /// Stops the program if the bytes cannot be had.
  void handToHost(std::span<const Use> Uses);
  /// Hands over all objects of \p Group, or of all groups if that is null.
  void handGroupToHost(const VmccGroup *Group, bool Writes);
  void handLoansToHost(const VmccGroup *Group);

  /// How many objects have been removed. May be read without the lock.
  static inline std::atomic<uint64_t> Deaths = 0;

  /// Changes whenever a Precedent may have stopped being true.
  uint64_t generation() const { return Generation; }
  void nextGeneration() { ++Generation; }

private:
  void addBirths();
  Object *findLastAddedIn(Range Bytes);
  Object &replace(Range Extent, VmccGroup *Group);
  bool allocate(std::span<const Use> Uses);
  /// Frees the buffers of all other objects. False if none has one.
  bool evictAllBut(std::span<const Use> Uses);
  bool makeTwin(Object &O);
  /// Brings the counters of \p O's group up to date.
  void publish(Object &O);

  Device &GPU;
  /// From malloc, each record would land between two rows, on a page of its
  /// own.
  std::pmr::unsynchronized_pool_resource Records;
  std::pmr::map<uintptr_t, Object> Objects{&Records};
  /// The last object found. Rows are looked up in the order of allocation.
  std::pmr::map<uintptr_t, Object>::iterator Hint = Objects.end();
  Births Unseen{Records};
  std::unordered_set<Object *> Resident;
  size_t MaxReach = 0;
  uint64_t Generation = 0;
};

} // namespace vmcc::runtime

#endif
