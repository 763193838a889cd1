// Sorts a nest's accesses into arrays, and keeps the dependences within each.

#include "Arrays.h"

#include "Slice.h"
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

/// Null if the runtime could not tell which slots hold the pointers.
Array *NestArrays::getTable(const Access &RowLoad) {
  const SymbolTable &Symbols = Nest->symbols();
  if (!Symbols[RowLoad.Base].IsInvariant || RowLoad.PrivateTo)
    return nullptr;
  // The table's own parameter takes the place of the base in these steps.
  const Value *Start = getLoadStorePointerOperand(RowLoad.I);
  while (const auto *Step = dyn_cast<GEPOperator>(Start))
    Start = Step->getPointerOperand();
  if (Start != Symbols[RowLoad.Base].V)
    return nullptr;

  int64_t Stride = 0;
  Polynomial Varying = Symbols.varyingPart(RowLoad.Offset);
  for (const Polynomial::Term &T : Varying.terms())
    Stride = std::gcd(Stride, T.Coefficient);
  if (!RowLoad.Offset.divideExactly(PointerSize) ||
      (Stride != PointerSize && !Nest->space().extremesOf(RowLoad.Offset)))
    return nullptr;

  for (Array &Table : Arrays) {
    if (!Table.isTable() || Table.Base != RowLoad.Base)
      continue;
    if (is_contained(Table.RowLoads, &RowLoad))
      return &Table;
    Polynomial Apart = RowLoad.Offset - Table.RowLoads.front()->Offset;
    if (Apart.isZero() || (Stride && Apart.divideExactly(Table.RowStride))) {
      Table.RowLoads.push_back(&RowLoad);
      return &Table;
    }
  }
  Arrays.push_back({RowLoad.Base, {&RowLoad}, std::max(Stride, PointerSize)});
  return &Arrays.back();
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
      Target = getTable(*Nest->accessOf(*Load));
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
  if (Bins.isTable() || !Bins.HasPlainOffsets || !Bins.isWritten())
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

/// Whether a kernel can find all the elements of \p A that the nest will touch,
/// before it runs.
bool NestArrays::canCheckIndices(const Array &A) const {
  const Access &First = *A.Accesses.front();
  Value *Pointer = getLoadStorePointerOperand(First.I);
  bool IsOneElement = all_of(A.Accesses, [&](const Access *Other) {
    return getLoadStorePointerOperand(Other->I) == Pointer &&
           Other->I->getParent() == First.I->getParent() &&
           Other->Size == First.Size;
  });
  // Other subscripts that we cannot solve, such as `i / 2`, tend to repeat.
  bool IsFromData = First.Offset.mentions([&](SymbolID S) {
    return !Nest->symbols()[S].IsInvariant &&
           isa_and_present<LoadInst>(Nest->symbols()[S].V);
  });
  if (!IsOneElement || !IsFromData || !A.isWritten() || A.isTable() ||
      !A.HasPlainOffsets || A.IsHistogram ||
      getBooleanLoopAttribute(First.L, loop_attribute::IVDep))
    return false;
  Slice Address = Slice::ofAddress(*Nest, *First.I);
  return none_of(Address.members(), [&](Instruction *I) {
    return any_of(ArraysOf.lookup(Nest->accessOf(*I)),
                  std::mem_fn(&Array::isWritten));
  });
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

Access NestArrays::asColumn(Access A, const Array &Table) const {
  A.Base = Table.Base;
  A.IsAffine = Nest->symbols().isAffine(A.Offset);
  return A;
}

Access NestArrays::asSlot(Access A, const Array &Table) const {
  A.Offset =
      Nest->accessOf(*cast<Instruction>(Nest->symbols()[A.Base].V))->Offset;
  A.Size = PointerSize;
  return asColumn(A, Table);
}

void NestArrays::addRowConflicts(const Array &Table) {
  for (auto [Index, First] : enumerate(Table.Accesses))
    for (const Access *Second : drop_begin(Table.Accesses, Index)) {
      if (!First->IsWrite && !Second->IsWrite)
        continue;
      const Access Slots[] = {asSlot(*First, Table), asSlot(*Second, Table)};
      const Access Columns[] = {asColumn(*First, Table),
                                asColumn(*Second, Table)};
      AccessPair BySlot = findDependences(*Nest, Slots[0], Slots[1]);
      AccessPair ByColumn = findDependences(*Nest, Columns[0], Columns[1]);

      AccessPair Pair{First, Second,
                      std::max(BySlot.Relation, ByColumn.Relation)};
      append_range(Pair.Assumptions, concat<Assumption>(BySlot.Assumptions,
                                                        ByColumn.Assumptions));
      for (const Dependence &S : BySlot.Dependences)
        for (const Dependence &C : ByColumn.Dependences) {
          bool IsForward = S.Source == Slots;
          if (IsForward != (C.Source == Columns))
            continue;
          Dependence Both{
              IsForward ? First : Second, IsForward ? Second : First, {}};
          for (auto [OfSlot, OfColumn] : zip(S.Distances, C.Distances))
            Both.Distances.push_back(OfSlot.intersect(OfColumn));
          if (none_of(Both.Distances, std::mem_fn(&Interval::isEmpty)))
            Pair.Dependences.push_back(std::move(Both));
        }
      Conflicts.push_back(std::move(Pair));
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

void NestArrays::findConflicts() {
  for (AccessPair &Pair : findDependences(*Nest))
    if (shareArray(*Pair.First, *Pair.Second)) {
      if (any_of(ArraysOf.lookup(Pair.First), std::mem_fn(&Array::IsScattered)))
        erase_if(Pair.Dependences, std::mem_fn(&Dependence::carrierLevel));
      Conflicts.push_back(std::move(Pair));
    }
  for (const Array &Table : Arrays)
    if (Table.isTable() && Table.HasPlainOffsets)
      addRowConflicts(Table);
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
      return is_contained(Table.RowLoads, &A);
    });
    if (!A.PrivateTo && loadsPointer(A) && !IsRow && !Found.add(A))
      return RefuseOrigin(A);
  }
  for (Array &A : Found.Arrays) {
    Found.findHistogram(A);
    A.IsScattered = Found.canCheckIndices(A);
  }
  Found.findConflicts();
  return Found;
}
