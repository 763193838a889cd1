// Where the host has the arrays of one launch, and where the device gets them.

#ifndef VMCC_RUNTIME_PLACEMENT_H
#define VMCC_RUNTIME_PLACEMENT_H

#include "Memory.h"

#include <list>

namespace vmcc::runtime {

/// Whether \p Array is the launcher's own, and none of the program's.
inline bool isScratch(const VmccArray &Array) {
  return Array.Flags &
         (VMCC_ARRAY_RESULT | VMCC_ARRAY_CLAIMS | VMCC_ARRAY_SCRATCH);
}

/// About how many tables and rows \p Arrays have, if there are \p Objects in
/// all.
double countRows(std::span<const VmccArray> Arrays, size_t Objects);

class Placement {
public:
  Placement(Memory &Objects, Device &GPU, const VmccLoop &Loop,
            std::span<VmccArray> Arrays)
      : Objects(Objects), GPU(GPU), Loop(Loop), Arrays(Arrays) {}
  ~Placement();
  Placement(const Placement &) = delete;
  Placement &operator=(const Placement &) = delete;

  /// Finds the object behind each array, and behind each row of a table. False
  /// if one is not known well enough, or what is written overlaps the rest.
  bool resolve();
  /// Whether a scatter has more iterations than targets, so that a check of its
  /// indices is all but certain to fail.
  bool hasTooFewElements(double Threads) const;
  /// Allocates, copies in, and gives each array its device pointer.
  bool moveToDevice();

  /// What the kernels touch, tables aside.
  std::span<const Use> uses() const { return Uses; }
  /// Where the device has what they may write, once it has been moved there.
  Rectangles findWritten() const;
  /// The slots that were read to find the rows.
  std::span<const Use> tables() const { return Tables; }

private:
  struct Row {
    uintptr_t Pointer;
    Object *Target;
    Range Bytes;
  };

  struct Place {
    /// Null if the kernels can touch none of it.
    Object *Target = nullptr;
    Range Bytes = {};
    /// For a table, what each slot leads to.
    std::vector<Row> Rows = {};
    /// For a table of tables, where each of those is.
    std::vector<Place> Inner = {};

    bool isAllManaged() const;
    /// Widens \p Hull to the device's copies of a table's rows.
    void spanRows(Range &Hull) const;
    /// The bytes of the device's image of a table, without those inside it.
    size_t ownImageSize(const VmccArray &Shape) const;
    size_t imageSize(const VmccArray &Shape) const;
    void writeImage(const VmccArray &Shape, char *Image,
                    uintptr_t OnDevice) const;
  };

  Object *findOnlyOwner(uintptr_t Base, VmccRange Offsets);
  bool locate(uintptr_t Base, VmccRange Offsets, uint32_t Flags, Place &Found);
  void addUse(const Place &P, uint32_t Flags);
  bool resolve(const VmccArray &Array, Place &P);
  bool resolveRows(const VmccArray &Shape, uintptr_t FirstSlot, Place &P);
  bool hasOverlap() const;
  void joinNeighbours();
  bool translate(VmccArray &Array, const Place &P);
  bool translateRows(VmccArray &Array, const Place &P);

  Memory &Objects;
  Device &GPU;
  const VmccLoop &Loop;
  std::span<VmccArray> Arrays;
  std::vector<Place> Places;
  std::vector<Use> Uses, Tables;
  /// Ranges that are on the device for this launch only.
  std::list<Object> Visitors;
};

} // namespace vmcc::runtime

#endif
