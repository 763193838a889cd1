// A copy of a kernel's body, to be cut down to one part of its work.

#include "Piece.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace vmcc::offload;

Piece::Piece(Function &Body, ArrayRef<Type *> Own, FunctionAnalysisManager &FAM)
    : Inherited(Body.arg_size()), FAM(FAM) {
  SmallVector<Type *> Types(Body.getFunctionType()->params());
  append_range(Types, Own);
  Code = Function::Create(FunctionType::get(Body.getReturnType(), Types, false),
                          GlobalValue::ExternalLinkage, "", Body.getParent());
  Code->setAttributes(Body.getAttributes());
  // Another piece runs any loop that this one has no use for.
  Code->setMustProgress();
  for (auto [Original, Copy] : zip_first(Body.args(), Code->args())) {
    Copy.setName(Original.getName());
    Copies[&Original] = &Copy;
  }
  for (BasicBlock &BB : Body)
    Copies[&BB] = CloneBasicBlock(&BB, Copies, "", Code);
  for (Instruction &I : instructions(*Code))
    RemapInstruction(&I, Copies, RF_NoModuleLevelChanges);
}

Piece::~Piece() {
  if (!Code)
    return;
  FAM.clear(*Code, "");
  Code->eraseFromParent();
}

void Piece::eraseEffects(function_ref<bool(const Instruction &)> Stays) {
  auto IsPrivate = [](Instruction &Update) {
    SmallVector<const Value *> Objects;
    if (auto *Store = dyn_cast<StoreInst>(&Update))
      getUnderlyingObjects(Store->getPointerOperand(), Objects,
                           /*LI=*/nullptr, /*MaxLookup=*/0);
    return any_of(Objects, IsaPred<AllocaInst>);
  };
  for (Instruction &I : make_early_inc_range(instructions(*Code)))
    if (isa<StoreInst, AtomicRMWInst>(I) && !IsPrivate(I) &&
        !(Stays && Stays(I)))
      I.eraseFromParent();
}

void Piece::allowOverflow(Instruction &Sum) {
  SmallSetVector<Instruction *, 8> Affected;
  Affected.insert(&Sum);
  for (size_t Index = 0; Index < Affected.size(); ++Index) {
    Instruction *I = Affected[Index];
    if (I->getType()->isIntegerTy())
      I->dropPoisonGeneratingAnnotations();
    for (User *U : I->users())
      Affected.insert(cast<Instruction>(U));
  }
}

Instruction *Piece::startAfresh() {
  LLVMContext &Context = Code->getContext();
  return ReturnInst::Create(
      Context, BasicBlock::Create(Context, "", Code, &Code->getEntryBlock()));
}

Value *Piece::hoist(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent()->isEntryBlock())
    return V;
  for (Value *Operand : I->operands())
    hoist(Operand);
  I->moveBefore(Code->getEntryBlock().getTerminator()->getIterator());
  return V;
}

void Piece::handOut(ArrayRef<Instruction *> Values, unsigned First) {
  for (auto [Index, V] : enumerate(Values)) {
    Instruction *Copy = copyOf(V);
    new StoreInst(Copy, own(First + Index), *Copy->getInsertionPointAfterDef());
    Copy->setName("");
  }
}

void Piece::takeIn(ArrayRef<Instruction *> Values, unsigned First) {
  for (auto [Index, V] : enumerate(Values)) {
    Instruction *Copy = copyOf(V);
    Copy->replaceAllUsesWith(new LoadInst(Copy->getType(), own(First + Index),
                                          "",
                                          *Copy->getInsertionPointAfterDef()));
  }
}

bool Piece::readsEarlierStore(const BasicBlock *Until) const {
  AAResults &AA = FAM.getResult<AAManager>(*Code);
  SmallVector<Instruction *> Stores;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(Code)) {
    if (Until && !isPotentiallyReachable(BB, Until))
      continue;
    for (Instruction &I : *BB) {
      auto Feeds = [&](Instruction *Store) {
        return isModSet(AA.getModRefInfo(Store, MemoryLocation::get(&I))) &&
               isPotentiallyReachable(Store, &I);
      };
      if (isa<LoadInst>(I) && any_of(Stores, Feeds))
        return true;
      if (I.mayWriteToMemory())
        Stores.push_back(&I);
    }
  }
  return false;
}

bool Piece::onlyComputes() const {
  return all_of(instructions(*Code), [](const Instruction &I) {
    if (isa<CallInst>(I))
      return isa<MinMaxIntrinsic, AssumeInst>(I);
    return isa<StoreInst, PHINode>(I) || I.isTerminator() ||
           (!isa<LoadInst>(I) && isSafeToSpeculativelyExecute(&I));
  });
}

Function &Piece::simplify() {
  removeUnreachableBlocks(*Code);
  simplifyKernel(*Code, FAM);
  return *Code;
}
