// Tells which recurrences are likely to stay as they are for many iterations on
// end. Most stand in their own way:
//
//   if (at < 0 && a[i] == x) at = i;       a flag that is set once
//   if (a[i] > peak) peak = a[i];          a record, ever harder to beat
//   if (++j == n) j = 0;                   a counter that seldom starts again
//
// This is only a guess. Whoever relies on it must test every iteration.

#include "vmcc/Analysis/Recurrence.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace vmcc;

/// A counter that starts again sooner than this is not worth counting on.
static constexpr unsigned MinPeriod = 16;

/// The values from which the choices of the chain pick Next.
static SmallVector<Value *> findOutcomes(const Recurrence &R) {
  SmallVector<Value *> Outcomes;
  SmallSetVector<Value *, 8> Reached;
  Reached.insert(R.Value.Next);
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    if (Value *V = Reached[Index]; R.isChoice(V))
      Reached.insert_range(getChoices(V));
    else
      Outcomes.push_back(V);
  }
  return Outcomes;
}

/// Whether the value has a say in what becomes of it.
static bool decidesItself(const Recurrence &R) {
  return any_of(R.Chain, [&](Instruction *I) {
    return I->isTerminator() ||
           (isa<SelectInst>(I) && R.inChain(I->getOperand(0)));
  });
}

/// Whether \p V only ever moves one way from an operand.
static bool isMonotonic(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  RecurKind Operation = I ? getOperation(*I) : RecurKind::None;
  return Operation == RecurKind::And || Operation == RecurKind::Or ||
         RecurrenceDescriptor::isMinMaxRecurrenceKind(Operation);
}

static bool isFlag(const Recurrence &R) {
  Value *Next = R.Value.Next;
  return Next->getType()->isIntegerTy() &&
         computeKnownBits(Next, R.Value.Current->getDataLayout())
                 .countMaxActiveBits() <= 1;
}

static bool tendsToStay(const Recurrence &R) {
  SmallVector<Value *> Outcomes = findOutcomes(R);
  // What is only ever given one constant changes once at most.
  if (Outcomes.size() == 2 && is_contained(Outcomes, R.Value.Current) &&
      any_of(Outcomes, IsaPred<Constant>))
    return true;
  // What is both set and cleared, or is cleared unasked, follows the data.
  if (count_if(Outcomes, IsaPred<Constant>) > decidesItself(R))
    return false;
  if (isFlag(R))
    return decidesItself(R) || any_of(R.Chain, isMonotonic);
  return any_of(Outcomes, [&](Value *V) {
    if (V == R.Value.Current)
      return decidesItself(R);
    return isMonotonic(V) &&
           is_contained(cast<User>(V)->operand_values(), R.Value.Current);
  });
}

static bool hasShortPeriod(const Instruction &I) {
  const auto *Limit = isa<ICmpInst>(I) || I.isIntDivRem() || isMonotonic(&I)
                          ? dyn_cast<ConstantInt>(I.getOperand(1))
                          : nullptr;
  // A counter that falls is compared with 0 or 1, wherever it starts.
  return Limit && Limit->getValue().ugt(1) &&
         Limit->getValue().ult(MinPeriod - 1);
}

/// The step of a counter that depends on no data, but wraps around.
static std::optional<int64_t> findStepOfRing(const Recurrence &R,
                                             const NestModel &Nest) {
  auto IsSelfContained = [&](Instruction *I) {
    return !hasShortPeriod(*I) && all_of(I->operands(), [&](Value *V) {
      return R.inChain(V) || Nest.root().isLoopInvariant(V) ||
             Nest.space().invariantLoads().contains(V);
    });
  };
  if (!R.Value.Current->getType()->isIntOrPtrTy() ||
      !all_of(drop_begin(R.Chain), IsSelfContained))
    return std::nullopt;
  for (Value *Outcome : findOutcomes(R)) {
    auto *I = dyn_cast<BinaryOperator>(Outcome);
    if (I &&
        is_contained({Instruction::SRem, Instruction::URem, Instruction::And},
                     I->getOpcode()))
      Outcome = I->getOperand(0);
    std::optional<int64_t> Step =
        (Nest.space().bitsOf(Outcome) - Nest.space().bitsOf(R.Value.Current))
            .asConstant();
    if (Step.value_or(0) != 0)
      return Step;
  }
  return std::nullopt;
}

std::optional<int64_t> vmcc::guessUsualStep(const Recurrence &R,
                                            const NestModel &Nest) {
  if (R.Chain.empty() || !R.staysIn(Nest))
    return std::nullopt;
  return tendsToStay(R) ? 0 : findStepOfRing(R, Nest);
}
