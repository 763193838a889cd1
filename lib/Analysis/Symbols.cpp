// Interval arithmetic, and what a nest's symbols tell of a polynomial.

#include "vmcc/Analysis/Symbols.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace vmcc;

Interval Interval::intersect(const Interval &Other) const {
  Interval Result = *this;
  if (Other.Min)
    Result.Min = std::max(*Other.Min, Min.value_or(*Other.Min));
  if (Other.Max)
    Result.Max = std::min(*Other.Max, Max.value_or(*Other.Max));
  return Result;
}

Interval Interval::operator+(const Interval &Other) const {
  return {Min && Other.Min ? checkedAdd(*Min, *Other.Min) : std::nullopt,
          Max && Other.Max ? checkedAdd(*Max, *Other.Max) : std::nullopt};
}

Interval Interval::operator*(const Interval &Other) const {
  // With 2^63 for an open end, any product with it is zero or does not fit.
  using Wide = __int128;
  static constexpr Wide Open = Wide(1) << 63;
  auto Ends = [](const Interval &I) {
    return std::array{I.Min ? Wide(*I.Min) : -Open,
                      I.Max ? Wide(*I.Max) : Open};
  };
  auto [A, B] = Ends(*this);
  auto [C, D] = Ends(Other);
  auto [Low, High] = std::minmax({A * C, A * D, B * C, B * D});
  auto Narrow = [](Wide V) {
    return -Open < V && V < Open ? std::optional<int64_t>(V) : std::nullopt;
  };
  return {Narrow(Low), Narrow(High)};
}

SymbolID SymbolTable::add(Symbol S) {
  Symbols.push_back(std::move(S));
  return Symbols.size() - 1;
}

SymbolID SymbolTable::addCounter(const Loop &L) {
  return Counters[&L] = add({.Kind = Symbol::Counter,
                             .IsInvariant = false,
                             .Range = {0, std::nullopt},
                             .L = &L});
}

Polynomial SymbolTable::varyingPart(const Polynomial &P) const {
  return P.termsWith([&](SymbolID S) { return !Symbols[S].IsInvariant; });
}

bool SymbolTable::isInvariant(const Polynomial &P) const {
  return varyingPart(P).isZero();
}

bool Symbol::isPointer() const { return V && V->getType()->isPointerTy(); }

const Instruction *Symbol::definition() const {
  if (IsInvariant)
    return nullptr;
  return L ? &L->getHeader()->front() : cast<Instruction>(V);
}

bool SymbolTable::variesIn(const Polynomial &P, const Loop &L) const {
  return P.mentions([&](SymbolID S) {
    return !Symbols[S].IsInvariant && L.contains(Symbols[S].definition());
  });
}

bool SymbolTable::isAffine(const Polynomial &P) const {
  auto IsCounter = [&](SymbolID S) {
    return Symbols[S].Kind == Symbol::Counter;
  };
  return P.isValid() && P.degreeIn(IsCounter) <= 1 &&
         !P.mentions([&](SymbolID S) {
           return !Symbols[S].IsInvariant && !IsCounter(S);
         });
}

SymbolID SymbolTable::findBase(const Polynomial &Address) const {
  for (const Polynomial::Term &T : Address.terms())
    for (SymbolID S : T.Factors)
      if (Symbols[S].isPointer())
        return S;
  llvm_unreachable("an address with no pointer");
}

Interval SymbolTable::rangeOf(const Polynomial &P) const {
  if (!P.isValid())
    return {};
  Interval Sum = Interval::of(0);
  for (const Polynomial::Term &T : P.terms()) {
    Interval Product = Interval::of(T.Coefficient);
    for (SymbolID Factor : T.Factors)
      Product = Product * Symbols[Factor].Range;
    Sum = Sum + Product;
  }
  return Sum;
}

void SymbolTable::printSymbol(raw_ostream &OS, SymbolID ID) const {
  const Symbol &S = Symbols[ID];
  switch (S.Kind) {
  case Symbol::Counter:
    OS << 'k' << S.L->getLoopDepth();
    return;
  case Symbol::Operand:
    S.V->printAsOperand(OS, /*PrintType=*/false);
    return;
  case Symbol::Expression:
    OS << *S.Expr;
    return;
  case Symbol::Quotient:
    OS << "floor((";
    print(OS, S.Dividend);
    OS << ")/";
    print(OS, S.Divisor);
    OS << ')';
    return;
  }
}

void SymbolTable::print(raw_ostream &OS, const Polynomial &P) const {
  if (P.terms().empty()) {
    OS << (P.isValid() ? "0" : "invalid");
    return;
  }
  bool IsFirst = true;
  for (const Polynomial::Term &T : reverse(P.terms())) {
    if (T.Coefficient < 0)
      OS << (IsFirst ? "-" : " - ");
    else if (!IsFirst)
      OS << " + ";
    IsFirst = false;
    ListSeparator Times("*");
    if (std::abs(T.Coefficient) != 1 || T.Factors.empty())
      OS << Times << std::abs(T.Coefficient);
    for (SymbolID Factor : T.Factors) {
      OS << Times;
      printSymbol(OS, Factor);
    }
  }
}
