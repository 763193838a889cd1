// Picks the VP intrinsic, or the call of Machine/VectorOps.h, for each job.

#include "VectorBuilder.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace vmcc;

VectorType *VectorBuilder::vectorOf(Type *Element) {
  return ScalableVectorType::get(Element->getScalarType(), 1);
}

Value *VectorBuilder::splat(Value *V) {
  return isVector(V) ? V : CreateVectorSplat(ElementCount::getScalable(1), V);
}

void VectorBuilder::match(MutableArrayRef<Value *> Values) {
  if (any_of(Values, isVector))
    for (Value *&V : Values)
      V = splat(V);
}

Value *VectorBuilder::lanes() {
  return CreateStepVector(vectorOf(getInt64Ty()), "lanes");
}

Value *VectorBuilder::maskOrAll(Value *Mask) {
  return splat(Mask ? Mask : getTrue());
}

/// It is made where the length is, so that its copies merge: the back end tells
/// lengths apart by their values' identity.
Value *VectorBuilder::explicitLength() {
  InsertPointGuard Restore(*this);
  if (auto *Definition = dyn_cast<Instruction>(Length)) {
    BasicBlock *BB = Definition->getParent();
    SetInsertPoint(BB, isa<PHINode>(Definition)
                           ? BB->getFirstNonPHIIt()
                           : std::next(Definition->getIterator()));
  }
  return CreateTrunc(Length, getInt32Ty(), "vl", /*IsNUW=*/true,
                     /*IsNSW=*/true);
}

Value *VectorBuilder::binary(Instruction::BinaryOps Op, Value *A, Value *B) {
  Value *Operands[] = {A, B};
  match(Operands);
  return CreateBinOp(Op, Operands[0], Operands[1]);
}

Value *VectorBuilder::compare(CmpInst::Predicate P, Value *A, Value *B) {
  Value *Operands[] = {A, B};
  match(Operands);
  return CreateCmp(P, Operands[0], Operands[1]);
}

Value *VectorBuilder::select(Value *Condition, Value *A, Value *B) {
  if (A == B)
    return A;
  if (isVector(Condition) || isVector(A) || isVector(B))
    return CreateSelect(Condition, splat(A), splat(B));
  return CreateSelect(Condition, A, B);
}

Value *VectorBuilder::both(Value *First, Value *Second) {
  if (!First || !Second)
    return First ? First : Second;
  return select(First, Second, getFalse());
}

bool VectorBuilder::isUnitStride(VectorAddress Address, Type *Element) {
  return Address.Stride ==
         getInt64(GetInsertBlock()->getDataLayout().getTypeStoreSize(Element));
}

static std::string nameOf(Type *Ty) {
  std::string Name;
  raw_string_ostream(Name) << *Ty->getScalarType();
  return Name;
}

static Instruction *withAlignment(CallInst *Access, Align Alignment) {
  unsigned Pointer =
      *VPIntrinsic::getMemoryPointerParamPos(Access->getIntrinsicID());
  Access->addParamAttr(
      Pointer, Attribute::getWithAlignment(Access->getContext(), Alignment));
  return Access;
}

std::pair<Value *, Value *> VectorBuilder::split(VectorAddress Address) {
  if (Address.Stride)
    return {Address.Pointer, binary(Instruction::Mul, lanes(), Address.Stride)};
  if (auto *Sum = dyn_cast<GEPOperator>(Address.Pointer);
      Sum && !isVector(Sum->getPointerOperand()))
    return {Sum->getPointerOperand(), Sum->getOperand(1)};
  return {ConstantPointerNull::get(getPtrTy()),
          CreatePtrToInt(Address.Pointer, vectorOf(getInt64Ty()))};
}

