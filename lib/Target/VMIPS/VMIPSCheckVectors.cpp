// Lists the vector types, instructions and intrinsics that have a lowering.

#include "VMIPSCheckVectors.h"

#include "vmcc/Machine/VectorOps.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using VMIPS::isMask;

static SmallVector<Type *> getTypes(const Instruction &I) {
  SmallVector<Type *> Types = {I.getType()};
  for (const Value *Operand : I.operands())
    Types.push_back(Operand->getType());
  if (const auto *Slot = dyn_cast<AllocaInst>(&I))
    Types.push_back(Slot->getAllocatedType());
  return Types;
}

bool VMIPS::usesVectors(const Instruction &I) {
  return any_of(getTypes(I), [](Type *Ty) { return Ty->isScalableTy(); });
}

static bool isSupported(Type *Ty) {
  if (!Ty->isScalableTy())
    return true;
  if (const auto *Struct = dyn_cast<StructType>(Ty))
    return all_of(Struct->elements(), [](Type *T) { return isSupported(T); });
  const auto *Vector = dyn_cast<ScalableVectorType>(Ty);
  if (!Vector || Vector->getMinNumElements() != 1)
    return false;
  Type *Element = Vector->getElementType();
  if (Element->isIntegerTy())
    return is_contained({1U, 8U, 16U, 32U, 64U}, Element->getIntegerBitWidth());
  return Element->isFloatTy() || Element->isDoubleTy() ||
         Element->isPointerTy();
}

bool VMIPS::isMask(const Value *V) {
  return V->getType()->isScalableTy() && V->getType()->isIntOrIntVectorTy(1);
}

static bool isSupported(const IntrinsicInst &Call) {
  using namespace Intrinsic;
  static constexpr ID OnAnyElements[] = {
      vp_merge,          vp_select,
      vp_cttz_elts,      experimental_cttz_elts,
      vp_reduce_add,     vp_reduce_and,
      vp_reduce_or,      vp_reduce_xor,
      vector_reduce_add, vector_reduce_and,
      vector_reduce_or,  vector_reduce_xor,
      is_fpclass,        get_active_lane_mask};
  static constexpr ID OnNumbers[] = {stepvector,
                                     fabs,
                                     sqrt,
                                     copysign,
                                     Intrinsic::minnum,
                                     Intrinsic::maxnum,
                                     Intrinsic::minimum,
                                     Intrinsic::maximum,
                                     Intrinsic::minimumnum,
                                     Intrinsic::maximumnum,
                                     floor,
                                     ceil,
                                     trunc,
                                     rint,
                                     nearbyint,
                                     round,
                                     roundeven,
                                     fma,
                                     fmuladd,
                                     fptosi_sat,
                                     fptoui_sat,
                                     Intrinsic::abs,
                                     smin,
                                     smax,
                                     umin,
                                     umax,
                                     scmp,
                                     ucmp,
                                     sadd_sat,
                                     uadd_sat,
                                     ssub_sat,
                                     usub_sat,
                                     sadd_with_overflow,
                                     uadd_with_overflow,
                                     ssub_with_overflow,
                                     usub_with_overflow,
                                     smul_with_overflow,
                                     umul_with_overflow,
                                     fshl,
                                     fshr,
                                     ctpop,
                                     ctlz,
                                     cttz,
                                     bswap,
                                     bitreverse,
                                     vp_sdiv,
                                     vp_udiv,
                                     vp_srem,
                                     vp_urem,
                                     vp_load,
                                     vp_load_ff,
                                     vp_store,
                                     vp_gather,
                                     vp_scatter,
                                     experimental_vp_strided_load,
                                     experimental_vp_strided_store,
                                     vp_reduce_mul,
                                     vp_reduce_smin,
                                     vp_reduce_smax,
                                     vp_reduce_umin,
                                     vp_reduce_umax,
                                     vp_reduce_fadd,
                                     vp_reduce_fmul,
                                     vp_reduce_fmin,
                                     vp_reduce_fmax,
                                     vector_reduce_mul,
                                     vector_reduce_smin,
                                     vector_reduce_smax,
                                     vector_reduce_umin,
                                     vector_reduce_umax,
                                     vector_reduce_fadd,
                                     vector_reduce_fmul,
                                     vector_reduce_fmin,
                                     vector_reduce_fmax};
  if (is_contained(OnAnyElements, Call.getIntrinsicID()))
    return true;
  const auto *Predicated = dyn_cast<VPIntrinsic>(&Call);
  return is_contained(OnNumbers, Call.getIntrinsicID()) && !isMask(&Call) &&
         count_if(Call.args(), isMask) == (Predicated ? 1 : 0);
}

static bool isSupported(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Alloca:
  case Instruction::FRem:
  case Instruction::Ret:
    return false;
  case Instruction::Load:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return !isMask(&I);
  case Instruction::Store:
    return !isMask(I.getOperand(0));
  default:
    return none_of(I.operands(), [](const Value *Operand) {
      return isa<Argument>(Operand) && Operand->getType()->isScalableTy();
    });
  }
}

std::optional<std::string> VMIPS::checkVectorInstruction(const Instruction &I) {
  for (Type *Ty : getTypes(I))
    if (!isSupported(Ty))
      return formatv("the vector type '{0}'", *Ty).str();

  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    StringRef Name = Call->getCalledOperand()->getName();
    const auto *Builtin = dyn_cast<IntrinsicInst>(Call);
    if (Builtin ? !isSupported(*Builtin) : !vmcc::identifyVectorOp(Name))
      return formatv("a call of '{0}' with vectors", Name).str();
  }
  if (!isSupported(I))
    return formatv("this '{0}' of a vector", I.getOpcodeName()).str();
  return std::nullopt;
}
