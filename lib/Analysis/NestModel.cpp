// Refuses what the model has no place for, and then describes each access.

#include "vmcc/Analysis/NestModel.h"

#include "PrivateArrays.h"
#include "vmcc/Analysis/Overlap.h"
#include "vmcc/Analysis/Refusal.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;

bool vmcc::isAnnotation(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->isAssumeLikeIntrinsic() && Call->getType()->isVoidTy();
}

static Error checkLimits(Loop &Root) {
  auto Exceeds = [](StringRef What, unsigned Limit) {
    return refuse(formatv("it has more than {0} {1}, the limit of the analysis",
                          Limit, What));
  };
  if (Root.getNumBlocks() > NestModel::MaxBlocks)
    return Exceeds("basic blocks", NestModel::MaxBlocks);
  for (Loop *L : Root.getLoopsInPreorder())
    if (L->getLoopDepth() - Root.getLoopDepth() >= NestModel::MaxDepth)
      return Exceeds("levels of loops", NestModel::MaxDepth);
  unsigned Instructions = 0;
  unsigned Accesses = 0;
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB) {
      ++Instructions;
      Accesses += isa<LoadInst, StoreInst>(I);
    }
  if (Instructions > NestModel::MaxInstructions)
    return Exceeds("operations", NestModel::MaxInstructions);
  if (Accesses > NestModel::MaxAccesses)
    return Exceeds("memory accesses", NestModel::MaxAccesses);
  return Error::success();
}

static Error checkStructure(Loop &Root, LoopInfo &LI) {
  LoopBlocksRPO Blocks(&Root);
  Blocks.perform(&LI);
  bool IsRegular =
      all_of(Root.getLoopsInPreorder(),
             [](Loop *L) { return L->isLoopSimplifyForm(); }) &&
      all_of(Root.blocks(),
             [](BasicBlock *BB) {
               return isa<BranchInst, SwitchInst>(BB->getTerminator());
             }) &&
      !containsIrreducibleCFG<const BasicBlock *>(Blocks, LI);
  if (!IsRegular)
    return refuse("it has a computed goto, or a jump into a loop's body");
  return Error::success();
}

/// What \p I does, if the model has no place for it.
static std::optional<Obstacle> findSideEffect(const Instruction &I) {
  if (I.isVolatile())
    return Obstacle{"it has a volatile access" + onLine(I)};
  if (I.isAtomic())
    return Obstacle{"it has an atomic operation" + onLine(I)};
  if (isa<AllocaInst>(I))
    return Obstacle{"it declares a variable-length array" + onLine(I)};
  if (isa<LoadInst, StoreInst>(I) || isAnnotation(I) ||
      (!I.mayReadOrWriteMemory() && !I.mayHaveSideEffects()))
    return std::nullopt;
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return Obstacle{"it " + describeCall(*Call), adviseOnCall(*Call)};
  return Obstacle{"it reads a variable argument" + onLine(I)};
}

static Error checkEffects(Loop &Root) {
  std::vector<Obstacle> Obstacles;
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB)
      if (std::optional<Obstacle> Effect = findSideEffect(I))
        Obstacles.push_back(std::move(*Effect));
  // Removing some of them would be of no use.
  if (any_of(Obstacles, [](const Obstacle &O) { return O.Advice.empty(); }))
    for (Obstacle &O : Obstacles)
      O.Advice.clear();
  return refuse(std::move(Obstacles));
}

/// The integer and pointer loads that always read one place, and that can be
/// made before the nest.
static IterationSpace::LoadMap
findRepeatedLoads(Loop &Root, const ControlFlow &Flow, DominatorTree &DT) {
  SmallVector<BasicBlock *> Exiting;
  Root.getExitingBlocks(Exiting);
  Exiting.push_back(Root.getLoopLatch());
  IterationSpace::LoadMap Loads;
  DenseMap<std::pair<Value *, Type *>, LoadInst *> Leaders;
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || !Load->getType()->isIntOrPtrTy() ||
          Load->hasMetadata(RowMetadata) ||
          !Root.isLoopInvariant(Load->getPointerOperand()))
        continue;
      LoadInst *&Leader = Leaders[{Load->getPointerOperand(), Load->getType()}];
      if (!Leader && (isSafeToSpeculativelyExecute(Load) ||
                      all_of(Exiting, [&](BasicBlock *Exit) {
                        return DT.dominates(BB, Exit);
                      })))
        Leader = Load;
      if (Leader)
        Loads[Load] = Leader;
    }

  // A store to the same object is a dependence, not an accident.
  SmallPtrSet<const Value *, 8> Written;
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB)
      if (auto *Store = dyn_cast<StoreInst>(&I))
        Written.insert(getUnderlyingObject(Store->getPointerOperand()));
  Loads.remove_if([&](const auto &Entry) {
    return Written.contains(
        getUnderlyingObject(Entry.second->getPointerOperand()));
  });
  return Loads;
}

