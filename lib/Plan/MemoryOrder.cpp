// The remedies, from the cheapest: a run-time check, forwarding through a
// register, shorter strips, skewing, a limit found at run time, and cuts.

#include "MemoryOrder.h"

#include "vmcc/Plan/Parallelism.h"
#include "vmcc/Plan/SourceNames.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace vmcc;

/// Each conflict test costs about two chimes and a stall.
static constexpr size_t MaxConflictTests = 6;
static constexpr int64_t MaxSkew = 8;

MemoryOrder::MemoryOrder(StripPlan &Plan, Strategy How)
    : Plan(Plan), How(How), Overlap(Plan.Nest) {
  for (const AccessPair &Pair : Plan.Pairs) {
    Entry &E = Entries.emplace_back(Entry{Pair});
    bool MayBreak = any_of(Pair.Dependences, [&](const Dependence &D) {
      return isBackward(D) && needsEdge(E, D);
    });
    if (MayBreak && How != Strategy::Distribute && canBeWatched(Pair)) {
      E.Chosen = Remedy::Watch;
      Plan.Watched.push_back(&Pair);
    }
    if (Pair.Relation != AccessPair::DifferentPointers || !MayBreak)
      continue;
    // The weaker check also lets a call such as `axpy(n, a, x, x)` through.
    if (findLead(Pair))
      E.Chosen = Remedy::FarApart;
    else if (canBeDisjoint(Pair))
      E.Chosen = Remedy::Disjoint;
  }
  for (const Access &A : Plan.Nest.accesses())
    if (A.IsWrite && canWaitForInnerLoop(A))
      Plan.SunkStores.insert(A.I);
}

/// Whether running the strip's operations in program order would break \p D.
bool MemoryOrder::isBackward(const Dependence &D) const {
  if (D.carrier() != &Plan.root())
    return false;
  for (auto [Level, Distance] : drop_begin(enumerate(D.Distances))) {
    Interval InTime = Distance;
    if (Level == 1)
      InTime = InTime +
               D.Distances[0] * Interval::of(Plan.Skews.lookup(D.Source->L));
    if (!InTime.Min || *InTime.Min != 0)
      return InTime.Min.value_or(-1) < 0;
  }
  // The lanes of one store are written in order.
  return Plan.Nest.flow().precedes(*D.Sink->I, *D.Source->I);
}

bool MemoryOrder::needsEdge(const Entry &E, const Dependence &D) const {
  if (is_contained(
          {Remedy::NeverNear, Remedy::Disjoint, Remedy::Watch, Remedy::Forward},
          E.Chosen) ||
      D.Distances[0].Min >= Plan.MaxLength)
    return false;
  if (isBackward(D))
    return E.Chosen == Remedy::None && !isVouchedFor(Plan.root(), E.Pair, D);
  return Plan.operationOf(*D.Source->I) != Plan.operationOf(*D.Sink->I);
}

std::optional<Lead> MemoryOrder::findLead(const AccessPair &Pair) const {
  const Access &First = *Pair.First;
  const Access &Second = *Pair.Second;
  const SymbolTable &Symbols = Plan.Nest.symbols();
  Polynomial Ahead = Second.address() - First.address();
  int64_t Stride = First.Offset.coefficientOf(Symbols.counterOf(Plan.root()))
                       .asConstant()
                       .value_or(0);
  if (First.L != &Plan.root() || Second.L != &Plan.root() || !First.IsAffine ||
      !Symbols.isInvariant(Ahead) ||
      std::abs(Stride) < std::max(First.Size, Second.Size) ||
      !isInt<40>(Stride))
    return std::nullopt;
  if (Stride > 0)
    return Lead{Ahead, Stride, First.Size, Second.Size};
  return Lead{-Ahead, -Stride, Second.Size, First.Size};
}

bool MemoryOrder::canBeDisjoint(const AccessPair &Pair) const {
  return Pair.Relation == AccessPair::DifferentPointers &&
         !Overlap.assumeDisjoint(*Pair.First, *Pair.Second).isFalse();
}

