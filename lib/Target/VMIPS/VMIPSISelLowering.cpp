// Which scalar operations VMIPS has, and the lowering of the others.

#include "VMIPSISelLowering.h"

#include "VMIPSSubtarget.h"

#include "llvm/CodeGen/MachineJumpTableInfo.h"

using namespace llvm;

VMIPSTargetLowering::VMIPSTargetLowering(const TargetMachine &TM,
                                         const VMIPSSubtarget &STI)
    : TargetLowering(TM, STI), STI(STI) {
  addScalarOperations();
  addVectorOperations();
  computeRegisterProperties(STI.getRegisterInfo());

  setBooleanContents(ZeroOrOneBooleanContent);
  setBooleanVectorContents(ZeroOrOneBooleanContent);
  setStackPointerRegisterToSaveRestore(VMIPS::StackPointer);
  setSchedulingPreference(Sched::Source);
  setMaxDivRemBitWidthSupported(128);
  MaxStoresPerMemcpy = MaxStoresPerMemmove = MaxStoresPerMemset = 16;
}

void VMIPSTargetLowering::addScalarOperations() {
  addRegisterClass(MVT::i64, &VMIPS::GPRRegClass);
  addRegisterClass(MVT::f32, &VMIPS::FPRRegClass);
  addRegisterClass(MVT::f64, &VMIPS::FPRRegClass);

  setOperationAction({ISD::SDIVREM, ISD::UDIVREM, ISD::SMUL_LOHI,
                      ISD::UMUL_LOHI, ISD::ROTL, ISD::ROTR, ISD::BSWAP,
                      ISD::CTTZ, ISD::FP_TO_UINT, ISD::UINT_TO_FP,
                      ISD::DYNAMIC_STACKALLOC},
                     MVT::i64, Expand);
  setOperationAction({ISD::SHL_PARTS, ISD::SRA_PARTS, ISD::SRL_PARTS,
                      ISD::FRAMEADDR, ISD::RETURNADDR},
                     MVT::i64, Custom);
  setOperationAction(ISD::SIGN_EXTEND_INREG, MVT::i1, Expand);
  setOperationAction({ISD::BITCAST, ISD::ADD, ISD::SUB}, MVT::i32, Custom);
  setLoadExtAction({ISD::EXTLOAD, ISD::SEXTLOAD, ISD::ZEXTLOAD}, MVT::i64,
                   MVT::i1, Promote);

  const MVT Floats[] = {MVT::f32, MVT::f64};
  setOperationAction({ISD::ConstantFP, ISD::FMINNUM, ISD::FMAXNUM}, Floats,
                     Legal);
  setOperationAction({ISD::FMA, ISD::FSIN, ISD::FCOS, ISD::FSINCOS, ISD::FPOW,
                      ISD::FCOPYSIGN, ISD::FP16_TO_FP, ISD::FP_TO_FP16},
                     Floats, Expand);
  // LLVM's expansion of these needs an integer register of the float's width.
  setOperationPromotedToType(
      {ISD::FMINIMUM, ISD::FMAXIMUM, ISD::FMINIMUMNUM, ISD::FMAXIMUMNUM},
      MVT::f32, MVT::f64);
  setOperationAction(ISD::FREM, Floats, LibCall);
  setOperationAction(ISD::SETCC, Floats, Custom);
  for (MVT Wide : Floats)
    for (MVT Narrow : {MVT::f16, MVT::f32}) {
      setLoadExtAction(ISD::EXTLOAD, Wide, Narrow, Expand);
      setTruncStoreAction(Wide, Narrow, Expand);
    }

  const MVT Scalars[] = {MVT::i64, MVT::f32, MVT::f64};
  setOperationAction({ISD::BR_CC, ISD::SELECT_CC}, Scalars, Expand);
  setOperationAction(ISD::SELECT, Scalars, Custom);

  setOperationAction({ISD::BR_JT, ISD::VAARG, ISD::VACOPY, ISD::VAEND,
                      ISD::STACKSAVE, ISD::STACKRESTORE},
                     MVT::Other, Expand);
  setOperationAction({ISD::BRCOND, ISD::VASTART, ISD::CLEAR_CACHE}, MVT::Other,
                     Custom);
  setOperationAction(ISD::TRAP, MVT::Other, Legal);
}

namespace {

/// A floating-point compare that has set flag 0.
struct FlagTest {
  SDValue Glue;
  /// The flag's value when the condition holds.
  bool WhenTrue;
};

} // namespace

static bool isFloatCompare(SDValue Condition) {
  return Condition.getOpcode() == ISD::SETCC &&
         Condition.getOperand(0).getValueType().isFloatingPoint();
}

