// The unknowns in the polynomials of one loop nest.

#ifndef VMCC_ANALYSIS_SYMBOLS_H
#define VMCC_ANALYSIS_SYMBOLS_H

#include "vmcc/Analysis/Polynomial.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>

namespace llvm {
class Instruction;
class Loop;
class SCEV;
class Value;
class raw_ostream;
} // namespace llvm

namespace vmcc {

/// The integers from Min to Max; a missing end is unbounded.
struct Interval {
  std::optional<int64_t> Min;
  std::optional<int64_t> Max;

  static Interval of(int64_t Value) { return {Value, Value}; }
  bool isEmpty() const { return Min && Max && *Min > *Max; }
  bool contains(int64_t V) const {
    return (!Min || *Min <= V) && (!Max || V <= *Max);
  }
  std::optional<int64_t> asConstant() const {
    return Min == Max ? Min : std::nullopt;
  }
  Interval intersect(const Interval &Other) const;
  Interval operator+(const Interval &Other) const;
  Interval operator*(const Interval &Other) const;
  Interval operator-() const { return *this * of(-1); }
  bool operator==(const Interval &) const = default;
};

struct Symbol {
  enum KindType : uint8_t {
    /// The number of the current iteration of loop L, counted from 0.
    Counter,
    /// V extended to 64 bits, or the address in the pointer V.
    Operand,
    /// The unsigned value of Expr, which is invariant.
    Expression,
    /// max(Dividend, 0) / max(Divisor, 1), rounded down; both are invariant.
    Quotient,
  };

  KindType Kind;
  /// Whether it has one value for the whole nest.
  bool IsInvariant = true;
  Interval Range = {};
  const llvm::Loop *L = nullptr;
  llvm::Value *V = nullptr;
  bool IsSigned = true;
  const llvm::SCEV *Expr = nullptr;
  Polynomial Dividend = {};
  Polynomial Divisor = 1;

  bool isPointer() const;
  /// Where in the nest it gets a new value; null if it is invariant.
  const llvm::Instruction *definition() const;
};

class SymbolTable {
public:
  Symbol &operator[](SymbolID ID) { return Symbols[ID]; }
  const Symbol &operator[](SymbolID ID) const { return Symbols[ID]; }

  SymbolID size() const { return Symbols.size(); }

  SymbolID add(Symbol S);
  /// Makes the counter of \p L, which must be new.
  SymbolID addCounter(const llvm::Loop &L);
  SymbolID counterOf(const llvm::Loop &L) const { return Counters.at(&L); }

  bool isInvariant(const Polynomial &P) const;
  /// Whether \p P may change from one iteration of \p L to the next.
  bool variesIn(const Polynomial &P, const llvm::Loop &L) const;
  /// Whether \p P is a sum of counters times invariants.
  bool isAffine(const Polynomial &P) const;
  /// The terms of \p P that change within the nest.
  Polynomial varyingPart(const Polynomial &P) const;
  /// The pointer that \p Address is based on.
  SymbolID findBase(const Polynomial &Address) const;
  /// Bounds \p P by the ranges of its symbols.
  Interval rangeOf(const Polynomial &P) const;

  void print(llvm::raw_ostream &OS, const Polynomial &P) const;

private:
  void printSymbol(llvm::raw_ostream &OS, SymbolID ID) const;

  std::deque<Symbol> Symbols;
  llvm::DenseMap<const llvm::Loop *, SymbolID> Counters;
};

} // namespace vmcc

#endif
