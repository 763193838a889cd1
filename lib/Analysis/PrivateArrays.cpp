// Follows every use of a local array, and the bytes written before each read.

#include "PrivateArrays.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;

static constexpr int64_t MaxScratchBytes = 1024;

namespace {
struct ArrayUses {
  SmallVector<Instruction *> Accesses;
  Instruction *LifetimeStart = nullptr;
};
} // namespace

/// Fails unless every use is in plain sight.
static std::optional<ArrayUses> findUses(AllocaInst &Array) {
  if (!Array.isStaticAlloca())
    return std::nullopt;
  ArrayUses Uses;
  SmallSetVector<Instruction *, 8> Pointers;
  Pointers.insert(&Array);
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (Use &U : Pointers[Next]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      bool IsWritten = (isa<StoreInst>(I) && U.getOperandNo() == 1) ||
                       (isa<MemIntrinsic>(I) && U.getOperandNo() == 0);
      if (isa<GetElementPtrInst>(I))
        Pointers.insert(I);
      else if (isa<LoadInst>(I) || IsWritten)
        Uses.Accesses.push_back(I);
      else if (!I->isLifetimeStartOrEnd())
        return std::nullopt;
      else if (cast<IntrinsicInst>(I)->getIntrinsicID() ==
               Intrinsic::lifetime_start)
        Uses.LifetimeStart = I;
    }
  return Uses;
}

Loop *vmcc::findDeclaringLoop(AllocaInst &Array, Loop &Root,
                              FunctionAnalyses &Analyses) {
  std::optional<ArrayUses> Uses = findUses(Array);
  Instruction *Start = Uses ? Uses->LifetimeStart : nullptr;
  if (!Start || !Root.contains(Start))
    return nullptr;
  Loop *L = Analyses.LI.getLoopFor(Start->getParent());
  bool IsConfined = all_of(Uses->Accesses, [&](Instruction *I) {
    return L->contains(I) && Analyses.DT.dominates(Start, I);
  });
  return IsConfined ? L : nullptr;
}

/// Adds the bytes that \p Store is sure to write in each iteration of the root.
static void addWrittenBytes(const Access &Store, const NestModel &Nest,
                            BitVector &Written) {
  auto AlwaysRuns = [&](BasicBlock *BB) {
    return Nest.flow().decidersOf(*BB).empty();
  };
  const Loop &L = *Store.L;
  SymbolID Counter = Nest.symbols().counterOf(L);
  std::optional<int64_t> First =
      Store.Offset.substitute(Counter, 0).asConstant();
  std::optional<int64_t> Step =
      Store.Offset.coefficientOf(Counter).asConstant();
  std::optional<int64_t> Last = Step == 0 ? std::optional(0) : std::nullopt;
  if (&L != &Nest.root()) {
    const Polynomial *Count = Nest.space().lastIterationOf(L);
    bool IsWhole = Count && L.getParentLoop() == &Nest.root() &&
                   L.getExitingBlock() == L.getLoopLatch() &&
                   AlwaysRuns(L.getLoopPreheader());
    Last = IsWhole ? Count->asConstant() : std::nullopt;
  }
  if (!First || !Step || !Last || !AlwaysRuns(Store.I->getParent()))
    return;
  int64_t Size = Written.size();
  for (int64_t At = *First, Left = std::min(*Last, Size);
       Left >= 0 && At >= 0 && At <= Size - Store.Size; At += *Step, --Left)
    Written.set(At, At + Store.Size);
}

bool vmcc::isScratchArray(AllocaInst &Array, const NestModel &Nest) {
  std::optional<ArrayUses> Uses = findUses(Array);
  if (!Uses || any_of(Uses->Accesses, [&](Instruction *I) {
        return isa<LoadInst>(I) && !Nest.accessOf(*I);
      }))
    return false;
  int64_t Size =
      Array.getAllocationSize(Array.getDataLayout())->getFixedValue();
  if (Size > MaxScratchBytes)
    return false;

  // What the root's own stores write, and each inner loop's, so far.
  SmallDenseMap<const Loop *, BitVector> WrittenBy;
  for (const Access &A : Nest.accesses()) {
    if (!is_contained(Uses->Accesses, A.I))
      continue;
    if (Nest.symbols()[A.Base].V != &Array)
      return false;
    if (A.IsWrite) {
      addWrittenBytes(A, Nest, WrittenBy.try_emplace(A.L, Size).first->second);
      continue;
    }
    // An inner loop has written its part only once it has ended.
    BitVector Written(Size);
    for (const auto &[L, Bytes] : WrittenBy)
      if (L == &Nest.root() || !L->contains(A.L))
        Written |= Bytes;
    Interval Read =
        Nest.symbols().rangeOf(A.Offset).intersect({0, Size - A.Size});
    if (Read.isEmpty() ||
        Written.find_first_unset_in(*Read.Min, *Read.Max + A.Size) >= 0)
      return false;
  }
  return true;
}