static FlagTest compareFloats(SDValue Compare, SelectionDAG &DAG) {
  ISD::CondCode Code = cast<CondCodeSDNode>(Compare.getOperand(2))->get();
  if (Code > ISD::SETFALSE2) // NaNs do not matter.
    Code = static_cast<ISD::CondCode>(Code - ISD::SETFALSE2);
  bool IsInverse = Code == ISD::SETO || Code > ISD::SETUO;
  if (IsInverse)
    Code = ISD::getSetCCInverse(Code, MVT::f64);
  return {DAG.getNode(VMIPSISD::COMPARE_FLOAT, SDLoc(Compare), MVT::Glue,
                      Compare.getOperand(0), Compare.getOperand(1),
                      DAG.getCondCode(Code)),
          !IsInverse};
}

static SDValue selectOnFloats(SDValue Compare, SDValue Yes, SDValue No,
                              const SDLoc &DL, SelectionDAG &DAG) {
  FlagTest Test = compareFloats(Compare, DAG);
  if (!Test.WhenTrue)
    std::swap(Yes, No);
  return DAG.getNode(VMIPSISD::SELECT_FLAG, DL, Yes.getValueType(), Yes, No,
                     Test.Glue);
}

static SDValue lowerBranch(SDValue Op, SelectionDAG &DAG) {
  if (!isFloatCompare(Op.getOperand(1)))
    return Op;
  SDLoc DL(Op);
  FlagTest Test = compareFloats(Op.getOperand(1), DAG);
  return DAG.getNode(VMIPSISD::BRANCH_FLAG, DL, MVT::Other, Op.getOperand(0),
                     DAG.getConstant(Test.WhenTrue, DL, MVT::i64),
                     Op.getOperand(2), Test.Glue);
}

static SDValue lowerVAStart(SDValue Op, SelectionDAG &DAG) {
  int Slot = DAG.getMachineFunction().getInfo<VMIPSFunctionInfo>()->VarArgsSlot;
  const Value *List = cast<SrcValueSDNode>(Op.getOperand(2))->getValue();
  return DAG.getStore(Op.getOperand(0), SDLoc(Op),
                      DAG.getFrameIndex(Slot, MVT::i64), Op.getOperand(1),
                      MachinePointerInfo(List));
}

/// Frames are not chained, so those of callers give a null pointer.
static SDValue lowerFrameQuery(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  if (Op.getConstantOperandVal(0) != 0)
    return DAG.getConstant(0, DL, MVT::i64);
  MachineFunction &MF = DAG.getMachineFunction();
  Register Reg = VMIPS::FramePointer;
  if (Op.getOpcode() == ISD::FRAMEADDR) {
    MF.getFrameInfo().setFrameAddressIsTaken(true);
  } else {
    MF.getFrameInfo().setReturnAddressIsTaken(true);
    Reg = MF.addLiveIn(VMIPS::ReturnAddress, &VMIPS::GPRRegClass);
  }
  return DAG.getCopyFromReg(DAG.getEntryNode(), DL, Reg, MVT::i64);
}

SDValue VMIPSTargetLowering::LowerOperation(SDValue Op,
                                            SelectionDAG &DAG) const {
  if (Op.getValueType().isScalableVector() ||
      Op.getOpcode() == ISD::EXTRACT_VECTOR_ELT)
    return lowerVectorOperation(Op, DAG);
  SDLoc DL(Op);
  switch (Op.getOpcode()) {
  case ISD::SETCC:
    return selectOnFloats(Op, DAG.getConstant(1, DL, MVT::i64),
                          DAG.getConstant(0, DL, MVT::i64), DL, DAG);
  case ISD::SELECT:
    if (!isFloatCompare(Op.getOperand(0)))
      return Op;
    return selectOnFloats(Op.getOperand(0), Op.getOperand(1), Op.getOperand(2),
                          DL, DAG);
  case ISD::BRCOND:
    return lowerBranch(Op, DAG);
  case ISD::BITCAST:
    if (Op.getValueType() != MVT::f32 ||
        Op.getOperand(0).getValueType() != MVT::i32)
      return {};
    return DAG.getNode(VMIPSISD::FLOAT_FROM_BITS, DL, MVT::f32,
                       DAG.getAnyExtOrTrunc(Op.getOperand(0), DL, MVT::i64));
  case ISD::SHL_PARTS:
  case ISD::SRA_PARTS:
  case ISD::SRL_PARTS: {
    SDValue Low, High;
    expandShiftParts(Op.getNode(), Low, High, DAG);
    return DAG.getMergeValues({Low, High}, DL);
  }
  case ISD::VASTART:
    return lowerVAStart(Op, DAG);
  case ISD::FRAMEADDR:
  case ISD::RETURNADDR:
    return lowerFrameQuery(Op, DAG);
  case ISD::CLEAR_CACHE: // There is none.
    return Op.getOperand(0);
  default:
    llvm_unreachable("an operation was marked Custom but has no lowering");
  }
}