Value *VectorBuilder::load(Type *Element, VectorAddress From, Value *Mask,
                           Align Alignment) {
  if (Element->isIntegerTy(1))
    return CreateTrunc(load(getInt8Ty(), From, Mask, Alignment),
                       vectorOf(Element));
  SmallVector<Value *> Operands = {From.Pointer};
  Intrinsic::ID ID = From.Stride ? Intrinsic::vp_load : Intrinsic::vp_gather;
  if (From.Stride && !isUnitStride(From, Element)) {
    ID = Intrinsic::experimental_vp_strided_load;
    Operands.push_back(From.Stride);
  }
  Operands.append({maskOrAll(Mask), explicitLength()});
  return withAlignment(CreateIntrinsic(vectorOf(Element), ID, Operands),
                       Alignment);
}

Value *VectorBuilder::loadUntilFault(Type *Element, VectorAddress From,
                                     Value *Mask, Align Alignment) {
  if (Element->isIntegerTy(1))
    return CreateTrunc(loadUntilFault(getInt8Ty(), From, Mask, Alignment),
                       vectorOf(Element));
  // What lanes past the exit have worked out may be poison.
  Mask = Mask ? CreateFreeze(Mask) : maskOrAll(nullptr);
  CallInst *Loaded = nullptr;
  if (isUnitStride(From, Element)) {
    Loaded = CreateIntrinsic(Intrinsic::vp_load_ff,
                             {vectorOf(Element), From.Pointer->getType()},
                             {From.Pointer, Mask, explicitLength()});
    Loaded->addParamAttr(0, Attribute::getWithAlignment(Context, Alignment));
  } else {
    auto [Origin, Offsets] = split(From);
    Loaded = callVectorOp(VectorOp::GatherUntilFault, nameOf(Element),
                          StructType::get(vectorOf(Element), getInt32Ty()),
                          {Origin, CreateFreeze(Offsets), Mask});
  }
  Length = CreateZExt(CreateExtractValue(Loaded, 1), getInt64Ty(), "readable",
                      /*IsNonNeg=*/true);
  return CreateExtractValue(Loaded, 0);
}

Instruction *VectorBuilder::store(Value *V, VectorAddress To, Value *Mask,
                                  Align Alignment) {
  if (V->getType()->isIntOrIntVectorTy(1))
    V = CreateZExt(V, V->getType()->getWithNewType(getInt8Ty()));
  SmallVector<Value *> Operands = {splat(V), To.Pointer};
  Intrinsic::ID ID = To.Stride ? Intrinsic::vp_store : Intrinsic::vp_scatter;
  if (To.Stride && !isUnitStride(To, V->getType()->getScalarType())) {
    ID = Intrinsic::experimental_vp_strided_store;
    Operands.push_back(To.Stride);
  }
  Operands.append({maskOrAll(Mask), explicitLength()});
  return withAlignment(CreateIntrinsic(getVoidTy(), ID, Operands), Alignment);
}

Value *VectorBuilder::divide(unsigned Opcode, Value *A, Value *B, Value *Mask) {
  return CreateIntrinsic(
      vectorOf(A->getType()), VPIntrinsic::getForOpcode(Opcode),
      {splat(A), splat(B), maskOrAll(Mask), explicitLength()});
}

Value *VectorBuilder::keepTail(Value *New, Value *Old) {
  return CreateIntrinsic(
      Old->getType(), Intrinsic::vp_merge,
      {maskOrAll(nullptr), splat(New), Old, explicitLength()});
}

Value *VectorBuilder::reduce(RecurKind Kind, Value *Start, Value *V,
                             Value *Mask) {
  static constexpr std::pair<RecurKind, Intrinsic::ID> Reductions[] = {
      {RecurKind::Add, Intrinsic::vp_reduce_add},
      {RecurKind::Mul, Intrinsic::vp_reduce_mul},
      {RecurKind::And, Intrinsic::vp_reduce_and},
      {RecurKind::Or, Intrinsic::vp_reduce_or},
      {RecurKind::Xor, Intrinsic::vp_reduce_xor},
      {RecurKind::SMin, Intrinsic::vp_reduce_smin},
      {RecurKind::SMax, Intrinsic::vp_reduce_smax},
      {RecurKind::UMin, Intrinsic::vp_reduce_umin},
      {RecurKind::UMax, Intrinsic::vp_reduce_umax},
      {RecurKind::FAdd, Intrinsic::vp_reduce_fadd},
      {RecurKind::FMul, Intrinsic::vp_reduce_fmul},
      {RecurKind::FMin, Intrinsic::vp_reduce_fmin},
      {RecurKind::FMax, Intrinsic::vp_reduce_fmax}};
  const auto *Entry =
      find_if(Reductions, [&](const auto &Row) { return Row.first == Kind; });
  assert(Entry != std::end(Reductions) && "no such reduction");
  return CreateIntrinsic(Start->getType(), Entry->second,
                         {Start, splat(V), maskOrAll(Mask), explicitLength()});
}

