// Which operations the device can do with the host's results.

#include "DeviceCode.h"

#include "Bailouts.h"
#include "vmcc/Analysis/Refusal.h"
#include "vmcc/Offload/DeviceProgram.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// Each of a quarter of a million resident threads gets its own copy.
static constexpr int64_t MaxThreadBytes = 4 * MaxPrivateBytes;
static constexpr unsigned MaxCallDepth = 8;

namespace {
struct FunctionRow {
  Intrinsic::ID ID;
  DeviceFunction Function;
};
} // namespace

static constexpr Intrinsic::ID None = Intrinsic::not_intrinsic;

static constexpr FunctionRow exact(Intrinsic::ID ID, StringRef Name,
                                   unsigned Arguments = 1) {
  return {ID, {Name, true, false, Arguments}};
}
static constexpr FunctionRow onUnsigned(Intrinsic::ID ID, StringRef Name,
                                        unsigned Arguments = 1) {
  return {ID, {Name, true, true, Arguments}};
}
static constexpr FunctionRow approximate(Intrinsic::ID ID, StringRef Name,
                                         unsigned Arguments = 1) {
  return {ID, {Name, false, false, Arguments}};
}

static constexpr FunctionRow Functions[] = {
    exact(Intrinsic::sqrt, "sqrt"),
    exact(Intrinsic::fabs, "fabs"),
    exact(Intrinsic::floor, "floor"),
    exact(Intrinsic::ceil, "ceil"),
    exact(Intrinsic::trunc, "trunc"),
    exact(Intrinsic::rint, "rint"),
    exact(Intrinsic::nearbyint, "nearbyint"),
    exact(Intrinsic::round, "round"),
    exact(Intrinsic::lround, "lround"),
    exact(Intrinsic::llround, "llround"),
    exact(Intrinsic::lrint, "lrint"),
    exact(Intrinsic::llrint, "llrint"),
    exact(Intrinsic::copysign, "copysign", 2),
    exact(Intrinsic::minnum, "fmin", 2),
    exact(Intrinsic::maxnum, "fmax", 2),
    exact(Intrinsic::ldexp, "ldexp", 2),
    exact(Intrinsic::fma, "fma", 3),
    exact(Intrinsic::fmuladd, "fma", 3),
    exact(None, "fmod", 2),
    exact(None, "remainder", 2),
    exact(None, "fdim", 2),
    exact(Intrinsic::abs, "vmcc::abs"),
    exact(Intrinsic::smin, "vmcc::min", 2),
    exact(Intrinsic::smax, "vmcc::max", 2),
    exact(Intrinsic::scmp, "vmcc::compare", 2),
    onUnsigned(Intrinsic::ucmp, "vmcc::compare", 2),
    onUnsigned(Intrinsic::umin, "vmcc::min", 2),
    onUnsigned(Intrinsic::umax, "vmcc::max", 2),
    onUnsigned(Intrinsic::uadd_sat, "vmcc::addSaturating", 2),
    onUnsigned(Intrinsic::usub_sat, "vmcc::subtractSaturating", 2),
    onUnsigned(Intrinsic::fshl, "vmcc::shiftPairLeft", 3),
    onUnsigned(Intrinsic::fshr, "vmcc::shiftPairRight", 3),
    onUnsigned(Intrinsic::ctpop, "vmcc::countOnes"),
    onUnsigned(Intrinsic::ctlz, "vmcc::countLeadingZeros"),
    onUnsigned(Intrinsic::cttz, "vmcc::countTrailingZeros"),
    onUnsigned(Intrinsic::bswap, "vmcc::swapBytes"),
    approximate(Intrinsic::exp, "exp"),
    approximate(Intrinsic::exp2, "exp2"),
    approximate(Intrinsic::exp10, "exp10"),
    approximate(Intrinsic::log, "log"),
    approximate(Intrinsic::log2, "log2"),
    approximate(Intrinsic::log10, "log10"),
    approximate(Intrinsic::sin, "sin"),
    approximate(Intrinsic::cos, "cos"),
    approximate(Intrinsic::tan, "tan"),
    approximate(Intrinsic::asin, "asin"),
    approximate(Intrinsic::acos, "acos"),
    approximate(Intrinsic::atan, "atan"),
    approximate(Intrinsic::sinh, "sinh"),
    approximate(Intrinsic::cosh, "cosh"),
    approximate(Intrinsic::tanh, "tanh"),
    approximate(Intrinsic::atan2, "atan2", 2),
    approximate(Intrinsic::pow, "pow", 2),
    approximate(Intrinsic::powi, "vmcc::power", 2),
    approximate(None, "expm1"),
    approximate(None, "log1p"),
    approximate(None, "cbrt"),
    approximate(None, "erf"),
    approximate(None, "erfc"),
    approximate(None, "tgamma"),
    approximate(None, "asinh"),
    approximate(None, "acosh"),
    approximate(None, "atanh"),
    approximate(None, "hypot", 2),
};

