// The copies of a loop that run where, or until, its places can be promoted.

#ifndef VMCC_LIB_PLAN_PROMOTIONGUARDS_H
#define VMCC_LIB_PLAN_PROMOTIONGUARDS_H

#include "vmcc/Plan/Promotion.h"

#include "llvm/IR/IRBuilder.h"

namespace vmcc {

/// Lets the loop of \p Plan be entered only if its checks pass, and once its
/// awaited places are known to exist.
void guardPromotion(const PromotionPlan &Plan, Expander &Invariants);

/// An alloca that is given \p Initial where \p B stands.
llvm::Value *createSlot(llvm::Value *Initial, llvm::IRBuilder<> &B);

} // namespace vmcc

#endif
