// Recognizes the loops that can be written with `for`: those whose test at the
// bottom would also pass at the top, before the first iteration.

#include "CountedLoop.h"

#include "vmcc/Support/LatchTest.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::cuda;

std::optional<CountedLoop> cuda::matchCountedLoop(const Loop &L,
                                                  ScalarEvolution &SE) {
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || L.getExitingBlock() != L.getLoopLatch())
    return std::nullopt;
  auto [Stays, Tested, Bound] = LatchTest(L);
  if (Test->hasSameSign() && CmpInst::isUnsigned(Stays))
    Stays = ICmpInst::getSignedPredicate(Stays);

  for (PHINode &Phi : L.getHeader()->phis()) {
    Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
    Value *Step = nullptr;
    auto IsInside = [&](User *U) { return L.contains(cast<Instruction>(U)); };
    if (!match(Next, m_Add(m_Specific(&Phi), m_Value(Step))) ||
        !isa<ConstantInt, Argument>(Step) ||
        Step->getType()->getIntegerBitWidth() < 32 ||
        !all_of(Phi.users(), IsInside) || !all_of(Next->users(), IsInside))
      continue;
    // InstCombine turns `i + 1 <= n` into `i < n`.
    bool IsExact = cast<Instruction>(Next)->hasNoSignedWrap();
    if (Tested == &Phi && IsExact &&
        ((Stays == CmpInst::ICMP_SLT && match(Step, m_One())) ||
         (Stays == CmpInst::ICMP_SGT && match(Step, m_AllOnes()))))
      Stays = CmpInst::getNonStrictPredicate(Stays);
    else if (Tested != Next)
      continue;
    const SCEV *Start =
        SE.getSCEV(Phi.getIncomingValueForBlock(L.getLoopPreheader()));
    if (!L.isLoopInvariant(Bound) ||
        !SE.isLoopEntryGuardedByCond(&L, Stays, Start, SE.getSCEV(Bound)))
      return std::nullopt;
    if (auto *Last = dyn_cast<ConstantInt>(Bound);
        Last && Stays == CmpInst::ICMP_SLE && !Last->isMaxValue(true))
      return CountedLoop{&Phi, CmpInst::ICMP_SLT,
                         ConstantInt::get(Phi.getType(), Last->getValue() + 1),
                         Step};
    return CountedLoop{&Phi, Stays, Bound, Step};
  }
  return std::nullopt;
}