std::optional<DeviceFunction>
offload::findDeviceFunction(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Call.arg_empty())
    return std::nullopt;
  StringRef Name = Callee->getName();
  if (Call.getArgOperand(0)->getType()->isFloatTy())
    Name.consume_back("f");
  for (const auto &[ID, Function] : Functions)
    if (Callee->isIntrinsic()
            ? ID == Callee->getIntrinsicID()
            : Name == Function.Name && Call.arg_size() == Function.Arguments)
      return Function;
  return std::nullopt;
}

static bool isDeviceType(const Type *T) {
  if (T->isIntegerTy())
    return is_contained({1u, 8u, 16u, 32u, 64u}, T->getIntegerBitWidth());
  return T->isFloatTy() || T->isDoubleTy() || T->isPointerTy() ||
         T->isVoidTy() || T->isLabelTy();
}

static Error checkFunction(const Function &F, unsigned Depth);

static Error checkCall(const CallBase &Call, unsigned Depth) {
  if (isAnnotation(Call) || Call.getIntrinsicID() == Intrinsic::is_fpclass)
    return Error::success();
  const Function *Callee = Call.getCalledFunction();
  if (Callee && Callee->hasExactDefinition() && Call.doesNotAccessMemory() &&
      !Callee->isVarArg() && Depth < MaxCallDepth &&
      none_of(Callee->getFunctionType()->subtypes(), IsaPred<PointerType>))
    return checkFunction(*Callee, Depth + 1);

  std::optional<DeviceFunction> Found = findDeviceFunction(Call);
  if (!Found) {
    StringRef Name = Call.getCalledOperand()->getName();
    bool IsExpandable = is_contained({"cexp", "cexpf", "cabs", "cabsf"}, Name);
    return refuse("the device has no `" + Name + "`, which it calls" +
                      onLine(Call),
                  IsExpandable ? "let it be written out with -ffast-math" : "");
  }
  if (!Found->IsExact && !Call.hasApproxFunc())
    return refuse("it calls `" + Found->Name + "`" + onLine(Call) +
                      ", which CUDA rounds differently",
                  "allow that with -fapprox-func or -ffast-math");
  return Error::success();
}

/// Pointers have other values on the device, and those may not show.
static bool exposesAddress(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getValueOperand()->getType()->isPointerTy();
  if (!isa<ICmpInst>(I) || !I.getOperand(0)->getType()->isPointerTy())
    return isa<PtrToIntInst, PtrToAddrInst, IntToPtrInst>(I);
  if (isa<ConstantPointerNull>(I.getOperand(1)))
    return false;
  SmallVector<const Value *> Objects;
  for (const Value *Pointer : I.operands())
    getUnderlyingObjects(Pointer, Objects);
  return !all_equal(Objects);
}

static SmallSetVector<const AllocaInst *, 4>
findPrivateArrays(const NestModel &Nest) {
  SmallSetVector<const AllocaInst *, 4> Arrays;
  for (const Access &A : Nest.accesses())
    if (A.PrivateTo)
      Arrays.insert(cast<AllocaInst>(Nest.symbols()[A.Base].V));
  return Arrays;
}

