// The calling convention, which docs/calling-convention.md describes.

#include "VMIPSISelLowering.h"
#include "VMIPSSubtarget.h"

#include "llvm/CodeGen/CallingConvLower.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

static constexpr unsigned SlotSize = 8;
static constexpr MCPhysReg IntegerArguments[] = {
    VMIPS::R4, VMIPS::R5, VMIPS::R6,  VMIPS::R7,
    VMIPS::R8, VMIPS::R9, VMIPS::R10, VMIPS::R11};
static constexpr MCPhysReg FloatArguments[] = {
    VMIPS::F12, VMIPS::F13, VMIPS::F14, VMIPS::F15,
    VMIPS::F16, VMIPS::F17, VMIPS::F18, VMIPS::F19};
static constexpr MCPhysReg IntegerResults[] = {VMIPS::R2, VMIPS::R3};
static constexpr MCPhysReg FloatResults[] = {VMIPS::F0, VMIPS::F2};

/// A long double arrives here as two i64 halves, which travel as doubles.
static MVT getPassedType(MVT VT, const Type *Original) {
  return Original && Original->isFP128Ty() ? MVT::f64 : VT;
}

static bool assignArgument(unsigned Index, MVT VT, MVT, CCValAssign::LocInfo,
                           ISD::ArgFlagsTy Flags, Type *Original,
                           CCState &State) {
  bool StartsPair = Flags.isSplit() && Flags.getNonZeroOrigAlign() > SlotSize;
  if (StartsPair && State.getFirstUnallocated(IntegerArguments) % 2 != 0)
    State.AllocateReg(IntegerArguments);

  MVT Passed = getPassedType(VT, Original);
  if (Flags.isVarArg())
    Passed = MVT::i64;
  unsigned Slot = State.getFirstUnallocated(IntegerArguments);
  if (State.AllocateReg(IntegerArguments)) {
    MCPhysReg Reg =
        (Passed.isFloatingPoint() ? FloatArguments : IntegerArguments)[Slot];
    State.addLoc(
        CCValAssign::getReg(Index, VT, Reg, Passed, CCValAssign::Full));
    return false;
  }
  int64_t Offset =
      State.AllocateStack(SlotSize, Align(StartsPair ? 16 : SlotSize));
  State.addLoc(CCValAssign::getMem(Index, VT, Offset, VT, CCValAssign::Full));
  return false;
}

/// Fails if the registers run out; the result then goes through memory.
static bool assignResult(unsigned Index, MVT VT, MVT, CCValAssign::LocInfo,
                         ISD::ArgFlagsTy, Type *Original, CCState &State) {
  MVT Passed = getPassedType(VT, Original);
  MCRegister Reg = State.AllocateReg(Passed.isFloatingPoint() ? FloatResults
                                                              : IntegerResults);
  if (Reg)
    State.addLoc(
        CCValAssign::getReg(Index, VT, Reg, Passed, CCValAssign::Full));
  return !Reg;
}

static SDValue toPassedType(SDValue Value, const CCValAssign &Place,
                            const SDLoc &DL, SelectionDAG &DAG) {
  if (Place.getValVT() == MVT::f32 && Place.getLocVT() == MVT::i64)
    return DAG.getNode(VMIPSISD::FLOAT_TO_BITS, DL, MVT::i64, Value);
  return DAG.getBitcast(Place.getLocVT(), Value);
}

/// Stores the unused argument registers just below the arguments on the stack,
/// so that va_arg walks through one array.
static SDValue saveVariadicRegisters(SDValue Chain, const CCState &State,
                                     const SDLoc &DL, SelectionDAG &DAG) {
  MachineFunction &MF = DAG.getMachineFunction();
  ArrayRef<MCPhysReg> Unused =
      ArrayRef(IntegerArguments)
          .drop_front(State.getFirstUnallocated(IntegerArguments));
  auto Size = static_cast<int64_t>(Unused.size() * SlotSize);
  int Slot = MF.getFrameInfo().CreateFixedObject(
      std::max<int64_t>(Size, SlotSize),
      Unused.empty() ? static_cast<int64_t>(State.getStackSize()) : -Size,
      /*IsImmutable=*/false, /*isAliased=*/true);
  MF.getInfo<VMIPSFunctionInfo>()->VarArgsSlot = Slot;

  SmallVector<SDValue> Stores = {Chain};
  for (auto [Index, Reg] : enumerate(Unused)) {
    auto Offset = static_cast<int64_t>(Index * SlotSize);
    SDValue Value = DAG.getCopyFromReg(
        Chain, DL, MF.addLiveIn(Reg, &VMIPS::GPRRegClass), MVT::i64);
    SDValue Address = DAG.getMemBasePlusOffset(
        DAG.getFrameIndex(Slot, MVT::i64), TypeSize::getFixed(Offset), DL);
    Stores.push_back(
        DAG.getStore(Chain, DL, Value, Address,
                     MachinePointerInfo::getFixedStack(MF, Slot, Offset)));
  }
  return DAG.getTokenFactor(DL, Stores);
}

