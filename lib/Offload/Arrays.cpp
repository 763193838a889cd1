// Sorts a nest's accesses into arrays, and keeps the dependences within each.

#include "Arrays.h"

#include "Colours.h"
#include "ScalarHomes.h"
#include "ScatteringIndices.h"
#include "Subscripts.h"
#include "vmcc/Analysis/Overlap.h"
#include "vmcc/Analysis/Recurrence.h"
#include "vmcc/Plan/SourceNames.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Operator.h"

#include <numeric>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr int64_t PointerSize = 8;
/// Each takes its share of a block's shared memory.
static constexpr int MaxHistograms = 4;

bool Array::isWritten() const {
  return any_of(Accesses, [](const Access *A) { return A->IsWrite; });
}

Array &NestArrays::getArray(SymbolID Base) {
  auto Found = find_if(
      Arrays, [&](const Array &A) { return A.Base == Base && !A.isTable(); });
  return Found == Arrays.end() ? Arrays.emplace_back(Base) : *Found;
}

const Access *offload::findRowLoad(const Access &A, const NestModel &Nest) {
  const auto *Load = dyn_cast<LoadInst>(Nest.symbols()[A.Base].V);
  return Load ? Nest.accessOf(*Load) : nullptr;
}

bool offload::movesWithRoot(const Access &A, const NestModel &Nest) {
  const Access *Slot = findRowLoad(A, Nest);
  return A.Offset.mentions(Nest.symbols().counterOf(Nest.root())) ||
         (Slot && movesWithRoot(*Slot, Nest));
}

/// Fails if the runtime could not tell which slots hold the pointers.
bool NestArrays::addSlot(Slots &To, const Access &Load) const {
  if (is_contained(To.Loads, &Load))
    return true;
  int64_t Stride = 0;
  Polynomial Varying = Nest->symbols().varyingPart(Load.Offset);
  for (const Polynomial::Term &T : Varying.terms())
    Stride = std::gcd(Stride, T.Coefficient);
  if (!Load.Offset.divideExactly(PointerSize) ||
      (Stride != PointerSize && !Nest->space().extremesOf(Load.Offset)))
    return false;
  if (To.Loads.empty()) {
    To.Stride = std::max(Stride, PointerSize);
  } else if (Polynomial Apart = Load.Offset - To.Loads.front()->Offset;
             !Apart.isZero() &&
             !((Stride || Load.I->hasMetadata(RowMetadata)) &&
               Apart.divideExactly(To.Stride))) {
    return false;
  }
  To.Loads.push_back(&Load);
  return true;
}

Array *NestArrays::getTable(const Access &RowLoad, bool HoldsTables) {
  const Symbol &Base = Nest->symbols()[RowLoad.Base];
  // The table's own parameter takes the place of the base in these steps.
  if (!Base.IsInvariant || RowLoad.PrivateTo ||
      getOrigin(getLoadStorePointerOperand(RowLoad.I)) != Base.V)
    return nullptr;

  for (Array &Table : Arrays) {
    if (!Table.isTable() || Table.Base != RowLoad.Base)
      continue;
    // A pointer is translated in one way only.
    if (Table.InnerRows.Loads.empty() == HoldsTables) {
      if (is_contained(Table.Rows.Loads, &RowLoad))
        return nullptr;
    } else if (addSlot(Table.Rows, RowLoad)) {
      return &Table;
    }
  }
  Array New{RowLoad.Base};
  return addSlot(New.Rows, RowLoad) ? &Arrays.emplace_back(New) : nullptr;
}

/// The table, or the table of tables, that \p Load takes a row from.
Array *NestArrays::getTableOfRow(const Access &Load) {
  const Access *Outer = findRowLoad(Load, *Nest);
  Array *Table = getTable(Outer ? *Outer : Load, /*HoldsTables=*/Outer);
  return !Outer || (Table && addSlot(Table->InnerRows, Load)) ? Table : nullptr;
}

