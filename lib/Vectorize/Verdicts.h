// Enters what becomes of each loop in the report.

#ifndef VMCC_LIB_VECTORIZE_VERDICTS_H
#define VMCC_LIB_VECTORIZE_VERDICTS_H

#include "Candidates.h"

#include "vmcc/Plan/SourceNames.h"
#include "vmcc/Report/LoopReport.h"

namespace vmcc {

class Verdicts {
public:
  Verdicts(LoopReport &Report, const SourceNames &Names)
      : Report(Report), Names(Names) {}

  /// Null for a loop that has no place in the source, as one made of gotos, and
  /// for a fallback.
  LoopRecord *recordOf(const llvm::Loop &L);

  /// What was done to a loop before it was planned, and shows in its verdict.
  void noteRewriting(const llvm::Loop &L, llvm::StringRef Transformation,
                     const RuntimeChecks &Checks = {});
  void noteCollapse(LoopRecord *Outer, const llvm::Loop &Inner);

  /// For \p L and, if its plan is chosen, the loops that run in its lanes.
  void decide(llvm::Loop &L, const Candidates &Plans);
  void jammed(const JamPlan &Jam, const Candidates &Plans);
  void leftInSerialPart(llvm::Loop &L, const Candidates &Plans);

private:
  struct History {
    std::vector<std::string> Transformations;
    std::vector<std::string> Checks;
    /// The loops around it that it has absorbed.
    llvm::SmallVector<LoopRecord *, 1> Collapsed;
  };

  void enter(const llvm::Loop &L, const Candidates &Plans, Decision D);
  Decision explainScalar(const Candidate &C, const Candidates &Plans) const;

  LoopReport &Report;
  const SourceNames &Names;
  llvm::DenseMap<LoopRecord *, History> Histories;
};

} // namespace vmcc

#endif