SDValue VMIPSTargetLowering::LowerFormalArguments(
    SDValue Chain, CallingConv::ID Convention, bool IsVarArg,
    const SmallVectorImpl<ISD::InputArg> &Ins, const SDLoc &DL,
    SelectionDAG &DAG, SmallVectorImpl<SDValue> &Values) const {
  MachineFunction &MF = DAG.getMachineFunction();
  SmallVector<CCValAssign> Places;
  CCState State(Convention, IsVarArg, MF, Places, *DAG.getContext());
  State.AnalyzeFormalArguments(Ins, assignArgument);

  for (const CCValAssign &Place : Places) {
    MVT Passed = Place.getLocVT();
    if (Place.isRegLoc()) {
      Register Reg = MF.addLiveIn(Place.getLocReg(), getRegClassFor(Passed));
      Values.push_back(DAG.getBitcast(
          Place.getValVT(), DAG.getCopyFromReg(Chain, DL, Reg, Passed)));
      continue;
    }
    int Slot = MF.getFrameInfo().CreateFixedObject(
        SlotSize, Place.getLocMemOffset(), /*IsImmutable=*/true);
    Values.push_back(DAG.getLoad(Passed, DL, Chain,
                                 DAG.getFrameIndex(Slot, MVT::i64),
                                 MachinePointerInfo::getFixedStack(MF, Slot)));
  }
  if (IsVarArg && MF.getFrameInfo().hasVAStart())
    return saveVariadicRegisters(Chain, State, DL, DAG);
  return Chain;
}

namespace {

/// The operands of a call or a return: a chain, and values in registers.
class RegisterTransfer {
public:
  RegisterTransfer(SDValue Chain, const SDLoc &DL, SelectionDAG &DAG)
      : Chain(Chain), DL(DL), DAG(DAG) {}

  void pass(SDValue Value, const CCValAssign &Place) {
    Chain = DAG.getCopyToReg(Chain, DL, Place.getLocReg(),
                             toPassedType(Value, Place, DL, DAG), Glue);
    Glue = Chain.getValue(1);
    Registers.push_back(DAG.getRegister(Place.getLocReg(), Place.getLocVT()));
  }

  SmallVector<SDValue> getOperands(SDValue Callee = {},
                                   SDValue Preserved = {}) const {
    SmallVector<SDValue> Operands = {Chain, Callee};
    append_range(Operands, Registers);
    Operands.append({Preserved, Glue});
    erase(Operands, SDValue());
    return Operands;
  }

private:
  SDValue Chain;
  SDValue Glue;
  SmallVector<SDValue> Registers;
  const SDLoc &DL;
  SelectionDAG &DAG;
};

} // namespace

/// Replaces each `byval` argument with the address of a copy.
static void copyByValueArguments(TargetLowering::CallLoweringInfo &Call) {
  SelectionDAG &DAG = Call.DAG;
  for (auto [Out, Value] : zip(Call.Outs, Call.OutVals)) {
    if (!Out.Flags.isByVal())
      continue;
    unsigned Size = Out.Flags.getByValSize();
    Align Alignment = Out.Flags.getNonZeroByValAlign();
    SDValue Copy =
        DAG.CreateStackTemporary(TypeSize::getFixed(Size), Alignment);
    Call.Chain = DAG.getMemcpy(
        Call.Chain, Call.DL, Copy, Value,
        DAG.getConstant(Size, Call.DL, MVT::i64), Alignment, /*isVol=*/false,
        /*AlwaysInline=*/false, /*CI=*/nullptr, /*OverrideTailCall=*/false,
        MachinePointerInfo(), MachinePointerInfo());
    Value = Copy;
    Call.IsTailCall = false;
  }
}

static SDValue storeStackArguments(TargetLowering::CallLoweringInfo &Call,
                                   SDValue Chain,
                                   ArrayRef<CCValAssign> Places) {
  SelectionDAG &DAG = Call.DAG;
  SmallVector<SDValue> Stores = {Chain};
  for (auto [Place, Value] : zip(Places, Call.OutVals)) {
    if (Place.isRegLoc())
      continue;
    int64_t Offset = Place.getLocMemOffset();
    SDValue Address = DAG.getMemBasePlusOffset(
        DAG.getCopyFromReg(Chain, Call.DL, VMIPS::StackPointer, MVT::i64),
        TypeSize::getFixed(Offset), Call.DL);
    Stores.push_back(DAG.getStore(
        Chain, Call.DL, Value, Address,
        MachinePointerInfo::getStack(DAG.getMachineFunction(), Offset)));
  }
  return DAG.getTokenFactor(Call.DL, Stores);
}