/// Fails if the pointer of \p A comes from anywhere but outside or a table.
bool NestArrays::add(const Access &A) {
  SmallSetVector<SymbolID, 2> Origins;
  Origins.insert(A.Base);
  for (size_t Next = 0; Next < Origins.size(); ++Next) {
    const Symbol &Origin = Nest->symbols()[Origins[Next]];
    Array *Target = nullptr;
    if (Origin.IsInvariant) {
      if (isa<ConstantData>(Origin.V))
        return false;
      Target = &getArray(Origins[Next]);
    } else if (auto *Load = dyn_cast<LoadInst>(Origin.V)) {
      Target = getTableOfRow(*Nest->accessOf(*Load));
    } else if (isa<PHINode, SelectInst>(Origin.V)) {
      for (Value *Choice : getChoices(Origin.V)) {
        Polynomial Address = Nest->space().addressOf(Choice);
        for (const Polynomial::Term &T : Address.terms())
          for (SymbolID S : T.Factors)
            if (Value *V = Nest->symbols()[S].V;
                V && V->getType()->isPointerTy())
              Origins.insert(S);
      }
      continue;
    }
    if (!Target)
      return false;
    Target->Accesses.push_back(&A);
    Target->HasPlainOffsets &= Next == 0;
    ArraysOf[&A].push_back(Target);
  }
  return true;
}

LoadInst *offload::matchUpdate(const Instruction &I) {
  const auto *Store = dyn_cast<StoreInst>(&I);
  const auto *Sum =
      Store ? dyn_cast<BinaryOperator>(Store->getValueOperand()) : nullptr;
  if (!Sum || !Sum->hasOneUse() ||
      !is_contained({Instruction::Add, Instruction::Sub, Instruction::FAdd,
                     Instruction::FSub},
                    Sum->getOpcode()))
    return nullptr;
  for (unsigned Index = 0; Index <= Sum->isCommutative(); ++Index) {
    auto *Load = dyn_cast<LoadInst>(Sum->getOperand(Index));
    if (Load && Load->hasOneUse() && Load->getParent() == I.getParent() &&
        Load->getPointerOperand() == Store->getPointerOperand() &&
        none_of(make_range(Load->getIterator(),
                           const_cast<Instruction &>(I).getIterator()),
                IsaPred<StoreInst>))
      return Load;
  }
  return nullptr;
}

void NestArrays::findHistogram(Array &Bins) {
  if (Bins.isTable() || !Bins.HasPlainOffsets || !Bins.isWritten() ||
      findHome(*Nest->symbols()[Bins.Base].V))
    return;
  // Where subscripts are affine, some loop is better off staying serial.
  bool IsWorthAtomics = any_of(Bins.Accesses, [&](const Access *A) {
    return !A->IsAffine || Nest->symbols().isInvariant(A->Offset);
  });
  Type *Element = getLoadStoreType(Bins.Accesses.front()->I);
  SmallVector<const Instruction *> Updates;
  bool MayReorder = true;
  for (const Access *A : Bins.Accesses)
    if (LoadInst *Load = matchUpdate(*A->I);
        Load && Load->getType() == Element && A->Size >= 4) {
      append_values(Updates, Load, A->I);
      auto *Sum = dyn_cast<FPMathOperator>(A->I->getOperand(0));
      MayReorder &= !Sum || Sum->hasAllowReassoc();
    }
  if (!IsWorthAtomics || Updates.size() != Bins.Accesses.size() ||
      count_if(Arrays, [](Array &A) { return A.IsHistogram; }) == MaxHistograms)
    return;
  Bins.IsHistogram = MayReorder;
  if (!MayReorder)
    OrderedUpdates.insert_range(Updates);
}

bool NestArrays::readsWritten(const Slice &Part) const {
  return any_of(Part.members(), [&](Instruction *I) {
    return any_of(ArraysOf.lookup(Nest->accessOf(*I)),
                  std::mem_fn(&Array::isWritten));
  });
}

/// Whether the iterations are likely to keep off each other's elements of \p A,
/// of which each writes \p Claims and only reads \p Shares.
static bool isWorthChecking(const Array &A, size_t Claims, size_t Shares,
                            const NestModel &Nest) {
  auto Scatters = [&](const Access *Other) {
    return (Other->IsWrite || Shares) && hasScatteringIndex(*Other, Nest);
  };
  if (!Claims || none_of(A.Accesses, Scatters))
    return false;
  // A cell's neighbours are another iteration's, unless of the other colour.
  if (Shares)
    return all_of(A.Accesses, [&](const Access *Other) {
      return !Other->IsWrite || isOfOneColour(*Other, Nest);
    });
  // Several updates, or one in a table, are likely those of a histogram.
  return (Claims == 1 && !A.isTable()) ||
         all_of(A.Accesses, std::mem_fn(&Access::IsWrite));
}

