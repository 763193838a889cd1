// Turns a nest's dependences into relations, and finds the arrays whose reuse
// is all that orders a loop.
//
// Analysis/PrivateArrays.cpp finds scratch arrays too, but only small local
// ones that are dead after the nest. It counts their bytes, which is cheap
// enough for every loop, and each thread gets its own. The copies here are of
// any array, of a size known at run time, and need isl.

#include "Orderings.h"

#include "ScalarHomes.h"
#include "Subscripts.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::offload;

static std::optional<isl::map> findMeetings(const AccessPair &Pair,
                                            const NestArrays &Arrays,
                                            IntegerSets &Sets) {
  const Array *Table = Arrays.findPlainTable(*Pair.First);
  if (!Table)
    return Sets.meetingsOf(*Pair.First, *Pair.Second);
  std::optional<isl::map> InAll;
  for (auto [First, Second] : zip(Arrays.splitByLevel(*Pair.First, *Table),
                                  Arrays.splitByLevel(*Pair.Second, *Table))) {
    std::optional<isl::map> InLevel = Sets.meetingsOf(First, Second);
    if (!InLevel)
      return std::nullopt;
    InAll = InAll ? InAll->intersect(*InLevel) : *InLevel;
  }
  return InAll;
}

Orderings offload::findOrderings(const NestArrays &Arrays, IntegerSets &Sets) {
  Orderings All;
  for (const AccessPair &Pair : Arrays.conflicts()) {
    if (Pair.First->PrivateTo)
      continue;
    std::optional<isl::map> Meetings = findMeetings(Pair, Arrays, Sets);
    for (const Dependence &D : Pair.Dependences) {
      isl::map Pairs = Sets.pairsWithin(D, Meetings.has_value());
      if (Meetings)
        Pairs = Pairs.intersect(D.Source == Pair.First ? *Meetings
                                                       : Meetings->reverse());
      if (!Pairs.is_empty().is_true())
        All.push_back({&D, Pairs.coalesce(), Meetings.has_value()});
    }
  }
  return All;
}

/// Whether each access of \p A is to a whole element, at an address that can be
/// made again from another base.
static bool canBeMoved(const Array &A, const NestModel &Nest) {
  return A.isWritten() && !A.isTable() && A.HasPlainOffsets &&
         all_of(A.Accesses, [&](const Access *Element) {
           return getOrigin(getLoadStorePointerOperand(Element->I)) ==
                      Nest.symbols()[A.Base].V &&
                  Element->Size == A.Accesses.front()->Size &&
                  Element->Offset.divideExactly(Element->Size) &&
                  Nest.space().extremesOf(Element->Offset);
         });
}

static isl::map inOneIteration(isl::map Pairs, ArrayRef<Loop *> Loops,
                               const NestModel &Nest) {
  for (const Loop *L : Loops) {
    int Level = L->getLoopDepth() - Nest.root().getLoopDepth();
    Pairs = Pairs.equate(isl::dim::in, Level, isl::dim::out, Level);
  }
  return Pairs;
}

/// The outer loops whose every iteration may use the same elements of \p A.
static IntegerSets::LoopList findReusingLoops(const Array &A,
                                              const IntegerSets &Sets) {
  const NestModel &Nest = Sets.nest();
  IntegerSets::LoopList Loops = Sets.loopsDownTo(A.Accesses.front()->L);
  auto Reuses = [&](const Loop *L) {
    return Sets.isCounted(*L) &&
           Nest.symbols().isInvariant(Nest.space().boundOf(*L)->Span) &&
           all_of(A.Accesses, [&](const Access *Element) {
             return L->contains(Element->L) &&
                    !Element->Offset.mentions(Nest.symbols().counterOf(*L));
           });
  };
  Loops.erase(find_if_not(Loops, Reuses), Loops.end());
  return Loops;
}

/// The loops that get copies of the scalar which \p Store gives a home. It is
/// dead after each iteration, so any that can be counted will do. The root
/// would mostly be a time loop if others follow, and multiply the memory; but
/// the parts of a total would chain the planes of a wavefront without it.
static IntegerSets::LoopList findExpandingLoops(const Access &Store, Home Place,
                                                const IntegerSets &Sets) {
  IntegerSets::LoopList Loops = Sets.loopsDownTo(Store.L);
  IterationSpace &Space = Sets.nest().space();
  if (!all_of(Loops, [&](const Loop *L) {
        return Sets.isCounted(*L) && Space.extremesOf(Space.boundOf(*L)->Span);
      }))
    return {};
  if (Loops.size() > 1 && Place.Kind == Home::Scalar)
    Loops.erase(Loops.begin());
  return Loops;
}

/// Whether each iteration of \p L declares \p A anew.
static bool isDeclaredIn(const Loop &L, const Array &A, const NestModel &Nest) {
  auto *Local = dyn_cast<AllocaInst>(Nest.symbols()[A.Base].V);
  return Local && any_of(Local->users(), [&](User *U) {
           return match(U, m_Intrinsic<Intrinsic::lifetime_start>()) &&
                  L.contains(cast<Instruction>(U)) &&
                  all_of(A.Accesses, [&](const Access *Element) {
                    return Nest.analyses().DT.dominates(U, Element->I);
                  });
         });
}