static SDValue getCallee(const TargetLowering::CallLoweringInfo &Call) {
  if (const auto *Global = dyn_cast<GlobalAddressSDNode>(Call.Callee))
    return Call.DAG.getTargetGlobalAddress(Global->getGlobal(), Call.DL,
                                           MVT::i64, Global->getOffset());
  if (const auto *Symbol = dyn_cast<ExternalSymbolSDNode>(Call.Callee))
    return Call.DAG.getTargetExternalSymbol(Symbol->getSymbol(), MVT::i64);
  return Call.Callee;
}

static SDValue receiveResults(TargetLowering::CallLoweringInfo &Call,
                              SDValue Chain,
                              SmallVectorImpl<SDValue> &Results) {
  SelectionDAG &DAG = Call.DAG;
  SmallVector<CCValAssign> Places;
  CCState(Call.CallConv, Call.IsVarArg, DAG.getMachineFunction(), Places,
          *DAG.getContext())
      .AnalyzeCallResult(Call.Ins, assignResult);
  SDValue Glue = Chain.getValue(1);
  for (const CCValAssign &Place : Places) {
    SDValue Value = DAG.getCopyFromReg(Chain, Call.DL, Place.getLocReg(),
                                       Place.getLocVT(), Glue);
    Chain = Value.getValue(1);
    Glue = Value.getValue(2);
    Results.push_back(DAG.getBitcast(Place.getValVT(), Value));
  }
  return Chain;
}

SDValue
VMIPSTargetLowering::LowerCall(CallLoweringInfo &Call,
                               SmallVectorImpl<SDValue> &Results) const {
  if (SDValue Result = lowerVectorCall(Call)) {
    Call.IsTailCall = false;
    for (unsigned Index = 0; Index != Call.Ins.size(); ++Index)
      Results.push_back(Result.getValue(Result.getResNo() + Index));
    return Call.Chain;
  }

  SelectionDAG &DAG = Call.DAG;
  MachineFunction &MF = DAG.getMachineFunction();
  SmallVector<CCValAssign> Places;
  CCState State(Call.CallConv, Call.IsVarArg, MF, Places, *DAG.getContext());
  State.AnalyzeCallOperands(Call.Outs, assignArgument);
  uint64_t StackSize = State.getStackSize();
  if (StackSize != 0)
    Call.IsTailCall = false;
  copyByValueArguments(Call);

  SDValue Chain = Call.Chain;
  if (!Call.IsTailCall)
    Chain = DAG.getCALLSEQ_START(Chain, StackSize, 0, Call.DL);
  RegisterTransfer Transfer(storeStackArguments(Call, Chain, Places), Call.DL,
                            DAG);
  for (auto [Place, Value] : zip(Places, Call.OutVals))
    if (Place.isRegLoc())
      Transfer.pass(Value, Place);
  SmallVector<SDValue> Operands = Transfer.getOperands(
      getCallee(Call),
      DAG.getRegisterMask(
          STI.getRegisterInfo()->getCallPreservedMask(MF, Call.CallConv)));

  if (Call.IsTailCall) {
    MF.getFrameInfo().setHasTailCall();
    return DAG.getNode(VMIPSISD::TAIL_CALL, Call.DL, MVT::Other, Operands);
  }
  Chain = DAG.getNode(VMIPSISD::CALL, Call.DL,
                      DAG.getVTList(MVT::Other, MVT::Glue), Operands);
  Chain = DAG.getCALLSEQ_END(Chain, StackSize, 0, Chain.getValue(1), Call.DL);
  return receiveResults(Call, Chain, Results);
}

bool VMIPSTargetLowering::CanLowerReturn(
    CallingConv::ID Convention, MachineFunction &MF, bool IsVarArg,
    const SmallVectorImpl<ISD::OutputArg> &Outs, LLVMContext &Context,
    const Type *Returned) const {
  // Only the functions of VectorOps.h return vectors, and they are not called.
  if (Returned->isScalableTy())
    return true;
  SmallVector<CCValAssign> Places;
  return CCState(Convention, IsVarArg, MF, Places, Context)
      .CheckReturn(Outs, assignResult);
}

SDValue
VMIPSTargetLowering::LowerReturn(SDValue Chain, CallingConv::ID Convention,
                                 bool IsVarArg,
                                 const SmallVectorImpl<ISD::OutputArg> &Outs,
                                 const SmallVectorImpl<SDValue> &Values,
                                 const SDLoc &DL, SelectionDAG &DAG) const {
  SmallVector<CCValAssign> Places;
  CCState(Convention, IsVarArg, DAG.getMachineFunction(), Places,
          *DAG.getContext())
      .AnalyzeReturn(Outs, assignResult);
  RegisterTransfer Transfer(Chain, DL, DAG);
  for (auto [Place, Value] : zip(Places, Values))
    Transfer.pass(Value, Place);
  return DAG.getNode(VMIPSISD::RETURN, DL, MVT::Other, Transfer.getOperands());
}
