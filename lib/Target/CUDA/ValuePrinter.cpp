// Writes the values of one function as C expressions.

#include "ValuePrinter.h"

#include "vmcc/Offload/DeviceProgram.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::cuda;

const std::string &ValuePrinter::nameOf(Variable Var) {
  if (auto Known = Names.find(Var); Known != Names.end())
    return Known->second;
  std::string Wish = Vars.sourceNameOf(Var).str();
  // A loaded value goes by the name of its array.
  if (const auto *Load = dyn_cast<LoadInst>(Var); Load && Wish.empty()) {
    const Value &Base = *Address(*Load->getPointerOperand()).Base;
    if (Binding Array = Around.Bindings.lookup(&Base); Array.IsTotal)
      Wish = "old_" + StringRef(Array.Name).split('.').second.str();
    else if (!Array.Name.empty())
      Wish = Array.Name + (Var->getType()->isPointerTy() ? "_row" : "_value");
  }
  if (isa<ZExtInst>(Var) && Wish.empty())
    if (Binding Narrow = Around.Bindings.lookup(Var->getOperand(0));
        !Narrow.Name.empty())
      Wish = Narrow.Name + "_wide";
  Type *T = Var->getType();
  return Names[Var] = Around.Names.claim(Wish, T->isPointerTy()    ? "pointer"
                                               : T->isIntegerTy(1) ? "test"
                                                                   : "value");
}

std::string ValuePrinter::declare(Variable Var, const std::string &Name) {
  if (const auto *Array = dyn_cast<AllocaInst>(Var)) {
    const CType &Element = pointeeOf(*Array);
    uint64_t Bytes = *Array->getAllocationSize(Array->getDataLayout());
    int64_t Count = std::max<int64_t>(divideCeil(Bytes, Element.Size), 1);
    // An array of small elements may be read in larger pieces.
    return (Element.Name == "double" ? "" : "alignas(8) ") +
           Around.Types.getArray(Element, Count).declare(Name);
  }
  if (Var->getType()->isPointerTy())
    return pointeeOf(*Var).declare("*" + Name);
  return (getTypeName(*Var->getType(), Vars.isUnsigned(Var)) + " " + Name)
      .str();
}

//===-- Pointers ----------------------------------------------------------===//

/// What the type of the table says that \p Load points to.
const CType *ValuePrinter::findLoadedPointee(const LoadInst &Load) {
  Address Slot(*Load.getPointerOperand());
  std::optional<Path> Way =
      findPath(pointeeOf(*Slot.Base), Slot.Bytes,
               [](const CType &T) { return T.Kind == CType::Pointer; });
  return Way ? Way->Type->Element : nullptr;
}

const CType &ValuePrinter::pointeeOf(const Value &Base) {
  if (auto Bound = Around.Bindings.find(&Base); Bound != Around.Bindings.end())
    return *Bound->second.Pointee;
  if (const CType *Known = Pointees.lookup(&Base))
    return *Known;
  const CType *Declared = nullptr;
  if (const auto *Load = dyn_cast<LoadInst>(&Base))
    Declared = findLoadedPointee(*Load);
  else if (const auto *Array = dyn_cast<AllocaInst>(&Base))
    Declared = Around.Types.get(
        cast_or_null<DIType>(Array->getMetadata(offload::ElementTypeMetadata)));
  const CType &Chosen = choosePointee(&Base, Declared, Around.Types);
  Pointees[&Base] = &Chosen;
  return Chosen;
}

/// \p IsSmall says that the sum is a subscript within a fixed array, and so
/// cannot overflow an `int`.
Expression ValuePrinter::printOffset(const Offset &Sum, bool IsSmall) {
  std::optional<Expression> Result;
  auto Add = [&](Expression Term, bool IsNegative) {
    if (!Result) {
      Result = IsNegative ? makeUnary("-", IsSmall ? Term : widen(Term)) : Term;
      return;
    }
    if (!IsSmall && Result->IsNarrow)
      Term = widen(Term);
    Result = makeBinary(*Result, IsNegative ? "-" : "+", Term);
  };
  for (auto [Index, Scale] : Sum.Terms) {
    Expression Term = withSign(print(*Index), *Index->getType(), false);
    Term.IsNarrow |= !Index->getType()->isIntegerTy(64);
    if (Expression Factor = makeInteger(std::abs(Scale), 64);
        Factor.Literal != 1)
      Term = makeBinary(Term, "*",
                        Term.IsNarrow && !IsSmall ? widen(Factor) : Factor);
    Add(Term, Scale < 0);
  }
  if (!Result)
    return makeInteger(Sum.Constant, 64);
  if (Sum.Constant)
    Add(makeInteger(std::abs(Sum.Constant), 64), Sum.Constant < 0);
  return *Result;
}

