// A nest's memory as the runtime will see it: a few arrays, each reached
// through one pointer or one table of pointers, or of tables.
//
// Before each launch the runtime checks that what is written overlaps no other
// array, and no other row. So only accesses to the same array can depend on
// each other.

#ifndef VMCC_LIB_OFFLOAD_ARRAYS_H
#define VMCC_LIB_OFFLOAD_ARRAYS_H

#include "Slice.h"
#include "vmcc/Analysis/Dependence.h"

#include <deque>

namespace vmcc {
class SourceNames;
} // namespace vmcc

namespace vmcc::offload {

/// The pointers that a nest takes from tables of one kind.
struct Slots {
  llvm::SmallVector<const Access *, 0> Loads = {};
  /// The bytes between them.
  int64_t Stride = 0;
};

struct Array {
  /// An invariant pointer: to the elements, or to the table.
  SymbolID Base;
  /// Those of a table, and if its rows are tables too, those of its rows.
  Slots Rows = {}, InnerRows = {};
  /// The accesses to the elements.
  llvm::SmallVector<const Access *> Accesses = {};
  /// Whether the offset of each access counts from the base, or from a row.
  bool HasPlainOffsets = true;
  /// Whether iterations may hit the same element, but only to add to it.
  bool IsHistogram = false;
  /// For a scatter, an access for each element that an iteration may write, and
  /// for each that it only reads. The device checks beforehand that none of the
  /// first is among them twice.
  llvm::SmallVector<llvm::Instruction *, 0> Claims = {}, Shares = {};

  bool isTable() const { return !Rows.Loads.empty(); }
  bool isScattered() const { return !Claims.empty(); }
  bool isWritten() const;
};

class NestArrays {
public:
  /// Refuses a nest with a pointer whose origin is not plain.
  static llvm::Expected<NestArrays> find(const NestModel &Nest,
                                         const SourceNames &Names);

  /// Leaves out the arrays that each thread has for itself.
  const std::deque<Array> &arrays() const { return Arrays; }
  /// The pairs of accesses whose order matters.
  llvm::ArrayRef<AccessPair> conflicts() const { return Conflicts; }
  /// Takes the accesses in \p Rows to meet only where the numbers of their rows
  /// are equal.
  void confineToRows(const llvm::DenseMap<const Access *, Polynomial> &Rows);
  /// Whether \p Part reads anything that the nest writes.
  bool readsWritten(const Slice &Part) const;
  bool updatesHistogram(const llvm::Instruction &I) const;
  /// Whether reassociation would let \p I update a histogram.
  bool needsReassociation(const llvm::Instruction &I) const;

  /// The table whose rows \p A goes straight through, if any.
  const Array *findPlainTable(const Access &A) const;
  /// Two accesses through a table meet only in the same slots and the same
  /// column. Each of those is a problem with one base, which the solver takes.
  llvm::SmallVector<Access, 3> splitByLevel(const Access &A,
                                            const Array &Table) const;

private:
  explicit NestArrays(const NestModel &Nest) : Nest(&Nest) {}

  Array &getArray(SymbolID Base);
  bool addSlot(Slots &To, const Access &Load) const;
  Array *getTable(const Access &RowLoad, bool HoldsTables);
  Array *getTableOfRow(const Access &Load);
  bool add(const Access &A);
  bool shareArray(const Access &A, const Access &B) const;
  void findHistogram(Array &Bins);
  void findClaims(Array &A) const;
  void addRowConflicts(const Array &Table);
  void findConflicts();

  const NestModel *Nest;
  std::deque<Array> Arrays;
  llvm::DenseMap<const Access *, llvm::SmallVector<Array *, 1>> ArraysOf;
  std::vector<AccessPair> Conflicts;
  llvm::SmallPtrSet<const llvm::Instruction *, 4> OrderedUpdates;
};

/// The load of the pointer that \p A goes through, if the nest makes it.
const Access *findRowLoad(const Access &A, const NestModel &Nest);

/// Whether \p A, or a slot that its row comes from, moves with the root.
bool movesWithRoot(const Access &A, const NestModel &Nest);

/// The load in `*p = *p + x` or `*p = *p - x`, if \p Store is such an update
/// and nothing else uses the old or the new value.
llvm::LoadInst *matchUpdate(const llvm::Instruction &Store);

} // namespace vmcc::offload

#endif
