// Arithmetic on sorted lists of terms.

#include "vmcc/Analysis/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;
using namespace vmcc;

static constexpr size_t MaxTerms = 48;
static constexpr size_t MaxDegree = 8;

/// Leaves room to negate a coefficient, or to add a few, without overflow.
static bool isInRange(int64_t Coefficient) { return isInt<60>(Coefficient); }

Polynomial::Polynomial(int64_t Constant) { add({{}, Constant}); }

Polynomial::Polynomial(Term T) {
  sort(T.Factors);
  add(T);
}

Polynomial Polynomial::symbol(SymbolID S) { return Polynomial(Term{{S}, 1}); }

Polynomial Polynomial::invalid() {
  Polynomial P;
  P.Valid = false;
  return P;
}

bool Polynomial::precedes(const Monomial &A, const Monomial &B) {
  return A.size() != B.size() ? A.size() < B.size() : A < B;
}

void Polynomial::add(const Term &T) {
  if (!Valid || T.Coefficient == 0)
    return;
  if (!isInRange(T.Coefficient) || T.Factors.size() > MaxDegree) {
    *this = invalid();
    return;
  }
  Term *Place = partition_point(
      Terms, [&](const Term &U) { return precedes(U.Factors, T.Factors); });
  if (Place == Terms.end() || Place->Factors != T.Factors)
    Place = Terms.insert(Place, T);
  else
    Place->Coefficient += T.Coefficient;

  if (!isInRange(Place->Coefficient) || Terms.size() > MaxTerms)
    *this = invalid();
  else if (Place->Coefficient == 0)
    Terms.erase(Place);
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (!Valid || (!Terms.empty() && !Terms.back().Factors.empty()))
    return std::nullopt;
  return constantTerm();
}

int64_t Polynomial::constantTerm() const {
  return !Terms.empty() && Terms[0].Factors.empty() ? Terms[0].Coefficient : 0;
}

bool Polynomial::mentions(SymbolPredicate Matches) const {
  return degreeIn(Matches) != 0;
}

bool Polynomial::mentions(SymbolID S) const {
  return mentions([S](SymbolID Factor) { return Factor == S; });
}

unsigned Polynomial::degreeIn(SymbolPredicate Matches) const {
  unsigned Degree = 0;
  for (const Term &T : Terms)
    Degree = std::max<unsigned>(Degree, count_if(T.Factors, Matches));
  return Degree;
}

Polynomial Polynomial::termsWith(SymbolPredicate Matches) const {
  Polynomial Result = *this;
  erase_if(Result.Terms,
           [&](const Term &T) { return none_of(T.Factors, Matches); });
  return Result;
}

Polynomial Polynomial::coefficientOf(SymbolID S) const {
  Polynomial Result = Valid ? Polynomial() : invalid();
  for (Term T : Terms)
    if (SymbolID *Factor = find(T.Factors, S); Factor != T.Factors.end()) {
      T.Factors.erase(Factor);
      Result.add(T);
    }
  return Result;
}

Polynomial Polynomial::substitute(SymbolID S, const Polynomial &Value) const {
  Polynomial Result = Valid ? Polynomial() : invalid();
  for (Term T : Terms) {
    size_t Power = count(T.Factors, S);
    erase(T.Factors, S);
    Polynomial Product(T);
    for (size_t I = 0; I < Power; ++I)
      Product = Product * Value;
    Result = Result + Product;
  }
  return Result;
}

std::optional<Polynomial> Polynomial::divideExactly(int64_t Divisor) const {
  Polynomial Result = *this;
  for (Term &T : Result.Terms) {
    if (T.Coefficient % Divisor != 0)
      return std::nullopt;
    T.Coefficient /= Divisor;
  }
  return Result;
}

Polynomial Polynomial::quotient(const Polynomial &Divisor) const {
  assert(!Divisor.Terms.empty() && "division by zero");
  const Term &Lead = Divisor.Terms.back();
  Polynomial Quotient;
  Polynomial Rest = *this;
  while (!Rest.Terms.empty()) {
    Term Highest = Rest.Terms.back();
    if (Highest.Coefficient % Lead.Coefficient != 0 ||
        !std::ranges::includes(Highest.Factors, Lead.Factors)) {
      Rest.Terms.pop_back();
      continue;
    }
    Term Part{{}, Highest.Coefficient / Lead.Coefficient};
    std::ranges::set_difference(Highest.Factors, Lead.Factors,
                                std::back_inserter(Part.Factors));
    Quotient.add(Part);
    Rest = Rest - Polynomial(Part) * Divisor;
  }
  return Rest.Valid ? Quotient : invalid();
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = Other.Valid ? *this : invalid();
  for (const Term &T : Other.Terms)
    Sum.add(T);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  if (!Valid || !Other.Valid)
    return invalid();
  Polynomial Product;
  for (const Term &A : Terms)
    for (const Term &B : Other.Terms) {
      Term T{A.Factors, 0};
      if (MulOverflow(A.Coefficient, B.Coefficient, T.Coefficient))
        return invalid();
      T.Factors.append(B.Factors);
      sort(T.Factors);
      Product.add(T);
    }
  return Product;
}