bool MemoryOrder::canBeWatched(const AccessPair &Pair) const {
  const Access &Load = Pair.reader();
  const Access &Store = Pair.writer();
  const SymbolTable &Symbols = Plan.Nest.symbols();
  // Through one pointer they are likely to meet.
  if (Load.IsWrite || Load.IsAffine || Load.L == &Plan.root() ||
      Load.Base == Store.Base || !Store.IsAffine || Store.PrivateTo)
    return false;
  std::optional<int64_t> Stride =
      Store.Offset.coefficientOf(Symbols.counterOf(Plan.root())).asConstant();
  return Stride && isInt<40>(*Stride) && none_of(Plan.root(), [&](Loop *Inner) {
           return Symbols.variesIn(Store.Offset, *Inner);
         });
}

bool MemoryOrder::isUnconditional(const Access &A) const {
  return A.L == &Plan.root() &&
         Plan.Nest.flow().decidersOf(*A.I->getParent()).empty();
}

SmallVector<const AccessPair *> MemoryOrder::conflicts() const {
  SmallVector<const AccessPair *> Pairs;
  for (const Entry &E : Entries)
    if (E.Chosen == Remedy::CutAtConflict)
      Pairs.push_back(&E.Pair);
  return Pairs;
}

void MemoryOrder::addEdges(OperationGraph &Graph) const {
  for (const Entry &E : Entries)
    for (const Dependence &D : E.Pair.Dependences)
      if (needsEdge(E, D))
        Graph.addEdge(*D.Source->I, *D.Sink->I);
}

/// Drops the edges that are there only in case two pointers overlap.
bool MemoryOrder::separate(ArrayRef<Suspect> Suspects) {
  bool Changed = false;
  for (auto [E, D] : Suspects)
    if (E->Chosen == Remedy::FarApart) {
      E->Chosen = Remedy::NeverNear;
      Changed = true;
    }
  return Changed;
}

/// Has checks rule out every dependence of \p A on another access, except those
/// of \p Spared, if they can.
bool MemoryOrder::isolate(const Access &A, const Entry *Spared) {
  SmallVector<Entry *> Others;
  for (Entry &E : Entries)
    if (&E != Spared && !E.Pair.Dependences.empty() &&
        (E.Pair.First == &A) != (E.Pair.Second == &A))
      Others.push_back(&E);
  if (!all_of(Others, [&](Entry *E) { return canBeDisjoint(E->Pair); }))
    return false;
  for (Entry *E : Others)
    E->Chosen = Remedy::Disjoint;
  return true;
}

bool MemoryOrder::tryForward(Entry &E, const Access &Store,
                             const Access &Load) {
  SymbolID Counter = Plan.Nest.symbols().counterOf(Plan.root());
  Polynomial NextRead =
      Load.address().substitute(Counter, Polynomial::symbol(Counter) + 1);
  bool IsFixed = !Load.Offset.mentions(Counter);
  if (!isUnconditional(Store) || !isUnconditional(Load) ||
      !(NextRead == Store.address()) || E.Pair.First != &Load ||
      getLoadStoreType(Load.I) != getLoadStoreType(Store.I))
    return false;
  // With a stride shorter than an element, other stores would reach the load.
  if (!IsFixed && any_of(E.Pair.Dependences, [](const Dependence &D) {
        return D.Distances[0] != Interval::of(1);
      }))
    return false;

  if (!isolate(Load, &E))
    return false;
  E.Chosen = Remedy::Forward;
  auto *Write = cast<StoreInst>(Store.I);
  Forwarded.push_back({Load.I, Write->getValueOperand(),
                       IsFixed && isolate(Store, &E) ? Write : nullptr});
  return true;
}

StoreInst *MemoryOrder::sinkStoreOf(const Value &V) {
  for (const Access &A : Plan.Nest.accesses())
    if (A.IsWrite && A.I->getOperand(0) == &V && isUnconditional(A) &&
        !Plan.isSearch() && Plan.Nest.symbols().isInvariant(A.address()) &&
        !A.PrivateTo && isolate(A, nullptr))
      return cast<StoreInst>(A.I);
  return nullptr;
}

