// A masked access takes as long as a whole one, so what two arms of an `if`
// both touch is loaded once, and stored once:
//
//   if (c[i] > 0) a[i] = b[i] + 1;         v = b[i]
//   else          a[i] = b[i] * 2;    =>   a[i] = c[i] > 0 ? v + 1 : v * 2

#include "SharedAccesses.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace vmcc;

/// The block whose branch chooses between \p A and \p B, if one does.
static BasicBlock *findFork(BasicBlock *A, BasicBlock *B,
                            const ControlFlow &Flow) {
  for (BasicBlock **BB : {&A, &B})
    while (BasicBlock *Twin = Flow.runsWith(**BB))
      *BB = Twin;
  BasicBlock *Fork = A->getSinglePredecessor();
  return A != B && Fork && Fork == B->getSinglePredecessor() &&
                 isa<BranchInst>(Fork->getTerminator())
             ? Fork
             : nullptr;
}

static bool hasOwnPlaceInEachLane(const Access &A, const StripPlan &Plan) {
  return A.IsAffine &&
         std::abs(Plan.shapeOf(A).Stride.asConstant().value_or(0)) >= A.Size;
}

static void share(const Access &Earlier, const Access &Later, StripPlan &Plan) {
  if (Later.IsWrite) {
    Plan.SharesWith[Later.I] = Earlier.I;
    Plan.Deferred.insert(Earlier.I);
    return;
  }

  BasicBlock *Covered = &Plan.blockOf(*Earlier.I);
  if (!Plan.Nest.analyses().DT.dominates(Covered, Later.I->getParent())) {
    Covered = findFork(Covered, Later.I->getParent(), Plan.Nest.flow());
    if (!Covered)
      return;
    Plan.Widened[Earlier.I] = Covered;
  }
  Plan.SharesWith[Later.I] = Earlier.I;
}

void vmcc::shareAccesses(StripPlan &Plan, const MemoryOrder &Memory) {
  // Those since the last cut or lane loop.
  SmallVector<const Access *> Made;
  for (const Step &S : Plan.Steps) {
    if (S.Kind != Step::Parallel) {
      Made.clear();
      continue;
    }
    Instruction *I = S.instruction();
    if (!I) {
      for (const Access &Inner : Plan.Nest.accesses())
        if (Plan.operationOf(*Inner.I) == S.Operations.front())
          Made.push_back(&Inner);
      continue;
    }
    const Access *A = Plan.Nest.accessOf(*I);
    if (!A || Plan.recurrenceOf(I))
      continue;
    auto Twin = find_if(reverse(Made), [&](const Access *Earlier) {
      return Earlier->IsWrite == A->IsWrite &&
             isa<Instruction *>(Plan.operationOf(*Earlier->I)) &&
             Earlier->address() == A->address() &&
             getLoadStoreType(Earlier->I) == getLoadStoreType(I);
    });
    auto StandsBetween = [&](const Access *Other) {
      return any_of(Plan.partsOf(*Other), [&](const Access *Passed) {
        auto Meets = [&](const Access *Moved) {
          return Memory.mayMeet(*Passed, *Moved);
        };
        return Meets(A) || (A->IsWrite && any_of(Plan.partsOf(**Twin), Meets));
      });
    };
    if (Twin != Made.rend() && hasOwnPlaceInEachLane(*A, Plan) &&
        std::none_of(Made.rbegin(), Twin, StandsBetween))
      share(**Twin, *A, Plan);
    if (!Plan.isMadeElsewhere(*I))
      Made.push_back(A);
  }
}
