// The cuts around an inner loop that several shapes need.

#include "InnerLoop.h"

#include "llvm/Analysis/CFG.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

std::unique_ptr<Piece> InnerLoop::copy(unsigned Numbers,
                                       size_t Pointers) const {
  SmallVector<Type *> Own(Numbers, Step->getType());
  Own.append(Pointers, PointerType::getUnqual(Step->getContext()));
  return std::make_unique<Piece>(Whole.code(), Own, FAM);
}

Instruction *InnerLoop::stopAtLoop(Piece &P) const {
  BasicBlock *Preheader = P.copyOf(L->getLoopPreheader());
  Preheader->getTerminator()->eraseFromParent();
  return ReturnInst::Create(Preheader->getContext(), Preheader);
}

std::unique_ptr<Piece> InnerLoop::makeFind() const {
  std::unique_ptr<Piece> Find = copy(0, 2);
  Find->eraseEffects();
  IRBuilder<> B(stopAtLoop(*Find));
  B.CreateStore(Find->copyOf(Begin), Find->own(0));
  B.CreateStore(Find->copyOf(End), Find->own(1));
  Find->simplify();
  return Find;
}

Function *InnerLoop::makeStart() const {
  std::unique_ptr<Piece> P = copy(0, Carried.size());
  keepWayToLoop(*P);
  IRBuilder<> B(stopAtLoop(*P));
  for (auto [Index, Phi] : enumerate(Carried))
    B.CreateStore(P->copyOf(initialOf(Phi)), P->own(Index));
  P->simplify();
  return P->release();
}

Function *InnerLoop::makeFinish() const {
  std::unique_ptr<Piece> P = copy(0, Carried.size());
  skipLoop(*P, [&](IRBuilderBase &B, unsigned Index, Value *Initial) {
    return B.CreateLoad(Initial->getType(), P->own(Index));
  });
  P->simplify();
  return P->release();
}

Function *InnerLoop::makeLoad(ArrayRef<Instruction *> Operands) const {
  std::unique_ptr<Piece> P = copy(1, Operands.size());
  P->copyOf(Step)->replaceAllUsesWith(P->own(0));
  IRBuilder<> B(P->startAfresh());
  for (auto [Index, Operand] : enumerate(Operands)) {
    Value *Copy = P->hoist(P->copyOf(Operand));
    Copy->setName("");
    B.CreateStore(Copy, P->own(1 + Index));
  }
  P->simplify();
  return P->release();
}

void InnerLoop::keepWayToLoop(Piece &P) const {
  P.eraseEffects();
  auto Leads = [&](BasicBlock *BB) {
    return isPotentiallyReachable(BB, L->getHeader());
  };
  for (BasicBlock &BB : Whole.code())
    if (auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
        Branch && Branch->isConditional() && !L->contains(&BB) &&
        count_if(successors(&BB), Leads) == 1)
      P.copyOf(Branch)->setCondition(ConstantInt::getBool(
          BB.getContext(), Leads(Branch->getSuccessor(0))));
}

void InnerLoop::takeOneStep(Piece &P, std::optional<unsigned> FirstSum) const {
  BasicBlock *Header = P.copyOf(L->getHeader()),
             *Latch = P.copyOf(L->getLoopLatch());
  Latch->getTerminator()->eraseFromParent();
  IRBuilder<> After(ReturnInst::Create(Latch->getContext(), Latch));
  IRBuilder<> Before(Header, Header->getFirstNonPHIIt());
  for (auto [Index, Phi] : enumerate(Carried)) {
    PHINode *Copy = P.copyOf(Phi);
    Value *Current = PoisonValue::get(Phi->getType());
    if (FirstSum) {
      Value *Home = P.own(*FirstSum + Index);
      Value *Next = Copy->getIncomingValueForBlock(Latch);
      if (!isa<PHINode>(Next))
        Next->setName("");
      After.CreateStore(Next, Home);
      Current = Before.CreateLoad(Phi->getType(), Home);
    }
    Copy->replaceAllUsesWith(Current);
  }
  P.copyOf(Step)->replaceAllUsesWith(P.own(0));
  Header->erase(Header->begin(), Header->getFirstNonPHIIt());
}

void InnerLoop::skipLoop(
    Piece &P,
    function_ref<Value *(IRBuilderBase &, unsigned, Value *)> GetLast) const {
  Instruction *Enter = P.copyOf(L->getLoopPreheader())->getTerminator();
  IRBuilder<> B(Enter);
  for (PHINode &Result : L->getExitBlock()->phis()) {
    auto *Phi = find_if(Carried, [&](PHINode *Each) {
      return nextOf(Each) == Result.getIncomingValue(0);
    });
    PHINode *Copy = P.copyOf(&Result);
    Copy->replaceAllUsesWith(
        GetLast(B, Phi - Carried.begin(), P.copyOf(initialOf(*Phi))));
    Copy->eraseFromParent();
  }
  Enter->setSuccessor(0, P.copyOf(L->getExitBlock()));
}