/// A kernel must be able to find all the elements of \p A that the nest will
/// touch, before it runs.
void NestArrays::findClaims(Array &A) const {
  const Access &First = *A.Accesses.front();
  if (!A.HasPlainOffsets || A.IsHistogram ||
      getBooleanLoopAttribute(First.L, loop_attribute::IVDep) ||
      any_of(A.Accesses,
             [&](const Access *Other) { return Other->Size != First.Size; }))
    return;

  // Each stands for the later accesses to its element, and says if they write.
  SmallVector<std::pair<const Access *, bool>> Leaders;
  for (const Access *Own : A.Accesses) {
    auto *Earlier = find_if(Leaders, [&](const auto &Leader) {
      const Instruction *I = Leader.first->I;
      return Leader.first->L == Own->L &&
             getLoadStorePointerOperand(I) ==
                 getLoadStorePointerOperand(Own->I) &&
             Nest->analyses().DT.dominates(I->getParent(), Own->I->getParent());
    });
    if (Earlier == Leaders.end())
      Leaders.emplace_back(Own, Own->IsWrite);
    else
      Earlier->second |= Own->IsWrite;
  }
  SmallVector<Instruction *, 0> Claims, Shares, All;
  for (auto [Leader, IsWritten] : Leaders) {
    (IsWritten ? Claims : Shares).push_back(Leader->I);
    All.push_back(Leader->I);
  }
  if (isWorthChecking(A, Claims.size(), Shares.size(), *Nest) &&
      !readsWritten(Slice::ofAddresses(*Nest, All))) {
    A.Claims = std::move(Claims);
    A.Shares = std::move(Shares);
  }
}

bool NestArrays::updatesHistogram(const Instruction &I) const {
  return any_of(ArraysOf.lookup(Nest->accessOf(I)),
                [](const Array *A) { return A->IsHistogram; });
}

bool NestArrays::needsReassociation(const Instruction &I) const {
  return OrderedUpdates.contains(&I);
}

const Array *NestArrays::findPlainTable(const Access &A) const {
  for (const Array *Table : ArraysOf.lookup(&A))
    if (Table->isTable() && Table->HasPlainOffsets)
      return Table;
  return nullptr;
}

SmallVector<Access, 3> NestArrays::splitByLevel(const Access &A,
                                                const Array &Table) const {
  SmallVector<Access, 3> Levels;
  for (const Access *Step = &A; Step; Step = findRowLoad(*Step, *Nest)) {
    Access &Level = Levels.emplace_back(A);
    Level.Base = Table.Base;
    Level.Offset = Step->Offset;
    Level.Size = Step->Size;
    Level.IsAffine = Nest->symbols().isAffine(Level.Offset);
  }
  return Levels;
}

/// Leaves in \p Pair the dependences that \p Other has too.
static void intersect(AccessPair &Pair, const AccessPair &Other) {
  Pair.Relation = std::max(Pair.Relation, Other.Relation);
  append_range(Pair.Assumptions, Other.Assumptions);
  for (const Dependence &Own : std::exchange(Pair.Dependences, {}))
    for (const Dependence &D : Other.Dependences) {
      if (Own.Source != D.Source)
        continue;
      Dependence Both = Own;
      for (auto [Kept, Allowed] : zip(Both.Distances, D.Distances))
        Kept = Kept.intersect(Allowed);
      if (none_of(Both.Distances, std::mem_fn(&Interval::isEmpty)))
        Pair.Dependences.push_back(std::move(Both));
    }
}

/// The dependences that \p First and \p Second have if they meet wherever
/// \p OfFirst and \p OfSecond do.
static AccessPair findDependencesLike(const Access *First, const Access *Second,
                                      const Access &OfFirst,
                                      const Access &OfSecond,
                                      const NestModel &Nest) {
  AccessPair Pair = findDependences(Nest, OfFirst, OfSecond);
  Pair.First = First;
  Pair.Second = Second;
  for (Dependence &D : Pair.Dependences)
    std::tie(D.Source, D.Sink) = D.Source == &OfFirst
                                     ? std::pair(First, Second)
                                     : std::pair(Second, First);
  return Pair;
}

void NestArrays::confineToRows(
    const DenseMap<const Access *, Polynomial> &Rows) {
  auto RowOf = [&](const Access *A) {
    Access Row = *A;
    Row.Offset = Rows.at(A);
    Row.Size = 1;
    Row.IsAffine = true;
    return Row;
  };
  for (AccessPair &Pair : Conflicts)
    if (Pair.Relation != AccessPair::Solved && Rows.contains(Pair.First) &&
        Rows.contains(Pair.Second))
      intersect(Pair,
                findDependencesLike(Pair.First, Pair.Second, RowOf(Pair.First),
                                    RowOf(Pair.Second), *Nest));
}

