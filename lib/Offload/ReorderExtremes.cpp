// Lets LLVM vectorize the host's search for the largest change, on which most
// tests of convergence rest:
//
//   for (...)                     top = -INFINITY;
//     if (fabs(d) > m)      =>    for (...)
//       m = fabs(d);                if (!isnan(d))
//                                     top = max(top, fabs(d));
//                                 if (top > m)
//                                   m = top;
//
// LLVM keeps such a loop in order for the sake of NaNs, and of the sign of a
// zero. The new one meets no NaN, and its zeros all have one sign.

#include "vmcc/Offload/Offload.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/SimplifyQuery.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace vmcc;

/// The test under which \p Choice takes a new value in place of \p Extreme,
/// with the new value on its left.
static std::optional<CmpInst::Predicate> findTest(const SelectInst &Choice,
                                                  const PHINode &Extreme) {
  const auto *Test = dyn_cast<FCmpInst>(Choice.getCondition());
  const Value *New = Choice.getTrueValue();
  if (!Test || !Test->hasOneUse() || Choice.getFalseValue() != &Extreme ||
      !Extreme.hasNUses(2) || !is_contained(Test->operands(), New) ||
      !is_contained(Test->operands(), &Extreme) ||
      (Test->hasNoNaNs() && Test->hasNoSignedZeros()) ||
      !cannotBeNegativeZero(New, Choice.getDataLayout()))
    return std::nullopt;
  CmpInst::Predicate Wins = Test->getOperand(0) == New
                                ? Test->getPredicate()
                                : Test->getSwappedPredicate();
  if (Wins == CmpInst::FCMP_OGT || Wins == CmpInst::FCMP_OLT)
    return Wins;
  return std::nullopt;
}

static void reorder(PHINode &Extreme, const Loop &L) {
  auto *Choice =
      dyn_cast<SelectInst>(Extreme.getIncomingValueForBlock(L.getLoopLatch()));
  std::optional<CmpInst::Predicate> Wins =
      Choice ? findTest(*Choice, Extreme) : std::nullopt;
  if (!Wins || any_of(Choice->users(), [&](User *U) {
        return U != &Extreme && L.contains(cast<Instruction>(U));
      }))
    return;

  bool IsMax = *Wins == CmpInst::FCMP_OGT;
  Value *Worst = ConstantFP::getInfinity(Extreme.getType(), /*Negative=*/IsMax);
  Value *Initial = Extreme.getIncomingValueForBlock(L.getLoopPreheader());
  Extreme.setIncomingValueForBlock(L.getLoopPreheader(), Worst);
  IRBuilder<> B(L.getExitBlock(), L.getExitBlock()->getFirstInsertionPt());
  auto Better = [&](Value *New, Value *Old) {
    return B.CreateSelect(B.CreateFCmp(*Wins, New, Old), New, Old);
  };
  for (PHINode &Result : L.getExitBlock()->phis())
    if (Result.getIncomingValue(0) == Choice) {
      SmallVector<Use *> Uses(make_pointer_range(Result.uses()));
      Value *Final = Better(&Result, Initial);
      for (Use *U : Uses)
        U->set(Final);
    }

  B.SetInsertPoint(Choice);
  Value *Number = Better(Choice->getTrueValue(), Worst);
  FastMathFlags InAnyOrder;
  InAnyOrder.setNoNaNs();
  InAnyOrder.setNoSignedZeros();
  Choice->replaceAllUsesWith(
      B.CreateBinaryIntrinsic(IsMax ? Intrinsic::maxnum : Intrinsic::minnum,
                              &Extreme, Number, InAnyOrder));
  RecursivelyDeleteTriviallyDeadInstructions(Choice);
}

PreservedAnalyses ReorderExtremesPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  if (F.hasFnAttribute(Attribute::StrictFP))
    return PreservedAnalyses::all();
  FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
  LCSSAPass().run(F, FAM);
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (L->isInnermost() && L->isLoopSimplifyForm() && L->getExitBlock() &&
        L->getExitingBlock() == L->getLoopLatch())
      for (PHINode &Phi : L->getHeader()->phis())
        if (Phi.getType()->isFloatTy() || Phi.getType()->isDoubleTy())
          reorder(Phi, *L);
  return PreservedAnalyses::none();
}
