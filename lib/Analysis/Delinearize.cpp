// Recovers array dimensions from a pair of byte offsets.
//
// Divide both by a stride M, into M*q + r. If the two remainders always differ
// by less than M, the accesses meet only where the quotients are equal and the
// remainders meet:
//
//   8n*i + 8j  against  8n*(i-1) + 8j   =>   i = i' - 1,  8j = 8j'
//
// That condition is proved or becomes an assumption. It needs no array type, so
// `A[i][j]`, a variable-length array and `A[i*n + j]` are all one case, and a
// program that runs past the end of a row is still analysed correctly.

#include "Subscripts.h"

#include "llvm/Analysis/LoopInfo.h"

#include <numeric>

using namespace llvm;
using namespace vmcc;

namespace {

struct Stride {
  SymbolID Counter;
  /// With a positive leading coefficient.
  Polynomial Bytes;

  const Polynomial::Term &lead() const { return Bytes.terms().back(); }
  size_t degree() const { return lead().Factors.size(); }
};

} // namespace

static SmallVector<Stride> findStrides(const Subscript &S,
                                       const IterationSpace &Space) {
  SmallVector<Stride> Strides;
  for (const Loop *L : Space.loops())
    for (const Polynomial *Side : {&S.First, &S.Second}) {
      SymbolID Counter = Space.symbols().counterOf(*L);
      Polynomial Bytes = Side->coefficientOf(Counter);
      if (!Bytes.terms().empty())
        Strides.push_back(
            {Counter, Bytes.terms().back().Coefficient < 0 ? -Bytes : Bytes});
    }
  return Strides;
}

/// The length of a row, given \p Strides of which \p Longest has the highest
/// degree. A diagonal or a triangular loop steps by a row and a little more.
static std::optional<Polynomial> chooseSymbolicRow(ArrayRef<Stride> Strides,
                                                   const Stride &Longest) {
  auto Complexity = [](const Stride &S) {
    return std::pair(S.Bytes.terms().size(), S.lead().Coefficient);
  };
  const Stride *Row = &Longest;
  for (const Stride &S : Strides) {
    if (S.lead().Factors == Longest.lead().Factors) {
      if (Complexity(S) < Complexity(*Row))
        Row = &S;
    } else if (S.Counter == Longest.Counter && S.degree() == Longest.degree()) {
      return std::nullopt;
    }
  }
  return Row->Bytes;
}

static int64_t chooseConstantRow(ArrayRef<Stride> Strides) {
  int64_t Longest = 0;
  for (const Stride &S : Strides)
    Longest = std::max(Longest, S.lead().Coefficient);
  int64_t Row = Longest;
  for (const Stride &S : Strides)
    if (S.lead().Coefficient > Longest / 2)
      Row = std::min(Row, S.lead().Coefficient);
  return Row;
}

/// Rounds to the nearest, so that `A[i][j-1]` stays in row i.
static Polynomial divideRounding(const Polynomial &P, int64_t Divisor) {
  Polynomial Quotient;
  for (Polynomial::Term T : P.terms()) {
    int64_t Half = (Divisor - 1) / 2;
    T.Coefficient += T.Coefficient < 0 ? -Half : Half;
    T.Coefficient /= Divisor;
    Quotient = Quotient + Polynomial(T);
  }
  return Quotient;
}

/// That the two sides of \p Rest cannot make up for a difference of one row.
static Assumption assumeWithinRow(const Subscript &Rest, const Polynomial &Row,
                                  const SubscriptSystem &System,
                                  IterationSpace &Space) {
  Assumption Result{.Kind = Assumption::WithinRow,
                    .First = System.First.I,
                    .Second = System.Second.I};
  std::optional<Extremes> A = Space.extremesOf(Rest.First);
  std::optional<Extremes> B = Space.extremesOf(Rest.Second);
  if (!A || !B)
    return Result;
  for (const Polynomial &Length : {Row, -Row}) {
    Assumption::Conjunction &All = Result.Alternatives.emplace_back();
    for (const Polynomial &High : A->Highs)
      for (const Polynomial &Low : B->Lows)
        All.push_back(Length - (High + System.First.Size - Low));
    for (const Polynomial &High : B->Highs)
      for (const Polynomial &Low : A->Lows)
        All.push_back(Length - (High + System.Second.Size - Low));
    if (Space.isKnownNonNegative(Row))
      break;
  }
  return Result;
}

