// Writes out the library calls in complex arithmetic.
//
// Clang computes (a + bi)(c + di) in line, and calls `__muldc3` only if both
// parts come out as NaN, since C's Annex G then wants an infinity where a
// factor or a partial product is one. That call would keep the loop on the
// host. So would `cexp`, which -ffast-math lets us write with real functions.

#include "vmcc/Offload/Offload.h"

#include "vmcc/Support/ComplexHelpers.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace vmcc;

namespace {
struct Complex {
  Value *Real, *Imaginary;
};

class ProductBuilder {
public:
  explicit ProductBuilder(CallInst &Call)
      : B(&Call), T(Call.getArgOperand(0)->getType()) {}

  /// For factors whose plain product is NaN in both parts.
  Complex recover(Complex X, Complex Y);

private:
  Value *isInfinite(Value *V) {
    return B.CreateFCmpOEQ(B.CreateUnaryIntrinsic(Intrinsic::fabs, V),
                           ConstantFP::getInfinity(T));
  }
  Value *isInfinite(Complex Z) {
    return B.CreateOr(isInfinite(Z.Real), isInfinite(Z.Imaginary));
  }
  Complex tame(Complex Z);

  IRBuilder<> B;
  Type *T;
};
} // namespace

/// An infinite number becomes its direction, and a NaN in any other a zero.
Complex ProductBuilder::tame(Complex Z) {
  Value *IsInfinite = isInfinite(Z);
  auto TamePart = [&](Value *Part) {
    Value *Unit = B.CreateSelect(isInfinite(Part), ConstantFP::get(T, 1),
                                 ConstantFP::get(T, 0));
    return B.CreateSelect(B.CreateOr(IsInfinite, B.CreateFCmpUNO(Part, Part)),
                          B.CreateCopySign(Unit, Part), Part);
  };
  return {TamePart(Z.Real), TamePart(Z.Imaginary)};
}

Complex ProductBuilder::recover(Complex X, Complex Y) {
  Value *IsInfinite = B.CreateOr(isInfinite(X), isInfinite(Y));
  for (Value *OfX : {X.Real, X.Imaginary})
    for (Value *OfY : {Y.Real, Y.Imaginary})
      IsInfinite = B.CreateOr(IsInfinite, isInfinite(B.CreateFMul(OfX, OfY)));
  Value *Scale = B.CreateSelect(IsInfinite, ConstantFP::getInfinity(T),
                                ConstantFP::getNaN(T));
  X = tame(X);
  Y = tame(Y);
  Value *Straight = B.CreateFMul(X.Real, Y.Real);
  Value *Real = B.CreateFSub(Straight, B.CreateFMul(X.Imaginary, Y.Imaginary));
  Value *Crossed = B.CreateFMul(X.Real, Y.Imaginary);
  Value *Imaginary = B.CreateFAdd(Crossed, B.CreateFMul(X.Imaginary, Y.Real));
  return {B.CreateFMul(Scale, Real), B.CreateFMul(Scale, Imaginary)};
}

/// Whether \p Call is the one that Clang makes after it has found the NaNs.
static bool isRecovery(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  const BasicBlock *Test = Call.getParent()->getSinglePredecessor();
  const auto *Branch =
      Test ? dyn_cast<BranchInst>(Test->getTerminator()) : nullptr;
  return Callee && isComplexProduct(*Callee) && Call.arg_size() == 4 &&
         Call.getType()->getNumContainedTypes() && !Call.isStrictFP() &&
         Branch && Branch->isConditional() &&
         isa<FCmpInst>(Branch->getCondition());
}

static bool isLooseExponential(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && !Call.isNoBuiltin() &&
         is_contained({"cexp", "cexpf"}, Callee->getName()) &&
         isa<FPMathOperator>(Call) && Call.hasApproxFunc() &&
         Call.hasNoInfs() && Call.doesNotAccessMemory();
}

static Complex makeExponential(CallInst &Call) {
  IRBuilder<> B(&Call);
  B.setFastMathFlags(Call.getFastMathFlags());
  auto GetPart = [&](unsigned Index) {
    return Call.arg_size() == 2
               ? Call.getArgOperand(Index)
               : B.CreateExtractElement(Call.getArgOperand(0), Index);
  };
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::exp, GetPart(0));
  auto Scale = [&](Intrinsic::ID Wave) {
    return B.CreateFMul(Size, B.CreateUnaryIntrinsic(Wave, GetPart(1)));
  };
  return {Scale(Intrinsic::cos), Scale(Intrinsic::sin)};
}

static void replace(CallInst &Call, Complex Result) {
  // The ABI returns two floats as a vector.
  IRBuilder<> B(&Call);
  Value *Pair = PoisonValue::get(Call.getType());
  unsigned Index = 0;
  for (Value *Part : {Result.Real, Result.Imaginary})
    Pair = Call.getType()->isVectorTy()
               ? B.CreateInsertElement(Pair, Part, Index++)
               : B.CreateInsertValue(Pair, Part, Index++);
  Call.replaceAllUsesWith(Pair);
  Call.eraseFromParent();
}

PreservedAnalyses ExpandComplexProductsPass::run(Function &F,
                                                 FunctionAnalysisManager &) {
  bool HasChanged = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (Call && isRecovery(*Call))
      replace(*Call, ProductBuilder(*Call).recover(
                         {Call->getArgOperand(0), Call->getArgOperand(1)},
                         {Call->getArgOperand(2), Call->getArgOperand(3)}));
    else if (Call && isLooseExponential(*Call))
      replace(*Call, makeExponential(*Call));
    else
      continue;
    HasChanged = true;
  }
  return HasChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