/// Keeps an int sign-extended, as ADDU and SUBU do at no cost. Otherwise a loop
/// would add once for its counter and again for its test.
static SDValue computeWord(SDNode *N, const SDLoc &DL, SelectionDAG &DAG) {
  SDValue Wide = DAG.getNode(
      N->getOpcode(), DL, MVT::i64,
      DAG.getAnyExtOrTrunc(N->getOperand(0), DL, MVT::i64),
      DAG.getNode(isa<ConstantSDNode>(N->getOperand(1)) ? ISD::SIGN_EXTEND
                                                        : ISD::ANY_EXTEND,
                  DL, MVT::i64, N->getOperand(1)));
  return DAG.getNode(ISD::SIGN_EXTEND_INREG, DL, MVT::i64, Wide,
                     DAG.getValueType(MVT::i32));
}

void VMIPSTargetLowering::ReplaceNodeResults(SDNode *N,
                                             SmallVectorImpl<SDValue> &Results,
                                             SelectionDAG &DAG) const {
  SDLoc DL(N);
  SDValue Wide;
  if (N->getOpcode() != ISD::BITCAST)
    Wide = computeWord(N, DL, DAG);
  else if (N->getOperand(0).getValueType() == MVT::f32)
    Wide = DAG.getNode(VMIPSISD::FLOAT_TO_BITS, DL, MVT::i64, N->getOperand(0));
  if (Wide)
    Results.push_back(DAG.getNode(ISD::TRUNCATE, DL, MVT::i32, Wide));
}

TargetLowering::ConstraintType
VMIPSTargetLowering::getConstraintType(StringRef Constraint) const {
  return Constraint == "f" ? C_RegisterClass
                           : TargetLowering::getConstraintType(Constraint);
}

std::pair<unsigned, const TargetRegisterClass *>
VMIPSTargetLowering::getRegForInlineAsmConstraint(const TargetRegisterInfo *TRI,
                                                  StringRef Constraint,
                                                  MVT VT) const {
  if (Constraint == "r")
    return {0, &VMIPS::GPRRegClass};
  if (Constraint == "f")
    return {0, &VMIPS::FPRRegClass};
  // Clang names the registers as MIPS does: {$2} and {$f2}.
  std::string Name = Constraint.str();
  if (Constraint.consume_front("{$"))
    Name = ((Constraint.starts_with("f") ? "{" : "{r") + Constraint).str();
  return TargetLowering::getRegForInlineAsmConstraint(TRI, Name, VT);
}

EVT VMIPSTargetLowering::getSetCCResultType(const DataLayout &,
                                            LLVMContext &Context,
                                            EVT VT) const {
  if (!VT.isVector())
    return MVT::i64;
  if (VT.isScalableVector())
    return EVT::getVectorVT(Context, MVT::i1, VT.getVectorElementCount());
  return VT.changeVectorElementTypeToInteger();
}

unsigned VMIPSTargetLowering::getJumpTableEncoding() const {
  return MachineJumpTableInfo::EK_BlockAddress;
}

bool VMIPSTargetLowering::isLegalAddressingMode(const DataLayout &,
                                                const AddrMode &Mode, Type *Ty,
                                                unsigned, Instruction *) const {
  if (Mode.ScalableOffset != 0)
    return false;
  if (Ty->isScalableTy() && (Mode.BaseGV || Mode.BaseOffs != 0))
    return false;
  return Mode.Scale == 0 || (Mode.Scale == 1 && !Mode.HasBaseReg);
}

/// A shift or two and an add are quicker than the multiply unit.
bool VMIPSTargetLowering::decomposeMulByConstant(LLVMContext &, EVT VT,
                                                 SDValue Factor) const {
  const auto *Constant = dyn_cast<ConstantSDNode>(Factor);
  if (!Constant || VT.isVector() || VT.getSizeInBits() > 64)
    return false;
  APInt Odd = Constant->getAPIntValue().abs();
  Odd.lshrInPlace(Odd.countr_zero());
  return (Odd + 1).isPowerOf2() || (Odd - 1).isPowerOf2();
}

bool VMIPSTargetLowering::isTruncateFree(Type *From, Type *To) const {
  return From->isIntegerTy(64) && To->isIntegerTy(32);
}

bool VMIPSTargetLowering::isZExtFree(SDValue Value, EVT) const {
  const auto *Load = dyn_cast<LoadSDNode>(Value);
  return Load && Load->getExtensionType() != ISD::SEXTLOAD &&
         (Load->getMemoryVT() == MVT::i8 || Load->getMemoryVT() == MVT::i16);
}
