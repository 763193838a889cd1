// The pieces of a schedule's way from isl's tree to grids.

#ifndef VMCC_LIB_OFFLOAD_SCHEDULEGRID_H
#define VMCC_LIB_OFFLOAD_SCHEDULEGRID_H

#include "Orderings.h"
#include "Statements.h"

namespace vmcc::offload {

/// One dimension of a schedule: a number for each instance.
using Row = isl::union_pw_aff;

/// The least and the greatest value of a row, given the parameters.
struct Span {
  Span(const Row &Of, const isl::union_set &Instances);
  isl::pw_aff count() const { return Last.sub(First).add_constant(1); }
  double guessCount() const;

  isl::pw_aff First, Last;
};

/// Some instances that can run as one kernel.
struct GridPart {
  /// Its subtree orders the instances of one thread.
  isl::schedule_node Node;
  isl::union_set Instances;
  /// Those of \p Instances, with the indices that they have in the schedule.
  llvm::SmallVector<std::pair<unsigned, Statement>, 2> Members;
  /// The axes, with x last.
  llvm::SmallVector<Row, 3> Rows = {};
};

int countMembers(const isl::schedule_node &Band);
Row getRow(const isl::schedule_node &Band, int Member);

/// Makes rows of \p Part from the \p Parallel members of its band. The one
/// along which accesses are most nearly adjacent becomes x.
void chooseAxes(GridPart &Part, llvm::SmallVector<int> Parallel,
                const IntegerSets &Sets);

/// Whether a thread of \p Part runs a loop, inside \p Steps of the launcher's.
bool hasInnerLoop(const GridPart &Part, size_t Steps, const NestModel &Nest);

/// Whether a grid for the larger of the two has room for the other, and neither
/// waits for the other.
bool canShareGrid(const GridPart &A, const GridPart &B, size_t Steps,
                  const Orderings &All, const NestModel &Nest);

/// The axes of one grid for all of \p Parts.
llvm::SmallVector<Row, 3> joinRows(llvm::ArrayRef<GridPart> Parts);

} // namespace vmcc::offload

#endif
