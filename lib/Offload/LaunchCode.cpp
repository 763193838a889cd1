// The host's code in front of an offloaded nest:
//
//   if (work >= VmccMinimumWork && checks && launcher(...))
//     results = ...;
//   else
//     the nest, as it was;

#include "LaunchCode.h"

#include "OutlineSchedule.h"
#include "TotalHomes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static AllocaInst *createLocal(Function &F, Type *T) {
  return IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(T);
}

/// An instruction of its own for \p V, which may be a constant.
static Instruction *mark(IRBuilderBase &B, Value *V) {
  return B.Insert(new FreezeInst(V));
}

static Value *storeRanges(IRBuilderBase &B, ArrayRef<Value *> Ends) {
  Value *Ranges = createLocal(*B.GetInsertBlock()->getParent(),
                              ArrayType::get(B.getInt64Ty(), Ends.size()));
  for (auto [Index, End] : enumerate(Ends))
    B.CreateStore(End, B.CreateConstGEP1_64(B.getInt64Ty(), Ranges, Index));
  return Ranges;
}

static CallInst *callLauncher(IRBuilderBase &B, const Launcher &Target,
                              ArrayRef<Value *> Arguments) {
  CallInst *Call = callRuntime(B, Target.symbol(), Arguments, B.getInt32Ty());
  // The C side has `bool`, `signed char` and `short`.
  for (auto [Index, Argument] : enumerate(Arguments))
    if (Type *T = Argument->getType();
        T->isIntegerTy() && T->getIntegerBitWidth() < 32)
      Call->addParamAttr(Index,
                         T->isIntegerTy(1) ? Attribute::ZExt : Attribute::SExt);
  return Call;
}

PendingLaunch offload::emitLaunch(NestPlan &Plan, Launcher &Target,
                                  Module &DeviceCode,
                                  const SourceNames &Names) {
  const NestModel &Nest = *Plan.Nest;
  Loop &Root = Nest.root();
  Function &F = *Root.getHeader()->getParent();
  IRBuilder<> B(Root.getLoopPreheader()->getTerminator());
  B.SetCurrentDebugLocation(Root.getStartLoc());
  Instruction *Start = mark(B, B.getTrue());
  Expander Invariants(Nest.space(), *Start);
  ExtentEmitter Extents(Nest, Invariants, B);

  Namer Variables(Root, Names);
  ParameterList Parameters(Target, Variables);
  for (const Array &A : Plan.Arrays.arrays())
    Parameters.addArray(A, Invariants.getInvariant(Nest.symbols()[A.Base].V),
                        describeUse(Nest, A, Plan.Checks, Plan.Bailouts), Nest);

  Value *Work = Extents.emitWork();
  Instruction *IsLarge = mark(B, isWorthAsking(B, Work));
  Instruction *Passes = mark(B, Plan.Checks.emit(B, Invariants));
  outlineKernels(
      {Plan, Variables, Parameters, B, Invariants, Extents, DeviceCode},
      Target);

  SmallVector<Value *> Arguments, Ends;
  copy_if(Parameters.values(), std::back_inserter(Arguments), identity());
  for (const Array &A : Plan.Arrays.arrays())
    Extents.emitRanges(A, Ends);
  append_values(Arguments, storeRanges(B, Ends), Work);
  if (Plan.Reordered)
    append_range(Arguments, emitScheduleSize(*Plan.Reordered, Invariants, B));
  SmallVector<std::pair<const PlannedTotal *, AllocaInst *>> Homes;
  for (const KernelPlan &Kernel : Plan.Kernels)
    for (const PlannedTotal &T : Kernel.Totals) {
      Homes.emplace_back(&T, createLocal(F, T.Initial->getType()));
      Arguments.push_back(Homes.back().second);
    }
  CallInst *Call = callLauncher(B, Target, Arguments);
  Instruction *HasRun = mark(B, B.CreateIsNotNull(Call));

  DenseMap<PHINode *, Value *> Results;
  for (auto [T, Home] : Homes)
    for (PHINode *Phi : T->Results)
      Results[Phi] = B.CreateLoad(Phi->getType(), Home);
  if (Plan.Homes)
    for (PHINode *Phi : Plan.Results)
      Results[Phi] = B.CreateLoad(Phi->getType(), Plan.Homes->homeOf(*Phi));
  SCEVExpander Formulas(Nest.analyses().SE, "last");
  for (auto [Phi, Formula] : Plan.Formulas)
    Results[Phi] = mark(
        B, Formulas.expandCodeFor(Formula, Phi->getType(), B.GetInsertPoint()));
  return {{&Target, Call, IsLarge},
          Passes,
          HasRun,
          mark(B, B.getTrue()),
          Root.getExitBlock(),
          std::move(Results)};
}

static void endHostRun(Value *WasDeclined, BasicBlock &Exit) {
  IRBuilder<> B(SplitBlockAndInsertIfThen(WasDeclined, Exit.getFirstNonPHIIt(),
                                          /*Unreachable=*/false));
  callRuntime(B, "vmccEndHostRun");
}

/// This leaves the nest's own blocks dead.
static void fallBackToSource(const PendingLaunch &Launch,
                             PHINode &WasDeclined) {
  BasicBlock *Host = WasDeclined.getParent(), *Entry = Launch.SourceEntry;
  FoldSingleEntryPHINodes(Entry);
  IRBuilder<> B(Entry, Entry->begin());
  PHINode *Either = B.CreatePHI(B.getInt1Ty(), 2);
  Either->addIncoming(B.getFalse(), Entry->getSinglePredecessor());
  Either->addIncoming(&WasDeclined, Host);
  Host->getSingleSuccessor()->removePredecessor(Host,
                                                /*KeepOneInputPHIs=*/true);
  Host->getTerminator()->setSuccessor(0, Entry);
  for (BasicBlock *Exit : Launch.SourceExits)
    endHostRun(Either, *Exit);
}

void offload::connectLaunch(const PendingLaunch &Launch) {
  BasicBlock *Host = Launch.End->getParent()->splitBasicBlock(Launch.End);
  IRBuilder<> B(Launch.End);
  PHINode *WasDeclined = B.CreatePHI(B.getInt1Ty(), 3);
  for (Instruction *GoesOn :
       {Launch.Site.IsLarge, Launch.Passes, Launch.HasRun}) {
    BasicBlock *Stage = GoesOn->getParent();
    BasicBlock *Next = Stage->splitBasicBlock(GoesOn->getNextNode());
    ReplaceInstWithInst(Stage->getTerminator(),
                        BranchInst::Create(Next, Host, GoesOn));
    WasDeclined->addIncoming(B.getInt1(GoesOn == Launch.HasRun), Stage);
  }
  BasicBlock *Done =
      Launch.HasRun->getParent()->getTerminator()->getSuccessor(0);

  BasicBlock *Exit = Launch.Exit;
  BasicBlock *Join = Exit->splitBasicBlock(Exit->getFirstNonPHIIt());
  Done->getTerminator()->setSuccessor(0, Join);
  B.SetInsertPoint(Join->begin());
  for (PHINode &Phi : Exit->phis()) {
    if (Phi.use_empty())
      continue;
    Value *Result = Launch.Results.lookup(&Phi);
    PHINode *Either = B.CreatePHI(Phi.getType(), 2);
    Phi.replaceAllUsesWith(Either);
    Either->addIncoming(&Phi, Exit);
    Either->addIncoming(Result ? Result : Phi.getIncomingValue(0), Done);
  }
  if (Launch.SourceEntry)
    fallBackToSource(Launch, *WasDeclined);
  else
    endHostRun(WasDeclined, *Exit);
}
