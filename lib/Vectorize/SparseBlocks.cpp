// Finds the blocks worth compressing, and emits each in both forms.

#include "SparseBlocks.h"

#include "Operations.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace vmcc;

/// Counting the lanes stalls a strip for about a chime, and a block must cost
/// enough more for that not to matter when the mask is dense.
static constexpr unsigned MinChimes = 8;

/// What an indexed access costs, in chimes of its own length.
static constexpr unsigned IndexedAccessChimes = 2;

static Instruction *getPlainInstruction(const Step &S, const StripPlan &Plan) {
  Instruction *I = S.instruction();
  const Access *A = I ? Plan.Nest.accessOf(*I) : nullptr;
  if (!I || isa<PHINode>(I) || Plan.recurrenceOf(I) || (A && A->PrivateTo) ||
      I->getType()->isIntegerTy(1) || Plan.SunkStores.contains(I) ||
      lacksVectorForm(*I) || Plan.SharesWith.contains(I) ||
      is_contained(make_second_range(Plan.SharesWith), I) ||
      isa<ExtractValueInst>(I))
    return nullptr;
  return I;
}

/// Whether the lanes that run \p BB are settled while \p Remaining is to come.
/// Arithmetic needs no mask, and so may be scheduled ahead of its own.
static bool areLanesKnown(BasicBlock &BB, ArrayRef<Step> Remaining,
                          const StripPlan &Plan) {
  auto IsCut = [](const Step &S) { return S.Operations.empty(); };
  auto IsMade = [&](Instruction *Input) {
    return Plan.Live.contains(Input) && none_of(Remaining, [&](const Step &S) {
             return is_contained(S.Operations, Plan.operationOf(*Input));
           });
  };
  return none_of(Remaining, IsCut) && all_of(Plan.inputsOf(0, BB), IsMade);
}

/// The values that the rest of the strip, or the code after it, uses.
static SmallPtrSet<const Value *, 16>
findUsedOutside(ArrayRef<Instruction *> Members, const StripPlan &Plan) {
  SmallPtrSet<const Value *, 16> Used(from_range, Plan.Results);
  for (const Recurrence &R : Plan.Recurrences)
    Used.insert(R.Value.Next);
  for (BasicBlock *BB : Plan.Nest.flow().blocks())
    for (Instruction &I : *BB)
      if (Plan.Live.contains(&I) && !is_contained(Members, &I))
        Used.insert_range(Plan.inputsOf(I));
  return Used;
}

std::optional<SparseBlock> vmcc::findSparseBlock(ArrayRef<Step> Steps,
                                                 const StripPlan &Plan) {
  SparseBlock Block;
  std::array<unsigned, NumUnits> Busy = {};
  unsigned MathChimes = 0;
  for (const Step &S : Steps) {
    Instruction *I = getPlainInstruction(S, Plan);
    if (!I || !Plan.isMasked(*I->getParent()) ||
        (!Block.Instructions.empty() &&
         I->getParent() != Block.Instructions.front()->getParent()))
      break;
    Block.Instructions.push_back(I);
    if (!Plan.Varying.contains(I))
      continue;
    if (getMathFunction(*I))
      MathChimes += VectorMathChimes;
    else if (std::optional<Unit> RunsOn = getUnit(*I))
      ++Busy[unsigned(*RunsOn)];
  }
  unsigned Masked = *max_element(Busy) + MathChimes;
  if (Masked < MinChimes ||
      !areLanesKnown(*Block.Instructions.front()->getParent(), Steps, Plan))
    return std::nullopt;

  // Each value that enters or leaves takes a chime of full length.
  SmallPtrSet<Instruction *, 8> Crossing;
  SmallPtrSet<const Value *, 16> Used =
      findUsedOutside(Block.Instructions, Plan);
  for (Instruction *I : Block.Instructions) {
    for (Value *Operand : I->operands())
      if (auto *Input = dyn_cast<Instruction>(Operand);
          Plan.Varying.contains(Input) && Plan.Live.contains(Input) &&
          !is_contained(Block.Instructions, Input))
        Crossing.insert(Input);
    if (Used.contains(I))
      Block.Outputs.push_back(I);
  }
  unsigned Fixed = 1 + Crossing.size() + Block.Outputs.size();
  Busy[unsigned(Unit::Memory)] += Block.Outputs.size();
  Busy[unsigned(Unit::Memory)] *= IndexedAccessChimes;
  if (Masked < 2 * Fixed)
    return std::nullopt;
  Block.BreakEvenSixteenths =
      16 * (Masked - Fixed) / (*max_element(Busy) + MathChimes);
  return Block;
}