Value *VectorBuilder::lastLane(Value *V) {
  return isVector(V) ? CreateExtractElement(V, CreateSub(Length, getInt64(1)))
                     : V;
}

Value *VectorBuilder::firstSet(Value *Mask) {
  return CreateIntrinsic(getInt64Ty(), Intrinsic::vp_cttz_elts,
                         {CreateFreeze(splat(Mask)),
                          /*ZeroIsPoison=*/getFalse(), maskOrAll(nullptr),
                          explicitLength()});
}

CallInst *VectorBuilder::callVectorOp(VectorOp Op, StringRef Suffix,
                                      Type *Result,
                                      ArrayRef<Value *> Arguments) {
  SmallVector<Value *> Operands(Arguments);
  Operands.push_back(explicitLength());
  FunctionType *Signature = FunctionType::get(
      Result, map_to_vector(Operands, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
  auto *Callee =
      cast<Function>(GetInsertBlock()
                         ->getModule()
                         ->getOrInsertFunction(
                             (getVectorOpPrefix(Op) + Suffix).str(), Signature)
                         .getCallee());
  Callee->setMemoryEffects(Op == VectorOp::GatherUntilFault
                               ? MemoryEffects::readOnly()
                               : MemoryEffects::none());
  Callee->setDoesNotThrow();
  Callee->setWillReturn();
  return CreateCall(Callee, Operands);
}

Value *VectorBuilder::countOnes(Value *Mask) {
  return callVectorOp(VectorOp::CountOnes, "i1", getInt64Ty(),
                      CreateFreeze(splat(Mask)));
}

Value *VectorBuilder::any(Value *Mask) {
  return CreateIsNotNull(countOnes(Mask));
}

Value *VectorBuilder::compress(Value *V, Value *Mask) {
  return callVectorOp(VectorOp::Compress, nameOf(V->getType()), V->getType(),
                      {V, Mask});
}

Value *VectorBuilder::countOnesBelow(Value *Mask) {
  return callVectorOp(VectorOp::CountOnesBelow, "i1", vectorOf(getInt64Ty()),
                      splat(Mask));
}

Value *VectorBuilder::slideUp(Value *V, Value *Fill, uint64_t Lanes) {
  return callVectorOp(VectorOp::SlideUp, nameOf(Fill->getType()),
                      vectorOf(Fill->getType()),
                      {splat(V), Fill, getInt64(Lanes)});
}

Value *VectorBuilder::conflict(Value *Earlier, Value *Later,
                               Value *EarlierMask) {
  return callVectorOp(VectorOp::Conflict, "i64", vectorOf(getInt1Ty()),
                      {splat(Earlier), splat(Later), maskOrAll(EarlierMask)});
}

Value *VectorBuilder::math(StringRef Function, ArrayRef<Value *> Arguments) {
  return callVectorOp(
      VectorOp::Math, Function, vectorOf(Arguments.front()->getType()),
      map_to_vector(Arguments, [this](Value *V) { return splat(V); }));
}

Value *VectorBuilder::createSlot(Type *Ty, const Twine &Name) {
  BasicBlock &Entry = GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty, nullptr, Name);
}

Value *VectorBuilder::createScratch(uint64_t Bytes, const Twine &Name) {
  return createSlot(ArrayType::get(getInt64Ty(), divideCeil(Bytes, 8)), Name);
}

BasicBlock *VectorBuilder::createBlock(const Twine &Name) {
  BasicBlock *Current = GetInsertBlock();
  return BasicBlock::Create(Context, Name, Current->getParent(),
                            Current->getNextNode());
}
