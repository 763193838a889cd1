// Rewrites the rarer forms of vector IR in terms of the common ones, so that
// each operation needs one selection pattern:
//
// - plain loads, stores and reductions become VP ones at full length;
// - reductions of masks become counts of their ones;
// - elements of masks are moved as bytes;
// - an indexed access gets a scalar base and one vector of offsets.

#include "VMIPS.h"
#include "VMIPSCheckVectors.h"
#include "vmcc/Machine/VectorOps.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using vmcc::VectorOp;
using VMIPS::isMask;

namespace {

/// Builds the replacement of one instruction.
class Rewriter {
public:
  Rewriter(Instruction &I, unsigned MVL) : I(I), B(&I), MVL(MVL) {}

  /// Null if the instruction stays.
  Value *rewrite();

private:
  Value *rewriteIntrinsic(IntrinsicInst &Call);
  Value *rewriteAccess();
  Value *rewriteReduction(IntrinsicInst &Call);
  Value *countOnes(VPReductionIntrinsic &Call);
  Value *rewriteOnBytes(CallInst &Call, VectorOp Op);
  Value *callVectorOp(VectorOp Op, StringRef Suffix, Type *Result,
                      ArrayRef<Value *> Arguments);

  Type *vectorOf(Type *Element) { return ScalableVectorType::get(Element, 1); }
  Value *allOnes() { return ConstantInt::getTrue(vectorOf(B.getInt1Ty())); }
  Value *toBytes(Value *V) {
    return B.CreateZExt(V, V->getType()->getWithNewBitWidth(8));
  }

  Instruction &I;
  IRBuilder<> B;
  unsigned MVL;
};

class VMIPSRewriteVectors : public FunctionPass {
public:
  static inline char ID = 0;

  explicit VMIPSRewriteVectors(unsigned MVL) : FunctionPass(ID), MVL(MVL) {}

  StringRef getPassName() const override { return "VMIPS rewrite vectors"; }
  bool runOnFunction(Function &F) override;

private:
  unsigned MVL;
};

} // namespace

Value *Rewriter::callVectorOp(VectorOp Op, StringRef Suffix, Type *Result,
                              ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  return B.CreateCall(I.getModule()->getOrInsertFunction(
                          (vmcc::getVectorOpPrefix(Op) + Suffix).str(),
                          FunctionType::get(Result, Types, false)),
                      Arguments);
}

Value *Rewriter::rewriteAccess() {
  SmallVector<Value *> Arguments(I.operands());
  unsigned Address = Arguments.size() - 1;
  Arguments.append({allOnes(), B.getInt32(MVL)});
  CallInst *Access = B.CreateIntrinsic(
      I.getType(), isa<LoadInst>(I) ? Intrinsic::vp_load : Intrinsic::vp_store,
      Arguments);
  Access->addParamAttr(Address, Attribute::getWithAlignment(
                                    I.getContext(), getLoadStoreAlignment(&I)));
  return Access;
}

Value *Rewriter::rewriteReduction(IntrinsicInst &Call) {
  Intrinsic::ID Plain = Call.getIntrinsicID();
  bool HasStart = Call.arg_size() == 2;
  FastMathFlags Flags =
      isa<FPMathOperator>(Call) ? Call.getFastMathFlags() : FastMathFlags();
  Value *Start = HasStart ? Call.getArgOperand(0)
                          : getReductionIdentity(Plain, Call.getType(), Flags);
  B.setFastMathFlags(Flags);
  return B.CreateIntrinsic(
      Call.getType(), VPIntrinsic::getForIntrinsic(Plain),
      {Start, Call.getArgOperand(HasStart), allOnes(), B.getInt32(MVL)});
}

Value *Rewriter::countOnes(VPReductionIntrinsic &Call) {
  Value *Start = Call.getArgOperand(0);
  Value *Bits = Call.getArgOperand(1);
  bool IsAnd = Call.getIntrinsicID() == Intrinsic::vp_reduce_and;
  Value *Count = callVectorOp(
      VectorOp::CountOnes, "i1", B.getInt64Ty(),
      {B.CreateAnd(IsAnd ? B.CreateNot(Bits) : Bits, Call.getMaskParam()),
       Call.getVectorLengthParam()});
  if (IsAnd)
    return B.CreateAnd(B.CreateIsNull(Count), Start);
  if (Call.getIntrinsicID() == Intrinsic::vp_reduce_or)
    return B.CreateOr(B.CreateIsNotNull(Count), Start);
  return B.CreateXor(B.CreateTrunc(Count, B.getInt1Ty()), Start);
}

/// Slides or compresses a mask.
Value *Rewriter::rewriteOnBytes(CallInst &Call, VectorOp Op) {
  SmallVector<Value *> Arguments(Call.args());
  Arguments[0] = toBytes(Arguments[0]);
  if (Op == VectorOp::SlideUp)
    Arguments[1] = toBytes(Arguments[1]);
  return B.CreateTrunc(
      callVectorOp(Op, "i8", Arguments[0]->getType(), Arguments),
      Call.getType());
}

