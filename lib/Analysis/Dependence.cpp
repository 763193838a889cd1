// Finds the dependences of each pair of accesses:
//
//   1. Alias analysis rules out different objects.
//   2. Offsets from one pointer are split into subscripts.
//   3. The textbook tests solve those, or else isl does.
//   4. Each box of distances becomes a dependence from the earlier access.

#include "vmcc/Analysis/Dependence.h"

#include "Subscripts.h"
#include "vmcc/Analysis/Overlap.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;

static std::optional<unsigned> findCarrierLevel(const DistanceVector &Box) {
  const Interval *Carrier =
      find_if(Box, [](const Interval &I) { return I != Interval::of(0); });
  if (Carrier == Box.end())
    return std::nullopt;
  return Carrier - Box.begin();
}

Dependence::KindType Dependence::kind() const {
  if (!Source->IsWrite)
    return Anti;
  return Sink->IsWrite ? Output : Flow;
}

StringRef Dependence::kindName() const {
  static constexpr StringLiteral Names[] = {"flow", "anti", "output"};
  return Names[kind()];
}

std::optional<unsigned> Dependence::carrierLevel() const {
  return findCarrierLevel(Distances);
}

Loop *Dependence::carrier() const {
  std::optional<unsigned> Level = carrierLevel();
  if (!Level)
    return nullptr;
  Loop *L = Source->L;
  while (!L->contains(Sink->L))
    L = L->getParentLoop();
  for (size_t Inner = Distances.size() - 1; Inner > *Level; --Inner)
    L = L->getParentLoop();
  return L;
}

static StringRef getDirection(const Interval &I) {
  static constexpr StringLiteral Directions[] = {
      "", "<", "=", "<=", ">", "<>", ">=", "*"};
  unsigned Later = !I.Max || *I.Max > 0;
  unsigned Same = I.contains(0);
  unsigned Earlier = !I.Min || *I.Min < 0;
  return Directions[Later | Same << 1 | Earlier << 2];
}

void Dependence::print(raw_ostream &OS) const {
  OS << kindName() << " (" << join(map_range(Distances, getDirection), ", ")
     << ") distance (";
  interleaveComma(Distances, OS, [&](const Interval &I) {
    if (I.Min)
      OS << *I.Min;
    if (I.asConstant())
      return;
    OS << "..";
    if (I.Max)
      OS << *I.Max;
  });
  OS << ')';
}

namespace {

class DependenceFinder {
public:
  explicit DependenceFinder(const NestModel &Nest) : Nest(Nest) {}
  AccessPair examine(const Access &First, const Access &Second);

private:
  DistanceBoxes findDistances(SubscriptSystem &System, AccessPair &Pair);
  void addDependence(AccessPair &Pair, DistanceVector Box) const;

  const NestModel &Nest;
  ExactSolver Solver;
};

} // namespace

/// Removes from \p S the term with the least coefficient, and returns its share
/// of the difference.
static Polynomial takeFinestTerm(Subscript &S) {
  Polynomial *From = nullptr;
  const Polynomial::Term *Finest = nullptr;
  for (Polynomial *Side : {&S.First, &S.Second})
    for (const Polynomial::Term &T : Side->terms())
      if (!T.Factors.empty() &&
          (!Finest || std::abs(T.Coefficient) < std::abs(Finest->Coefficient)))
        std::tie(From, Finest) = std::pair(Side, &T);
  Polynomial Taken(*Finest);
  *From = *From - Taken;
  return From == &S.First ? Taken : -Taken;
}

static bool isModest(const Interval &I) {
  return I.Min && I.Max && isInt<32>(*I.Min) && isInt<32>(*I.Max);
}