/// Turns `a[i] = a[i-1] + ...` and `*sum += ...` into scalar recurrences.
bool MemoryOrder::forward(ArrayRef<Suspect> Suspects) {
  bool Changed = false;
  for (auto [E, D] : Suspects)
    if (E->Chosen == Remedy::None && E->Pair.Relation == AccessPair::Solved &&
        D->kind() == Dependence::Flow && !Plan.isSearch())
      Changed |= tryForward(*E, *D->Source, *D->Sink);
  return Changed;
}

bool MemoryOrder::shorten(ArrayRef<Suspect> Suspects) {
  int64_t Longest = 0;
  for (auto [E, D] : Suspects)
    if (isBackward(*D))
      Longest = std::max(Longest, D->Distances[0].Min.value_or(0));
  if (Longest < 2)
    return false;
  Plan.MaxLength = Longest;
  return true;
}

bool MemoryOrder::skew(ArrayRef<Suspect> Suspects) {
  for (auto [E, D] : Suspects) {
    Loop *Inner = D->Source->L;
    if (!isBackward(*D) || D->Distances.size() != 2 || !Inner->isInnermost() ||
        Inner->getParentLoop() != &Plan.root() || !D->Distances[1].Min)
      continue;
    const LoopBound *Bound = Plan.Nest.space().boundOf(*Inner);
    int64_t Delay = -*D->Distances[1].Min / *D->Distances[0].Min + 1;
    if (!Bound || !Bound->Last || Delay > MaxSkew ||
        Delay <= Plan.Skews.lookup(Inner) ||
        Inner->getExitingBlock() != Inner->getLoopLatch() ||
        !Plan.Nest.symbols().isInvariant(*Bound->Last))
      continue;
    Plan.Skews[Inner] = Delay;
    return true;
  }
  return false;
}

bool MemoryOrder::limitAtRunTime(ArrayRef<Suspect> Suspects) {
  bool Changed = false;
  for (auto [E, D] : Suspects)
    if (std::optional<Lead> L = findLead(E->Pair);
        L && isBackward(*D) && !L->Ahead.asConstant()) {
      E->Chosen = Remedy::LimitByLead;
      Changed = true;
    }
  return Changed;
}

bool MemoryOrder::cutAtConflicts(ArrayRef<Suspect> Suspects) {
  auto IsComparable = [&](const Access &A) {
    return A.L == &Plan.root() && isPowerOf2_64(A.Size) &&
           getLoadStoreAlignment(A.I).value() >= uint64_t(A.Size);
  };
  SmallSetVector<Entry *, 4> Chosen;
  for (auto [E, D] : Suspects) {
    // Accesses that are a constant apart would meet in every strip.
    bool AlwaysMeet =
        (D->Source->address() - D->Sink->address()).asConstant() &&
        D->Source->IsAffine;
    if (isBackward(*D) && !AlwaysMeet && IsComparable(*D->Source) &&
        IsComparable(*D->Sink))
      Chosen.insert(E);
  }
  if (Chosen.size() + conflicts().size() > MaxConflictTests)
    return false;
  for (Entry *E : Chosen)
    E->Chosen = Remedy::CutAtConflict;
  return !Chosen.empty();
}

bool MemoryOrder::breakCycles(const OperationGraph &Graph) {
  SmallVector<Suspect> Suspects;
  // An effect cannot come before a cut, so an edge from one is as bad.
  SmallVector<Suspect> BeforeCuts;
  for (Entry &E : Entries)
    for (const Dependence &D : E.Pair.Dependences) {
      if (!needsEdge(E, D))
        continue;
      if (Graph.inOneCycle(*D.Source->I, *D.Sink->I))
        Suspects.emplace_back(&E, &D);
      OperationGraph::Node *Sink = Graph.nodeOf(*D.Sink->I);
      if (D.Source->IsWrite && Sink && Graph.runsBeforeCut(*Sink))
        BeforeCuts.emplace_back(&E, &D);
    }
  return separate(Suspects) || separate(BeforeCuts) || forward(Suspects) ||
         (How != Strategy::Distribute &&
          (shorten(Suspects) || skew(Suspects) || limitAtRunTime(Suspects) ||
           cutAtConflicts(Suspects)));
}

