// Values, addresses and single instructions.

#include "BodyEmitter.h"

#include "Operations.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace vmcc;

void EmitContext::locate(const DebugLoc &Location) const {
  if (Location && Location.getLine() != 0)
    B.SetCurrentDebugLocation(Location->cloneWithDiscriminator(RecordID));
}

BodyEmitter::BodyEmitter(EmitContext &Context, Value *First, Extent Covers)
    : Context(Context), Plan(Context.Plan), B(Context.B),
      Lane(Covers == OneIteration ? B.getInt64(0) : nullptr) {
  Counters[&Plan.root()] = First;
  Predicates[Plan.root().getHeader()] = {};
}

BodyEmitter::BodyEmitter(BodyEmitter &Strip, Value *Lane)
    : BodyEmitter(Strip.Context,
                  Strip.B.CreateAdd(Strip.Counters[&Strip.Plan.root()], Lane),
                  OneIteration) {
  this->Lane = Lane;
  Fetch = [this, &Strip](Value *V) {
    Value *Whole = Strip.get(V);
    return B.isVector(Whole) ? B.CreateExtractElement(Whole, this->Lane)
                             : Whole;
  };
}

BodyEmitter::BodyEmitter(BodyEmitter &Strip, BasicBlock &BB, Value *Lanes)
    : BodyEmitter(Strip.Context, Strip.Counters[&Strip.Plan.root()],
                  WholeStrip) {
  ListedLanes = Lanes;
  Predicates[&BB] = {};
}

bool BodyEmitter::varies(const Value &V) const {
  return !isForOneLane() && Plan.Varying.contains(&V);
}

Value *BodyEmitter::get(Value *V) {
  if (Value *Known = Values.lookup(V))
    return Known;
  V = Context.Expand.getInvariant(V);
  if (Plan.root().isLoopInvariant(V))
    return V;
  if (const Polynomial *Form = Plan.inductionOf(V))
    return evaluate(*Form, V->getType());
  return Fetch(V);
}

Value *BodyEmitter::valueOf(SymbolID ID, bool InEachLane) {
  const Symbol &S = Plan.Nest.symbols()[ID];
  if (S.Kind != Symbol::Counter)
    return Expander::widen(get(S.V), S, B);
  Value *Counter = Counters.at(S.L);
  if (!InEachLane || isForOneLane() || !Plan.variesByLane(ID))
    return Counter;
  if (S.L == &Plan.root())
    return B.binary(Instruction::Add, ListedLanes ? ListedLanes : B.lanes(),
                    Counter);
  Value *Delay =
      B.binary(Instruction::Mul, B.lanes(), B.getInt64(Plan.Skews.lookup(S.L)));
  return B.binary(Instruction::Sub, Counter, Delay);
}

Value *BodyEmitter::expand(const Polynomial &P) {
  return Context.Expand.expand(
      P, B, [this](SymbolID S) { return valueOf(S, /*InEachLane=*/true); });
}

Value *BodyEmitter::expandInFirstLane(const Polynomial &P) {
  return Context.Expand.expand(
      P, B, [this](SymbolID S) { return valueOf(S, /*InEachLane=*/false); });
}

Value *BodyEmitter::evaluate(const Polynomial &Form, Type *Ty) {
  return Context.Expand.expandAs(
      Form, Ty, B,
      [this](SymbolID S) { return valueOf(S, /*InEachLane=*/true); },
      [this](SymbolID S) { return get(Plan.Nest.symbols()[S].V); });
}

Value *BodyEmitter::baseOf(const Access &A) {
  Value *Base = Plan.Nest.symbols()[A.Base].V;
  if (!A.PrivateTo)
    return get(Base);
  int64_t Stride = getPrivateStride(*cast<AllocaInst>(Base));
  Value *&Copies = Context.PrivateCopies[Base];
  if (!Copies)
    Copies = B.createScratch(Stride * Plan.MaxLength, Base->getName());
  return isForOneLane()
             ? B.CreatePtrAdd(Copies, B.CreateMul(Lane, B.getInt64(Stride)))
             : Copies;
}

