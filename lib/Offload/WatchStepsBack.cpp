// Tells the runtime of pointers that may lie before their object:
//
//   return v - first;      =>      if (v - first < v)
//                                    vmccStepBack(v, v - first);
//                                  return v - first;
//
// C leaves such a pointer undefined, but one-based arrays are made that way,
// and other compilers let them work. The runtime finds an object from a pointer
// where it does not know the subscripts, and would take it for the one before.
// Only a pointer that is handed on matters, not one that is used on the spot.

#include "Residency.h"
#include "Subscripts.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// Whether the pointer in \p U may come to be the base of a launch's array or
/// of a hand-over.
static bool isHandedOn(const Use &U, DeviceGroups &Groups) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  if (!Call)
    return isa<ReturnInst, InsertValueInst>(U.getUser()) ||
           (isa<StoreInst>(U.getUser()) && U.getOperandNo() == 0);
  const Function *Callee = Call->getCalledFunction();
  return !Callee || !Callee->isDeclaration() || Groups.mayLaunch(*Call) ||
         Callee->getName() == "vmccHostObject";
}

static bool mayStepBack(GetElementPtrInst &Last) {
  // A pointer that walks is in its object whenever it is used.
  if (auto *Phi = dyn_cast<PHINode>(getOrigin(&Last));
      Phi && is_contained(Phi->incoming_values(), &Last))
    return false;
  for (Value *V = &Last; auto *Step = dyn_cast<GEPOperator>(V);
       V = Step->getPointerOperand())
    if (!Step->hasNoUnsignedWrap() &&
        !all_of(Step->indices(), [&](const Value *Index) {
          return isKnownNonNegative(Index, Last.getDataLayout());
        }))
      return true;
  return false;
}

static SmallVector<GetElementPtrInst *> findSteps(Function &F,
                                                  DeviceGroups &Groups) {
  SetVector<Value *> Pointers;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands())
      if (U->getType()->isPointerTy() && isHandedOn(U, Groups))
        Pointers.insert(U);
  SmallVector<GetElementPtrInst *> Steps;
  for (size_t Next = 0; Next < Pointers.size(); ++Next) {
    Value *Pointer = Pointers[Next];
    if (isa<PHINode, SelectInst, FreezeInst>(Pointer))
      Pointers.insert_range(cast<User>(Pointer)->operand_values());
    auto *Step = dyn_cast<GetElementPtrInst>(Pointer);
    if (!Step)
      continue;
    Pointers.insert(getOrigin(Step));
    if (Groups.groupOf(Groups.pointsTo().classOf(getOrigin(Step))) &&
        mayStepBack(*Step))
      Steps.push_back(Step);
  }
  return Steps;
}

void offload::watchStepsBack(Function &F, DeviceGroups &Groups) {
  for (GetElementPtrInst *Step : findSteps(F, Groups)) {
    // Outside its object, the address would be poison.
    for (Value *V = Step; auto *Part = dyn_cast<GetElementPtrInst>(V);
         V = Part->getPointerOperand())
      Part->dropPoisonGeneratingFlags();
    IRBuilder<> B(Step->getNextNode());
    Value *Origin = getOrigin(Step);
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        B.CreateFreeze(B.CreateICmpULT(Step, Origin)), B.GetInsertPoint(),
        /*Unreachable=*/false,
        MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
    callRuntime(B, "vmccStepBack", {Origin, Step});
  }
}

void offload::announceStepsBack(IRBuilderBase &B, GlobalVariable &Array) {
  const DataLayout &Layout = Array.getDataLayout();
  SmallVector<Value *> Addresses = {&Array};
  int64_t Least = 0;
  while (!Addresses.empty()) {
    Value *Address = Addresses.pop_back_val();
    APInt Offset(64, 0);
    if (Address->stripAndAccumulateConstantOffsets(
            Layout, Offset, /*AllowNonInbounds=*/true) == &Array)
      Least = std::min(Least, Offset.getSExtValue());
    copy_if(Address->users(), std::back_inserter(Addresses), [](User *U) {
      return isa<ConstantExpr>(U) && isa<GEPOperator>(U);
    });
  }
  if (Least < 0)
    callRuntime(B, "vmccStepBack",
                {&Array, B.CreatePtrAdd(&Array, B.getInt64(Least))});
}
