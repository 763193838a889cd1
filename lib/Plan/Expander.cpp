// Expands by Horner's rule, with the symbol that changes most often last.

#include "vmcc/Plan/Expander.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace vmcc;

Expander::Expander(IterationSpace &Space, Instruction &Entry)
    : Space(Space), Entry(Entry) {
  IRBuilder<> B(&Entry);
  for (SymbolID ID = 0; ID < Space.symbols().size(); ++ID)
    if (const SCEV *Expr = Space.symbols()[ID].Expr) {
      Value *Count = SCEVExpander(Space.analyses().SE, "count")
                         .expandCodeFor(Expr, nullptr, &Entry);
      Symbols[ID] = B.CreateFreeze(B.CreateZExt(Count, B.getInt64Ty()));
    }
}

/// A scalar operand is broadcast to match a vector one.
static Value *combine(Instruction::BinaryOps Op, Value *X, Value *Y,
                      IRBuilderBase &B) {
  if (X == ConstantExpr::getBinOpIdentity(Op, B.getInt64Ty()))
    return Y;
  if (X->getType()->isVectorTy() && !Y->getType()->isVectorTy())
    return combine(Op, Y, X, B);
  if (auto *Vector = dyn_cast<VectorType>(Y->getType());
      Vector && X->getType() != Vector)
    X = B.CreateVectorSplat(Vector->getElementCount(), X);
  return B.CreateBinOp(Op, X, Y);
}

Value *Expander::widen(Value *V, const Symbol &S, IRBuilderBase &B) {
  Type *Wide = V->getType()->getWithNewType(B.getInt64Ty());
  if (V->getType()->isPtrOrPtrVectorTy())
    return B.CreatePtrToInt(V, Wide);
  return B.CreateIntCast(V, Wide, S.IsSigned);
}

Value *Expander::getInvariant(Value *V) {
  LoadInst *Leader = Space.invariantLoads().lookup(V);
  if (!Leader)
    return V;
  Value *&Copy = HoistedLoads[Leader];
  if (!Copy) {
    Instruction *Load = Leader->clone();
    Load->dropUBImplyingAttrsAndUnknownMetadata({LLVMContext::MD_tbaa});
    Copy = IRBuilder<>(&Entry).Insert(Load, Leader->getName());
  }
  return Copy;
}

Value *Expander::expandInvariant(SymbolID ID) {
  if (Value *Known = Symbols.lookup(ID))
    return Known;
  const Symbol &S = Space.symbols()[ID];
  IRBuilder<> B(&Entry);
  Value *Result = nullptr;
  if (S.Kind == Symbol::Quotient) {
    auto AtLeast = [&](const Polynomial &P, int64_t Least) {
      return B.CreateBinaryIntrinsic(Intrinsic::smax, expand(P, B),
                                     B.getInt64(Least));
    };
    Value *Dividend = AtLeast(S.Dividend, 0);
    Result = B.CreateUDiv(Dividend, AtLeast(S.Divisor, 1));
  } else {
    Result = widen(getInvariant(S.V), S, B);
  }
  // The source may never use this value, and then it may be poison.
  if (!isGuaranteedNotToBePoison(Result))
    Result = B.CreateFreeze(Result);
  return Symbols[ID] = Result;
}

Value *Expander::expand(const Polynomial &P, IRBuilderBase &B,
                        Resolver Varying) {
  assert(P.isValid() && "an invalid polynomial has no value");
  const SymbolTable &Table = Space.symbols();
  // Inner loops have higher counters, and values in the nest higher symbols
  // still, so the highest varying symbol is the one that changes most often.
  std::optional<SymbolID> Innermost;
  for (const Polynomial::Term &T : P.terms())
    for (SymbolID S : T.Factors)
      if (!Table[S].IsInvariant)
        Innermost = std::max(S, Innermost.value_or(S));

  if (Innermost) {
    Value *Rest = expand(P.substitute(*Innermost, 0), B, Varying);
    Value *Factor = expand(P.coefficientOf(*Innermost), B, Varying);
    return combine(Instruction::Add, Rest,
                   combine(Instruction::Mul, Factor, Varying(*Innermost), B),
                   B);
  }

  Value *Sum = B.getInt64(0);
  for (const Polynomial::Term &T : reverse(P.terms())) {
    Value *Product = B.getInt64(T.Coefficient);
    for (SymbolID S : T.Factors)
      Product = combine(Instruction::Mul, Product, expandInvariant(S), B);
    Sum = combine(Instruction::Add, Sum, Product, B);
  }
  return Sum;
}

Value *Expander::expandAs(const Polynomial &Form, Type *Ty, IRBuilderBase &B,
                          Resolver Varying, Resolver Pointers) {
  if (!Ty->isPointerTy()) {
    Value *Wide = expand(Form, B, Varying);
    return B.CreateSExtOrTrunc(Wide, Wide->getType()->getWithNewType(Ty));
  }
  SymbolID ID = Space.symbols().findBase(Form);
  const Symbol &Base = Space.symbols()[ID];
  Value *Pointer = Base.IsInvariant ? getInvariant(Base.V) : Pointers(ID);
  return B.CreatePtrAdd(Pointer,
                        expand(Form - Polynomial::symbol(ID), B, Varying));
}
