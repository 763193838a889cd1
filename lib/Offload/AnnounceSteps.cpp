// Tells the runtime how far the program's time loops have come:
//
//   vmccBeginSteps(steps, /*IsCertain=*/1);
//   for (int t = 0; t < steps; t++) {
//     ++VmccStepsBegun;
//     ...launches...
//   }
//   vmccBeginSteps(0, 0);
//
// From the first steps it can then tell whether starting CUDA will pay. That
// takes a loop which is sure to run just once.

#include "Residency.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// Whether \p L ends only by its count, or with the program.
static bool runsToItsEnd(const Loop &L, ScalarEvolution &SE) {
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  return all_of(Exits, [&](Loop::Edge Exit) {
    return !isa<SCEVCouldNotCompute>(SE.getExitCount(&L, Exit.first)) ||
           isa<UnreachableInst>(Exit.second->getTerminator());
  });
}

static void announce(Loop &L, ScalarEvolution &SE) {
  if (!L.isLoopSimplifyForm())
    return;
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  SCEVExpander Expander(SE, "steps");
  const SCEV *Repeats = SE.getSymbolicMaxBackedgeTakenCount(&L);
  bool IsCounted = !isa<SCEVCouldNotCompute>(Repeats) &&
                   Expander.isSafeToExpandAt(Repeats, Before);
  if (!IsCounted)
    Repeats = SE.getMinusOne(Type::getInt64Ty(Before->getContext()));
  IRBuilder<> B(Before);
  Value *Steps = B.CreateBinaryIntrinsic(
      Intrinsic::uadd_sat,
      B.CreateZExtOrTrunc(
          B.CreateFreeze(Expander.expandCodeFor(Repeats, nullptr, Before)),
          B.getInt64Ty()),
      B.getInt64(1));
  callRuntime(B, "vmccBeginSteps",
              {Steps, B.getInt32(IsCounted && runsToItsEnd(L, SE))});

  B.SetInsertPoint(L.getHeader()->getFirstInsertionPt());
  countStep(B);
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  for (BasicBlock *Exit : Exits) {
    B.SetInsertPoint(Exit->getFirstInsertionPt());
    callRuntime(B, "vmccBeginSteps", {B.getInt64(0), B.getInt32(0)});
  }
}

/// Whether \p F is `main`, or is called only once, and outside any loop, by
/// such a function.
static bool runsOnce(Function &F, FunctionAnalysisManager &FAM) {
  SmallPtrSet<Function *, 4> Seen;
  Function *Callee = &F;
  while (Callee->getName() != "main") {
    auto *Call = dyn_cast_or_null<CallBase>(Callee->getUniqueUndroppableUser());
    if (!Call || Call->getCalledOperand() != Callee ||
        !Callee->hasLocalLinkage() || !Seen.insert(Callee).second)
      return false;
    Callee = Call->getFunction();
    if (FAM.getResult<LoopAnalysis>(*Callee).getLoopFor(Call->getParent()))
      return false;
  }
  return Callee->use_empty();
}

void offload::announceSteps(Function &F, DeviceGroups &Groups,
                            FunctionAnalysisManager &FAM) {
  if (!runsOnce(F, FAM))
    return;
  auto Launches = [&](const BasicBlock *BB) {
    return any_of(*BB,
                  [&](const Instruction &I) { return Groups.mayLaunch(I); });
  };
  for (Loop *L : FAM.getResult<LoopAnalysis>(F))
    if (any_of(L->blocks(), Launches))
      announce(*L, FAM.getResult<ScalarEvolutionAnalysis>(F));
  FAM.invalidate(F, PreservedAnalyses::none());
}
