// The places at which a kernel gives up, where its source loop reports an error
// or ends early.

#include "Bailouts.h"

#include "vmcc/Analysis/Refusal.h"
#include "vmcc/Support/FunctionAttributes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr StringLiteral FatalName = "vmcc.bailout.fatal";
static constexpr StringLiteral ResumableName = "vmcc.bailout";

static bool leadsToFailure(const BasicBlock &From, bool MayEnterCalls = true);

/// Whether \p Call, which does not return, means that the program has failed.
static bool reportsFailure(const CallBase &Call, bool MayEnter) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return false;
  if (!Callee->isDeclaration())
    return MayEnter &&
           leadsToFailure(Callee->getEntryBlock(), /*MayEnterCalls=*/false);
  if (is_contained({"__assert_fail", "abort", "llvm.trap"}, Callee->getName()))
    return true;
  const auto *Status =
      !Call.arg_empty() &&
              is_contained({"exit", "_exit", "_Exit", "err", "errx"},
                           Callee->getName())
          ? dyn_cast<ConstantInt>(Call.getArgOperand(0))
          : nullptr;
  return Status && !Status->isZero();
}

static bool leadsToFailure(const BasicBlock &From, bool MayEnterCalls) {
  constexpr size_t MaxBlocks = 16;
  SmallSetVector<const BasicBlock *, MaxBlocks> Reached;
  Reached.insert(&From);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Instruction *End = Reached[Next]->getTerminator();
    const auto *Last = dyn_cast_or_null<CallBase>(End->getPrevNode());
    if (Next == MaxBlocks || isa<ReturnInst>(End) ||
        (isa<UnreachableInst>(End) &&
         !(Last && reportsFailure(*Last, MayEnterCalls))))
      return false;
    Reached.insert_range(successors(End));
  }
  return true;
}

static bool isWarning(const Instruction &I) {
  auto SpeaksOfTrouble = [](const Value *V) {
    if (const auto *Load = dyn_cast<LoadInst>(V))
      return Load->getPointerOperand()->getName() == "stderr";
    StringRef Text;
    return V->getType()->isPointerTy() && getConstantStringInfo(V, Text) &&
           (Text.contains_insensitive("warn") ||
            Text.contains_insensitive("error"));
  };
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && any_of(Call->args(), SpeaksOfTrouble);
}

/// Whether \p Condition follows from more than counters. If not, some iteration
/// is all but sure to take the branch.
static bool dependsOnData(Value &Condition, const Loop &Root) {
  SmallSetVector<Value *, 16> Inputs;
  Inputs.insert(&Condition);
  for (size_t Next = 0; Next < Inputs.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Inputs[Next]);
    if (!I || !Root.contains(I))
      continue;
    if (auto *Load = dyn_cast<LoadInst>(I);
        Load && !Root.isLoopInvariant(Load->getPointerOperand()))
      return true;
    Inputs.insert_range(I->operand_values());
    // Clang joins the ways out of a scope, and parts them again by a constant.
    if (auto *Join = dyn_cast<PHINode>(I))
      for (BasicBlock *From : Join->blocks())
        Inputs.insert(From->getTerminator());
  }
  return false;
}

static bool hasOtherEffect(const Instruction &I) {
  return !isa<LoadInst, StoreInst>(I) && !isAnnotation(I) &&
         (I.mayReadOrWriteMemory() || I.mayHaveSideEffects());
}

/// Where \p Root ends by its count. LLVM does not rotate a loop whose last
/// statement is a check, if its body has stepped the counter on the way.
static BasicBlock *findOwnTest(const Loop &Root, ScalarEvolution &SE) {
  auto IsCounted = [&](const BasicBlock *BB) {
    return Root.isLoopExiting(BB) &&
           !isa<SCEVCouldNotCompute>(SE.getExitCount(&Root, BB));
  };
  return !IsCounted(Root.getLoopLatch()) && IsCounted(Root.getHeader())
             ? Root.getHeader()
             : Root.getLoopLatch();
}

/// Adds the rare edge out of \p BB, if any. False if it has one that cannot be
/// done without.
static bool addRareEdge(BasicBlock &BB, const Loop &Root,
                        SmallVectorImpl<RareEdge> &Edges) {
  auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
  if (!Branch || !Branch->isConditional())
    return !Root.isLoopExiting(&BB);
  for (auto [Index, To] : enumerate(successors(&BB))) {
    bool Leaves = !Root.contains(To);
    if (!Leaves && !(To->getSinglePredecessor() && any_of(*To, isWarning)))
      continue;
    Edges.push_back({Branch, unsigned(Index), Leaves && leadsToFailure(*To)});
    return Edges.back().IsFatal || dependsOnData(*Branch->getCondition(), Root);
  }
  return true;
}