/// No `inbounds` is claimed: the first lane may be masked off.
VectorAddress BodyEmitter::addressOf(const Access &A) {
  LaneShape Shape = varies(*A.I) ? Plan.shapeOf(A) : LaneShape();
  if (!Shape.IsIndexed && (!ListedLanes || Shape.Stride.isZero())) {
    // Adding the invariant part first lets LICM take it out of the loop.
    Polynomial Moving = Plan.Nest.symbols().varyingPart(A.Offset);
    Value *Origin =
        B.CreatePtrAdd(baseOf(A), expandInFirstLane(A.Offset - Moving));
    return {B.CreatePtrAdd(Origin, expandInFirstLane(Moving)),
            expandInFirstLane(Shape.Stride)};
  }

  Polynomial Indexed =
      A.Offset.termsWith([this](SymbolID S) { return Plan.variesByLane(S); });
  Value *Offsets = B.splat(expand(Indexed));
  if (A.PrivateTo) {
    auto &Array = cast<AllocaInst>(*Plan.Nest.symbols()[A.Base].V);
    Offsets =
        B.CreateAdd(Offsets, B.binary(Instruction::Mul, B.lanes(),
                                      B.getInt64(getPrivateStride(Array))));
  }
  Value *Origin =
      B.CreatePtrAdd(baseOf(A), expandInFirstLane(A.Offset - Indexed));
  return {B.CreatePtrAdd(Origin, Offsets)};
}

Value *BodyEmitter::valueStoredBy(Instruction &Store) {
  return get(Plan.storesLoopResult(Store) ? &Store : Store.getOperand(0));
}

Value *BodyEmitter::emitAccess(const Access &A, Value *Mask) {
  VectorAddress Address = addressOf(A);
  Type *Element = getLoadStoreType(A.I);
  Align Alignment =
      std::min(getLoadStoreAlignment(A.I), Align(PowerOf2Ceil(A.Size)));
  if (Plan.Speculated.contains(A.I) && varies(*A.I))
    return B.loadUntilFault(Element, Address, Mask, Alignment);

  Value *Stored = nullptr;
  if (A.IsWrite)
    Stored = valueStoredBy(*A.I);
  else
    watch(A, Address, Mask);
  Value *New = nullptr;
  if (varies(*A.I))
    New = Stored ? B.store(Stored, Address, Mask, Alignment)
                 : B.load(Element, Address, Mask, Alignment);
  else if (Stored)
    New = B.CreateAlignedStore(Stored, Address.Pointer, Alignment);
  else
    New = B.CreateAlignedLoad(Element, Address.Pointer, Alignment);
  if (!Element->isIntegerTy(1))
    cast<Instruction>(New)->copyMetadata(*A.I, LLVMContext::MD_tbaa);
  return New;
}

void BodyEmitter::emitSharedStore(const Access &Last) {
  SmallVector<const Access *, 2> Parts = Plan.partsOf(Last);
  Value *Stored = nullptr;
  Value *Mask = nullptr;
  Align Alignment(PowerOf2Ceil(Last.Size));
  for (const Access *Part : reverse(Parts)) {
    Instruction *I = Part->I;
    Value *Lanes = lanesIn(Plan.blockOf(*I));
    Value *Own = valueStoredBy(*I);
    Stored = !Stored || isMerged(predicateOf(Plan.blockOf(*I)), Own, Stored)
                 ? Own
                 : B.select(Lanes, Own, Stored);
    Mask = Mask ? B.binary(Instruction::Or, Mask, Lanes) : Lanes;
    Alignment = std::min(Alignment, getLoadStoreAlignment(I));
  }
  B.store(Stored, addressOf(Last), Mask, Alignment);
}

Value *BodyEmitter::emitCall(CallInst &Call,
                             MutableArrayRef<Value *> Arguments) {
  if (Intrinsic::ID Rounding = getRoundingOf(Call))
    return B.CreateFreeze(
        B.CreateFPToSI(B.CreateUnaryIntrinsic(Rounding, Arguments.front()),
                       B.vectorOf(Call.getType())));
  Intrinsic::ID ID = Call.getIntrinsicID();
  for (auto [Index, Argument] : enumerate(Arguments))
    if (!isVectorIntrinsicWithScalarOpAtArg(ID, Index, nullptr))
      Argument = B.splat(Argument);
  return B.CreateIntrinsic(B.vectorOf(Call.getType()), ID, Arguments,
                           isa<FPMathOperator>(Call) ? &Call : nullptr);
}