/// Whether \p Fits, which is not simplified, can hold for rows of a positive
/// length.
static bool isPlausible(const Assumption &Fits) {
  return !Fits.Alternatives.empty() &&
         all_of(Fits.Alternatives.front(), [](const Polynomial &P) {
           if (std::optional<int64_t> Constant = P.asConstant())
             return *Constant >= 0;
           return any_of(P.terms(), [](const Polynomial::Term &T) {
             return !T.Factors.empty() && T.Coefficient > 0;
           });
         });
}

/// A loop may take several rows at a step, as `A[2*i][j]` beside `A[2*i+1][j]`
/// shows. Returns the row, given that step.
static Polynomial refineRow(const Polynomial &Step, const Subscript &Rest,
                            const SubscriptSystem &System,
                            IterationSpace &Space) {
  const Polynomial::Term &Lead = Step.terms().back();
  int64_t Bytes = Lead.Coefficient;
  for (const Polynomial *Side : {&Rest.First, &Rest.Second})
    for (const Polynomial::Term &T : Side->terms())
      if (T.Factors == Lead.Factors)
        Bytes = std::gcd(Bytes, T.Coefficient);
  std::optional<Polynomial> Row = Step.divideExactly(Lead.Coefficient / Bytes);
  if (!Row || *Row == Step ||
      !Space.symbols().isInvariant(Rest.First - Rest.Second))
    return Step;
  auto Remainder = [&](const Polynomial &P) {
    return P - P.quotient(*Row) * *Row;
  };
  Subscript Within{Remainder(Rest.First), Remainder(Rest.Second), {}};
  return isPlausible(assumeWithinRow(Within, *Row, System, Space)) ? *Row
                                                                   : Step;
}

/// Moves the multiples of \p Row from \p Rest into a subscript of their own.
static bool splitRows(Subscript &Rest, const Polynomial &Row,
                      SubscriptSystem &System, IterationSpace &Space) {
  std::optional<int64_t> Constant = Row.asConstant();
  auto Divide = [&](const Polynomial &P) {
    return Constant ? divideRounding(P, *Constant) : P.quotient(Row);
  };
  Subscript Rows{Divide(Rest.First), Divide(Rest.Second), Interval::of(0)};
  Subscript Within{Rest.First - Rows.First * Row,
                   Rest.Second - Rows.Second * Row, Rest.Difference};
  if (any_of(findStrides(Rows, Space),
             [](const Stride &S) { return S.degree() != 0; }))
    return false;
  // With a constant stride and a single dimension there is nothing to gain.
  if (Constant && findStrides(Within, Space).empty())
    return false;

  // The end of a row, as in `A[i*n + n-1 - j]`, has been put in the next one.
  Assumption Fits = assumeWithinRow(Within, Row, System, Space);
  for (int64_t Shift : {-1, 1}) {
    if (Constant || isPlausible(Fits))
      break;
    Subscript Moved = Within;
    Moved.First = Moved.First - Row * Shift;
    if (Assumption Other = assumeWithinRow(Moved, Row, System, Space);
        isPlausible(Other)) {
      Rows.First = Rows.First + Shift;
      Within = std::move(Moved);
      Fits = std::move(Other);
    }
  }
  Space.simplify(Fits);
  if (Fits.isFalse())
    return false;
  if (!Fits.isTrue())
    System.Assumptions.push_back(std::move(Fits));
  System.Subscripts.push_back(std::move(Rows));
  Rest = std::move(Within);
  return true;
}

bool vmcc::delinearize(SubscriptSystem &System, IterationSpace &Space) {
  Polynomial Second = Space.symbols().varyingPart(System.Second.Offset);
  Subscript Rest{System.First.Offset - (System.Second.Offset - Second),
                 Second,
                 {1 - System.First.Size, System.Second.Size - 1}};
  // In an innermost loop nothing is left of a constant row but an element.
  bool MayHaveConstantRows = !Space.root().isInnermost();

  for (unsigned Dimension = 0; Dimension <= NestModel::MaxDepth; ++Dimension) {
    if (!Rest.First.isValid())
      return false;
    SmallVector<Stride> Strides = findStrides(Rest, Space);
    const Stride *Longest = max_element(
        Strides, [](auto &A, auto &B) { return A.degree() < B.degree(); });
    if (!Strides.empty() && Longest->degree() != 0) {
      std::optional<Polynomial> Row = chooseSymbolicRow(Strides, *Longest);
      if (!Row ||
          !splitRows(Rest, refineRow(*Row, Rest, System, Space), System, Space))
        return false;
    } else if (Strides.empty() || !MayHaveConstantRows ||
               !splitRows(Rest, chooseConstantRow(Strides), System, Space)) {
      System.Subscripts.push_back(std::move(Rest));
      return true;
    }
  }
  return false;
}
