// A privatizable recurrence runs as written, with a value of its own in each
// lane, and the lanes are combined after the loop. The others need every lane's
// starting value within the strip, and hand a scalar to the next strip.

#include "Recurrences.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;

/// Whether it shows which of two equal values an extreme keeps.
bool RecurrenceEmitter::tiesMatter() const {
  if (any_of(Context.Plan.Recurrences, [&](const Recurrence &Other) {
        return Other.Kind == Recurrence::Companion &&
               Other.Key == R.Value.Current;
      }))
    return true;
  Value *New =
      R.Comparison->getOperand(R.Comparison->getOperand(0) == R.Value.Current);
  // Only the two zeros are equal and yet differ.
  return isa<FCmpInst>(R.Comparison) && !R.Comparison->hasNoSignedZeros() &&
         !(CmpInst::isStrictPredicate(R.Predicate) &&
           cannotBeNegativeZero(New, R.Comparison->getDataLayout()));
}

RecurrenceState RecurrenceEmitter::begin() {
  // A variable that is not yet set must at least equal itself.
  if (R.Kind == Recurrence::Steady)
    return {B.CreateFreeze(Start)};
  if (!R.isPrivatizable())
    return {Start};
  if (R.Kind == Recurrence::Reduction &&
      !RecurrenceDescriptor::isMinMaxRecurrenceKind(R.Operation))
    return {B.splat(
        getRecurrenceIdentity(R.Operation, Start->getType(), FastMathFlags()))};
  bool IsStamped = R.Kind == Recurrence::LastValue ||
                   (R.Kind == Recurrence::Extreme && tiesMatter());
  return {B.splat(Start), IsStamped ? B.splat(B.getInt64(-1)) : nullptr};
}

Value *vmcc::chooseOutcome(const Recurrence &R, BodyEmitter &Body,
                           BodyEmitter::ValueFn Leaf) {
  DenseMap<Value *, Value *> Chosen;
  std::function<Value *(Value *)> Choose = [&](Value *Link) {
    if (Value *Known = Chosen.lookup(Link))
      return Known;
    Value *Result = R.isChoice(Link)
                        ? Body.choose(*cast<Instruction>(Link), Choose)
                        : Leaf(Link);
    return Chosen[Link] = Result;
  };
  return Choose(R.Value.Next);
}

Value *RecurrenceEmitter::findUpdatedLanes(BodyEmitter &Body) {
  return chooseOutcome(R, Body, [&](Value *Leaf) -> Value * {
    auto *MinMax = dyn_cast<MinMaxIntrinsic>(Leaf);
    if (R.Kind != Recurrence::Extreme || !MinMax || !R.inChain(Leaf))
      return B.getInt1(Leaf != R.Value.Current);
    Value *New = MinMax->getOperand(MinMax->getLHS() == R.Value.Current);
    return B.compare(R.Predicate, Body.get(New), Body.get(R.Value.Current));
  });
}

/// The lanes in which the way from Current to Next leads through \p Link.
static Value *findLanesThrough(Instruction &Link, ArrayRef<Instruction *> Chain,
                               const Recurrence &R, BodyEmitter &Body) {
  DenseMap<Value *, Value *> Passed;
  for (Instruction *I : Chain) {
    Value *Lanes = ConstantInt::getBool(I->getContext(), I == &Link);
    if (isa<BinaryOperator>(I) && I != &Link)
      Lanes = Passed.at(I->getOperand(!R.inChain(I->getOperand(0))));
    else if (I != &Link && I != R.Value.Current)
      Lanes = Body.choose(*I, [&](Value *Arm) { return Passed.at(Arm); });
    Passed[I] = Lanes;
  }
  return Passed.at(R.Value.Next);
}