/// Whether an iteration of \p Loops reads only what it has written of \p A.
static bool fillsBeforeReading(const Array &A, ArrayRef<Loop *> Loops,
                               IntegerSets &Sets, const Orderings &All) {
  return all_of(A.Accesses, [&](const Access *Read) {
    if (Read->IsWrite)
      return true;
    isl::set Exposed = Sets.iterationsAt(*Read->I->getParent());
    for (const Ordering &O : All)
      if (&O.sink() == Read && O.IsExact &&
          Sets.isExactAt(*O.source().I->getParent()))
        Exposed = Exposed.subtract(
            inOneIteration(O.Pairs, Loops, Sets.nest()).range());
    return Exposed.is_empty().is_true();
  });
}

/// Whether the last iteration of \p Loops overwrites all that the others write.
static bool lastWritesAll(const Array &A, ArrayRef<Loop *> Loops,
                          IntegerSets &Sets, const Orderings &All) {
  auto InLast = [&](const Access &Write) {
    isl::set Points = Sets.iterationsAt(*Write.I->getParent());
    for (const Loop *L : Loops)
      Points = Points.intersect(Sets.whereLast(*L, *Write.I->getParent()));
    return Points;
  };
  return all_of(A.Accesses, [&](const Access *Write) {
    if (!Write->IsWrite)
      return true;
    isl::set Surviving =
        Sets.iterationsAt(*Write->I->getParent()).subtract(InLast(*Write));
    for (const Ordering &O : All)
      if (&O.source() == Write && O.sink().IsWrite && O.IsExact &&
          Sets.isExactAt(*O.sink().I->getParent()))
        Surviving = Surviving.subtract(
            O.Pairs.intersect_range(InLast(O.sink())).domain());
    return Surviving.is_empty().is_true();
  });
}

std::vector<ArrayCopy> offload::privatizeArrays(const NestArrays &Arrays,
                                                IntegerSets &Sets,
                                                Orderings &All) {
  std::vector<ArrayCopy> Copies, OfScalars;
  for (auto [Index, A] : enumerate(Arrays.arrays())) {
    if (!canBeMoved(A, Sets.nest()))
      continue;
    if (std::optional<Home> Place = findHome(*Sets.nest().symbols()[A.Base].V);
        Place && Place->Kind != Home::Whole) {
      OfScalars.push_back(
          {unsigned(Index), A.Accesses,
           findExpandingLoops(*A.Accesses.front(), *Place, Sets),
           /*IsOfScalar=*/true});
      continue;
    }
    IntegerSets::LoopList Loops = findReusingLoops(A, Sets);
    while (!Loops.empty() && !isDeclaredIn(*Loops.back(), A, Sets.nest()) &&
           !fillsBeforeReading(A, Loops, Sets, All))
      Loops.pop_back();
    Copies.push_back({unsigned(Index), A.Accesses, Loops});
  }

  // Copies are wasted on a loop that other data keeps in order.
  for (const Ordering &O : All) {
    Loop *Carrier = O.Summary->carrier();
    if (none_of(concat<ArrayCopy>(Copies, OfScalars), [&](const ArrayCopy &C) {
          return is_contained(C.Accesses, &O.source()) &&
                 is_contained(C.Loops, Carrier);
        }))
      for (ArrayCopy &C : Copies)
        erase(C.Loops, Carrier);
  }
  erase_if(Copies, [&](const ArrayCopy &C) {
    const Array &A = Arrays.arrays()[C.Of];
    return C.Loops.empty() ||
           !(isDeclaredIn(*C.Loops.front(), A, Sets.nest()) ||
             lastWritesAll(A, C.Loops, Sets, All));
  });
  copy_if(OfScalars, std::back_inserter(Copies),
          [](const ArrayCopy &C) { return !C.Loops.empty(); });

  for (const ArrayCopy &C : Copies)
    for (Ordering &O : All)
      if (is_contained(C.Accesses, &O.source()))
        O.Pairs = inOneIteration(O.Pairs, C.Loops, Sets.nest());
  erase_if(All, [](const Ordering &O) { return O.Pairs.is_empty().is_true(); });
  return Copies;
}

std::vector<ArrayCopy> offload::renameArrays(const NestArrays &Arrays,
                                             IntegerSets &Sets,
                                             Orderings &All) {
  auto ReadsOldValues = [&](const Access *Read) {
    return !Read->IsWrite &&
           none_of(All, [&](const Ordering &O) { return &O.sink() == Read; }) &&
           any_of(All, [&](const Ordering &O) {
             return &O.source() == Read && O.Summary->carrier();
           });
  };
  std::vector<ArrayCopy> Copies;
  for (auto [Index, A] : enumerate(Arrays.arrays())) {
    SmallVector<const Access *> Reads(
        make_filter_range(A.Accesses, ReadsOldValues));
    if (Reads.empty() || !canBeMoved(A, Sets.nest()))
      continue;
    erase_if(All, [&](const Ordering &O) {
      return is_contained(Reads, &O.source());
    });
    Copies.push_back({unsigned(Index), Reads});
  }
  return Copies;
}
