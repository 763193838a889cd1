// Writes out the library call in a complex product.
//
// Clang computes (a + bi)(c + di) in line, and calls `__muldc3` only if both
// parts come out as NaN, since C's Annex G then wants an infinity where a
// factor or a partial product is one. That call would keep the loop on the
// host.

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

static void expand(CallInst &Call) {
  Complex Product = ProductBuilder(Call).recover(
      {Call.getArgOperand(0), Call.getArgOperand(1)},
      {Call.getArgOperand(2), Call.getArgOperand(3)});
  // The ABI returns two floats as a vector.
  IRBuilder<> B(&Call);
  Value *Pair = PoisonValue::get(Call.getType());
  unsigned Index = 0;
  for (Value *Part : {Product.Real, Product.Imaginary})
    Pair = Call.getType()->isVectorTy()
               ? B.CreateInsertElement(Pair, Part, Index++)
               : B.CreateInsertValue(Pair, Part, Index++);
  Call.replaceAllUsesWith(Pair);
  Call.eraseFromParent();
}

PreservedAnalyses ExpandComplexProductsPass::run(Function &F,
                                                 FunctionAnalysisManager &) {
  bool HasChanged = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && isRecovery(*Call)) {
      expand(*Call);
      HasChanged = true;
    }
  return HasChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
