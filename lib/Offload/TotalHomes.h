// Gives a place in memory to the totals of a nest, so that a schedule can put
// their updates in a new order as it does those of arrays.

#ifndef VMCC_LIB_OFFLOAD_TOTALHOMES_H
#define VMCC_LIB_OFFLOAD_TOTALHOMES_H

#include "Mapping.h"

namespace vmcc::offload {

/// Changes the nest for as long as it lives. Only the kernels are made from it
/// in that state, in which the phis after the nest have no meaning.
class TotalHomes {
public:
  /// Null unless the results of \p Plan are all totals of one inner loop, which
  /// can be merged from those of its runs. \p Plan no longer describes the nest
  /// afterwards.
  static std::shared_ptr<TotalHomes> create(const NestPlan &Plan,
                                            const SourceNames &Names);
  TotalHomes(const TotalHomes &) = delete;
  TotalHomes &operator=(const TotalHomes &) = delete;
  ~TotalHomes();

  /// Where the kernels leave the value of \p Result, or null.
  llvm::AllocaInst *homeOf(const llvm::PHINode &Result) const;

private:
  struct Entry {
    PlannedTotal Total;
    /// For one run of the inner loop, and for the nest.
    llvm::AllocaInst *Part, *Whole;
    llvm::StoreInst *Initialization = nullptr;
    /// Stands for the inner loop's phi.
    llvm::LoadInst *Current = nullptr;
  };

  TotalHomes() = default;
  void keepInMemory(Entry &E, const llvm::Loop &Root, const llvm::Loop &Inner);
  void mergeAfter(const llvm::Loop &Inner);

  std::vector<Entry> Entries;
  /// In the nest; each comes after those that it uses.
  llvm::SmallVector<llvm::Instruction *> Added;
};

} // namespace vmcc::offload

#endif
