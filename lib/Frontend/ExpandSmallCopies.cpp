// Clang makes a struct assignment a memcpy, and `= {0}` a memset. In a loop
// this pass turns a small one into loads and stores, which the dependence
// analysis can read and a vector machine runs as strided accesses. It also
// takes apart the odd-sized integer in which a struct such as a pixel is
// passed.

#include "vmcc/Frontend/Canonicalize.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;

static constexpr uint64_t MaxPieces = 32;
static constexpr uint64_t WordBytes = 8;

static bool expand(MemIntrinsic &Block) {
  auto *Copy = dyn_cast<MemTransferInst>(&Block);
  auto *Fill = dyn_cast<MemSetInst>(&Block);
  auto *Length = dyn_cast<ConstantInt>(Block.getLength());
  if (!Length || Block.isVolatile() ||
      !(Copy || (Fill && isa<ConstantInt>(Fill->getValue()))))
    return false;
  Align Piece = std::min(Block.getDestAlign().valueOrOne(), Align(WordBytes));
  if (Copy)
    Piece = std::min(Piece, Copy->getSourceAlign().valueOrOne());
  Piece = commonAlignment(Piece, Length->getZExtValue());
  uint64_t Count = Length->getZExtValue() / Piece.value();
  if (Count > MaxPieces)
    return false;

  IRBuilder<> B(&Block);
  IntegerType *Ty = B.getIntNTy(8 * Piece.value());
  auto At = [&](Value *Base, uint64_t Index) {
    return B.CreateConstInBoundsGEP1_64(Ty, Base, Index);
  };
  // All loads come first, so that this serves memmove too.
  SmallVector<Value *> Pieces;
  for (uint64_t Index = 0; Index < Count; ++Index)
    if (Copy)
      Pieces.push_back(
          B.CreateAlignedLoad(Ty, At(Copy->getRawSource(), Index), Piece));
    else
      Pieces.push_back(B.getInt(APInt::getSplat(
          Ty->getBitWidth(), cast<ConstantInt>(Fill->getValue())->getValue())));
  for (auto [Index, V] : enumerate(Pieces))
    B.CreateAlignedStore(V, At(Block.getRawDest(), Index), Piece);
  Block.eraseFromParent();
  return true;
}

static bool splitOddAccess(Instruction &Access) {
  auto *Whole = dyn_cast<IntegerType>(getLoadStoreType(&Access));
  unsigned Bytes = Whole ? Whole->getBitWidth() / 8 : 0;
  if (!Whole || Whole->getBitWidth() % 8 || Bytes > WordBytes ||
      isPowerOf2_32(Bytes) || Access.isVolatile() || Access.isAtomic())
    return false;
  Align Piece = commonAlignment(getLoadStoreAlignment(&Access), Bytes);
  IRBuilder<> B(&Access);
  IntegerType *Ty = B.getIntNTy(8 * Piece.value());
  Value *Loaded = ConstantInt::get(Whole, 0);
  for (uint64_t Offset = 0; Offset < Bytes; Offset += Piece.value()) {
    Value *At = B.CreateInBoundsPtrAdd(getLoadStorePointerOperand(&Access),
                                       B.getInt64(Offset));
    // Both targets have the lowest byte first.
    if (isa<StoreInst>(Access))
      B.CreateAlignedStore(
          B.CreateTrunc(B.CreateLShr(Access.getOperand(0), 8 * Offset), Ty), At,
          Piece);
    else
      Loaded = B.CreateOr(
          B.CreateShl(B.CreateZExt(B.CreateAlignedLoad(Ty, At, Piece), Whole),
                      8 * Offset),
          Loaded);
  }
  if (isa<LoadInst>(Access))
    Access.replaceAllUsesWith(Loaded);
  Access.eraseFromParent();
  return true;
}

PreservedAnalyses ExpandSmallCopiesPass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!LI.getLoopFor(I.getParent()))
      continue;
    if (auto *Block = dyn_cast<MemIntrinsic>(&I))
      Changed |= expand(*Block);
    else if (isa<LoadInst, StoreInst>(I))
      Changed |= splitOddAccess(I);
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