Assumption MemoryOrder::assumeApart(const Entry &E, const Lead &L) const {
  Assumption Apart{.Kind = Assumption::FarApart,
                   .First = E.Pair.First->I,
                   .Second = E.Pair.Second->I};
  SmallVector<Polynomial, 2> LastLanes = {Plan.MaxLength - 1};
  // Short arrays that lie side by side are less than a strip apart.
  if (const LoopBound *Bound = Plan.Nest.space().boundOf(Plan.root()))
    LastLanes.push_back(*Bound->Last);
  for (const Polynomial &Last : LastLanes) {
    Apart.Alternatives.push_back({L.Ahead - L.FirstSize - Last * L.Stride});
    if (E.Chosen == Remedy::NeverNear)
      Apart.Alternatives.push_back({-L.Ahead - L.SecondSize - Last * L.Stride});
  }
  if (E.Chosen == Remedy::FarApart)
    Apart.Alternatives.push_back({-L.Ahead + (L.Stride - L.SecondSize)});
  erase_if(Apart.Alternatives,
           [](auto &All) { return !All.front().isValid(); });
  return Apart;
}

bool MemoryOrder::canWaitForInnerLoop(const Access &Store) const {
  const Loop &Inner = *Store.L;
  if (&Inner == &Plan.root() ||
      Inner.getExitingBlock() != Inner.getLoopLatch() ||
      Plan.Nest.symbols().variesIn(Store.address(), Inner) ||
      !Plan.Nest.flow().decidersOf(*Store.I->getParent()).empty())
    return false;
  return all_of(Entries, [&](const Entry &E) {
    return (E.Pair.First == &Store) == (E.Pair.Second == &Store) ||
           E.Pair.Dependences.empty() || E.Chosen == Remedy::Disjoint ||
           E.Chosen == Remedy::Watch || !Inner.contains(E.Pair.First->L) ||
           !Inner.contains(E.Pair.Second->L);
  });
}

bool MemoryOrder::mayMeet(const Access &A, const Access &B) const {
  return any_of(Entries, [&](const Entry &E) {
    return std::minmax({E.Pair.First, E.Pair.Second}) ==
               std::minmax({&A, &B}) &&
           !E.Pair.Dependences.empty() &&
           !is_contained({Remedy::NeverNear, Remedy::Disjoint, Remedy::Watch},
                         E.Chosen);
  });
}

void MemoryOrder::commit() {
  for (const Entry &E : Entries) {
    Plan.Checks.add(E.Pair.Assumptions);
    std::optional<Lead> L = findLead(E.Pair);
    if (E.Chosen == Remedy::Disjoint)
      Plan.Checks.add(Overlap.assumeDisjoint(*E.Pair.First, *E.Pair.Second));
    else if (L && E.Chosen == Remedy::LimitByLead)
      Plan.Leads.push_back(*L);
    else if (L && is_contained({Remedy::FarApart, Remedy::NeverNear}, E.Chosen))
      Plan.Checks.add(assumeApart(E, *L));
  }
}

std::vector<Obstacle>
MemoryOrder::explainCycles(const OperationGraph &Graph,
                           const SourceNames &Names) const {
  std::vector<Obstacle> Obstacles;
  for (const Entry &E : Entries) {
    const Dependence *Cause = find_if(E.Pair.Dependences, [&](auto &D) {
      return isBackward(D) &&
             (E.Chosen == Remedy::Forward || needsEdge(E, D)) &&
             Graph.nodeOf(*D.Sink->I) && Graph.nodeOf(*D.Sink->I)->IsSerial &&
             (E.Chosen == Remedy::Forward ||
              Graph.inOneCycle(*D.Source->I, *D.Sink->I));
    });
    if (Cause != E.Pair.Dependences.end())
      Obstacles.push_back(Names.dependence(E.Pair, *Cause));
  }
  return Obstacles;
}