/// Ends the strip before a lane in which \p Division would trap. The first lane
/// stays, since the source does divide there.
void BodyEmitter::stopBeforeTrap(Instruction &Division, Value *Mask) {
  auto Is = [&](unsigned Operand, const APInt &Number) {
    return B.compare(CmpInst::ICMP_EQ, get(Division.getOperand(Operand)),
                     B.getInt(Number));
  };
  unsigned Bits = Division.getType()->getIntegerBitWidth();
  Value *Traps = Is(1, APInt::getZero(Bits));
  if (is_contained({Instruction::SDiv, Instruction::SRem},
                   Division.getOpcode()))
    Traps = B.binary(Instruction::Or, Traps,
                     B.both(Is(0, APInt::getSignedMinValue(Bits)),
                            Is(1, APInt::getAllOnes(Bits))));
  B.Length = B.CreateBinaryIntrinsic(
      Intrinsic::umax, B.firstSet(B.both(Mask, Traps)), B.getInt64(1));
}

Value *BodyEmitter::emitArithmetic(Instruction &I, Value *Mask) {
  SmallVector<Value *> Operands =
      map_to_vector(I.operand_values(), [this](Value *V) { return get(V); });
  if (varies(I) && needsMask(I) && I.isIntDivRem()) {
    if (Plan.Speculated.contains(&I))
      stopBeforeTrap(I, Mask);
    return B.divide(I.getOpcode(), Operands[0], Operands[1], Mask);
  }

  if (any_of(Operands, B.isVector)) {
    if (isa<CallInst>(I))
      Operands.pop_back();
    if (std::optional<std::string> Function = getMathFunction(I))
      return B.math(*Function, Operands);
    if (auto *Call = dyn_cast<CallInst>(&I))
      return emitCall(*Call, Operands);
    // A select's condition and the operands of a GEP may stay scalars.
    if (!isa<GetElementPtrInst>(I))
      for (Value *&Operand : drop_begin(Operands, isa<SelectInst>(I)))
        Operand = B.splat(Operand);
  }

  Instruction *New = I.clone();
  if (any_of(Operands, B.isVector))
    New->mutateType(B.vectorOf(I.getType()));
  for (auto [Index, Operand] : enumerate(Operands))
    New->setOperand(Index, Operand);
  New->dropUBImplyingAttrsAndUnknownMetadata();
  // A partial sum may overflow where no running total does.
  if (!isForOneLane() && any_of(Plan.Recurrences, [&](const Recurrence &R) {
        return R.Kind == Recurrence::Reduction && R.inChain(&I);
      }))
    New->dropPoisonGeneratingFlags();
  return B.Insert(New);
}

void BodyEmitter::emitInstruction(Instruction &I) {
  Context.locate(I.getDebugLoc());
  // Some values come with a scan, or with the call whose members they are.
  if ((Values.contains(&I) && !isa<StoreInst>(I)) ||
      (isa<ExtractValueInst>(I) && isa<CallInst>(I.getOperand(0)) &&
       Plan.Live.contains(cast<Instruction>(I.getOperand(0)))))
    return;
  if (Plan.Deferred.contains(&I))
    return;
  Value *New = nullptr;
  if (Instruction *Earlier = Plan.SharesWith.lookup(&I)) {
    if (isa<StoreInst>(I))
      return emitSharedStore(*Plan.Nest.accessOf(I));
    New = get(Earlier);
  } else if (isa<PHINode>(I)) {
    New = choose(I, [this](Value *V) { return get(V); });
  } else {
    Predicate Runs = needsMask(I) ? predicateOf(Plan.blockOf(I)) : Predicate();
    if (lacksVectorForm(I))
      return emitScalarCall(cast<CallInst>(I), Runs);
    // The length that such an operation leaves must be known on every path.
    if (Plan.Speculated.contains(&I) && varies(I) && Runs.Uniform)
      Runs = {nullptr, B.splat(flatten(Runs))};
    New =
        emitIf(Runs.Uniform, [&]() -> SmallVector<Value *> {
          const Access *A = Plan.Nest.accessOf(I);
          return {A ? emitAccess(*A, Runs.Mask) : emitArithmetic(I, Runs.Mask)};
        }).front();
  }
  if (isa<Instruction>(New) && !New->hasName() && !I.getType()->isVoidTy())
    New->setName(I.getName());
  if (!isa<StoreInst>(I))
    Values[&I] = New;
}

void BodyEmitter::emit(Operation Op) {
  if (auto *L = dyn_cast<Loop *>(Op))
    emitLoop(*L);
  else
    emitInstruction(*cast<Instruction *>(Op));
}
