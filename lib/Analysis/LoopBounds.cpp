// Counts the iterations of each loop of an IterationSpace.
//
// The exit test is read directly where it compares two affine values, since
// that relates the count to the counters of enclosing loops and to the symbols
// of the subscripts. ScalarEvolution serves the rest.

#include "Linearizer.h"
#include "vmcc/Analysis/IterationSpace.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace vmcc;

/// A search may be given a bound that it never comes near, such as SIZE_MAX.
/// Below this one, the addresses that it implies cannot overflow.
static constexpr int64_t MaxSpanOfSearch = int64_t(1) << 40;
static constexpr int64_t MaxOrdinaryStep = int64_t(1) << 16;

void IterationSpace::findBound(Loop &L) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  erase_if(Exiting, [&](BasicBlock *BB) {
    return Analyses.LI.getLoopFor(BB) != &L ||
           !Analyses.DT.dominates(BB, L.getLoopLatch());
  });
  // Rotation moves the loop's own test to the bottom.
  sort(Exiting, [&](BasicBlock *A, BasicBlock *B) {
    return Analyses.DT.properlyDominates(B, A);
  });
  for (BasicBlock *BB : Exiting)
    if (boundByComparison(L, *BB) || boundByEvolution(L, *BB))
      return;
}

void IterationSpace::setBound(Loop &L, LoopBound Bound) {
  Bound.IsGuarded |= isKnownNonNegative(Bound.Span, L.getLoopPreheader());
  Interval Last{0, Symbols.rangeOf(Bound.Span).Max};
  if (Last.Max)
    Last.Max = std::max<int64_t>(*Last.Max, 0) / Bound.Step;
  // Last goes into addresses, which must mention no pointer but their base.
  bool ComparesPointers =
      Bound.Span.mentions([&](SymbolID S) { return Symbols[S].isPointer(); });
  if (Bound.Span.asConstant())
    Bound.Last = *Last.Max;
  else if (Bound.IsGuarded && !ComparesPointers)
    Bound.Last = Bound.Span.divideExactly(Bound.Step);
  if (!Bound.Last && Symbols.isInvariant(Bound.Span))
    Bound.Last = Polynomial::symbol(Symbols.add({.Kind = Symbol::Quotient,
                                                 .Range = Last,
                                                 .Dividend = Bound.Span,
                                                 .Divisor = Bound.Step}));
  Symbols[Symbols.counterOf(L)].Range = Last;
  Bounds[&L] = std::make_unique<LoopBound>(std::move(Bound));
}

bool IterationSpace::setLoadedBound(Loop &L, const LoopBound &Bound) {
  if (Bound.Step != 1 || !isKnownNonNegative(Bound.Span, L.getLoopPreheader()))
    return false;
  LoadedBounds[&L] = Bound.Span;
  return true;
}

using Claims = SmallVector<std::pair<Polynomial, Interval>>;

/// \p Span overflows if a loop's limits are 2^63 apart. It can still end then,
/// by another exit or by huge steps.
static void supposeModest(const Polynomial &Span, const SymbolTable &Symbols,
                          Claims &Supposed) {
  for (const Polynomial::Term &T : Span.terms())
    for (SymbolID S : T.Factors)
      if (Symbols[S].IsInvariant && !Symbols[S].isPointer())
        Supposed.emplace_back(Polynomial::symbol(S),
                              Interval{-MaxSpanOfSearch, MaxSpanOfSearch});
}

