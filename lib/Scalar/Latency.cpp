// The start-up of the unit that a scalar instruction waits for.

#include "vmcc/Scalar/Latency.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;

/// Inductions, addresses among them, become offsets.
static bool isFree(Instruction &I, const Loop &L, ScalarEvolution &SE) {
  if (isa<PHINode, FreezeInst, TruncInst, SExtInst>(I) ||
      isa<LifetimeIntrinsic, AssumeInst, NoAliasScopeDeclInst>(I) ||
      &I == L.getLatchCmpInst())
    return true;
  if (const auto *Branch = dyn_cast<BranchInst>(&I))
    return Branch->isUnconditional() || I.getParent() == L.getLoopLatch();
  return SE.isSCEVable(I.getType()) &&
         SE.hasComputableLoopEvolution(SE.getSCEV(&I), &L);
}

static std::optional<Unit> getUnit(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (isa<LoadInst>(I))
    return Unit::Memory;
  if (I.isIntDivRem() || I.getOpcode() == Instruction::FDiv ||
      (Call && Call->getIntrinsicID() == Intrinsic::sqrt))
    return Unit::Divide;
  if (is_contained({Instruction::FMul, Instruction::Mul}, I.getOpcode()))
    return Unit::Multiply;
  if (isa<SelectInst, UnaryOperator>(I))
    return std::nullopt;
  if (I.getType()->isFloatingPointTy() || isa<FCmpInst, FPToSIInst>(I))
    return Unit::Add;
  return std::nullopt;
}

unsigned vmcc::getLatency(Instruction &I, const Loop &L, ScalarEvolution &SE,
                          const Machine &M) {
  if (isFree(I, L, SE))
    return 0;
  std::optional<Unit> RunsOn = getUnit(I);
  return RunsOn ? std::max(M.startup(*RunsOn), 1U) : 1;
}