void NestArrays::addRowConflicts(const Array &Table) {
  for (auto [Index, First] : enumerate(Table.Accesses))
    for (const Access *Second : drop_begin(Table.Accesses, Index)) {
      if (!First->IsWrite && !Second->IsWrite)
        continue;
      std::optional<AccessPair> Pair;
      for (auto [OfFirst, OfSecond] :
           zip(splitByLevel(*First, Table), splitByLevel(*Second, Table))) {
        AccessPair Level =
            findDependencesLike(First, Second, OfFirst, OfSecond, *Nest);
        if (Pair)
          intersect(*Pair, Level);
        else
          Pair = std::move(Level);
      }
      Conflicts.push_back(std::move(*Pair));
    }
}

/// Whether the pair's dependences stand as the analysis found them.
bool NestArrays::shareArray(const Access &A, const Access &B) const {
  if (A.PrivateTo || B.PrivateTo)
    return A.Base == B.Base;
  return any_of(ArraysOf.lookup(&A), [&](const Array *Shared) {
    return is_contained(ArraysOf.lookup(&B), Shared) && !Shared->IsHistogram &&
           !(Shared->isTable() && Shared->HasPlainOffsets);
  });
}

/// Two accesses that move alike, at a distance that is known only at run time,
/// mostly lie in different parts of their array, as its first and last row do.
static void assumeApart(AccessPair &Pair, const NestModel &Nest) {
  const Access &A = *Pair.First, &B = *Pair.Second;
  Polynomial Gap = A.Offset - B.Offset;
  auto HasFixedDistance = [](const Dependence &D) {
    return D.carrierLevel() && D.Distances[*D.carrierLevel()].asConstant();
  };
  if (A.PrivateTo || A.Base != B.Base || !A.IsAffine || !Gap.isValid() ||
      Gap.asConstant() || !Nest.symbols().isInvariant(Gap) ||
      !movesWithRoot(A, Nest) ||
      none_of(Pair.Dependences, std::mem_fn(&Dependence::carrierLevel)) ||
      any_of(Pair.Dependences, HasFixedDistance))
    return;
  Assumption Apart = OverlapAnalysis(Nest).assumeDisjoint(A, B);
  if (Apart.isFalse())
    return;
  Pair.Dependences.clear();
  Pair.Assumptions = {std::move(Apart)};
}

void NestArrays::findConflicts() {
  for (AccessPair &Pair : findDependences(*Nest))
    if (shareArray(*Pair.First, *Pair.Second))
      Conflicts.push_back(std::move(Pair));
  for (const Array &Table : Arrays)
    if (Table.isTable() && Table.HasPlainOffsets)
      addRowConflicts(Table);
  for (AccessPair &Pair : Conflicts) {
    if (any_of(ArraysOf.lookup(Pair.First), std::mem_fn(&Array::isScattered)))
      erase_if(Pair.Dependences, std::mem_fn(&Dependence::carrierLevel));
    dropOtherColour(Pair, *Nest);
    assumeApart(Pair, *Nest);
  }
}

/// Whether \p A only loads a pointer for other accesses to go through.
static bool loadsPointer(const Access &A) {
  return A.I->getType()->isPointerTy();
}

Expected<NestArrays> NestArrays::find(const NestModel &Nest,
                                      const SourceNames &Names) {
  NestArrays Found(Nest);
  auto RefuseOrigin = [&](const Access &A) {
    return refuse("the pointer in " + Names.access(*A.I) + onLine(*A.I) +
                  " is neither fixed nor read from a plain table of rows");
  };
  for (const Access &A : Nest.accesses())
    if (!A.PrivateTo && !loadsPointer(A) && !Found.add(A))
      return RefuseOrigin(A);
  for (const Access &A : Nest.accesses()) {
    bool IsRow = any_of(Found.Arrays, [&](const Array &Table) {
      return is_contained(Table.Rows.Loads, &A) ||
             is_contained(Table.InnerRows.Loads, &A);
    });
    if (!A.PrivateTo && loadsPointer(A) && !IsRow && !Found.add(A))
      return RefuseOrigin(A);
  }
  for (Array &A : Found.Arrays) {
    Found.findHistogram(A);
    Found.findClaims(A);
  }
  Found.findConflicts();
  return Found;
}
