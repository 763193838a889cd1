// The forms of subscript that seldom repeat.

#include "ScatteringIndices.h"

#include "Arrays.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;

template <typename Left, typename Right>
static auto remainderOf(const Left &Dividend, const Right &Divisor) {
  return m_CombineOr(m_IRem(Dividend, Divisor), m_And(Dividend, Divisor));
}

/// Whether \p V is an index from data, or that of a neighbour on a periodic
/// grid. Others, such as `i / 2` and `i % m`, tend to repeat when alone.
static bool isDistinctAlone(Value &V) {
  constexpr int64_t MinPeriod = 15;
  Value *Moved = nullptr, *Period = nullptr;
  if (!match(&V, remainderOf(m_Value(Moved), m_Value(Period))))
    return isa<LoadInst, SelectInst>(V);
  const auto *Fixed = dyn_cast<ConstantInt>(Period);
  return !isa<PHINode>(Moved) && (!Fixed || Fixed->getValue().sge(MinPeriod));
}

/// Whether \p V is a quotient that loses nothing, given the other \p Parts of
/// its address.
static bool isLosslessQuotient(Value &V, ArrayRef<const Symbol *> Parts) {
  Value *Dividend = nullptr;
  if (!match(&V, m_CombineOr(m_IDiv(m_Value(Dividend), m_Value()),
                             m_Shr(m_Value(Dividend), m_Value()))))
    return false;
  // The start of a packed triangle's row: `i * (i + 1) / 2`.
  if (match(Dividend, m_Mul(m_Value(), m_Unless(m_Constant()))))
    return true;
  // `k / m` beside `k % m`, which may be written `k - k / m * m`.
  const auto *Counter = dyn_cast<PHINode>(Dividend);
  return any_of(Parts, [&](const Symbol *Part) {
    if (Part->Kind == Symbol::Counter)
      return Counter && Counter->getParent() == Part->L->getHeader();
    return Part->V &&
           match(Part->V, remainderOf(m_Specific(Dividend), m_Value()));
  });
}

bool offload::hasScatteringIndex(const Access &A, const NestModel &Nest) {
  SmallVector<const Symbol *> Parts;
  for (const Access *Level = &A; Level; Level = findRowLoad(*Level, Nest))
    for (const Polynomial::Term &T : Level->Offset.terms())
      for (SymbolID ID : T.Factors)
        if (const Symbol &Part = Nest.symbols()[ID]; !Part.IsInvariant)
          Parts.push_back(&Part);
  return any_of(Parts, [&](const Symbol *Part) {
    return Part->V &&
           (isDistinctAlone(*Part->V) || isLosslessQuotient(*Part->V, Parts));
  });
}
