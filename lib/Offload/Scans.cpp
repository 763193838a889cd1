// Finds the scans of a loop: values that pass from iteration to iteration under
// one associative operation, and that the iterations read.
//
//   sum += a[i]; b[i] = sum;             in a variable
//   start[i + 1] = start[i] + count[i];  through memory
//   if (a[i] > 0) b[k++] = a[i];         as the place of a store
//
// What an iteration adds must be computable before any of them has run.

#include "Scans.h"

#include "Bailouts.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::offload;

/// Whether \p Load reads just what \p Store wrote in the iteration before.
static bool isForwarded(const NestModel &Nest, const Access &Store,
                        const Access &Load) {
  const Loop &Root = Nest.root();
  auto AlwaysRuns = [&](const Access &A) {
    return A.L == &Root && A.IsAffine &&
           Nest.analyses().DT.dominates(A.I->getParent(), Root.getLoopLatch());
  };
  Polynomial Stride = Load.Offset.coefficientOf(Nest.symbols().counterOf(Root));
  return Store.IsWrite && !Load.IsWrite && Store.Base == Load.Base &&
         AlwaysRuns(Store) && AlwaysRuns(Load) &&
         getLoadStoreType(Store.I) == Load.I->getType() &&
         std::abs(Stride.asConstant().value_or(0)) >= Load.Size &&
         Store.Offset - Load.Offset == Stride;
}

/// The conflicts that carry a value through memory, by their loads.
static SmallMapVector<Instruction *, const AccessPair *, 2>
findForwarding(const NestModel &Nest, const NestArrays &Arrays,
               const Slice &Part) {
  SmallMapVector<Instruction *, const AccessPair *, 2> Found;
  for (const AccessPair &Pair : Arrays.conflicts()) {
    const Access *Load = Pair.First, *Store = Pair.Second;
    if (Load->IsWrite)
      std::swap(Load, Store);
    auto IsAnother = [&](const AccessPair &Other) {
      return &Other != &Pair && !Other.Dependences.empty() &&
             (Other.First == Load || Other.Second == Load);
    };
    if (Part.contains(Load->I) && Part.contains(Store->I) &&
        isForwarded(Nest, *Store, *Load) &&
        none_of(Arrays.conflicts(), IsAnother))
      Found[Load->I] = &Pair;
  }
  return Found;
}

/// Whether what an iteration adds to \p R needs nothing that the loop writes or
/// carries.
static bool addsIndependently(const NestModel &Nest, const NestArrays &Arrays,
                              const Recurrence &R, ArrayRef<Carried> Values) {
  Slice Needed(Nest, cast<Instruction>(R.Value.Next));
  for (const Carried &Other : Values)
    if (Other.Current != R.Value.Current && Needed.contains(Other.Current))
      return false;
  for (Instruction *I : Needed.members())
    if (!R.inChain(I) &&
        any_of(I->operands(), [&](Value *V) { return R.inChain(V); }))
      return false;
  for (const AccessPair &Pair : Arrays.conflicts())
    for (const Dependence &D : Pair.Dependences)
      if (!D.Sink->PrivateTo && D.Sink->I != R.Value.Current &&
          Needed.contains(D.Sink->I))
        return false;
  return true;
}

static bool mayReorder(const Recurrence &R) {
  // A count in floating point may be known to be exact.
  return R.Kind == Recurrence::Scan || all_of(R.Chain, [](Instruction *Link) {
           return !isa<BinaryOperator>(Link) || !isa<FPMathOperator>(Link) ||
                  Link->hasAllowReassoc();
         });
}

static bool neverFalls(const Recurrence &R) {
  return all_of(drop_begin(R.Chain), [&](Instruction *Link) {
    if (isa<PHINode, SelectInst>(Link))
      return true;
    if (Link->getOpcode() != Instruction::Add)
      return false;
    Value *Added = Link->getOperand(R.inChain(Link->getOperand(0)));
    return isKnownNonNegative(Added, Link->getDataLayout()) &&
           (Link->hasNoSignedWrap() || Link->getType()->isIntegerTy(64));
  });
}

