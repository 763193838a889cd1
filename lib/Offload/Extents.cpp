// How much memory a nest touches, and how much work it does.

#include "Extents.h"

#include "Bailouts.h"
#include "ScalarHomes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::offload;

bool offload::isGuardOf(const Instruction &Decider, const Loop &L,
                        IterationSpace &Space) {
  const auto *Branch = dyn_cast<BranchInst>(&Decider);
  const auto *Test = Branch && Branch->isConditional()
                         ? dyn_cast<ICmpInst>(Branch->getCondition())
                         : nullptr;
  const Polynomial &Span = Space.boundOf(L)->Span;
  // A comparison of order gives one fact, which is all that it says.
  return Test && Space.symbols().isInvariant(Span) &&
         L.getLoopPreheader()->getSinglePredecessor() == Decider.getParent() &&
         !Space.factsAt(*L.getLoopPreheader()).empty() &&
         Space.factsAt(*L.getLoopPreheader()).front() == Span &&
         Space.factsAt(*L.getLoopPreheader()).size() ==
             Space.factsAt(*Decider.getParent()).size() + 1;
}

/// Whether \p A happens in every iteration of the loops around it, provided
/// that the polynomials which this adds to \p Needed are not negative.
static bool isCertain(const NestModel &Nest, const Access &A,
                      Assumption::Conjunction &Needed) {
  if (!Nest.flow().decidersOf(*A.I->getParent()).empty() ||
      !Nest.space().extremesOf(A.Offset))
    return false;
  for (const Loop *L = A.L;; L = L->getParentLoop()) {
    const LoopBound *Bound = Nest.space().boundOf(*L);
    if (!Bound || !Bound->Last || L->getExitingBlock() != L->getLoopLatch())
      return false;
    if (L == &Nest.root())
      return true;
    for (Instruction *Decider :
         Nest.flow().decidersOf(*L->getLoopPreheader())) {
      if (!isGuardOf(*Decider, *L, Nest.space()))
        return false;
      Needed.push_back(Bound->Span);
    }
  }
}

/// Whether the store \p A, if it is certain, leaves no gaps.
static bool isDense(const NestModel &Nest, const Access &A) {
  Polynomial Covered = A.Size;
  Polynomial Rest = Nest.symbols().varyingPart(A.Offset);
  for (const Loop *L = A.L; Nest.root().contains(L); L = L->getParentLoop()) {
    SymbolID Counter = Nest.symbols().counterOf(*L);
    Polynomial Stride = Rest.coefficientOf(Counter);
    const Polynomial &Last = *Nest.space().boundOf(*L)->Last;
    if (!Nest.symbols().isInvariant(Last))
      return false;
    if (Stride.isZero())
      continue;
    if (Stride != Covered && Stride != -Covered)
      return false;
    Covered = Covered * (Last + 1);
  }
  return true;
}

ArrayUse offload::describeUse(const NestModel &Nest, const Array &A,
                              RuntimeChecks &Checks,
                              ArrayRef<Instruction *> Bailouts) {
  ArrayUse Use{.Out = A.isWritten(),
               .RowStride = A.Rows.Stride,
               .InnerStride = A.InnerRows.Stride,
               .MustFit = mayResume(Bailouts)};
  // Its one element is there, even where the runtime knows no stack objects.
  if (findHome(*Nest.symbols()[A.Base].V)) {
    Use.IsExact = true;
    return Use;
  }
  // No access is certain if the loop may not get to it.
  if (!Bailouts.empty())
    return Use;
  ArrayRef<const Access *> Accesses = A.Accesses;
  if (A.isTable())
    Accesses = A.Rows.Loads;
  else if (!A.HasPlainOffsets)
    return Use;

  Assumption::Conjunction Needed;
  Use.IsExact = all_of(Accesses, [&](const Access *Doubtful) {
    return any_of(Accesses, [&](const Access *Like) {
      Assumption::Conjunction Own;
      if (Like->Offset != Doubtful->Offset || Like->Size != Doubtful->Size ||
          !isCertain(Nest, *Like, Own))
        return false;
      append_range(Needed, Own);
      return true;
    });
  });
  if (!Use.IsExact)
    return Use;
  Checks.add(Assumption{Assumption::NoWrap, {Needed}});
  Use.In = A.isTable() || !all_of(Accesses, [&](const Access *Store) {
             return Store->IsWrite &&
                    Store->Offset == Accesses.front()->Offset &&
                    Store->Size == Accesses.front()->Size &&
                    Store->L == Accesses.front()->L && isDense(Nest, *Store);
           });
  return Use;
}

Value *ExtentEmitter::emitGreatest(ArrayRef<Polynomial> Candidates) {
  SmallVector<Polynomial> Distinct;
  for (const Polynomial &P : Candidates) {
    auto *Like = find_if(Distinct, [&](const Polynomial &Q) {
      return (P - Q).asConstant().has_value();
    });
    if (Like == Distinct.end())
      Distinct.push_back(P);
    else if (P.constantTerm() > Like->constantTerm())
      *Like = P;
  }
  Value *Greatest = Invariants.expand(Distinct.front(), B);
  for (const Polynomial &P : drop_begin(Distinct))
    Greatest = B.CreateBinaryIntrinsic(Intrinsic::smax, Greatest,
                                       Invariants.expand(P, B));
  return Greatest;
}

