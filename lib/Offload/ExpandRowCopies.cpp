// Turns the memcpy or memset of a row into a loop, so that a kernel can do all
// the rows at once:
//
//   for (i = 0; i < n; i++)                for (i = 0; i < n; i++)
//     memcpy(old[i], u[i], 8 * m);    =>     for (j = 0; j < m; j++)
//                                              old[i][j] = u[i][j];

#include "vmcc/Offload/Offload.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace vmcc;

/// The widest word that the length and both addresses allow.
static Align getWordSize(const MemIntrinsic &Block) {
  constexpr unsigned MaxBits = 3;
  KnownBits Length = computeKnownBits(Block.getLength(), Block.getDataLayout());
  Align Word(1 << std::min(Length.countMinTrailingZeros(), MaxBits));
  Word = std::min(Word, Block.getDestAlign().valueOrOne());
  if (const auto *Copy = dyn_cast<MemCpyInst>(&Block))
    Word = std::min(Word, Copy->getSourceAlign().valueOrOne());
  return Word;
}

static bool isDeclaredIn(const Value &Object, const Loop &L) {
  const auto *Array = dyn_cast<AllocaInst>(&Object);
  return Array && (L.contains(Array) || any_of(Array->users(), [&](auto *U) {
                     return isa<LifetimeIntrinsic>(U) &&
                            L.contains(cast<Instruction>(U));
                   }));
}

/// Whether \p Block is all that keeps \p L, its innermost loop, from being a
/// kernel over rows, or one whose threads fill an array of their own.
static bool isRowCopy(const MemIntrinsic &Block, const Loop &L) {
  // A short one is a struct, which is copied piece by piece.
  constexpr uint64_t MinBytes = 257;
  const auto *Length = dyn_cast<ConstantInt>(Block.getLength());
  if (Block.isVolatile() || (Length && Length->getZExtValue() < MinBytes) ||
      !(isa<MemCpyInst>(Block) ||
        (isa<MemSetInst>(Block) && isa<ConstantInt>(Block.getArgOperand(1)))))
    return false;
  // Pointers that a time loop swaps are no rows.
  bool IsRow = L.isInnermost() && !L.isLoopInvariant(Block.getRawDest()) &&
               !isa<PHINode>(Block.getRawDest());
  if (getWordSize(Block) < 4 ||
      !(IsRow || isDeclaredIn(*getUnderlyingObject(Block.getRawDest()), L)))
    return false;
  return all_of(L.blocks(), [](const BasicBlock *BB) {
    return all_of(*BB, [](const Instruction &I) {
      return !isa<CallBase>(I) || isa<IntrinsicInst>(I);
    });
  });
}

static void expand(MemIntrinsic &Block) {
  Align Word = getWordSize(Block);
  IRBuilder<> B(&Block);
  IntegerType *T = B.getIntNTy(8 * Word.value());
  Value *Count = B.CreateLShr(B.CreateZExt(Block.getLength(), B.getInt64Ty()),
                              Log2(Word), "", /*isExact=*/true);
  Instruction *Guarded = SplitBlockAndInsertIfThen(
      B.CreateICmpSGT(Count, B.getInt64(0)), &Block, /*Unreachable=*/false);
  auto [Body, Index] =
      SplitBlockAndInsertSimpleForLoop(Count, Guarded->getIterator());
  // Without a location, the loop stays out of the report.
  for (BasicBlock *BB : {Body->getParent(), Body->getParent()->getPrevNode()})
    for (Instruction &I : *BB)
      I.setDebugLoc({});

  B.SetInsertPoint(Body);
  B.SetCurrentDebugLocation(Block.getDebugLoc());
  Value *Source = Block.getArgOperand(1);
  if (auto *Byte = dyn_cast<ConstantInt>(Source))
    Source = B.getInt(APInt::getSplat(T->getBitWidth(), Byte->getValue()));
  else
    Source =
        B.CreateAlignedLoad(T, B.CreateInBoundsGEP(T, Source, Index), Word);
  B.CreateAlignedStore(Source,
                       B.CreateInBoundsGEP(T, Block.getRawDest(), Index), Word);
  Block.eraseFromParent();
}

PreservedAnalyses ExpandRowCopiesPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  SmallVector<MemIntrinsic *> Copies;
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  for (BasicBlock &BB : F)
    if (const Loop *L = LI.getLoopFor(&BB))
      for (Instruction &I : BB)
        if (auto *Block = dyn_cast<MemIntrinsic>(&I);
            Block && isRowCopy(*Block, *L))
          Copies.push_back(Block);
  for (MemIntrinsic *Block : Copies)
    expand(*Block);
  return Copies.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