/// Whether two accesses from one pointer miss each other whatever the indices
/// are, as different fields of an array of structs do. The subscript of a field
/// that is an array only widens the difference.
static bool areInterleaved(const Access &A, const Access &B,
                           const SymbolTable &Symbols) {
  Subscript S{A.Offset, B.Offset, {1 - A.Size, B.Size - 1}};
  for (int64_t Gcd = 0; !applyGcdTest(S, Gcd).isEmpty();) {
    if (Gcd == 0)
      return false;
    S.Difference = S.Difference + -Symbols.rangeOf(takeFinestTerm(S));
    if (!isModest(S.Difference))
      return false;
  }
  return true;
}

DistanceBoxes DependenceFinder::findDistances(SubscriptSystem &System,
                                              AccessPair &Pair) {
  const Access &A = System.First;
  const Access &B = System.Second;
  const SymbolTable &Symbols = Nest.symbols();
  bool SameBase = A.Base == B.Base && Symbols[A.Base].IsInvariant;
  if (SameBase && areInterleaved(A, B, Symbols))
    return {};

  if (!A.IsAffine || !B.IsAffine) {
    Pair.Relation = AccessPair::Indirect;
  } else if (!SameBase) {
    Pair.Relation = AccessPair::DifferentPointers;
  } else {
    std::optional<DistanceBoxes> Boxes;
    if (delinearize(System, Nest.space())) {
      Boxes = solveByTextbookTests(System, Symbols);
      if (!Boxes)
        Boxes = Solver.solve(System, Nest.space());
    }
    if (Boxes) {
      Pair.Assumptions = std::move(System.Assumptions);
      return *Boxes;
    }
    Pair.Relation = AccessPair::Unsolved;
  }
  return splitByCarrier(getPossibleDistances(System, Symbols));
}

void DependenceFinder::addDependence(AccessPair &Pair,
                                     DistanceVector Box) const {
  Dependence D{Pair.First, Pair.Second, std::move(Box)};
  std::optional<unsigned> Level = D.carrierLevel();
  if (!Level) {
    if (Nest.flow().mayFollow(*D.Source->I, *D.Sink->I))
      Pair.Dependences.push_back(std::move(D));
    return;
  }
  // Each iteration has its own copy of an array that it declares.
  if (Loop *Owner = D.Source->PrivateTo; Owner && D.carrier()->contains(Owner))
    return;
  if (D.Distances[*Level].Min.value_or(-1) < 0) {
    // A store and itself give each dependence once in each direction.
    if (D.Source == D.Sink)
      return;
    std::swap(D.Source, D.Sink);
    for (Interval &Entry : D.Distances)
      Entry = -Entry;
  }
  Pair.Dependences.push_back(std::move(D));
}

AccessPair DependenceFinder::examine(const Access &First,
                                     const Access &Second) {
  SubscriptSystem System{First, Second, {}};
  for (const Loop *L = First.L; L != Nest.root().getParentLoop();
       L = L->getParentLoop())
    if (L->contains(Second.L))
      System.CommonLoops.insert(System.CommonLoops.begin(), L);

  AccessPair Pair{&First, &Second};
  for (DistanceVector &Box : findDistances(System, Pair))
    addDependence(Pair, std::move(Box));
  return Pair;
}

std::vector<AccessPair> vmcc::findDependences(const NestModel &Nest) {
  OverlapAnalysis Overlap(Nest);
  DependenceFinder Finder(Nest);
  std::vector<AccessPair> Pairs;
  for (auto [Index, First] : enumerate(Nest.accesses()))
    for (const Access &Second : Nest.accesses().drop_front(Index)) {
      // Offsets from one pointer are compared whatever the types, so that
      // punning through a cast keeps its meaning.
      if ((!First.IsWrite && !Second.IsWrite) ||
          (First.Base != Second.Base && !Overlap.mayShareObject(First, Second)))
        continue;
      AccessPair Pair = Finder.examine(First, Second);
      if (!Pair.Dependences.empty() || !Pair.Assumptions.empty())
        Pairs.push_back(std::move(Pair));
    }
  return Pairs;
}

AccessPair vmcc::findDependences(const NestModel &Nest, const Access &First,
                                 const Access &Second) {
  return DependenceFinder(Nest).examine(First, Second);
}