void ExtentEmitter::emitRange(ArrayRef<const Access *> Accesses, bool IsKnown,
                              SmallVectorImpl<Value *> &Ends) {
  SmallVector<Polynomial> NegatedLows, Highs;
  for (const Access *A : Accesses) {
    std::optional<Extremes> Offsets = Nest.space().extremesOf(A->Offset);
    // The type of a subscript may bound it, as in `bins[byte]`.
    if (Interval Range = Nest.symbols().rangeOf(A->Offset);
        !Offsets && Range.Min && Range.Max)
      Offsets = {{*Range.Min}, {*Range.Max}};
    IsKnown &= Offsets.has_value();
    if (!IsKnown)
      break;
    for (const Polynomial &Low : Offsets->Lows)
      NegatedLows.push_back(-Low);
    for (const Polynomial &High : Offsets->Highs)
      Highs.push_back(High + A->Size);
  }
  if (IsKnown && all_of(concat<Polynomial>(NegatedLows, Highs),
                        std::mem_fn(&Polynomial::isValid)))
    append_values(Ends, B.CreateNeg(emitGreatest(NegatedLows)),
                  emitGreatest(Highs));
  else
    append_values(Ends, B.getInt64(INT64_MIN), B.getInt64(INT64_MAX));
}

void ExtentEmitter::emitRanges(const Array &A, SmallVectorImpl<Value *> &Ends) {
  for (const Slots *Level : {&A.Rows, &A.InnerRows})
    if (!Level->Loads.empty())
      emitRange(Level->Loads, /*IsKnown=*/true, Ends);
  emitRange(A.Accesses, A.HasPlainOffsets, Ends);
}

Value *ExtentEmitter::emitCount(const Loop &L) {
  const LoopBound *Bound = Nest.space().boundOf(L);
  if (!Bound)
    return nullptr;
  if (Bound->Last && Nest.symbols().isInvariant(*Bound->Last))
    return Invariants.expand(*Bound->Last + 1, B);
  std::optional<Extremes> Spans = Nest.space().extremesOf(Bound->Span);
  if (!Spans)
    return nullptr;
  Spans->Highs.push_back(0);
  return B.CreateAdd(
      B.CreateUDiv(emitGreatest(Spans->Highs), B.getInt64(Bound->Step)),
      B.getInt64(1));
}

/// About how often `for (t = start; t < end; t += step)` runs, if \p L is such
/// a loop over reals. Otherwise null.
static Value *emitRealCount(const Loop &L, const Loop &Root, IRBuilderBase &B) {
  auto *Latch = dyn_cast<BranchInst>(L.getLoopLatch()->getTerminator());
  Value *Variable = nullptr, *Step = nullptr, *End = nullptr;
  if (!Latch || !Latch->isConditional() ||
      !match(Latch->getCondition(),
             m_FCmp(m_FAdd(m_Value(Variable), m_Value(Step)), m_Value(End))))
    return nullptr;
  if (Root.isLoopInvariant(Variable))
    std::swap(Variable, Step);
  auto *Phi = dyn_cast<PHINode>(Variable);
  if (!Phi || Phi->getParent() != L.getHeader())
    return nullptr;
  Value *Start = Phi->getIncomingValueForBlock(L.getLoopPreheader());
  if (!all_of(std::array{Start, Step, End},
              [&](Value *V) { return Root.isLoopInvariant(V); }))
    return nullptr;
  // The loop may never be reached, and these then be anything.
  constexpr double MaxCount = 1e12;
  Value *Count = B.CreateFreeze(B.CreateFPCast(
      B.CreateFDiv(B.CreateFSub(End, Start), Step), B.getDoubleTy()));
  return B.CreateMinNum(
      B.CreateMaxNum(Count, ConstantFP::get(B.getDoubleTy(), 1)),
      ConstantFP::get(B.getDoubleTy(), MaxCount));
}

/// In simple operations of the CPU.
static unsigned getWeight(const Instruction &I) {
  // The fastest of glibc's exp, log and sin take three times a division's time.
  constexpr unsigned Slow = 10, Transcendental = 35;
  if (isa<PHINode, GetElementPtrInst, SExtInst, ZExtInst>(I) ||
      isAnnotation(I) || isBailout(I))
    return 0;
  if (const auto *Call = dyn_cast<CallInst>(&I))
    if (std::optional<DeviceFunction> Math = findDeviceFunction(*Call);
        Math && !Math->IsExact)
      return Transcendental;
  bool IsSlow = I.isIntDivRem() || I.getOpcode() == Instruction::FDiv ||
                (isa<CallInst>(I) && !isa<MinMaxIntrinsic>(I));
  return IsSlow ? Slow : 1;
}

Value *ExtentEmitter::emitWork(const Loop &L) {
  // The runtime corrects the guess once it has timed the loop.
  constexpr double GuessedIterations = 8;
  auto Constant = [&](double V) { return ConstantFP::get(B.getDoubleTy(), V); };
  unsigned Own = 0;
  for (BasicBlock *BB : L.blocks())
    if (Nest.analyses().LI.getLoopFor(BB) == &L)
      for (const Instruction &I : *BB)
        Own += getWeight(I);
  Value *Body = Constant(Own);
  for (const Loop *Inner : L)
    Body = B.CreateFAdd(Body, emitWork(*Inner));

  Value *Count = emitCount(L);
  if (!Count) {
    Count = emitRealCount(L, Nest.root(), B);
    return B.CreateFMul(Body, Count ? Count : Constant(GuessedIterations));
  }
  // A triangle is half of its box.
  if (!Nest.symbols().isInvariant(Nest.space().boundOf(L)->Span))
    Body = B.CreateFMul(Body, Constant(0.5));
  Count = B.CreateBinaryIntrinsic(Intrinsic::smax, Count, B.getInt64(0));
  return B.CreateFMul(Body, B.CreateSIToFP(Count, B.getDoubleTy()));
}