std::string ValuePrinter::printPath(const Value &Base, const Path &Way) {
  std::string Text = print(Base).within(Precedence::Primary);
  ArrayRef<Path::Step> Steps = Way.Steps;
  if (Steps.size() > 1 && Steps[0].Subscript.isZero() && Steps[1].Member) {
    Text += "->" + Steps[1].Member->Name;
    Steps = Steps.drop_front(2);
  }
  for (const Path::Step &Step : Steps) {
    bool IsSmall = &Step != Way.Steps.begin() &&
                   pointeeOf(Base).Size <= INT32_MAX / 2 &&
                   Step.Subscript.Terms.size() < 2;
    Text += Step.Member ? "." + Step.Member->Name
                        : "[" + printOffset(Step.Subscript, IsSmall).Text + "]";
  }
  return Text;
}

std::optional<ValuePrinter::LValue>
ValuePrinter::printLValue(const Value &Pointer, const Type &Accessed) {
  if (auto Bound = Around.Bindings.find(&Pointer);
      Bound != Around.Bindings.end() && Bound->second.IsTotal)
    return LValue{Bound->second.Name, &Around.Types.get(Accessed)};
  Address Place(Pointer);
  std::optional<Path> Way =
      findPath(pointeeOf(*Place.Base), Place.Bytes,
               [&](const CType &T) { return T.holds(Accessed); });
  if (!Way)
    return std::nullopt;
  return LValue{printPath(*Place.Base, *Way), Way->Type};
}

Expression ValuePrinter::printBytePointer(const Value &Pointer) {
  if (isa<ConstantData>(Pointer))
    return {"nullptr"};
  Address Place(Pointer);
  Expression Base = makeCast("char *", print(*Place.Base));
  return Place.Bytes.isZero()
             ? Base
             : makeBinary(Base, "+", printOffset(Place.Bytes, false));
}

/// As a pointer of whatever type reads best.
Expression ValuePrinter::printAddress(const Value &Pointer) {
  Address Place(Pointer);
  std::optional<Path> Way =
      findPath(pointeeOf(*Place.Base), Place.Bytes,
               [](const CType &T) { return T.Kind != CType::Array; });
  return Way ? makeUnary("&", {printPath(*Place.Base, *Way)})
             : printBytePointer(Pointer);
}

Expression ValuePrinter::printPointer(const Value &Pointer,
                                      const CType &Pointee) {
  Address Place(Pointer);
  std::string Type = Pointee.declare("*");
  std::optional<Path> Way;
  if (!isa<ConstantData>(Place.Base))
    Way = findPath(pointeeOf(*Place.Base), Place.Bytes, [&](const CType &T) {
      return &T == &Pointee ||
             (T.Kind == CType::Integer && Pointee.Kind == CType::Integer &&
              T.Size == Pointee.Size);
    });
  if (!Way)
    return {makeCast(Type, printBytePointer(Pointer)).Text, Precedence::Unary};

  Expression Result = Way->Steps.size() == 1 && Place.Bytes.isZero()
                          ? print(*Place.Base)
                          : makeUnary("&", {printPath(*Place.Base, *Way)});
  if (Way->Type == &Pointee && !Around.Bindings.lookup(Place.Base).IsConst)
    return Result;
  return {makeCast(Type, Result).Text, Precedence::Unary};
}

//===-- Instructions ------------------------------------------------------===//

