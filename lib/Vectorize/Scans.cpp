// Prefix sums and linear recurrences within a strip.
//
// Each iteration applies a map x -> Scale * x + Offset. Maps compose, so
// log2(length) rounds of sliding and combining give each lane the value that it
// ends with (Hillis and Steele). A counter that steps under one condition
// needs only the number of set bits below each lane, and one whose step grows
// evenly has a closed form. A constant map, as of a random number generator,
// is composed at compile time.

#include "Recurrences.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;

class RecurrenceEmitter::Scanner {
public:
  Scanner(const Recurrence &R, BodyEmitter &Body, VectorBuilder &B)
      : R(R), Body(Body), B(B), Ty(R.Value.Current->getType()->isPointerTy()
                                       ? B.getInt64Ty()
                                       : R.Value.Current->getType()) {}

  /// What each lane starts with, given that the first starts with \p Before.
  /// The second is what it ends with, if that is found on the way.
  std::pair<Value *, Value *> run(Value *Before, unsigned MaxLength);

private:
  struct LinearMap {
    Value *Scale;
    Value *Offset;
  };

  Value *constant(int Number) const {
    return Ty->isIntegerTy() ? ConstantInt::getSigned(Ty, Number)
                             : ConstantFP::get(Ty, Number);
  }
  Value *add(Value *X, Value *Y);
  Value *multiply(Value *X, Value *Y);
  LinearMap mapOf(Value *V);
  LinearMap computeMap(Instruction &I);
  Value *offsetOf(GetElementPtrInst &GEP);
  Value *countSteps(Value *Offsets);
  Value *loadTable(ArrayRef<Constant *> Entries);
  Value *applyPowers(LinearMap Map, Value *Before, unsigned MaxLength);

  const Recurrence &R;
  BodyEmitter &Body;
  VectorBuilder &B;
  Type *Ty;
  DenseMap<Value *, LinearMap> Maps;
};

Value *RecurrenceEmitter::Scanner::add(Value *X, Value *Y) {
  if (X == constant(0))
    return Y;
  return B.binary(Ty->isIntegerTy() ? Instruction::Add : Instruction::FAdd, X,
                  Y);
}

Value *RecurrenceEmitter::Scanner::multiply(Value *X, Value *Y) {
  if (X == constant(0))
    return X;
  if (X == constant(1))
    return Y;
  return B.binary(Ty->isIntegerTy() ? Instruction::Mul : Instruction::FMul, X,
                  Y);
}

RecurrenceEmitter::Scanner::LinearMap
RecurrenceEmitter::Scanner::mapOf(Value *V) {
  if (V == R.Value.Current)
    return {constant(1), constant(0)};
  if (!R.inChain(V))
    return {constant(0), Body.get(V)};
  if (!Maps.contains(V)) {
    LinearMap Map = computeMap(*cast<Instruction>(V));
    Maps[V] = Map;
  }
  return Maps[V];
}

Value *RecurrenceEmitter::Scanner::offsetOf(GetElementPtrInst &GEP) {
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Fixed(64, 0);
  GEP.collectOffset(GEP.getDataLayout(), 64, Indices, Fixed);
  Value *Offset = B.getInt(Fixed);
  for (auto &[Index, Scale] : Indices) {
    Value *Elements = Body.get(Index);
    Elements = B.CreateSExt(Elements, Elements->getType()->getWithNewType(Ty));
    Offset = add(Offset, multiply(B.getInt(Scale), Elements));
  }
  return Offset;
}

RecurrenceEmitter::Scanner::LinearMap
RecurrenceEmitter::Scanner::computeMap(Instruction &I) {
  if (!getChoices(&I).empty())
    return {Body.choose(I, [this](Value *V) { return mapOf(V).Scale; }),
            Body.choose(I, [this](Value *V) { return mapOf(V).Offset; })};

  bool ChainIsSecond = !R.inChain(I.getOperand(0));
  LinearMap Map = mapOf(I.getOperand(ChainIsSecond));
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return {Map.Scale, add(Map.Offset, offsetOf(*GEP))};
  Value *Other = Body.get(I.getOperand(!ChainIsSecond));
  auto Scaled = [&](Value *Factor) {
    return LinearMap{multiply(Map.Scale, Factor), multiply(Map.Offset, Factor)};
  };
  if (is_contained({Instruction::Mul, Instruction::FMul}, I.getOpcode()))
    return Scaled(Other);
  if (!I.isCommutative() && ChainIsSecond)
    Map = Scaled(constant(-1));
  else if (!I.isCommutative())
    Other = multiply(Other, constant(-1));
  return {Map.Scale, add(Map.Offset, Other)};
}

/// The sum of \p Offsets below each lane, if they are all the same or a mask
/// picks them from two constants.
Value *RecurrenceEmitter::Scanner::countSteps(Value *Offsets) {
  auto Narrow = [&](Value *V) {
    return Ty->isIntegerTy() ? B.CreateTrunc(V, B.vectorOf(Ty))
                             : B.CreateSIToFP(V, B.vectorOf(Ty));
  };
  if (!B.isVector(Offsets))
    return multiply(Offsets, Narrow(B.lanes()));

  Value *Mask = nullptr;
  const APInt *IfSet = nullptr;
  const APInt *IfClear = nullptr;
  Value *Extra = constant(1);
  Value *Always = constant(0);
  if (match(Offsets,
            m_Select(m_Value(Mask), m_APInt(IfSet), m_APInt(IfClear)))) {
    Extra = B.getInt(*IfSet - *IfClear);
    Always = B.getInt(*IfClear);
  } else if (!match(Offsets, m_ZExt(m_Value(Mask))) ||
             !Mask->getType()->isIntOrIntVectorTy(1)) {
    return nullptr;
  }
  return add(multiply(Always, Narrow(B.lanes())),
             multiply(Extra, Narrow(B.countOnesBelow(Mask))));
}

