// Follows every use of a local array, and the bytes written before each read.

#include "PrivateArrays.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;

namespace {
struct ArrayUses {
  SmallVector<Instruction *> Accesses;
  Instruction *LifetimeStart = nullptr;
};
} // namespace

/// Fails unless every use is in plain sight.
static std::optional<ArrayUses> findUses(AllocaInst &Array) {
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

/// Adds the bytes that \p Store is sure to write in each iteration of \p Owner.
static void addWrittenBytes(const Access &Store, const Loop &Owner,
                            const NestModel &Nest, BitVector &Written) {
  auto AlwaysRuns = [&](BasicBlock *BB) {
    return Nest.flow().decidersOf(*BB).empty();
  };
  int64_t Size = Written.size();
  Polynomial Rest = Store.Offset;
  SmallVector<int64_t> Starts = {0};
  for (const Loop *L = Store.L; L != &Owner; L = L->getParentLoop()) {
    SymbolID Counter = Nest.symbols().counterOf(*L);
    std::optional<int64_t> Step = Rest.coefficientOf(Counter).asConstant();
    const Polynomial *Count = Nest.space().lastIterationOf(*L);
    std::optional<int64_t> Last = Count ? Count->asConstant() : std::nullopt;
    if (!Step || !Last || std::abs(*Step) > Size ||
        L->getExitingBlock() != L->getLoopLatch() ||
        !AlwaysRuns(L->getLoopPreheader()))
      return;
    Rest = Rest.substitute(Counter, 0);
    for (size_t Index = 0, Inside = Starts.size();
         Index / Inside < size_t(*Last) && std::ssize(Starts) < Size; ++Index)
      Starts.push_back(Starts[Index] + *Step);
  }
  std::optional<int64_t> First = Rest.asConstant();
  if (!First || !AlwaysRuns(Store.I->getParent()))
    return;
  for (int64_t Start : Starts)
    if (int64_t At = *First + Start; At >= 0 && At <= Size - Store.Size)
      Written.set(At, At + Store.Size);
}

/// Whether each iteration of \p Owner writes all that it then reads of an array
/// of \p Size bytes. \p Accesses are in program order.
static bool fillsBeforeReading(ArrayRef<const Access *> Accesses, int64_t Size,
                               const Loop &Owner, const NestModel &Nest) {
  // What the owner's own stores write, and each inner loop's, so far.
  SmallDenseMap<const Loop *, BitVector> WrittenBy;
  for (const Access *A : Accesses) {
    const Loop *Part = A->L;
    while (Part != &Owner && Part->getParentLoop() != &Owner)
      Part = Part->getParentLoop();
    if (A->IsWrite) {
      addWrittenBytes(*A, Owner, Nest,
                      WrittenBy.try_emplace(Part, Size).first->second);
      continue;
    }
    // An inner loop has written its part only once it has ended.
    BitVector Written(Size);
    for (const auto &[L, Bytes] : WrittenBy)
      if (L == &Owner || L != Part)
        Written |= Bytes;
    Interval Read =
        Nest.symbols().rangeOf(A->Offset).intersect({0, Size - A->Size});
    if (Read.isEmpty() ||
        Written.find_first_unset_in(*Read.Min, *Read.Max + A->Size) >= 0)
      return false;
  }
  return true;
}

Loop *vmcc::findScratchingLoop(AllocaInst &Array, const NestModel &Nest,
                               int64_t MaxBytes) {
  // An array of one element is a scalar that a scheduler means to expand.
  if (auto *Type = dyn_cast<ArrayType>(Array.getAllocatedType());
      Type && Type->getNumElements() == 1)
    return nullptr;
  std::optional<ArrayUses> Uses = findUses(Array);
  if (!Uses || any_of(Uses->Accesses, [&](Instruction *I) {
        return isa<LoadInst>(I) && !Nest.accessOf(*I);
      }))
    return nullptr;
  SmallVector<const Access *> Accesses;
  Loop *Owner = nullptr;
  for (const Access &A : Nest.accesses()) {
    if (!is_contained(Uses->Accesses, A.I))
      continue;
    if (Nest.symbols()[A.Base].V != &Array)
      return nullptr;
    Accesses.push_back(&A);
    for (Owner = Owner ? Owner : A.L; !Owner->contains(A.L);)
      Owner = Owner->getParentLoop();
  }
  int64_t Size =
      Array.getAllocationSize(Array.getDataLayout())->getFixedValue();
  return Owner && Size <= MaxBytes &&
                 fillsBeforeReading(Accesses, Size, *Owner, Nest)
             ? Owner
             : nullptr;
}