Expression ValuePrinter::printLoad(const LoadInst &Load) {
  const Type &T = *Load.getType();
  const Value &Pointer = *Load.getPointerOperand();
  const CType &Wanted = T.isPointerTy()
                            ? Around.Types.getPointer(&pointeeOf(Load))
                            : Around.Types.get(T);
  std::optional<LValue> Place = printLValue(Pointer, T);
  if (!Place)
    return makeCall("vmcc::load<" + Wanted.declare("") + ">",
                    printBytePointer(Pointer));
  if (T.isPointerTy() && Place->Type != &Wanted)
    return {makeCast(Wanted.declare(""), {Place->Text}).Text,
            Precedence::Unary};
  return {Place->Text, Precedence::Primary, Place->Type->IsUnsigned};
}

std::string ValuePrinter::printEffect(const Instruction &I) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    const Value &Pointer = *Update->getPointerOperand();
    const std::string &Helper = Around.Bindings.at(&findArray(Pointer)).Atomic;
    if (Update->getOperation() == AtomicRMWInst::Xchg)
      return makeCall(
                 Helper +
                     (cast<Constant>(Update->getValOperand())->isNullValue()
                          ? ".claim"
                          : ".share"),
                 printPointer(Pointer, pointeeOf(*Address(Pointer).Base)))
          .Text;
    return makeCall(Helper + ".add",
                    {printPointer(Pointer, Around.Types.get(*I.getType())),
                     print(*Update->getValOperand())})
        .Text;
  }
  const Value &Stored = *I.getOperand(0), &Pointer = *I.getOperand(1);
  if (std::optional<LValue> Place = printLValue(Pointer, *Stored.getType()))
    return makeAssignment(Place->Text, Stored.getType()->isPointerTy()
                                           ? printAddress(Stored)
                                           : print(Stored));
  return makeCall(("vmcc::store<" + getTypeName(*Stored.getType()) + ">").str(),
                  {printBytePointer(Pointer), print(Stored)})
      .Text;
}

/// Whether nvcc could make `min` or `max` of \p Compare and a choice between
/// its operands. It does once one of them is a constant, also by unrolling, and
/// then takes -0 to be less than +0.
static bool mayLoseSignOfZero(const CmpInst &Compare) {
  using enum CmpInst::Predicate;
  if (!isa<FCmpInst>(Compare) || Compare.hasNoSignedZeros() ||
      !is_contained({FCMP_OLT, FCMP_OGT, FCMP_OLE, FCMP_OGE},
                    Compare.getOrderedPredicate()))
    return false;
  // `x > 0 ? x : 0` comes out right.
  if (const auto *Fixed = dyn_cast<ConstantFP>(Compare.getOperand(1));
      Fixed && (!Fixed->isZero() ||
                (!Fixed->isNegative() &&
                 is_contained({FCMP_OGT, FCMP_ULE}, Compare.getPredicate()))))
    return false;
  return any_of(Compare.operand_values(), [](const Value *V) {
    return !isa<Constant>(V) &&
           any_of(
               V->users(),
               IsaPred<SelectInst, PHINode, StoreInst, CastInst, ReturnInst>);
  });
}

Expression ValuePrinter::printComparison(const CmpInst &Compare, bool Holds) {
  CmpInst::Predicate Predicate =
      Holds ? Compare.getPredicate() : Compare.getInversePredicate();
  const Value &Left = *Compare.getOperand(0), &Right = *Compare.getOperand(1);
  if (Left.getType()->isPointerTy())
    return makeComparison(Predicate, *Left.getType(), printBytePointer(Left),
                          printBytePointer(Right));
  if (const auto *Integer = dyn_cast<ICmpInst>(&Compare)) {
    if (Integer->hasSameSign() && CmpInst::isUnsigned(Predicate))
      Predicate = ICmpInst::getSignedPredicate(Predicate);
  } else if (Compare.hasNoNaNs()) {
    Predicate = CmpInst::getOrderedPredicate(Predicate);
    if (Predicate == CmpInst::FCMP_ONE)
      Predicate = CmpInst::FCMP_UNE;
  }
  return makeComparison(Predicate, *Left.getType(), print(Left),
                        mayLoseSignOfZero(Compare)
                            ? makeCall("vmcc::opaque", print(Right))
                            : print(Right));
}

