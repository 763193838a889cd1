// Removes from loops what only keeps the analysis from seeing their accesses:
// calls of helpers, and exits that are never taken.

#include "ExposeLoops.h"

#include "SeparateSums.h"
#include "vmcc/Offload/Offload.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MustExecute.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace vmcc;

/// In instructions as the front end leaves them, with those of its callees.
static constexpr uint64_t MaxHelperSize = 3000;

/// Goes to the default of \p Switch by a branch before it.
static void testForDefault(SwitchInst &Switch) {
  BasicBlock *Before = Switch.getParent(), *Default = Switch.getDefaultDest();
  IRBuilder<> B(&Switch);
  Value *HasCase = B.getFalse();
  for (auto Case : Switch.cases())
    HasCase = B.CreateOr(
        B.CreateICmpEQ(Switch.getCondition(), Case.getCaseValue()), HasCase);
  BasicBlock *After = Before->splitBasicBlock(&Switch);
  ReplaceInstWithInst(Before->getTerminator(),
                      BranchInst::Create(After, Default, HasCase));
  for (PHINode &Phi : Default->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(After), Before);
}

/// Where a jump leaves a scope, Clang dispatches with a switch whose default is
/// unreachable, and so looks like a way out of every loop around it. A default
/// that ends the program becomes a check like any other.
static void dropFinalDefaults(Function &F, const LoopInfo &LI) {
  constexpr unsigned MaxCases = 32;
  for (BasicBlock *BB : to_vector(make_pointer_range(F))) {
    auto *Switch = dyn_cast<SwitchInst>(BB->getTerminator());
    if (!Switch || !LI.getLoopFor(BB) || !Switch->getNumCases() ||
        !isa<UnreachableInst>(Switch->getDefaultDest()->getTerminator()))
      continue;
    if (!Switch->defaultDestUnreachable()) {
      if (Switch->getNumCases() > MaxCases)
        continue;
      testForDefault(*Switch);
    }
    Switch->getDefaultDest()->removePredecessor(Switch->getParent());
    Switch->setDefaultDest(Switch->case_begin()->getCaseSuccessor());
    Switch->setMetadata(LLVMContext::MD_prof, nullptr);
    Switch->removeCase(Switch->case_begin());
  }
  EliminateUnreachableBlocks(F, nullptr, /*KeepOneInputPHIs=*/true);
}

/// Where the guard of a last inner loop is also the test of the loop around it,
/// LLVM leaves through the guard. This makes the latch the way out again.
static bool restoreLatchTest(Loop &L, const DominatorTree &DT) {
  BasicBlock *Exiting = L.getExitingBlock(), *Exit = L.getExitBlock(),
             *Latch = L.getLoopLatch();
  if (L.isInnermost() || !Exiting || !Exit || !Latch || Exiting == Latch ||
      !DT.dominates(Exiting, Latch))
    return false;
  auto *Guard = dyn_cast<BranchInst>(Exiting->getTerminator());
  if (!Guard || any_of(L.getHeader()->phis(), [&](PHINode &Phi) {
        return !DT.dominates(Phi.getIncomingValueForBlock(Latch), Guard);
      }))
    return false;

  BasicBlock *Last =
      BasicBlock::Create(Exit->getContext(), "", Exit->getParent(), Exit);
  Instruction *Test = IRBuilder<>(Last).Insert(Guard->clone());
  Test->copyMetadata(*Latch->getTerminator());
  Test->setSuccessor(Guard->getSuccessor(0) == Exit, L.getHeader());
  Guard->replaceSuccessorWith(Exit, Last);
  Latch->getTerminator()->replaceSuccessorWith(L.getHeader(), Last);
  Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  Exit->replacePhiUsesWith(Exiting, Last);
  L.getHeader()->replacePhiUsesWith(Latch, Last);
  return true;
}

