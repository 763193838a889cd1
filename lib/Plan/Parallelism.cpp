// The reach of `ivdep`: it settles doubts, and does not deny facts.

#include "vmcc/Plan/Parallelism.h"

#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;

bool vmcc::isVouchedFor(const Loop &L, const AccessPair &Pair,
                        const Dependence &D) {
  if (D.carrier() != &L || !getBooleanLoopAttribute(&L, loop_attribute::IVDep))
    return false;
  // A constant distance is no matter of doubt.
  return Pair.Relation != AccessPair::Solved ||
         !D.Distances[*D.carrierLevel()].asConstant();
}
