// Gives a thread an array in place of an iteration's block, where that is
// small:
//
//   for (i ...) {                     if (8 * m <= sizeof v)
//     double *v = malloc(8 * m);        for (i ...) {
//     ...                          =>     double v[2048];
//     free(v);                            ...
//   }                                   }
//
// The host keeps its malloc, since its stack may have no room.

#include "HeapScratch.h"

#include "DeviceCode.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr Align MallocAlignment = Align::Constant<16>();

static bool callsLibrary(const User &U, StringRef Name, unsigned Arguments) {
  const auto *Call = dyn_cast<CallInst>(&U);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && Callee->getName() == Name &&
         Call->arg_size() == Arguments && !Call->isNoBuiltin();
}

static bool isAllocation(const Instruction &I) {
  return (callsLibrary(I, "malloc", 1) || callsLibrary(I, "calloc", 2)) &&
         I.getType()->isPointerTy() &&
         all_of(cast<CallInst>(I).args(),
                [](const Value *V) { return V->getType()->isIntegerTy(64); });
}

static bool isFree(const User &U) { return callsLibrary(U, "free", 1); }

/// Whether the address of \p Block goes nowhere that could outlive an
/// iteration of \p L.
static bool isConfined(CallInst &Block, const Loop &L) {
  SmallSetVector<Instruction *, 8> Pointers;
  Pointers.insert(&Block);
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (Use &U : Pointers[Next]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      bool IsHarmless =
          isa<LoadInst, MemIntrinsic, GetElementPtrInst>(I) ||
          (isa<StoreInst>(I) && U.getOperandNo() == 1) ||
          (isa<ICmpInst>(I) && isa<ConstantPointerNull>(I->getOperand(1))) ||
          (isFree(*I) && U == &Block);
      if (!IsHarmless || !L.contains(I))
        return false;
      if (isa<GetElementPtrInst>(I))
        Pointers.insert(I);
    }
  return true;
}

/// The size of \p Block, if that is a constant.
static std::optional<uint64_t> getFixedSize(const CallInst &Block) {
  uint64_t Size = 1;
  for (const Value *Factor : Block.args()) {
    const auto *Fixed = dyn_cast<ConstantInt>(Factor);
    if (!Fixed)
      return std::nullopt;
    Size = SaturatingMultiply(Size, Fixed->getZExtValue());
  }
  return Size;
}

static uint64_t getRoom(const CallInst &Block, const HeapScratch &Scratch) {
  return alignTo(
      getFixedSize(Block).value_or(MaxPrivateBytes / Scratch.Blocks.size()),
      MallocAlignment);
}

/// None if one of them is unfit, or \p Root frees any other.
static SmallVector<CallInst *> findBlocks(const Loop &Root,
                                          const LoopInfo &LI) {
  SmallVector<CallInst *> Blocks;
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB) {
      if (isFree(I) && (!isa<CallInst>(I.getOperand(0)) ||
                        Root.isLoopInvariant(I.getOperand(0))))
        return {};
      if (!isAllocation(I))
        continue;
      auto *Call = cast<CallInst>(&I);
      if (!isConfined(*Call, *LI.getLoopFor(BB)) ||
          getFixedSize(*Call).value_or(0) > MaxPrivateBytes ||
          any_of(Call->args(),
                 [&](const Value *V) { return !Root.isLoopInvariant(V); }))
        return {};
      Blocks.push_back(Call);
    }
  return Blocks;
}

std::optional<HeapScratch> offload::findHeapScratch(const Loop &Root,
                                                    const LoopInfo &LI) {
  constexpr size_t MaxBlocks = 16;
  HeapScratch Found{findBlocks(Root, LI)};
  if (Found.Blocks.empty() || Found.Blocks.size() > MaxBlocks)
    return std::nullopt;
  return Found;
}

bool HeapScratch::goesAway(const Instruction &I) const {
  if (isa<ICmpInst>(I))
    return is_contained(Blocks, I.getOperand(0));
  return is_contained(Blocks, &I) || isFree(I) || isa<MemIntrinsic>(I);
}

static Value *emitSize(const CallInst &Block, IRBuilderBase &B) {
  Value *Size = Block.getArgOperand(0);
  return Block.arg_size() == 1 ? Size
                               : B.CreateMul(Size, Block.getArgOperand(1));
}

Value *offload::emitProviso(const HeapScratch &Scratch, IRBuilderBase &B) {
  SmallVector<Value *> Fit;
  for (const CallInst *Block : Scratch.Blocks) {
    Value *Room = B.getInt64(getRoom(*Block, Scratch));
    // Small factors also keep their product from wrapping around.
    for (Value *Factor : Block->args())
      Fit.push_back(B.CreateICmpULE(Factor, Room));
    Fit.push_back(B.CreateICmpULE(emitSize(*Block, B), Room));
  }
  Value *All = B.CreateAnd(Fit);
  return isa<Constant>(All) ? All : B.CreateFreeze(All);
}

void offload::moveToStack(const HeapScratch &Scratch,
                          ValueToValueMapTy &Copies) {
  for (const CallInst *Original : Scratch.Blocks) {
    auto *Block = cast<CallInst>(Copies[Original]);
    IRBuilder<> B(&Block->getFunction()->getEntryBlock().front());
    AllocaInst *Array = B.CreateAlloca(
        ArrayType::get(B.getInt8Ty(), getRoom(*Original, Scratch)));
    Array->setAlignment(MallocAlignment);
    for (User *U : make_early_inc_range(Block->users()))
      if (isFree(*U))
        cast<Instruction>(U)->eraseFromParent();
    B.SetInsertPoint(Block);
    B.CreateLifetimeStart(Array);
    if (Block->arg_size() == 2)
      B.CreateMemSet(Array, B.getInt8(0), emitSize(*Block, B), MallocAlignment);
    Block->replaceAllUsesWith(Array);
    Block->eraseFromParent();
  }
}
