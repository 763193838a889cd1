// Estimates in cycles, good enough to choose among plans and against none.

#ifndef VMCC_LIB_VECTORIZE_COSTMODEL_H
#define VMCC_LIB_VECTORIZE_COSTMODEL_H

#include "vmcc/Machine/Machine.h"
#include "vmcc/Plan/Jam.h"
#include "vmcc/Plan/StripPlan.h"

namespace vmcc {

class CostModel {
public:
  CostModel(const Machine &Target, FunctionAnalyses &Analyses)
      : Target(Target), Analyses(Analyses) {}

  /// Fixes the iterations expected of each loop in \p Nest that has none yet.
  /// An outer nest knows best how long a triangular loop runs.
  void estimateIterations(const NestModel &Nest);
  double iterationsOf(const llvm::Loop &L) const;

  /// What one run of \p L takes at best, should it be in a serial part.
  void setBestCycles(const llvm::Loop &L, double Cycles) {
    BestCycles[&L] = Cycles;
  }
  /// One run of the whole nest as planned, making \p AccessShare of its
  /// accesses.
  double strips(const StripPlan &Plan, double AccessShare = 1) const;
  /// The shortest strips that beat scalar code which takes \p IterationCycles,
  /// where the data cuts each. The search ends at half a register.
  unsigned usefulLength(const StripPlan &Plan, double IterationCycles) const;
  /// What one run of the root of \p Jam gains, given the plan of its inner
  /// loop.
  double savedByJam(const JamPlan &Jam, const StripPlan &Inner) const;

private:
  class StripCost;

  double latencyOf(const llvm::Instruction &I) const;

  const Machine &Target;
  FunctionAnalyses &Analyses;
  llvm::DenseMap<const llvm::Loop *, double> Iterations;
  llvm::DenseMap<const llvm::Loop *, double> BestCycles;
};

} // namespace vmcc

#endif