std::optional<SmallVector<RareEdge>>
offload::findRareEdges(const Loop &Root, const FunctionAnalyses &Analyses,
                       function_ref<bool(const Instruction &)> GoesAway) {
  const DominatorTree &DT = Analyses.DT;
  SmallVector<RareEdge> Edges;
  BasicBlock *OwnTest = findOwnTest(Root, Analyses.SE);
  auto LosesTest = [&](const BasicBlock *BB) {
    const auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    const auto *Test =
        Branch ? dyn_cast<ICmpInst>(Branch->getOperand(0)) : nullptr;
    return Test && GoesAway(*Test);
  };
  auto HasOtherEffect = [&](const Instruction &I) {
    return hasOtherEffect(I) && !GoesAway(I);
  };
  for (BasicBlock *BB : Root.blocks())
    if (BB != OwnTest && !LosesTest(BB) && !addRareEdge(*BB, Root, Edges))
      return std::nullopt;
  auto IsRare = [&](const BasicBlock *BB) {
    return any_of(Edges, [&](const RareEdge &E) {
      return DT.dominates(E.Branch->getSuccessor(E.Taken), BB);
    });
  };
  for (BasicBlock *BB : Root.blocks())
    if (IsRare(BB) ? Root.isLoopLatch(BB) : any_of(*BB, HasOtherEffect))
      return std::nullopt;
  for (RareEdge &E : Edges) {
    BasicBlock *From = E.Branch->getParent();
    BasicBlock *Latch = Analyses.LI.getLoopFor(From)->getLoopLatch();
    E.IsAlwaysTested = Latch && DT.dominates(From, Latch);
  }
  return Edges;
}

static void setInert(Function &Mark, bool IsInert) {
  Mark.setMemoryEffects(IsInert ? MemoryEffects::none()
                                : MemoryEffects::inaccessibleMemOnly());
  Mark.setDoesNotThrow();
  if (Mark.getName() == FatalName)
    Mark.addFnAttr(ReturnsOrFails);
  // Otherwise LLVM would conclude from a later division that `d != 0` passes.
  if (IsInert)
    Mark.setWillReturn();
  else
    Mark.removeFnAttr(Attribute::WillReturn);
}

void offload::createBailout(IRBuilderBase &B, Value *Passes, bool IsFatal) {
  B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          IsFatal ? FatalName : ResumableName, B.getVoidTy(), B.getInt1Ty()),
      Passes);
}

static bool calls(const Instruction &I, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledOperand()->getName() == Name;
}

bool offload::isBailout(const Instruction &I) {
  return calls(I, FatalName) || calls(I, ResumableName);
}

SmallVector<Instruction *> offload::findBailouts(const Loop &Root) {
  SmallVector<Instruction *> Found;
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB)
      if (isBailout(I))
        Found.push_back(&I);
  return Found;
}

bool offload::mayResume(ArrayRef<Instruction *> Bailouts) {
  return any_of(Bailouts,
                [](const Instruction *I) { return calls(*I, ResumableName); });
}

void offload::setBailoutsInert(Module &M, bool AreInert) {
  for (StringRef Name : {FatalName, ResumableName})
    if (Function *Mark = M.getFunction(Name))
      setInert(*Mark, AreInert);
}

void offload::forgetBailouts(Module &M) {
  for (StringRef Name : {FatalName, ResumableName})
    if (Function *Mark = M.getFunction(Name))
      Mark->eraseFromParent();
}

/// The runtime sees to it that the ranges lie within their objects. That also
/// keeps a loose bound from making a vast grid.
Error offload::checkSafeToRunAhead(const NestModel &Nest,
                                   RuntimeChecks &Checks) {
  IterationSpace &Space = Nest.space();
  auto IsBounded = [&](const Access &A) {
    return !A.PrivateTo && Space.extremesOf(A.Offset);
  };
  auto MovesWithRoot = [&](const Access &A) {
    return A.Offset.mentions(Nest.symbols().counterOf(Nest.root()));
  };
  auto MayLoopOrTrap = [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!I.isIntDivRem() || isSafeToSpeculativelyExecute(&I))
      return Callee && !Callee->isDeclaration();
    Value *Divisor = I.getOperand(1);
    if (!Nest.root().isLoopInvariant(Divisor))
      return true;
    Checks.add(
        Assumption{Assumption::NoWrap,
                   {{Polynomial::symbol(Space.symbolFor(Divisor)) - 1}}});
    return false;
  };
  if (all_of(Nest.accesses(), IsBounded) &&
      any_of(Nest.accesses(), MovesWithRoot) &&
      all_of(Nest.loops(), [&](Loop *L) { return Space.boundOf(*L); }) &&
      none_of(Nest.root().blocks(),
              [&](BasicBlock *BB) { return any_of(*BB, MayLoopOrTrap); }))
    return Error::success();
  return refuse(
      "it can end early, and later iterations may not be safe to run");
}
