// The reach of `ivdep`: it settles doubts, and does not deny facts.

#include "vmcc/Plan/Parallelism.h"

#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;

static bool isDeclaredBefore(const AllocaInst &Local, const Loop &L) {
  DebugLoc Start = L.getStartLoc();
  return Start && any_of(findDVRDeclares(const_cast<AllocaInst *>(&Local)),
                         [&](const DbgVariableRecord *Record) {
                           const DebugLoc &At = Record->getDebugLoc();
                           return At.getInlinedAt() == Start.getInlinedAt() &&
                                  At->getFile() == Start->getFile() &&
                                  At.getLine() < Start.getLine();
                         });
}

/// Whether the source may give each iteration of \p L a \p V of its own, where
/// the IR has one for all. Clang marks no lifetime in a scope with a label.
static bool mayBeDeclaredIn(const Value *V, const Loop &L) {
  const auto *Local = dyn_cast<AllocaInst>(V);
  if (!Local)
    return false;
  if (none_of(Local->users(), IsaPred<LifetimeIntrinsic>))
    return Local->isStaticAlloca() && !isDeclaredBefore(*Local, L);
  return any_of(Local->users(), [&](const User *U) {
    return isa<LifetimeIntrinsic>(U) && L.contains(cast<Instruction>(U));
  });
}

static bool mayReachLocalOf(const Access &A, const Loop &L) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(getLoadStorePointerOperand(A.I), Objects, nullptr,
                       /*MaxLookup=*/0);
  return any_of(Objects, [&](const Value *V) { return mayBeDeclaredIn(V, L); });
}

bool vmcc::isVouchedFor(const Loop &L, const AccessPair &Pair,
                        const Dependence &D) {
  if (D.carrier() != &L || !getBooleanLoopAttribute(&L, loop_attribute::IVDep))
    return false;
  if (mayReachLocalOf(*D.Source, L) && mayReachLocalOf(*D.Sink, L))
    return false;
  // A constant distance is no matter of doubt.
  return Pair.Relation != AccessPair::Solved ||
         !D.Distances[*D.carrierLevel()].asConstant();
}
