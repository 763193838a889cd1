// A lane loop is emitted first. Its values become vectors only if a later step
// asks for them.

#include "LaneLoops.h"

using namespace llvm;
using namespace vmcc;

LaneLoops::LaneLoops(EmitContext &Context, BodyEmitter &Strip)
    : Context(Context), B(Context.B), Strip(Strip) {
  Strip.Fetch = [this](Value *V) {
    return fitsRegister(Results.at(V)) ? gatherInRegister(V)
                                       : expandToVector(V);
  };
}

void LaneLoops::emit(ArrayRef<Operation> Operations,
                     function_ref<Value *(const Recurrence &)> StartOf) {
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *Header = B.createBlock("lane");
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  auto Carry = [&](Value *Start) {
    PHINode *Phi = B.CreatePHI(Start->getType(), 2);
    Phi->addIncoming(Start, Before);
    return Phi;
  };
  PHINode *Lane = Carry(B.getInt64(0));
  SmallMapVector<const Recurrence *, PHINode *, 2> Carried;
  SmallVector<Operation> Rest;
  for (Operation Op : Operations) {
    if (auto *R = Context.Plan.recurrenceOf(dyn_cast<Instruction *>(Op)))
      Carried[R] = Carry(StartOf(*R));
    else
      Rest.push_back(Op);
  }

  BodyEmitter Body(Strip, Lane);
  for (auto [R, Phi] : Carried)
    Body.set(R->Value.Current, Phi);
  for (Operation Op : Rest)
    Body.emit(Op);

  for (auto [R, Phi] : Carried)
    Phi->addIncoming(Body.get(R->Value.Next), B.GetInsertBlock());
  Value *NextLane = B.CreateNUWAdd(Lane, B.getInt64(1));
  Lane->addIncoming(NextLane, B.GetInsertBlock());
  BasicBlock *After = B.createBlock("lanes.done");
  BranchInst *BackEdge =
      B.CreateCondBr(B.CreateICmpEQ(NextLane, B.Length), After, Header);
  B.SetInsertPoint(After);
  for (auto [Original, Scalar] : Body.values())
    Results[Original] = {Scalar, Lane, BackEdge};
}

/// Whether one more vector can stay in a register throughout the lane loop.
bool LaneLoops::fitsRegister(const Made &Source) {
  constexpr int MaxVectors = 6;
  BasicBlock &Body = *Source.BackEdge->getParent();
  // No vector register outlives a call, and many intrinsics become one.
  auto MayCall = [](const Instruction &I) {
    return isa<CallBase>(I) || I.getOpcode() == Instruction::FRem;
  };
  return &Body == Source.Lane->getParent() && none_of(Body, MayCall) &&
         !Source.Scalar->getType()->isIntegerTy(1) &&
         count_if(Body, IsaPred<ExtractElementInst, InsertElementInst>) <
             MaxVectors;
}

/// Goes back to make the lane loop put \p V in its lane of a vector.
Value *LaneLoops::gatherInRegister(Value *V) {
  const Made &Source = Results.at(V);
  Type *Ty = B.vectorOf(Source.Scalar->getType());
  IRBuilderBase::InsertPointGuard Restore(B);
  B.SetInsertPoint(Source.Lane);
  PHINode *SoFar = B.CreatePHI(Ty, 2, "expanded");
  B.SetInsertPoint(Source.BackEdge);
  Value *Whole = B.CreateInsertElement(SoFar, Source.Scalar, Source.Lane);
  SoFar->addIncoming(PoisonValue::get(Ty), Source.Lane->getIncomingBlock(0));
  SoFar->addIncoming(Whole, Source.BackEdge->getParent());
  Strip.set(V, Whole);
  return Whole;
}

/// Goes back to make the lane loop store \p V, and loads it right after.
Value *LaneLoops::expandToVector(Value *V) {
  const Made &Source = Results.at(V);
  Type *Ty = Source.Scalar->getType();
  uint64_t Size = Source.BackEdge->getDataLayout().getTypeStoreSize(Ty);
  Value *Scratch = B.createScratch(Size * Context.Plan.MaxLength, "expanded");

  IRBuilderBase::InsertPointGuard Restore(B);
  B.SetInsertPoint(Source.BackEdge);
  B.CreateStore(Source.Scalar, B.CreateGEP(Ty, Scratch, Source.Lane));
  BasicBlock *After = Source.BackEdge->getSuccessor(0);
  B.SetInsertPoint(After, After->begin());
  B.SetCurrentDebugLocation(Source.BackEdge->getDebugLoc());
  Value *Whole = B.load(Ty, {Scratch, B.getInt64(Size)}, nullptr, Align(Size));
  Strip.set(V, Whole);
  return Whole;
}

Value *LaneLoops::lastOf(Value *V) {
  if (auto Source = Results.find(V); Source != Results.end())
    return Source->second.Scalar;
  return B.lastLane(Strip.get(V));
}
