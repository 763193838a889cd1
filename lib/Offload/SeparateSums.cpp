// LICM turns `for (j ...) f[node[e]] += x[j]`, as in the assembly of finite
// elements, into the left form, in which no update is left to make atomic:
//
//   s = f[node[e]];              s = 0;
//   for (j ...)           =>     for (j ...)
//     s += x[j];                   s += x[j];
//   f[node[e]] = s;              f[node[e]] += s;

#include "SeparateSums.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace vmcc;

/// Whether \p Address comes from an index that \p Around loads.
static bool isIndirect(Value &Address, const Loop &Around) {
  SmallSetVector<Value *, 8> Inputs;
  Inputs.insert(&Address);
  for (size_t Next = 0; Next < Inputs.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Inputs[Next]);
    if (!I || !Around.contains(I) || isa<PHINode>(I))
      continue;
    if (!isa<LoadInst>(I))
      Inputs.insert_range(I->operand_values());
    else if (I->getType()->isIntegerTy() &&
             !Around.isLoopInvariant(I->getOperand(0)))
      return true;
  }
  return false;
}

/// The step of \p Sum, if that only adds to it and may be reordered.
static BinaryOperator *findStep(PHINode &Sum, const Loop &L) {
  auto *Step =
      dyn_cast<BinaryOperator>(Sum.getIncomingValueForBlock(L.getLoopLatch()));
  if (!Step || !Sum.hasOneUse() || Sum.user_back() != Step ||
      !Step->hasNUses(2) ||
      !(Step->isCommutative() || Step->getOperand(0) == &Sum))
    return nullptr;
  if (is_contained({Instruction::Add, Instruction::Sub}, Step->getOpcode()) ||
      (is_contained({Instruction::FAdd, Instruction::FSub},
                    Step->getOpcode()) &&
       Step->hasAllowReassoc()))
    return Step;
  return nullptr;
}

static bool writesBetween(LoadInst &Load, StoreInst &Store, const Loop &L) {
  auto Writes = std::mem_fn(&Instruction::mayWriteToMemory);
  return std::any_of(Load.getIterator(), Load.getParent()->end(), Writes) ||
         std::any_of(Store.getParent()->begin(), Store.getIterator(), Writes) ||
         any_of(L.blocks(),
                [&](BasicBlock *BB) { return any_of(*BB, Writes); });
}

static void separate(StoreInst &Store, const Loop &L) {
  auto *Result = dyn_cast<PHINode>(Store.getValueOperand());
  if (!Result || Result->getParent() != Store.getParent() ||
      !Result->hasOneUse() || !Store.isSimple() ||
      !isIndirect(*Store.getPointerOperand(), *L.getParentLoop()))
    return;
  for (PHINode &Sum : L.getHeader()->phis()) {
    auto *Load =
        dyn_cast<LoadInst>(Sum.getIncomingValueForBlock(L.getLoopPreheader()));
    BinaryOperator *Step = findStep(Sum, L);
    if (!Load || !Load->isSimple() || !Load->hasOneUse() ||
        Load->getParent() != L.getLoopPreheader() ||
        Load->getPointerOperand() != Store.getPointerOperand() ||
        Step != Result->hasConstantValue() || !Step ||
        writesBetween(*Load, Store, L))
      continue;
    bool IsReal = Sum.getType()->isFPOrFPVectorTy();
    auto Add = IsReal ? Instruction::FAdd : Instruction::Add;
    Load->replaceAllUsesWith(
        ConstantExpr::getBinOpIdentity(Add, Sum.getType()));
    Load->moveBefore(Store.getIterator());
    // A part of a sum may overflow where the whole does not.
    if (!IsReal)
      Step->dropPoisonGeneratingFlags();
    Store.setOperand(0, IRBuilder<>(&Store).CreateBinOpFMF(
                            Add, Load, Result, IsReal ? Step : FMFSource()));
  }
}

void offload::separateSums(const LoopInfo &LI) {
  auto Loops = LI.getLoopsInPreorder();
  for (const Loop *L : reverse(Loops))
    if (L->getParentLoop() && L->isLoopSimplifyForm() && L->getExitBlock())
      for (Instruction &I : *L->getExitBlock())
        if (auto *Store = dyn_cast<StoreInst>(&I))
          separate(*Store, *L);
}