static void restoreLatchTests(Function &F, FunctionAnalysisManager &FAM) {
  // A test that is known to pass is no way out.
  removeUnreachableBlocks(F);
  auto Restore = [&](Loop *L) {
    return restoreLatchTest(*L, FAM.getResult<DominatorTreeAnalysis>(F));
  };
  do {
    FAM.invalidate(F, PreservedAnalyses::none());
    FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
  } while (
      any_of(FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder(), Restore));
  LCSSAPass().run(F, FAM);
}

/// C lets us assume that a loop without effects ends, but LLVM does not carry
/// that over to the function around it.
static void noteThatHelperReturns(Function &F, const LoopInfo &LI) {
  if (F.doesNotAccessMemory() && F.doesNotRecurse() &&
      !mayContainIrreducibleControl(F, &LI) &&
      all_of(LI.getLoopsInPreorder(), isMustProgress) &&
      all_of(instructions(F), std::mem_fn(&Instruction::willReturn)))
    F.setWillReturn();
}

void offload::exposeLoops(Function &F, FunctionAnalysisManager &FAM) {
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  if (LI.empty())
    return;
  noteThatHelperReturns(F, LI);
  dropFinalDefaults(F, LI);
  restoreLatchTests(F, FAM);
  separateSums(FAM.getResult<LoopAnalysis>(F));
  F.renumberBlocks();
  FAM.invalidate(F, PreservedAnalyses::none());
}

namespace {
/// Finds the functions that do nothing but compute.
class HelperSizes {
public:
  /// The size of \p Call with all inlined; past the limit if it is no helper.
  uint64_t of(const CallBase &Call);

private:
  DenseMap<const Function *, uint64_t> Sizes;
};
} // namespace

uint64_t HelperSizes::of(const CallBase &Call) {
  constexpr uint64_t TooLarge = MaxHelperSize + 1;
  const Function *Callee = Call.getCalledFunction();
  if (Callee && (Callee->isIntrinsic() || Call.doesNotAccessMemory()))
    return 1;
  if (!Callee || !Callee->hasExactDefinition() || Callee->hasOptNone())
    return TooLarge;
  // A recursive call finds this entry.
  if (auto [Known, IsNew] = Sizes.try_emplace(Callee, TooLarge); !IsNew)
    return Known->second;
  uint64_t Size = 0;
  for (const Instruction &I : instructions(*Callee)) {
    const auto *Inner = dyn_cast<CallBase>(&I);
    Size += Inner ? of(*Inner) : I.isVolatile() || I.isAtomic() ? TooLarge : 1;
  }
  return Sizes[Callee] = std::min(Size, TooLarge);
}

/// Whether \p Call may become a call of a __device__ function, or its callee be
/// worth kernels of its own, so that the source's `noinline` should stand.
static bool staysApart(const CallBase &Call, FunctionAnalysisManager &FAM) {
  Function &Callee = *Call.getCalledFunction();
  if (Callee.isDeclaration())
    return true;
  bool UsesMemory =
      any_of(Callee.getFunctionType()->subtypes(), IsaPred<PointerType>) ||
      any_of(instructions(Callee), [](const Instruction &I) {
        const auto *Local = dyn_cast<AllocaInst>(&I);
        return any_of(I.operands(), IsaPred<GlobalVariable>) ||
               (Local && !Local->isStaticAlloca());
      });
  return !UsesMemory || (Callee.hasFnAttribute(Attribute::NoInline) &&
                         !FAM.getResult<LoopAnalysis>(Callee).empty());
}

PreservedAnalyses InlineHelpersPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  FunctionAnalysisManager &FAM =
      MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  HelperSizes Sizes;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone())
      continue;
    for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
      SmallVector<CallBase *> Calls;
      uint64_t Size = 0;
      for (BasicBlock *BB : L->blocks())
        for (Instruction &I : *BB)
          if (auto *Call = dyn_cast<CallBase>(&I)) {
            Calls.push_back(Call);
            Size += Sizes.of(*Call);
          }
      for (CallBase *Call : Calls)
        if (Size <= MaxHelperSize && !staysApart(*Call, FAM))
          Call->addFnAttr(Attribute::AlwaysInline);
    }
  }
  return PreservedAnalyses::all();
}
