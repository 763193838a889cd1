// The dependences between the memory accesses of a nest.

#ifndef VMCC_ANALYSIS_DEPENDENCE_H
#define VMCC_ANALYSIS_DEPENDENCE_H

#include "vmcc/Analysis/NestModel.h"

namespace vmcc {

/// For each loop around two accesses, from the root inwards, the iterations
/// that may lie between them.
using DistanceVector = llvm::SmallVector<Interval, 3>;

/// Sink may touch a byte that Source touched earlier, and one of them writes.
struct Dependence {
  enum KindType : uint8_t { Flow, Anti, Output };

  const Access *Source;
  const Access *Sink;
  /// Zeros, and then, if a loop carries the dependence, a positive entry.
  DistanceVector Distances;

  KindType kind() const;
  /// "flow", "anti" or "output".
  llvm::StringRef kindName() const;
  /// The index in Distances of the loop that carries it, if any does.
  std::optional<unsigned> carrierLevel() const;
  /// The loop that carries it, or null.
  llvm::Loop *carrier() const;
  /// As in "flow (<, =) distance (1, 0)".
  void print(llvm::raw_ostream &OS) const;
};

/// What is known of two accesses, or of a store and itself.
struct AccessPair {
  enum RelationType : uint8_t {
    /// Dependences come from solving the subscripts.
    Solved,
    /// In the other cases Dependences allows for everything.
    /// Both are affine, through pointers that may or may not overlap.
    DifferentPointers,
    /// An address depends on data, or is not affine.
    Indirect,
    /// The subscripts have unrelated strides, or exceed the solver's limit.
    Unsolved,
  };

  /// In program order.
  const Access *First;
  const Access *Second;
  RelationType Relation = Solved;
  llvm::SmallVector<Dependence, 0> Dependences = {};
  /// There are no other dependences where these hold.
  llvm::SmallVector<Assumption, 0> Assumptions = {};

  /// The load, if there is one, and the other access.
  const Access &reader() const { return First->IsWrite ? *Second : *First; }
  const Access &writer() const { return First->IsWrite ? *First : *Second; }
};

/// The pairs that have a dependence, or need an assumption to have none.
std::vector<AccessPair> findDependences(const NestModel &Nest);
/// The dependences of two accesses in program order, which need not be the
/// nest's own.
AccessPair findDependences(const NestModel &Nest, const Access &First,
                           const Access &Second);

/// Prints each outermost nest's bounds, accesses and dependences.
struct PrintDependencesPass : llvm::PassInfoMixin<PrintDependencesPass> {
  explicit PrintDependencesPass(llvm::raw_ostream &OS) : OS(OS) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
};

} // namespace vmcc

#endif
