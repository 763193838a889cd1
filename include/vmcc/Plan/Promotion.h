// Scalar promotion: a fixed place in memory that a loop updates under a
// condition, or in a loop inside it, becomes a variable while the loop runs.

#ifndef VMCC_PLAN_PROMOTION_H
#define VMCC_PLAN_PROMOTION_H

#include "vmcc/Analysis/Dependence.h"
#include "vmcc/Plan/RuntimeChecks.h"

namespace vmcc {

/// One place, and all accesses of a loop to it.
struct PromotedPlace {
  enum KindType : uint8_t {
    /// The variable starts with the place's value, and is stored if it changes.
    Copy,
    /// The place may not exist unless the loop gets to it. The loop only adds
    /// to it, so the variable starts at zero and is added in the end.
    Change,
    /// Likewise, but the loop only writes it, and a flag says if it did.
    WriteOnly,
    /// Likewise, but the loop needs its value. As Copy, once the original loop
    /// has got to it.
    Awaited,
  };

  /// The place that \p Store writes, if a variable can stand for it in \p L.
  /// \p All has that loop's loads and stores, each block's in their order. It
  /// is for the caller to show that the others stay away from it. Only with
  /// \p MayAwait is the place ever Awaited.
  static std::optional<PromotedPlace>
  find(llvm::StoreInst &Store, llvm::ArrayRef<llvm::Instruction *> All,
       const llvm::Loop &L, bool MayAwait = false);

  /// Leaves the variable as an alloca, and returns what it starts with. Keeps
  /// the dominator tree and the loops up to date.
  llvm::Value *promote(llvm::Loop &L, llvm::DominatorTree &DT,
                       llvm::LoopInfo &LI) const;

  llvm::StoreInst *Store;
  /// Store among them.
  llvm::SmallVector<llvm::Instruction *> Accesses = {};
  KindType Kind = Copy;
};

struct PromotionPlan {
  const NestModel &Nest;
  llvm::SmallVector<PromotedPlace> Places = {};
  /// That no other access reaches them.
  RuntimeChecks Checks = {};
  /// Loads of what the nest never changes, which come with an awaited place.
  llvm::SmallVector<llvm::Instruction *, 2> Invariant = {};
};

/// Promotes what it can of the places that the loops in \p Wanting store to.
/// \p Pairs are those of \p Nest.
std::optional<PromotionPlan>
planPromotion(const NestModel &Nest, llvm::ArrayRef<AccessPair> Pairs,
              llvm::function_ref<bool(const llvm::Loop &)> Wanting);

/// The variables are left as allocas. A copy of the loop runs where a check
/// fails, and until it has got to every awaited place. Keeps the dominator tree
/// and the loops up to date.
void promote(const PromotionPlan &Plan, Expander &Invariants);

} // namespace vmcc

#endif
