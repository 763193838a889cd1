// Asks LLVM's alias analysis first, and else compares the ends of two ranges.

#include "vmcc/Analysis/Overlap.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;

OverlapAnalysis::OverlapAnalysis(const NestModel &Nest)
    : Nest(Nest), AA(Nest.analyses().AA) {
  AA.enableCrossIterationMode();
  for (BasicBlock *BB : Nest.root().blocks())
    HasLocalScopes |= any_of(*BB, IsaPred<NoAliasScopeDeclInst>);
}

MemoryLocation OverlapAnalysis::locate(const Access &A) const {
  AAMDNodes Tags = A.I->getAAMetadata();
  // Such a scope says nothing about two different iterations.
  if (HasLocalScopes)
    Tags.Scope = Tags.NoAlias = nullptr;
  return MemoryLocation::getBeforeOrAfter(Nest.symbols()[A.Base].V, Tags);
}

bool OverlapAnalysis::mayShareObject(const Access &A, const Access &B) {
  if (A.PrivateTo || B.PrivateTo)
    return A.Base == B.Base;
  return !AA.isNoAlias(locate(A), locate(B));
}

Assumption OverlapAnalysis::assumeDisjoint(const Access &A,
                                           const Access &B) const {
  Assumption Result{.Kind = Assumption::Disjoint, .First = A.I, .Second = B.I};
  std::optional<Extremes> OfA = Nest.space().extremesOf(A.address());
  std::optional<Extremes> OfB = Nest.space().extremesOf(B.address());
  if (!OfA || !OfB)
    return Result;

  auto AddBefore = [&](const Extremes &First, int64_t Size,
                       const Extremes &Second) {
    Assumption::Conjunction &All = Result.Alternatives.emplace_back();
    for (const Polynomial &High : First.Highs)
      for (const Polynomial &Low : Second.Lows)
        All.push_back(Low - High - Size);
  };
  AddBefore(*OfA, A.Size, *OfB);
  AddBefore(*OfB, B.Size, *OfA);
  // A fixed order lets the checks of one pair of arrays merge.
  if (A.Base > B.Base)
    std::swap(Result.Alternatives[0], Result.Alternatives[1]);
  Nest.space().simplify(Result);
  return Result;
}
