// LLVM takes a division by zero for one that never runs, and leaves any value
// in its place. Unoptimized code faults there, which is of more use. So where
// the source plainly divides by zero, the zero is hidden from the optimizer:
//
//   x / 0,  divide(x, 0)   =>   x / (volatile)0,  divide(x, (volatile)0)

#include "vmcc/Frontend/Canonicalize.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace vmcc;

static bool isDivisor(const Use &U) {
  const auto *User = dyn_cast<Instruction>(U.getUser());
  return User && User->isIntDivRem() && U.getOperandNo() == 1;
}

/// A division past the callee's first branch may be guarded against zero.
static bool isPassedAsDivisor(const Use &U) {
  const auto *Call = dyn_cast<CallInst>(U.getUser());
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && U.getOperandNo() < Callee->arg_size() &&
         any_of(
             Callee->getArg(U.getOperandNo())->uses(),
             [](const Use &Inside) {
               return isDivisor(Inside) && cast<Instruction>(Inside.getUser())
                                               ->getParent()
                                               ->isEntryBlock();
             });
}

static bool hideZeros(Instruction &I) {
  bool Changed = false;
  for (Use &Operand : I.operands()) {
    auto *Zero = dyn_cast<ConstantInt>(Operand);
    if (!Zero || !Zero->isZero() ||
        !(isDivisor(Operand) || isPassedAsDivisor(Operand)))
      continue;
    auto *Hidden = new GlobalVariable(
        *I.getModule(), Zero->getType(), /*isConstant=*/false,
        GlobalValue::PrivateLinkage, Zero, "zero");
    Operand = IRBuilder<>(&I).CreateLoad(Zero->getType(), Hidden,
                                         /*isVolatile=*/true);
    Changed = true;
  }
  return Changed;
}

PreservedAnalyses KeepZeroDivisorsPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      Changed |= hideZeros(I);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