Value *RecurrenceEmitter::reduceInOrder(BodyEmitter &Body, Value *Before) {
  SmallVector<Instruction *> Chain(R.Chain.getArrayRef());
  sort(Chain, [&](Instruction *X, Instruction *Y) {
    return Context.Plan.Nest.flow().precedes(*X, *Y);
  });
  SmallVector<Instruction *> Links(
      make_filter_range(Chain, IsaPred<BinaryOperator>));
  SmallVector<std::pair<Value *, Value *>> TermsAndLanes;
  for (Instruction *Op : Links) {
    Context.locate(Op->getDebugLoc());
    Value *Terms = Body.get(Op->getOperand(R.inChain(Op->getOperand(0))));
    if (Op->getOpcode() == Instruction::FSub)
      Terms = B.CreateFNeg(Terms);
    TermsAndLanes.emplace_back(Terms, findLanesThrough(*Op, Chain, R, Body));
  }
  if (Links.size() == 1)
    return B.reduce(R.Operation, Before, TermsAndLanes[0].first,
                    TermsAndLanes[0].second);

  // Several terms for each iteration are laid out in the order of the source.
  Type *Ty = Before->getType();
  uint64_t Size = Ty->getPrimitiveSizeInBits() / 8;
  Value *Laid =
      B.createScratch(Size * Links.size() * Context.Plan.MaxLength, "terms");
  Value *Identity = getRecurrenceIdentity(R.Operation, Ty, FastMathFlags());
  for (auto [Index, Term] : enumerate(TermsAndLanes))
    B.store(B.select(Term.second, Term.first, Identity),
            {B.CreateConstGEP1_64(Ty, Laid, Index),
             B.getInt64(Size * Links.size())},
            nullptr, Align(Size));
  for (size_t Part = 0; Part < Links.size(); ++Part) {
    Value *From =
        B.CreateGEP(Ty, Laid, B.CreateMul(B.Length, B.getInt64(Part)));
    Before = B.reduce(
        R.Operation, Before,
        B.load(Ty, {From, B.getInt64(Size)}, nullptr, Align(Size)), nullptr);
  }
  return Before;
}

/// Packs the new values behind the old one, and lets each lane pick the last
/// that an earlier lane wrote.
Value *RecurrenceEmitter::fillForward(BodyEmitter &Body, Value *Before) {
  Value *Updated = findUpdatedLanes(Body);
  Value *New = chooseOutcome(R, Body, [&](Value *Leaf) {
    return Leaf == R.Value.Current ? Constant::getNullValue(Leaf->getType())
                                   : Body.get(Leaf);
  });
  Type *Ty = Before->getType();
  Align Alignment = B.GetInsertBlock()->getDataLayout().getABITypeAlign(Ty);
  Value *Packed = B.createScratch(8 * (Context.Plan.MaxLength + 1), "held");
  Value *Earlier = B.countOnesBelow(Updated);
  B.CreateStore(Before, Packed);
  B.store(New, {B.CreateGEP(Ty, B.CreateConstGEP1_64(Ty, Packed, 1), Earlier)},
          Updated, Alignment);
  return B.load(Ty, {B.CreateGEP(Ty, Packed, Earlier)}, nullptr, Alignment);
}

void RecurrenceEmitter::enter(BodyEmitter &Body, RecurrenceState State) {
  Value *Lanes = State.Value;
  switch (R.Kind) {
  case Recurrence::Previous:
    Lanes = B.slideUp(Body.get(R.Value.Next), State.Value, 1);
    break;
  case Recurrence::Hold:
    Lanes = fillForward(Body, State.Value);
    break;
  case Recurrence::Scan:
    Lanes = scan(Body, State.Value);
    break;
  case Recurrence::Steady:
    Context.SteadyValues[&R] = State.Value;
    if (R.Step)
      Lanes = scan(Body, State.Value);
    break;
  case Recurrence::OrderedReduction:
    // Nothing reads the running values, and only the last is made.
    Body.set(R.Value.Next, reduceInOrder(Body, State.Value));
    return;
  default:
    break;
  }
  Body.set(R.Value.Current, Lanes);
}