bool vmcc::hasSparseBlock(const StripPlan &Plan) {
  for (ArrayRef<Step> Steps = Plan.Steps; !Steps.empty();
       Steps = Steps.drop_front())
    if (findSparseBlock(Steps, Plan))
      return true;
  return false;
}

static SmallVector<Value *> emitMasked(const SparseBlock &Block,
                                       BodyEmitter &Body) {
  for (Instruction *I : Block.Instructions)
    Body.emit(I);
  SmallVector<Value *> Outputs;
  for (Instruction *I : Block.Outputs)
    Outputs.push_back(Body.get(I));
  return Outputs;
}

static SmallVector<Value *> emitCompressed(const SparseBlock &Block,
                                           Value *Mask, Value *Count,
                                           EmitContext &Context,
                                           BodyEmitter &Body) {
  VectorBuilder &B = Context.B;
  Value *WholeLength = B.Length;
  Value *Lanes = B.compress(B.lanes(), Mask);
  BodyEmitter Packed(Body, *Block.Instructions.front()->getParent(), Lanes);
  Packed.Fetch = [&](Value *V) {
    SaveAndRestore Whole(B.Length, WholeLength);
    Value *Spread = Body.get(V);
    return B.isVector(Spread) ? B.compress(Spread, Mask) : Spread;
  };

  B.Length = Count;
  SmallVector<Value *> Outputs = emitMasked(Block, Packed);
  for (Value *&V : Outputs) {
    if (!B.isVector(V))
      continue;
    Type *Ty = V->getType()->getScalarType();
    Align Size(B.GetInsertBlock()->getDataLayout().getTypeStoreSize(Ty));
    Value *Scratch =
        B.createScratch(Size.value() * Context.Plan.MaxLength, "spread");
    B.store(V, {B.CreateGEP(Ty, Scratch, Lanes)}, nullptr, Size);
    SaveAndRestore Whole(B.Length, WholeLength);
    V = B.load(Ty, {Scratch, B.getInt64(Size.value())}, Mask, Size);
  }
  B.Length = WholeLength;
  return Outputs;
}

void vmcc::emitSparseBlock(const SparseBlock &Block, EmitContext &Context,
                           BodyEmitter &Body) {
  VectorBuilder &B = Context.B;
  Context.locate(Block.Instructions.front()->getDebugLoc());
  Value *Mask = B.splat(Body.lanesIn(*Block.Instructions.front()->getParent()));
  Value *Count = B.countOnes(Mask);
  Value *IsSparse = B.CreateICmpULE(
      B.CreateShl(Count, 4),
      B.CreateMul(B.Length, B.getInt64(Block.BreakEvenSixteenths)));
  BasicBlock *Join = B.createBlock("either.done");
  BasicBlock *Sparse = B.createBlock("sparse");
  BasicBlock *Dense = B.createBlock("dense");
  B.CreateCondBr(IsSparse, Sparse, Dense);

  B.SetInsertPoint(Sparse);
  SmallVector<Value *> IfSparse =
      emitCompressed(Block, Mask, Count, Context, Body);
  Sparse = B.CreateBr(Join)->getParent();
  B.SetInsertPoint(Dense);
  SmallVector<Value *> IfDense = emitMasked(Block, Body);
  Dense = B.CreateBr(Join)->getParent();

  B.SetInsertPoint(Join);
  for (auto [I, X, Y] : zip(Block.Outputs, IfSparse, IfDense)) {
    PHINode *Merged = B.CreatePHI(X->getType(), 2);
    Merged->addIncoming(X, Sparse);
    Merged->addIncoming(Y, Dense);
    Body.set(I, Merged);
  }
}
