// In a loop over the edges of a grid, LICM loads the fixed rows beforehand:
//
//   for (i = 1; i <= n; i++) {
//     u[0][i] = u[1][i];
//     u[i][0] = u[i][1];
//   }
//
// `u[1]` would then be an array of its own, and the runtime would refuse every
// launch because it overlaps `u[i]`. Loaded in the loop, it is one more row of
// the table, and the dependence analysis tells the two apart.

#include "FixedRows.h"

#include "Subscripts.h"
#include "vmcc/Offload/DeviceProgram.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

namespace {
struct FixedRow {
  const Array *Elements;
  LoadInst *Slot;
  Polynomial Offset;
};
} // namespace

/// Looks through the null that stands for a load whose guard has failed.
static LoadInst *findLoad(Value *Row) {
  if (auto *Guarded = dyn_cast<PHINode>(Row);
      Guarded && Guarded->getNumIncomingValues() == 2)
    for (unsigned Index : {0, 1})
      if (auto *Load = dyn_cast<LoadInst>(Guarded->getIncomingValue(Index));
          Load && Load->getParent() == Guarded->getIncomingBlock(Index) &&
          Load->getParent()->getSinglePredecessor() ==
              Guarded->getIncomingBlock(1 - Index) &&
          Load->getParent()->getSingleSuccessor() &&
          isa<ConstantPointerNull>(Guarded->getIncomingValue(1 - Index)))
        return Load;
  return dyn_cast<LoadInst>(Row);
}

/// A `restrict` scope may have ended by the time that the nest runs.
static AAMDNodes getLastingTags(const LoadInst &Slot) {
  AAMDNodes Tags = Slot.getAAMetadata();
  if (any_of(instructions(Slot.getFunction()), IsaPred<NoAliasScopeDeclInst>))
    Tags.Scope = Tags.NoAlias = nullptr;
  return Tags;
}

/// No kernel stores a pointer.
static bool callsLauncher(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledOperand()->getName().starts_with(
                     Launcher::SymbolPrefix);
}

/// Whether \p Slot would give the pointer \p Row anywhere in the nest.
static bool staysCurrent(LoadInst &Slot, const Instruction &Row,
                         const NestModel &Nest) {
  const Loop &Root = Nest.root();
  const DominatorTree &DT = Nest.analyses().DT;
  if (!Slot.isSimple() ||
      !DT.dominates(Slot.getPointerOperand(), &Root.getHeader()->front()))
    return false;
  MemoryLocation Place = MemoryLocation::get(&Slot);
  Place.AATags = getLastingTags(Slot);
  auto Overwrites = [&](const Instruction &I) {
    return !callsLauncher(I) &&
           isModSet(Nest.analyses().AA.getModRefInfo(&I, Place));
  };
  BasicBlock *Start = Slot.getParent();
  if (std::any_of(Slot.getIterator(), Start->end(), Overwrites))
    return false;
  // Where the row is a phi, its other value is null, and is never used.
  const BasicBlock *Join = isa<PHINode>(Row) ? Row.getParent() : nullptr;
  SmallSetVector<BasicBlock *, 16> Between(from_range, Root.blocks());
  for (size_t Next = 0; Next < Between.size(); ++Next) {
    BasicBlock *BB = Between[Next];
    if (any_of(*BB, Overwrites))
      return false;
    for (BasicBlock *From : predecessors(BB))
      if (BB != Join && From != Start && !Root.contains(Start))
        Between.insert(From);
  }
  return true;
}