Value *Rewriter::rewriteIntrinsic(IntrinsicInst &Call) {
  Intrinsic::ID Kind = Call.getIntrinsicID();
  if (Kind == Intrinsic::vscale)
    return ConstantInt::get(Call.getType(), MVL);
  auto IsVector = [](Value *V) { return V->getType()->isScalableTy(); };
  if (none_of(Call.args(), IsVector))
    return nullptr;

  Value *First = Call.getArgOperand(0);
  if (Kind == Intrinsic::vp_select)
    return B.CreateSelect(First, Call.getArgOperand(1), Call.getArgOperand(2));
  if (Kind == Intrinsic::experimental_cttz_elts)
    return B.CreateIntrinsic(
        Call.getType(), Intrinsic::vp_cttz_elts,
        {First, Call.getArgOperand(1), allOnes(), B.getInt32(MVL)});
  if (Kind == Intrinsic::vp_cttz_elts && !isMask(First))
    return B.CreateIntrinsic(Call.getType(), Kind,
                             {B.CreateIsNotNull(First), Call.getArgOperand(1),
                              Call.getArgOperand(2), Call.getArgOperand(3)});
  if (Kind == Intrinsic::vp_merge && isMask(&Call))
    return B.CreateTrunc(
        B.CreateIntrinsic(vectorOf(B.getInt8Ty()), Kind,
                          {First, toBytes(Call.getArgOperand(1)),
                           toBytes(Call.getArgOperand(2)),
                           Call.getArgOperand(3)}),
        Call.getType());
  if (auto *Reduction = dyn_cast<VPReductionIntrinsic>(&Call))
    return isMask(Call.getArgOperand(1)) ? countOnes(*Reduction) : nullptr;
  if (VPReductionIntrinsic::isVPReduction(VPIntrinsic::getForIntrinsic(Kind)))
    return rewriteReduction(Call);
  return nullptr;
}

Value *Rewriter::rewrite() {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return rewriteIntrinsic(*Call);
  if (isa<LoadInst, StoreInst>(I) && getLoadStoreType(&I)->isScalableTy())
    return rewriteAccess();
  if (isa<ExtractElementInst>(I) && isMask(I.getOperand(0)))
    return B.CreateIsNotNull(
        B.CreateExtractElement(toBytes(I.getOperand(0)), I.getOperand(1)));
  if (!isMask(&I))
    return nullptr;

  if (isa<InsertElementInst>(I) && !isa<UndefValue>(I.getOperand(0)))
    return B.CreateIsNotNull(B.CreateInsertElement(
        toBytes(I.getOperand(0)), toBytes(I.getOperand(1)), I.getOperand(2)));
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    std::optional<VectorOp> Op =
        vmcc::identifyVectorOp(Call->getCalledOperand()->getName());
    if (Op && (Op == VectorOp::SlideUp || Op == VectorOp::Compress))
      return rewriteOnBytes(*Call, *Op);
  }
  return nullptr;
}

/// Instruction selection sees only an address's last step, in the access's own
/// block. LICM leaves `(p + offsets) + k`, whose first sum would take a chime.
static bool separateBase(VPIntrinsic &Access) {
  Value *Address = Access.getMemoryPointerParam();
  if (!Address || !Address->getType()->isVectorTy())
    return false;
  Value *Base = Address;
  SmallVector<Value *, 2> Scalars, Vectors;
  while (Base->getType()->isVectorTy()) {
    auto *Step = dyn_cast<GetElementPtrInst>(Base);
    if (!Step || Step->getNumIndices() != 1 ||
        !Step->getSourceElementType()->isIntegerTy(8))
      return false;
    Value *Offset = Step->getOperand(1);
    (Offset->getType()->isVectorTy() ? Vectors : Scalars).push_back(Offset);
    Base = Step->getPointerOperand();
  }
  if (Vectors.size() != 1)
    return false;

  IRBuilder<> B(&Access);
  for (Value *Offset : Scalars)
    Base = B.CreatePtrAdd(Base, Offset);
  Access.replaceUsesOfWith(Address, B.CreatePtrAdd(Base, Vectors.front()));
  RecursivelyDeleteTriviallyDeadInstructions(Address);
  return true;
}

bool VMIPSRewriteVectors::runOnFunction(Function &F) {
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (auto *Access = dyn_cast<VPIntrinsic>(&I))
      Changed |= separateBase(*Access);
  for (Instruction &Original : make_early_inc_range(instructions(F)))
    // A replacement may need rewriting in its turn.
    for (Instruction *I = &Original; I;) {
      Instruction *Before = I->getPrevNode();
      Value *Replacement = Rewriter(*I, MVL).rewrite();
      if (!Replacement)
        break;
      bool IsNew = Replacement == I->getPrevNode() && Replacement != Before;
      I->replaceAllUsesWith(Replacement);
      I->eraseFromParent();
      I = IsNew ? cast<Instruction>(Replacement) : nullptr;
      Changed = true;
    }
  return Changed;
}

FunctionPass *llvm::createVMIPSRewriteVectorsPass(unsigned MVL) {
  return new VMIPSRewriteVectors(MVL);
}