int64_t offload::getCapacity(const AllocaInst &Array, const NestModel &Nest) {
  int64_t Sharers = count_if(findPrivateArrays(Nest),
                             std::not_fn(&AllocaInst::isStaticAlloca));
  auto Element = static_cast<int64_t>(
      Array.getDataLayout().getTypeAllocSize(Array.getAllocatedType()));
  return std::max<int64_t>(MaxPrivateBytes / Sharers / Element, 1);
}

static Error refuseArrays(const Twine &What, int64_t Limit) {
  return refuse("each iteration has " + What + " of more than " + Twine(Limit) +
                " bytes, the limit for a thread");
}

static Error checkPrivateArray(const AllocaInst &Array) {
  std::optional<TypeSize> Size = Array.getAllocationSize(Array.getDataLayout());
  if (Size && *Size <= MaxPrivateBytes)
    return Error::success();
  return refuseArrays("an array", MaxPrivateBytes);
}

static Error checkPrivateArrays(const NestModel &Nest) {
  uint64_t Bytes = 0;
  for (const AllocaInst *Array : findPrivateArrays(Nest)) {
    const DataLayout &Layout = Array->getDataLayout();
    if (!Array->isStaticAlloca()) {
      Bytes += getCapacity(*Array, Nest) *
               Layout.getTypeAllocSize(Array->getAllocatedType());
      continue;
    }
    if (Error E = checkPrivateArray(*Array))
      return E;
    Bytes += *Array->getAllocationSize(Layout);
  }
  return Bytes <= MaxThreadBytes ? Error::success()
                                 : refuseArrays("arrays", MaxThreadBytes);
}

static Error checkInstruction(const Instruction &I, unsigned Depth) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    if (Error E = checkCall(*Call, Depth))
      return E;
  if (!isDeviceType(I.getType()) || !all_of(I.operands(), [](const Value *V) {
        return isDeviceType(V->getType());
      }))
    return refuse("it uses a type that CUDA lacks" + onLine(I) +
                  ", such as `long double`, `__int128` or a vector");
  if (exposesAddress(I))
    return refuse("it stores, compares or converts a pointer" + onLine(I));
  if (isa<LoadInst, StoreInst>(I) &&
      getLoadStoreAlignment(&I) <
          I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)))
    return refuse("it has an access that may be misaligned" + onLine(I));
  if (const auto *Array = dyn_cast<AllocaInst>(&I))
    return checkPrivateArray(*Array);
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
           PHINode, FreezeInst, GetElementPtrInst, LoadInst, StoreInst,
           CallInst, BranchInst, SwitchInst, ReturnInst>(I))
    return refuse("it has an operation that the device lacks" + onLine(I));
  return Error::success();
}

static Error checkFunction(const Function &F, unsigned Depth) {
  auto &Mutable = const_cast<Function &>(F);
  ReversePostOrderTraversal<const Function *> Order(&F);
  bool IsPlain =
      F.doesNotRecurse() &&
      !containsIrreducibleCFG<const BasicBlock *>(
          Order, LoopInfo(DominatorTree(Mutable))) &&
      none_of(instructions(F), [](const Instruction &I) {
        return I.isVolatile() || I.isAtomic() ||
               (!isa<CallBase>(I) &&
                any_of(I.operands(), IsaPred<GlobalValue, ConstantExpr>));
      });
  if (!IsPlain)
    return refuse("it calls `" + F.getName() +
                  "`, which recurses, jumps into a loop or reads a table");
  for (const Instruction &I : instructions(F))
    if (Error E = checkInstruction(I, Depth))
      return E;
  return Error::success();
}

Error offload::checkDeviceCode(const NestModel &Nest, const Slice &Part,
                               ArrayRef<Loop *> Counted) {
  auto IsDropped = [&](const Instruction &I) {
    return isBailout(I) || (I.hasOneUse() && any_of(Counted, [&](Loop *L) {
                              return L->getLatchCmpInst() == &I;
                            }));
  };
  for (BasicBlock *BB : Nest.flow().blocks())
    for (Instruction &I : *BB)
      if (Part.contains(&I) && !IsDropped(I))
        if (Error E = checkInstruction(I, 0))
          return E;
  return checkPrivateArrays(Nest);
}