bool IterationSpace::boundByComparison(Loop &L, BasicBlock &Exiting) {
  auto *Branch = dyn_cast<BranchInst>(Exiting.getTerminator());
  auto *Compare = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Compare)
    return false;
  CmpInst::Predicate Stay = L.contains(Branch->getSuccessor(0))
                                ? Compare->getPredicate()
                                : Compare->getInversePredicate();
  if (Stay == CmpInst::ICMP_EQ)
    return false;

  // Whether the counter wraps depends on the bound, and the bound on whether
  // it wraps. So suppose that it does not; if it then stays in range up to the
  // bound found, the test behaved as supposed all the way.
  Claims Supposed;
  Linearizer Supposing(*this, [&](const Polynomial &P, Interval Limits) {
    Supposed.emplace_back(P, Limits);
    return true;
  });
  bool IsUnsigned = Compare->isUnsigned() && !Compare->hasSameSign();
  Reading R = Stay == CmpInst::ICMP_NE ? Reading::Modular
              : IsUnsigned             ? Reading::Unsigned
                                       : Reading::Signed;
  Polynomial Room = Supposing.linearize(Compare->getOperand(1), R) -
                    Supposing.linearize(Compare->getOperand(0), R);
  SymbolID Counter = Symbols.counterOf(L);
  Polynomial Step = -Room.coefficientOf(Counter);
  Room = Room.substitute(Counter, 0);
  if (!Step.isValid() || Step.isZero() || Symbols.variesIn(Room, L))
    return false;
  if (Stay == CmpInst::ICMP_NE ? Step.constantTerm() < 0
                               : ICmpInst::isGT(Stay) || ICmpInst::isGE(Stay)) {
    Room = -Room;
    Step = -Step;
  }

  // The loop now goes on while Room is positive.
  Room = Room + (CmpInst::isNonStrictPredicate(Stay) ? 1 : 0);
  LoopBound Bound{.Span = Room + Step - 1,
                  .Step = Step.asConstant().value_or(1),
                  .Exiting = &Exiting};
  if (Bound.Step < 0)
    return false;
  if (!Step.asConstant()) {
    if (Stay == CmpInst::ICMP_NE || !L.getExitingBlock() ||
        !Bound.Span.isValid() || !Symbols.isInvariant(Room) ||
        !Symbols.isInvariant(Step))
      return false;
    Supposed.emplace_back(Step, Interval{1, MaxSpanOfSearch});
    supposeModest(Bound.Span, Symbols, Supposed);
    Interval Last{0, Symbols.rangeOf(Bound.Span).Max};
    if (Last.isEmpty())
      return false;
    Bound.Span = Polynomial::symbol(Symbols.add({.Kind = Symbol::Quotient,
                                                 .Range = Last,
                                                 .Dividend = Bound.Span,
                                                 .Divisor = Step}));
  }
  if (Stay == CmpInst::ICMP_NE) {
    // An integer may step over its limit and wrap; a pointer may not.
    Type *Compared = Compare->getOperand(0)->getType();
    if (Bound.Step != 1 && !(Compared->isPointerTy() && L.getExitingBlock()))
      return false;
    Bound.Span = Room;
    Bound.IsGuarded = true;
    Interval Limits =
        getLimits(Analyses.SE.getTypeSizeInBits(Compared), Reading::Unsigned);
    if (isKnownNonNegative(Room, L.getLoopPreheader()))
      Limits.Min.reset();
    Supposed.emplace_back(Room, Limits);
  }
  if (!Symbols.isAffine(Bound.Span))
    return Supposed.empty() && setLoadedBound(L, Bound);
  if (!L.getExitingBlock())
    Supposed.emplace_back(Bound.Span, Interval{std::nullopt, MaxSpanOfSearch});
  if (!L.getExitingBlock() || Bound.Step > MaxOrdinaryStep)
    supposeModest(Bound.Span, Symbols, Supposed);

  size_t KnownAssumptions = Assumptions.size();
  setBound(L, std::move(Bound));
  if (all_of(Supposed, [&](const auto &Claim) {
        return assumeWithin(Claim.first, Claim.second);
      }))
    return true;
  Bounds.erase(&L);
  Symbols[Counter].Range = {0, std::nullopt};
  Assumptions.truncate(KnownAssumptions);
  return false;
}

/// Whether expanding \p S in front of \p Root needs nothing from inside another
/// loop, and at most the counters of those around it.
static bool standsAlone(const SCEV *S, const Loop &Root, const LoopInfo &LI) {
  return !SCEVExprContains(S, [&](const SCEV *Part) {
    if (const auto *Evolving = dyn_cast<SCEVAddRecExpr>(Part))
      return !Evolving->isAffine() || !Evolving->getLoop()->contains(&Root);
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    const auto *I = Leaf ? dyn_cast<Instruction>(Leaf->getValue()) : nullptr;
    const Loop *Owner = I ? LI.getLoopFor(I->getParent()) : nullptr;
    return Owner && !Owner->contains(&Root);
  });
}

bool IterationSpace::boundByEvolution(Loop &L, BasicBlock &Exiting) {
  ScalarEvolution &SE = Analyses.SE;
  const SCEV *Count = SE.getExitCount(&L, &Exiting);
  if (isa<SCEVCouldNotCompute>(Count) || !SE.isLoopInvariant(Count, &Root) ||
      SE.getTypeSizeInBits(Count->getType()) > 64 ||
      !standsAlone(Count, Root, Analyses.LI) ||
      !SCEVExpander(SE, "count")
           .isSafeToExpandAt(Count, Root.getLoopPreheader()->getTerminator()))
    return false;

  APInt Max = SE.getUnsignedRangeMax(Count);
  Interval Range{0, std::nullopt};
  if (Max.ule(MaxSpanOfSearch))
    Range.Max = Max.getZExtValue();
  else if (!L.getExitingBlock())
    return false;
  Polynomial Span =
      isa<SCEVConstant>(Count) && Range.Max
          ? Polynomial(*Range.Max)
          : Polynomial::symbol(Symbols.add(
                {.Kind = Symbol::Expression, .Range = Range, .Expr = Count}));
  setBound(L, {.Span = Span, .Exiting = &Exiting});
  return true;
}