RecurrenceState RecurrenceEmitter::advance(BodyEmitter &Body,
                                           RecurrenceState State,
                                           Value *First) {
  RecurrenceState Next{B.keepTail(Body.get(R.Value.Next), State.Value)};
  if (State.Stamp)
    Next.Stamp = B.keepTail(
        B.select(findUpdatedLanes(Body), First, State.Stamp), State.Stamp);
  return Next;
}

static RecurKind getExtremeKind(CmpInst::Predicate Replaces) {
  switch (CmpInst::getStrictPredicate(Replaces)) {
  case CmpInst::ICMP_SGT:
    return RecurKind::SMax;
  case CmpInst::ICMP_SLT:
    return RecurKind::SMin;
  case CmpInst::ICMP_UGT:
    return RecurKind::UMax;
  case CmpInst::ICMP_ULT:
    return RecurKind::UMin;
  case CmpInst::FCMP_OGT:
    return RecurKind::FMax;
  default:
    return RecurKind::FMin;
  }
}

Value *RecurrenceEmitter::findBest(RecurrenceState State, const Recurrence &Of,
                                   Value *Candidates) {
  return B.reduce(getExtremeKind(Of.Predicate),
                  B.CreateExtractElement(State.Value, uint64_t(0)), State.Value,
                  Candidates);
}

/// The lane that holds what the scalar loop would end with. If no lane has
/// written, that is the first, which still holds the start.
Value *RecurrenceEmitter::findWinner(RecurrenceState State,
                                     const Recurrence &Of) {
  Value *Candidates = B.compare(CmpInst::ICMP_SGE, State.Stamp, B.getInt64(0));
  bool FirstWins = false;
  if (Of.Kind == Recurrence::Extreme) {
    // Lanes that have written beat the start, and so do not hold a NaN.
    Value *Best = findBest(State, Of, Candidates);
    CmpInst::Predicate Equal = CmpInst::isFPPredicate(Of.Predicate)
                                   ? CmpInst::FCMP_OEQ
                                   : CmpInst::ICMP_EQ;
    Candidates = B.both(Candidates, B.compare(Equal, State.Value, Best));
    FirstWins = CmpInst::isStrictPredicate(Of.Predicate);
  }
  Value *Iterations = B.CreateAdd(State.Stamp, B.lanes());
  Value *Winning =
      B.reduce(FirstWins ? RecurKind::SMin : RecurKind::SMax,
               B.getInt64(FirstWins ? INT64_MAX : -1), Iterations, Candidates);
  Value *Lane = B.firstSet(
      B.both(Candidates, B.compare(CmpInst::ICMP_EQ, Iterations, Winning)));
  return B.CreateSelect(B.CreateICmpEQ(Lane, B.Length), B.getInt64(0), Lane);
}

Value *RecurrenceEmitter::finish(RecurrenceState State, RecurrenceState Key,
                                 const Recurrence &KeyRecurrence) {
  if (!R.isPrivatizable())
    return State.Value;
  if (R.Kind == Recurrence::Extreme && !State.Stamp)
    return findBest(State, R, nullptr);
  if (R.Kind != Recurrence::Reduction) {
    Value *Lane = findWinner(Key, KeyRecurrence);
    Value *Update = Context.Plan.closedUpdateOf(R);
    if (!Update)
      return B.CreateExtractElement(State.Value, Lane);
    // Its vector then has no use, and is deleted.
    Value *Stamp = B.CreateExtractElement(Key.Stamp, Lane);
    BodyEmitter Winner(Context, B.CreateAdd(Stamp, Lane),
                       BodyEmitter::OneIteration);
    return B.CreateSelect(B.CreateIsNeg(Stamp), Start, Winner.get(Update));
  }
  IRBuilderBase::FastMathFlagGuard Restore(B);
  B.getFastMathFlags().setAllowReassoc();
  return B.reduce(R.Operation, Start, State.Value, nullptr);
}