/// Whether the iteration builds on \p Sum, whichever way it goes from there.
static bool isKept(const Recurrence &R, const Loop &Root, Instruction &Sum) {
  SmallSetVector<std::pair<BasicBlock *, Instruction *>, 8> Arrivals;
  Arrivals.insert({Sum.getParent(), &Sum});
  for (size_t Index = 0; Index < Arrivals.size(); ++Index) {
    auto [BB, Latest] = Arrivals[Index];
    for (Instruction &I : *BB)
      if (isa<BinaryOperator>(I) && R.inChain(&I) &&
          is_contained(I.operands(), Latest))
        Latest = &I;
    if (BB == Root.getLoopLatch()) {
      if (Latest != R.Value.Next)
        return false;
      continue;
    }
    for (BasicBlock *Next : successors(BB)) {
      auto Heir = find_if(Next->phis(), [&](PHINode &Phi) {
        return R.inChain(&Phi) && Phi.getIncomingValueForBlock(BB) == Latest;
      });
      if (Heir == Next->phis().end() && Next == Latest->getParent())
        return false;
      Arrivals.insert({Next, Heir == Next->phis().end() ? Latest : &*Heir});
    }
  }
  return true;
}

namespace {
/// An access at Scale * counter + Rest, after which the counter rises by Rise.
struct Append {
  int64_t Scale;
  Polynomial Rest;
  int64_t Rise;
};
} // namespace

static std::optional<Append> matchAppend(const NestModel &Nest,
                                         const Recurrence &R, const Access &A) {
  Polynomial Varying = Nest.symbols().varyingPart(A.Offset);
  if (!Nest.symbols()[A.Base].IsInvariant || Varying.terms().size() != 1 ||
      Varying.terms().front().Factors.size() != 1)
    return std::nullopt;
  const auto &[Factors, Scale] = Varying.terms().front();
  Value *Counter = Nest.symbols()[Factors.front()].V;
  if (!Counter || !R.inChain(Counter))
    return std::nullopt;
  for (Instruction &I : *A.I->getParent())
    if (const APInt *Rise = nullptr;
        match(&I, m_Add(m_Specific(Counter), m_APInt(Rise))) && R.inChain(&I) &&
        Rise->isIntN(16) && isKept(R, Nest.root(), I))
      return Append{Scale, A.Offset - Varying, Rise->getSExtValue()};
  return std::nullopt;
}

/// Whether both accesses stay within the room that their own iteration takes by
/// raising the counter \p R.
static bool appendsOnly(const NestModel &Nest, const Recurrence &R,
                        const AccessPair &Pair) {
  std::optional<Append> First = matchAppend(Nest, R, *Pair.First),
                        Second = matchAppend(Nest, R, *Pair.Second);
  if (!First || !Second || Pair.First->Base != Pair.Second->Base ||
      First->Scale != Second->Scale || !isInt<32>(First->Scale))
    return false;
  std::optional<int64_t> Apart = (Second->Rest - First->Rest).asConstant();
  if (!Apart || !isInt<32>(*Apart))
    return false;
  auto Fits = [](const Append &At, const Access &A, int64_t Ahead) {
    return std::max<int64_t>(Ahead, 0) + A.Size <= At.Scale * At.Rise;
  };
  return Fits(*First, *Pair.First, -*Apart) &&
         Fits(*Second, *Pair.Second, *Apart) && neverFalls(R);
}

LoopScans LoopScans::find(const NestModel &Nest, const NestArrays &Arrays,
                          const Slice &Part, const Loop &L) {
  LoopScans Found;
  // The kernel that checks a scatter's indices would not know the sums, and
  // the one that adds them up would not stop at a bailout.
  if (&L != &Nest.root() ||
      any_of(Arrays.arrays(), std::mem_fn(&Array::isScattered)) ||
      !findBailouts(L).empty())
    return Found;
  SmallVector<Carried> Values = findCarriedPhis(Nest);
  erase_if(Values, [&](const Carried &C) { return !Part.contains(C.Current); });
  auto Forwarding = findForwarding(Nest, Arrays, Part);
  for (auto [Load, Pair] : Forwarding) {
    const Access *Store = Pair->First->IsWrite ? Pair->First : Pair->Second;
    Values.push_back({Load, Store->I->getOperand(0)});
  }

  for (Recurrence &R : classifyRecurrences(Nest, Values)) {
    const AccessPair *Through = Forwarding.lookup(R.Value.Current);
    R.Operation = findAccumulation(R);
    if (R.isPrivatizable() || R.Operation == RecurKind::None ||
        !addsIndependently(Nest, Arrays, R, Values))
      continue;
    if (!mayReorder(R)) {
      Found.Ordered.insert(Through);
      continue;
    }
    for (const AccessPair &Pair : Arrays.conflicts())
      if (&Pair == Through || appendsOnly(Nest, R, Pair))
        Found.Settled.insert(&Pair);
    Found.Scans.push_back(std::move(R));
  }
  return Found;
}

bool LoopScans::carries(const Instruction &Current) const {
  return any_of(
      Scans, [&](const Recurrence &R) { return R.Value.Current == &Current; });
}