/// At a constant length, so that the load can leave the loop.
Value *RecurrenceEmitter::Scanner::loadTable(ArrayRef<Constant *> Entries) {
  Module &M = *B.GetInsertBlock()->getModule();
  auto *Shape = ArrayType::get(Ty, Entries.size());
  auto *Table = new GlobalVariable(
      M, Shape, /*isConstant=*/true, GlobalValue::PrivateLinkage,
      ConstantArray::get(Shape, Entries), "powers");
  Align Size(M.getDataLayout().getTypeStoreSize(Ty));
  Table->setAlignment(Size);
  Table->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  SaveAndRestore Whole(B.Length, cast<Value>(B.getInt64(Entries.size())));
  return B.load(Ty, {Table, B.getInt64(Size.value())}, nullptr, Size);
}

/// Applies the constant \p Map to \p Before as often as each lane's number
/// says.
Value *RecurrenceEmitter::Scanner::applyPowers(LinearMap Map, Value *Before,
                                               unsigned MaxLength) {
  SmallVector<Constant *> Scales, Offsets;
  for (LinearMap Power = {constant(1), constant(0)}; Scales.size() < MaxLength;
       Power = {multiply(Power.Scale, Map.Scale),
                add(multiply(Power.Offset, Map.Scale), Map.Offset)}) {
    Scales.push_back(cast<Constant>(Power.Scale));
    Offsets.push_back(cast<Constant>(Power.Offset));
  }
  Value *Scaled = multiply(loadTable(Scales), Before);
  return Map.Offset == constant(0) ? Scaled : add(Scaled, loadTable(Offsets));
}

std::pair<Value *, Value *>
RecurrenceEmitter::Scanner::run(Value *Before, unsigned MaxLength) {
  auto [Scale, Offset] = mapOf(R.Value.Next);
  bool IsSum = Scale == constant(1);
  if (Value *Steps = IsSum ? countSteps(Offset) : nullptr)
    return {add(Before, Steps), nullptr};

  if (R.hasConstantLinks())
    return {applyPowers({Scale, Offset}, Before, MaxLength), nullptr};

  // The first lane's map becomes a constant.
  {
    SaveAndRestore OneLane(B.Length, cast<Value>(B.getInt64(1)));
    Offset = B.keepTail(add(Offset, multiply(Scale, Before)), B.splat(Offset));
  }
  // A scale that all lanes share need not move.
  auto Earlier = [&](Value *Scales, uint64_t Reach) {
    return B.isVector(Scales) ? B.slideUp(Scales, constant(0), Reach) : Scales;
  };
  Value *Nothing =
      Ty->isIntegerTy() ? constant(0) : ConstantFP::getNegativeZero(Ty);
  for (uint64_t Reach = 1; Reach < MaxLength; Reach *= 2) {
    Offset = add(Offset, multiply(Scale, B.slideUp(Offset, Nothing, Reach)));
    Scale = multiply(Scale, Earlier(Scale, Reach));
  }
  return {B.slideUp(Offset, Before, 1), Offset};
}

/// The sum below each lane of an affine \p Step, as in `k += j + 1`.
static Value *sumSteps(const Polynomial &Step, EmitContext &Context,
                       BodyEmitter &Body) {
  VectorBuilder &B = Context.B;
  SymbolID Counter = Context.Plan.Nest.symbols().counterOf(Context.Plan.root());
  Value *Lanes = B.lanes();
  Value *Triangle = B.CreateLShr(
      B.CreateMul(Lanes, B.binary(Instruction::Sub, Lanes, B.getInt64(1))), 1);
  return B.CreateAdd(
      B.binary(Instruction::Mul, Lanes, Body.expandInFirstLane(Step)),
      B.binary(Instruction::Mul, Triangle,
               Body.expand(Step.coefficientOf(Counter))));
}

Value *RecurrenceEmitter::scan(BodyEmitter &Body, Value *Before) {
  bool IsPointer = Before->getType()->isPointerTy();
  auto Complete = [&](Value *V) {
    return IsPointer ? B.CreatePtrAdd(Before, B.splat(V)) : B.splat(V);
  };
  if (R.Step) {
    Value *Sums = sumSteps(*R.Step, Context, Body);
    return Complete(
        IsPointer ? Sums
                  : B.binary(Instruction::Add,
                             B.CreateTrunc(Sums, B.vectorOf(Before->getType())),
                             Before));
  }
  auto [Current, Next] =
      Scanner(R, Body, B)
          .run(IsPointer ? B.getInt64(0) : Before, Context.Plan.MaxLength);
  if (Next)
    Body.set(R.Value.Next, Complete(Next));
  return Complete(Current);
}
