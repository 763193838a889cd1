// Tables of the vector forms, and the check of a plan against them.

#include "Operations.h"

#include "vmcc/Machine/VectorOps.h"
#include "vmcc/Plan/SourceNames.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;

static constexpr std::pair<Intrinsic::ID, Unit> ElementwiseIntrinsics[] = {
    {Intrinsic::abs, Unit::Integer},      {Intrinsic::bswap, Unit::Logical},
    {Intrinsic::ceil, Unit::Add},         {Intrinsic::copysign, Unit::Logical},
    {Intrinsic::ctlz, Unit::Integer},     {Intrinsic::ctpop, Unit::Integer},
    {Intrinsic::cttz, Unit::Integer},     {Intrinsic::fabs, Unit::Logical},
    {Intrinsic::floor, Unit::Add},        {Intrinsic::fma, Unit::Multiply},
    {Intrinsic::fmuladd, Unit::Multiply}, {Intrinsic::fshl, Unit::Integer},
    {Intrinsic::fshr, Unit::Integer},     {Intrinsic::is_fpclass, Unit::Add},
    {Intrinsic::maxnum, Unit::Add},       {Intrinsic::minnum, Unit::Add},
    {Intrinsic::nearbyint, Unit::Add},    {Intrinsic::rint, Unit::Add},
    {Intrinsic::round, Unit::Add},        {Intrinsic::sadd_sat, Unit::Integer},
    {Intrinsic::scmp, Unit::Integer},     {Intrinsic::smax, Unit::Integer},
    {Intrinsic::smin, Unit::Integer},     {Intrinsic::sqrt, Unit::Divide},
    {Intrinsic::ssub_sat, Unit::Integer}, {Intrinsic::trunc, Unit::Add},
    {Intrinsic::uadd_sat, Unit::Integer}, {Intrinsic::ucmp, Unit::Integer},
    {Intrinsic::umax, Unit::Integer},     {Intrinsic::umin, Unit::Integer},
    {Intrinsic::usub_sat, Unit::Integer}};

Intrinsic::ID vmcc::getRoundingOf(const CallBase &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::lround:
  case Intrinsic::llround:
    return Intrinsic::round;
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return Intrinsic::rint;
  default:
    return Intrinsic::not_intrinsic;
  }
}

static std::optional<Unit> getIntrinsicUnit(const CallBase &Call) {
  if (getRoundingOf(Call))
    return Unit::Add;
  for (auto [ID, RunsOn] : ElementwiseIntrinsics)
    if (ID == Call.getIntrinsicID())
      return RunsOn;
  return std::nullopt;
}

std::optional<std::string> vmcc::getMathFunction(const Instruction &I) {
  StringRef Suffix = I.getType()->isFloatTy() ? "f" : "";
  if (I.getOpcode() == Instruction::FRem)
    return ("fmod" + Suffix).str();
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration() || Call->isNoBuiltin() ||
      !I.getType()->isFloatingPointTy() || Call->arg_empty() ||
      any_of(Call->args(),
             [&](Value *V) { return V->getType() != I.getType(); }))
    return std::nullopt;

  std::string Name = Callee->getName().str();
  if (Callee->isIntrinsic()) {
    StringRef Base = Intrinsic::getBaseName(Callee->getIntrinsicID());
    Name = (Base.split('.').second + Suffix).str();
  }
  return hasVectorMathFunction(Name) ? std::optional(Name) : std::nullopt;
}

std::optional<Unit> vmcc::getUnit(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Load:
  case Instruction::Store:
    return Unit::Memory;
  case Instruction::Mul:
  case Instruction::FMul:
    return Unit::Multiply;
  case Instruction::FNeg:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::Select:
  case Instruction::PHI:
    return Unit::Logical;
  case Instruction::Call:
    return getIntrinsicUnit(cast<CallBase>(I));
  case Instruction::BitCast:
  case Instruction::Br:
  case Instruction::ExtractValue:
  case Instruction::Freeze:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
  case Instruction::SExt:
    return std::nullopt;
  default:
    break;
  }
  if (I.isIntDivRem() || I.getOpcode() == Instruction::FDiv)
    return Unit::Divide;
  bool IsFloating = I.getType()->isFloatingPointTy() ||
                    I.getOperand(0)->getType()->isFloatingPointTy();
  return IsFloating || isa<CmpInst, SwitchInst>(I) ? Unit::Add : Unit::Integer;
}

bool vmcc::lacksVectorForm(const Instruction &I) {
  return isa<CallInst>(I) && !isAnnotation(I) && !getUnit(I) &&
         !getMathFunction(I);
}

bool vmcc::isRare(const BasicBlock &BB) {
  // `__builtin_expect` gives odds of 2000 to 1.
  constexpr uint64_t MinOdds = 1000;
  const BasicBlock *From = BB.getSinglePredecessor();
  uint64_t IfTrue = 0, IfFalse = 0;
  if (!From || !isa<BranchInst>(From->getTerminator()) ||
      !extractBranchWeights(*From->getTerminator(), IfTrue, IfFalse))
    return false;
  return From->getTerminator()->getSuccessor(0) == &BB
             ? IfTrue * MinOdds <= IfFalse
             : IfFalse * MinOdds <= IfTrue;
}

static bool isElementType(Type *Ty) {
  if (Ty->isIntegerTy())
    return is_contained({1U, 8U, 16U, 32U, 64U}, Ty->getIntegerBitWidth());
  return Ty->isFloatTy() || Ty->isDoubleTy() || Ty->isPointerTy();
}

static std::optional<std::string> findMissingForm(Instruction &I,
                                                  const SourceNames &Names) {
  SmallVector<Value *> Values(I.operands());
  Values.push_back(&I);
  for (Value *V : Values) {
    Type *Ty = V->getType();
    // Each member of a call's result has a register of its own.
    if (isa<CallInst>(V) && Ty->isStructTy() &&
        all_of(Ty->subtypes(), isElementType) &&
        all_of(V->users(), IsaPred<ExtractValueInst>))
      continue;
    if (Ty->isSized() && !isElementType(Ty))
      return formatv("a vector register cannot hold the {0}-bit values{1}",
                     I.getDataLayout().getTypeSizeInBits(Ty).getKnownMinValue(),
                     onLine(I));
  }
  if (isa<LoadInst, StoreInst>(I) &&
      getLoadStoreAlignment(&I).value() <
          I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)))
    return formatv("{0}{1} may be misaligned", Names.access(I), onLine(I));
  return std::nullopt;
}

/// GCC's `vector_size` values could not be told from a strip's.
static bool usesFixedVectors(const Instruction &I) {
  return I.getType()->isVectorTy() || any_of(I.operands(), [](const Value *V) {
           return V->getType()->isVectorTy();
         });
}

Error vmcc::checkOperations(const StripPlan &Plan, const SourceNames &Names) {
  std::vector<Obstacle> Obstacles;
  for (BasicBlock *BB : Plan.Nest.flow().blocks())
    for (Instruction &I : *BB)
      if (Plan.Live.contains(&I) &&
          (Plan.Varying.contains(&I) || usesFixedVectors(I)))
        if (std::optional<std::string> Reason = findMissingForm(I, Names))
          Obstacles.push_back({std::move(*Reason)});
  return refuse(std::move(Obstacles));
}
