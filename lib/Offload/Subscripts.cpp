// The addresses in a kernel's body, as polynomials. ScalarEvolution would stop
// at the extensions of `int` subscripts, and multiply nothing out.

#include "Subscripts.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::offload;

Value *offload::getOrigin(Value *Pointer) {
  while (auto *Step = dyn_cast<GEPOperator>(Pointer))
    Pointer = Step->getPointerOperand();
  return Pointer;
}

/// Invalid if \p V is no sum or product.
Polynomial Subscripts::takeApart(Value *V) {
  Value *X = nullptr, *Y = nullptr;
  const APInt *C = nullptr;
  if (auto *Address = dyn_cast<GetElementPtrInst>(V)) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Fixed(64, 0);
    Address->collectOffset(Address->getDataLayout(), 64, Indices, Fixed);
    Polynomial Sum =
        polynomialOf(Address->getPointerOperand()) + Fixed.getSExtValue();
    for (auto &[Index, Scale] : Indices)
      Sum = Sum + polynomialOf(Index) * Scale.getSExtValue();
    return Sum;
  }
  if (match(V, m_APInt(C)))
    return C->getSExtValue();
  if (V->getType()->getScalarSizeInBits() < 32)
    return Polynomial::invalid();
  if (match(V, m_CombineOr(m_ZExtOrSExt(m_Value(X)), m_Trunc(m_Value(X)))) &&
      X->getType()->getScalarSizeInBits() >= 32)
    return polynomialOf(X);
  if (match(V, m_AddLike(m_Value(X), m_Value(Y))))
    return polynomialOf(X) + polynomialOf(Y);
  if (match(V, m_Sub(m_Value(X), m_Value(Y))))
    return polynomialOf(X) - polynomialOf(Y);
  if (match(V, m_Not(m_Value(X))))
    return -polynomialOf(X) - 1;
  if (match(V, m_Mul(m_Value(X), m_Value(Y))))
    return polynomialOf(X) * polynomialOf(Y);
  if (match(V, m_Shl(m_Value(X), m_APInt(C))) && C->ult(32))
    return polynomialOf(X) * (int64_t(1) << C->getZExtValue());
  return Polynomial::invalid();
}

Polynomial Subscripts::polynomialOf(Value *V) {
  if (auto Known = Polynomials.find(V); Known != Polynomials.end())
    return Known->second;
  Polynomial Result = takeApart(V);
  if (!Result.isValid()) {
    Result = Polynomial::symbol(Symbols.size());
    Symbols.push_back(V);
  }
  return Polynomials[V] = Result;
}

bool Subscripts::dependsOn(Value *V, Value *Source) {
  if (V == Source || !isa<Instruction>(V) || isa<PHINode>(V))
    return V == Source;
  if (auto Known = Dependences.find({V, Source}); Known != Dependences.end())
    return Known->second;
  bool Depends = any_of(cast<Instruction>(V)->operands(), [&](Value *Operand) {
    return dependsOn(Operand, Source);
  });
  return Dependences[{V, Source}] = Depends;
}

std::optional<int64_t> Subscripts::strideOf(Value *V, Value *Counter) {
  Polynomial Moving = polynomialOf(V).termsWith(
      [&](SymbolID S) { return dependsOn(Symbols[S], Counter); });
  if (Moving.isZero())
    return 0;
  int64_t Stride = Moving.terms().front().Coefficient;
  if (Moving != polynomialOf(Counter) * Stride)
    return std::nullopt;
  return Stride;
}
