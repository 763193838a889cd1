// Builds the body of a kernel from a copy of the nest:
//
//   1. Copy the slice; branches that it does not need skip ahead.
//   2. Make histogram updates atomic, and keep totals in the thread's memory
//      (OutlineTotals.cpp).
//   3. Turn each loop of the grid into its one iteration for this thread
//      (OutlineGrid.cpp).
//   4. Turn what is left of the host's values into parameters
//      (OutlineImports.cpp).

#include "DeviceCode.h"
#include "OutlineSchedule.h"
#include "Schedule.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

void offload::nameAfter(Value &Copy, Value &Original, const Namer &Names) {
  std::string Name = Names.variableOf(Original);
  Copy.setName(Name.empty() ? "" : Name + ".");
}

void offload::describePrivateArray(AllocaInst &Copy, AllocaInst &Original) {
  if (SourceTypes Types = Namer::pointeesOf(Original); !Types.empty())
    Copy.setMetadata(ElementTypeMetadata, Types.front());
}

Value *BodyBuilder::addArgument(Type *T) {
  return Out.Own.emplace_back(std::make_unique<Argument>(T)).get();
}

void BodyBuilder::copyNest() {
  Body = Function::Create(FunctionType::get(B.getVoidTy(), false),
                          GlobalValue::ExternalLinkage, "", Context.DeviceCode);
  BasicBlock *Entry = BasicBlock::Create(B.getContext(), "", Body);
  Copies[Root.getLoopPreheader()] = Entry;
  for (BasicBlock *BB : Nest.flow().blocks())
    Copies[BB] = CloneBasicBlock(BB, Copies, "", Body);
  BasicBlock *Exit = BasicBlock::Create(B.getContext(), "", Body);
  Copies[Root.getExitBlock()] = Exit;
  ReturnInst::Create(B.getContext(), Exit);
  B.SetInsertPoint(BranchInst::Create(copyOf(Root.getHeader()), Entry));
  copyPrivateArrays();

  for (BasicBlock *BB : Nest.flow().blocks()) {
    copyOf(BB)->setName("");
    for (Instruction &I : *BB) {
      Instruction *Copy = copyOf(&I);
      nameAfter(*Copy, I, Context.Names);
      Copy->dropDbgRecords();
      Copy->dropUnknownNonDebugMetadata();
      RemapInstruction(Copy, Copies,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    }
  }
}

void BodyBuilder::copyPrivateArrays() {
  for (const Access &A : Nest.accesses()) {
    auto *Array = dyn_cast<AllocaInst>(Nest.symbols()[A.Base].V);
    if (!A.PrivateTo || Copies.count(Array) || !Plan.Part.contains(A.I))
      continue;
    Type *T = Array->getAllocatedType();
    AllocaInst *Copy =
        Array->isStaticAlloca()
            ? B.CreateAlloca(T, Array->getArraySize())
            : B.CreateAlloca(ArrayType::get(T, getCapacity(*Array, Nest)));
    nameAfter(*Copy, *Array, Context.Names);
    describePrivateArray(*Copy, *Array);
    Copies[Array] = Copy;
  }
}

void BodyBuilder::pruneToSlice() {
  PostDominatorTree After(*Body);
  SmallVector<std::pair<Instruction *, BasicBlock *>> Skips;
  for (BasicBlock *BB : Nest.flow().blocks())
    for (Instruction &I : *BB) {
      Instruction *Copy = copyOf(&I);
      if (Plan.Part.contains(&I))
        continue;
      bool IsShared = Plan.Claimed && is_contained(Plan.Claimed->Shares, &I);
      if (IsShared ||
          (Plan.Claimed && is_contained(Plan.Claimed->Claims, &I))) {
        // Whatever it is, only its size matters here.
        Type *Element = B.getIntNTy(8 * Nest.accessOf(I)->Size);
        B.SetInsertPoint(Copy);
        B.CreateAtomicRMW(AtomicRMWInst::Xchg, getLoadStorePointerOperand(Copy),
                          ConstantInt::get(Element, IsShared), MaybeAlign(),
                          AtomicOrdering::Monotonic);
      }
      if (I.isTerminator()) {
        if (I.getNumSuccessors() > 1)
          Skips.emplace_back(
              Copy, After.getNode(Copy->getParent())->getIDom()->getBlock());
        continue;
      }
      if (!I.getType()->isVoidTy())
        Copy->replaceAllUsesWith(Nest.space().invariantLoads().contains(&I)
                                     ? Context.Invariants.getInvariant(&I)
                                     : PoisonValue::get(I.getType()));
      Copy->eraseFromParent();
    }
  for (auto [Branch, Target] : Skips)
    ReplaceInstWithInst(Branch, BranchInst::Create(Target));
}

/// Computes \p Address again, from the table \p Parameter instead of \p Base.
Value *BodyBuilder::rebase(Value *Address, Value *Base, unsigned Parameter) {
  if (Address == Base) {
    // This stands for the parameter until there is one.
    Instruction *Table = B.Insert(new FreezeInst(Base));
    Tables[Table] = Parameter;
    return Table;
  }
  auto *Step = cast<GEPOperator>(Address);
  SmallVector<Value *> Indices(Step->indices());
  return B.CreateGEP(Step->getSourceElementType(),
                     rebase(Step->getPointerOperand(), Base, Parameter),
                     Indices);
}

void BodyBuilder::rebaseRowLoads() {
  for (auto [Index, A] : enumerate(Context.Plan.Arrays.arrays()))
    for (const Access *Row : A.Rows.Loads)
      if (Plan.Part.contains(Row->I)) {
        Instruction *Load = copyOf(Row->I);
        Value *Base = Context.Invariants.getInvariant(Nest.symbols()[A.Base].V);
        B.SetInsertPoint(Load);
        Load->setOperand(0, rebase(Load->getOperand(0), Base, Index));
      }
}

void BodyBuilder::makeUpdatesAtomic() {
  for (Instruction *Original : Plan.Stores) {
    if (!Context.Plan.Arrays.updatesHistogram(*Original))
      continue;
    auto *Store = cast<StoreInst>(copyOf(Original));
    auto *Sum = cast<BinaryOperator>(Store->getValueOperand());
    Value *Amount = Sum->getOperand(Sum->getOperand(0) == matchUpdate(*Store));
    bool IsFloat = Sum->getType()->isFloatingPointTy();
    B.SetInsertPoint(Store);
    if (!Sum->isCommutative())
      Amount = IsFloat ? B.CreateFNeg(Amount) : B.CreateNeg(Amount);
    B.CreateAtomicRMW(IsFloat ? AtomicRMWInst::FAdd : AtomicRMWInst::Add,
                      Store->getPointerOperand(), Amount, Store->getAlign(),
                      AtomicOrdering::Monotonic);
    Store->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(Sum);
  }
}

void BodyBuilder::removeDeadCode() {
  removeUnreachableBlocks(*Body);
  for (BasicBlock &BB : reverse(*Body))
    for (Instruction &I : make_early_inc_range(reverse(BB)))
      if (I.use_empty() && !I.isTerminator() &&
          !isa<StoreInst, AtomicRMWInst>(I)) {
        Tables.erase(&I);
        I.eraseFromParent();
      }
}

void BodyBuilder::run() {
  Out.Result.ChecksIndices = Plan.Claimed;
  addAxes();
  copyNest();
  pruneToSlice();
  rebaseRowLoads();
  makeUpdatesAtomic();
  keepTotals();
  keepScans();
  removeGridLoops();
  giveUpAtBailouts();
  removeDeadCode();
  assumeCounts();
  importHostValues();
  Out.Result.Body = Body;
}

/// Moves the draft into a function with all the arguments that a body has.
static Kernel finish(Draft &D, const Launcher &Target) {
  SmallVector<Type *> Types;
  for (const Parameter &P : Target.Parameters)
    Types.push_back(P.Type);
  for (const auto &Own : D.Own)
    Types.push_back(Own->getType());
  Function *Old = D.Result.Body;
  Function *Body =
      Function::Create(FunctionType::get(Old->getReturnType(), Types, false),
                       GlobalValue::ExternalLinkage, "", Old->getParent());
  Body->splice(Body->begin(), Old);
  Old->eraseFromParent();
  for (auto [Operand, Index] : D.ParameterUses)
    Operand->set(Body->getArg(Index));
  for (auto [Own, A] :
       zip(D.Own, drop_begin(Body->args(), Target.Parameters.size()))) {
    A.setName(Own->getName());
    Own->replaceAllUsesWith(&A);
  }
  D.Result.Body = Body;
  return std::move(D.Result);
}

void offload::outlineKernels(const OutlineContext &Context, Launcher &Target) {
  std::vector<Draft> Drafts(Context.Plan.Kernels.size());
  for (auto [Plan, Out] : zip(Context.Plan.Kernels, Drafts))
    BodyBuilder(Context, Plan, Out).run();
  if (Context.Plan.Reordered) {
    Draft Steps = outlineSchedule(Context, Drafts);
    Target.Steps = finish(Steps, Target).Body;
    Target.HasPersistentKernel =
        Context.Plan.Reordered->suitsPersistentKernel();
  }
  for (Draft &D : Drafts)
    Target.Kernels.push_back(finish(D, Target));
}