NestModel::NestModel(Loop &Root, FunctionAnalyses &Analyses)
    : Flow(Root, Analyses.LI, Analyses.DT) {}

Access NestModel::describe(Instruction &I) {
  Value *Pointer = getLoadStorePointerOperand(&I);
  Polynomial Address = Space->addressOf(Pointer);
  SymbolID Base = symbols().findBase(Address);

  Access A{.I = &I,
           .L = analyses().LI.getLoopFor(I.getParent()),
           .IsWrite = isa<StoreInst>(I),
           .Size = static_cast<int64_t>(
               I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I))),
           .Base = Base,
           .Offset = Address - Polynomial::symbol(Base),
           .IsAffine = symbols().isAffine(Address)};
  if (auto *Array = dyn_cast<AllocaInst>(symbols()[Base].V);
      Array && Array->isStaticAlloca())
    A.PrivateTo = findDeclaringLoop(*Array, root(), analyses());
  return A;
}

/// Fails if no check can show that the stores spare \p InvariantLoads.
bool NestModel::build(Loop &Root, FunctionAnalyses &Analyses,
                      IterationSpace::LoadMap InvariantLoads) {
  Space = std::make_unique<IterationSpace>(Root, Analyses, InvariantLoads);
  Accesses.clear();
  AccessIndex.clear();
  Assumptions.clear();
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB)
      if (isa<LoadInst, StoreInst>(I) && !InvariantLoads.contains(&I)) {
        AccessIndex[&I] = Accesses.size();
        Accesses.push_back(describe(I));
      }

  OverlapAnalysis Overlap(*this);
  for (auto [Load, Leader] : InvariantLoads) {
    Access Read = describe(*cast<LoadInst>(Load));
    for (const Access &Write : Accesses) {
      if (!Write.IsWrite || !Overlap.mayShareObject(Read, Write))
        continue;
      Assumptions.push_back(Overlap.assumeDisjoint(Read, Write));
      if (Assumptions.back().isFalse())
        return false;
    }
  }
  append_range(Assumptions, Space->assumptions());
  return true;
}

void NestModel::privatizeScratchArrays(int64_t LargeBytes) {
  constexpr int64_t SmallBytes = 1024;
  SmallDenseMap<AllocaInst *, Loop *> Owners;
  for (Access &A : Accesses) {
    auto *Array = dyn_cast<AllocaInst>(symbols()[A.Base].V);
    if (!Array || A.PrivateTo || !(Array->isStaticAlloca() || LargeBytes))
      continue;
    if (!Owners.contains(Array))
      Owners[Array] = Array->isStaticAlloca()
                          ? findScratchingLoop(*Array, *this,
                                               std::max(SmallBytes, LargeBytes))
                          : findDeclaringLoop(*Array, root(), analyses());
    A.PrivateTo = Owners[Array];
  }
}

Expected<std::unique_ptr<NestModel>>
NestModel::analyze(Loop &Root, FunctionAnalyses &Analyses, Options Opts) {
  if (Error E = checkLimits(Root))
    return E;
  if (Error E = checkStructure(Root, Analyses.LI))
    return E;
  if (Error E = checkEffects(Root))
    return E;

  std::unique_ptr<NestModel> Nest(new NestModel(Root, Analyses));
  if (!Opts.AssumeInvariantLoads ||
      !Nest->build(Root, Analyses,
                   findRepeatedLoads(Root, Nest->Flow, Analyses.DT)))
    Nest->build(Root, Analyses, {});
  if (Opts.PrivatizeScratchArrays)
    Nest->privatizeScratchArrays(Opts.LargePrivateBytes);
  return Nest;
}

Loop *NestModel::loopOf(const Instruction &I) const {
  LoopInfo &LI = analyses().LI;
  const auto *Phi = dyn_cast<PHINode>(&I);
  bool IsJoin = Phi && !LI.isLoopHeader(I.getParent());
  return LI.getLoopFor(IsJoin ? Phi->getIncomingBlock(0) : I.getParent());
}

const Access *NestModel::accessOf(const Instruction &I) const {
  auto Found = AccessIndex.find(&I);
  return Found == AccessIndex.end() ? nullptr : &Accesses[Found->second];
}