Expression ValuePrinter::printSelect(const SelectInst &Select) {
  const Value &Test = *Select.getCondition(), &Yes = *Select.getTrueValue(),
              &No = *Select.getFalseValue();
  const Type &T = *Select.getType();
  if (T.isIntegerTy(1) && match(&No, m_Zero()))
    return makeBinary(print(Test), "&&", print(Yes));
  if (T.isIntegerTy(1) && match(&Yes, m_One()))
    return makeBinary(print(Test), "||", print(No));

  std::string Condition = print(Test).within(Precedence::Or);
  Expression First = printFor(&Select, Yes);
  Expression Second = withSign(printFor(&Select, No), T, First.IsUnsigned);
  return {
      Condition + " ? " + First.within(Precedence::Or) + " : " + Second.Text,
      Precedence::Choice, First.IsUnsigned, First.IsNarrow && Second.IsNarrow};
}

Expression ValuePrinter::printCall(const CallInst &Call) {
  SmallVector<Expression> Arguments;
  std::optional<offload::DeviceFunction> Known =
      offload::findDeviceFunction(Call);
  for (const Use &Argument :
       make_range(Call.arg_begin(),
                  Known ? Call.arg_begin() + Known->Arguments : Call.arg_end()))
    Arguments.push_back(print(*Argument));
  if (Call.getIntrinsicID() == Intrinsic::is_fpclass)
    return makeCall("vmcc::isOfClass", Arguments);
  if (!Known)
    return makeCall(Around.Bindings.at(Call.getCalledFunction()).Name,
                    Arguments);

  const Type &T = *Call.getArgOperand(0)->getType();
  std::string Name = Known->Name.str();
  if (T.isIntegerTy())
    Name += ("<" + getTypeName(T, Known->IsUnsigned) + ">").str();
  else if (T.isFloatTy() && !Name.starts_with("vmcc::"))
    Name += "f";
  Expression Result = makeCall(Name, Arguments);
  if (!Call.getType()->isIntegerTy())
    return Result;
  if (Call.getType() != &T || isa<CmpIntrinsic>(Call))
    return makeCast(getTypeName(*Call.getType()), Result);
  Result.IsUnsigned = Known->IsUnsigned && !T.isIntegerTy(1);
  return Result;
}

Expression ValuePrinter::printDefinition(const Instruction &I) {
  const Value *Negated = nullptr;
  if (I.getType()->isIntegerTy(1) && match(&I, m_Not(m_Value(Negated))))
    return printCondition(*Negated, false);
  if (I.getType()->getScalarSizeInBits() >= 32 &&
      match(&I, m_Not(m_Value(Negated)))) {
    Expression Operand = print(*Negated), Result = makeUnary("~", Operand);
    Result.IsUnsigned = Operand.IsUnsigned;
    Result.IsNarrow = Operand.IsNarrow;
    return Result;
  }
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return printLoad(*Load);
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    return printComparison(*Compare, true);
  if (const auto *Select = dyn_cast<SelectInst>(&I))
    return printSelect(*Select);
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return printCall(*Call);
  Expression First = print(*I.getOperand(0));
  if (const auto *Cast = dyn_cast<CastInst>(&I))
    return makeConversion(*Cast, First);
  if (isa<UnaryOperator>(I))
    return makeUnary("-", First);
  return makeArithmetic(cast<BinaryOperator>(I), First,
                        print(*I.getOperand(1)));
}

Expression ValuePrinter::print(const Value &V) {
  if (const auto *Constant = dyn_cast<ConstantData>(&V))
    return makeConstant(*Constant);
  if (isa<Argument>(V)) {
    const Binding &Bound = Around.Bindings.at(&V);
    if (Bound.IsCounter)
      Reads.push_back(nullptr);
    return {Bound.Name, Precedence::Primary, Bound.IsUnsigned};
  }
  Variable Var = Vars.variableOf(V);
  if (!Var)
    return printDefinition(cast<Instruction>(V));
  Reads.push_back(Var);
  return {nameOf(Var), Precedence::Primary, Vars.isUnsigned(Var)};
}

Expression ValuePrinter::printCondition(const Value &V, bool Holds) {
  const auto *Compare = dyn_cast<CmpInst>(&V);
  if (Compare && Vars.isFolded(*Compare))
    return printComparison(*Compare, Holds);
  return Holds ? print(V) : makeUnary("!", print(V));
}

Expression ValuePrinter::printFor(Variable Target, const Value &V) {
  return V.getType()->isPointerTy() ? printPointer(V, pointeeOf(*Target))
                                    : print(V);
}