static SmallVector<FixedRow> findFixedRows(const Array &Table,
                                           const NestPlan &Plan) {
  const NestModel &Nest = *Plan.Nest;
  SmallVector<FixedRow> Rows;
  for (const Array &A : Plan.Arrays.arrays()) {
    Value *Row = Nest.symbols()[A.Base].V;
    LoadInst *Slot = findLoad(Row);
    if (A.isTable() || !Slot || !A.HasPlainOffsets ||
        getOrigin(Slot->getPointerOperand()) != Nest.symbols()[Table.Base].V)
      continue;
    if (!staysCurrent(*Slot, *cast<Instruction>(Row), Nest) ||
        any_of(A.Accesses, [&](const Access *E) {
          Value *Origin = getOrigin(getLoadStorePointerOperand(E->I));
          return Origin != Row &&
                 Nest.space().invariantLoads().lookup(Origin) != Row;
        }))
      return {};
    Rows.push_back({&A, Slot,
                    Nest.space().bitsOf(Slot->getPointerOperand()) -
                        Polynomial::symbol(Table.Base)});
  }
  return Rows;
}

/// Where that is in doubt, as for the pivot of an elimination, the runtime's
/// test for overlap is the better judge.
static bool isSureToClash(const FixedRow &Row, const Array &Table,
                          IterationSpace &Space) {
  auto Passes = [&](const Access *Slot) {
    std::optional<Extremes> Ends = Space.extremesOf(Slot->Offset);
    auto IsBefore = [&](const Polynomial &Low) {
      return Space.isKnownNonNegative(Row.Offset - Low);
    };
    auto IsAfter = [&](const Polynomial &High) {
      return Space.isKnownNonNegative(High - Row.Offset);
    };
    return Ends && any_of(Ends->Lows, IsBefore) && any_of(Ends->Highs, IsAfter);
  };
  return (Row.Elements->isWritten() || Table.isWritten()) &&
         any_of(Table.Rows.Loads, Passes);
}

static Value *rebuildAddress(Value *Address, Value *Row, IRBuilderBase &B) {
  auto *Step = dyn_cast<GEPOperator>(Address);
  if (!Step)
    return Row;
  return B.CreateGEP(Step->getSourceElementType(),
                     rebuildAddress(Step->getPointerOperand(), Row, B),
                     SmallVector<Value *>(Step->indices()), "",
                     Step->getNoWrapFlags());
}

void FixedRows::reload(Instruction &Access, LoadInst &Slot) {
  IRBuilder<> B(&Access);
  LoadInst *Row = B.CreateAlignedLoad(Slot.getType(), Slot.getPointerOperand(),
                                      Slot.getAlign());
  Row->setAAMetadata(getLastingTags(Slot));
  Row->setMetadata(RowMetadata, MDNode::get(B.getContext(), {}));
  Use &Address = Access.getOperandUse(isa<StoreInst>(Access));
  Originals.emplace_back(&Address, Address);
  Address = rebuildAddress(Address, Row, B);
}

static bool loadsPointers(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *BB) {
    return any_of(*BB, [](const Instruction &I) {
      return isa<LoadInst>(I) && I.getType()->isPointerTy();
    });
  });
}

FixedRows::FixedRows(Loop &Root, FunctionAnalyses &Analyses,
                     const SourceNames &Names) {
  std::optional<NestPlan> Plan =
      loadsPointers(Root)
          ? expectedToOptional(describeNest(Root, Analyses, Names))
          : std::nullopt;
  if (!Plan)
    return;
  SmallSetVector<std::pair<Instruction *, LoadInst *>, 8> Reloads;
  for (const Array &Table : Plan->Arrays.arrays()) {
    if (!Table.isTable() || !Table.InnerRows.Loads.empty())
      continue;
    SmallVector<FixedRow> Rows = findFixedRows(Table, *Plan);
    if (any_of(Rows, [&](const FixedRow &Row) {
          return isSureToClash(Row, Table, Plan->Nest->space());
        }))
      for (const FixedRow &Row : Rows)
        for (const Access *A : Row.Elements->Accesses)
          Reloads.insert({A->I, Row.Slot});
  }
  for (auto [Access, Slot] : Reloads)
    reload(*Access, *Slot);
}

FixedRows::~FixedRows() {
  for (auto [Address, Original] : Originals) {
    Value *Reloaded = *Address;
    Address->set(Original);
    RecursivelyDeleteTriviallyDeadInstructions(Reloaded);
  }
}
