// Classifies a carried value by its chain: the instructions that depend on it
// and that its next value depends on, through data or through branches.
//
// LLVM's RecurrenceDescriptor takes only phis and a single loop. A chain here
// may start at a load and run through inner loops and any branches, and a
// maximum keeps C's meaning for ties, NaN and signed zeros.

#include "vmcc/Analysis/Recurrence.h"

#include "Classifier.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;

SmallVector<Value *, 2> vmcc::getChoices(Value *V) {
  if (auto *Select = dyn_cast<SelectInst>(V))
    return {Select->getTrueValue(), Select->getFalseValue()};
  if (auto *Phi = dyn_cast<PHINode>(V))
    return SmallVector<Value *, 2>(Phi->incoming_values());
  return {};
}

bool Recurrence::isChoice(llvm::Value *V) const {
  return inChain(V) && V != Value.Current && !getChoices(V).empty();
}

bool Recurrence::hasConstantLinks() const {
  return all_of(drop_begin(Chain), [&](Instruction *Link) {
    return isa<BinaryOperator>(Link) && !Link->getType()->isIntegerTy(1) &&
           all_of(Link->operands(), [&](llvm::Value *V) {
             return inChain(V) || isa<ConstantInt, ConstantFP>(V);
           });
  });
}

bool Recurrence::staysIn(const NestModel &Nest) const {
  return all_of(Chain, [&](Instruction *Link) {
    return Nest.loopOf(*Link) == &Nest.root();
  });
}

SmallVector<Carried> vmcc::findCarriedPhis(const NestModel &Nest) {
  SmallVector<Carried> Values;
  for (PHINode &Phi : Nest.root().getHeader()->phis())
    if (!Nest.space().inductionOf(Phi))
      Values.push_back(
          {&Phi, Phi.getIncomingValueForBlock(Nest.root().getLoopLatch())});
  return Values;
}

RecurKind vmcc::getOperation(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
    return RecurKind::Add;
  case Instruction::Mul:
    return RecurKind::Mul;
  case Instruction::And:
    return RecurKind::And;
  case Instruction::Or:
    return RecurKind::Or;
  case Instruction::Xor:
    return RecurKind::Xor;
  case Instruction::FAdd:
  case Instruction::FSub:
    return RecurKind::FAdd;
  case Instruction::FMul:
    return RecurKind::FMul;
  default:
    break;
  }
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::smin:
    return RecurKind::SMin;
  case Intrinsic::smax:
    return RecurKind::SMax;
  case Intrinsic::umin:
    return RecurKind::UMin;
  case Intrinsic::umax:
    return RecurKind::UMax;
  case Intrinsic::minnum:
    return RecurKind::FMin;
  case Intrinsic::maxnum:
    return RecurKind::FMax;
  default:
    return RecurKind::None;
  }
}

Classifier::Classifier(const NestModel &Nest, ArrayRef<Carried> Values,
                       bool MayReassociate, bool CanStopAtNaN)
    : Nest(Nest), Root(Nest.root()), MayReassociate(MayReassociate),
      CanStopAtNaN(CanStopAtNaN) {
  for (const Carried &C : Values) {
    Results.push_back({C});
    Starts.insert(C.Current);
  }
}

/// What \p I depends on within one iteration of the root.
SmallVector<Value *> Classifier::inputsOf(Instruction &I) const {
  if (Starts.contains(&I) ||
      (isa<PHINode>(I) && I.getParent() == Root.getHeader()))
    return {};
  SmallVector<Value *> Inputs(I.operands());
  if (isa<PHINode>(I))
    append_range(Inputs, Nest.flow().decidersOfArrival(*I.getParent()));
  return Inputs;
}

void Classifier::findChain(Recurrence &R) const {
  SmallSetVector<Instruction *, 16> Needed;
  DenseMap<Instruction *, SmallVector<Instruction *, 2>> Consumers;
  auto Visit = [&](Value *V, Instruction *Consumer) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !Root.contains(I))
      return;
    Needed.insert(I);
    if (Consumer)
      Consumers[I].push_back(Consumer);
  };
  Visit(R.Value.Next, nullptr);
  for (size_t Done = 0; Done != Needed.size();) {
    Instruction *Consumer = Needed[Done++];
    for (Value *Input : inputsOf(*Consumer))
      Visit(Input, Consumer);
  }

  if (Needed.contains(R.Value.Current))
    R.Chain.insert(R.Value.Current);
  for (size_t Done = 0; Done != R.Chain.size();)
    R.Chain.insert_range(Consumers.lookup(R.Chain[Done++]));
}

/// The instructions of the nest that use a value of the chain from outside it.
SmallVector<Instruction *> Classifier::findReaders(const Recurrence &R) const {
  SmallVector<Instruction *> Readers;
  for (Instruction *Link : R.Chain)
    for (User *U : Link->users()) {
      auto *I = cast<Instruction>(U);
      if (Root.contains(I) && !R.inChain(I) && I != R.Value.FinalStore)
        Readers.push_back(I);
    }
  // A load hands its value on through memory, and so does not use it.
  for (const Recurrence &Other : Results)
    if (Other.Value.Current != R.Value.Current && R.inChain(Other.Value.Next))
      Readers.push_back(Other.Value.Current);
  return Readers;
}

bool Classifier::onlyNextEscapes(const Recurrence &R) const {
  return all_of(R.Chain, [&](Instruction *Link) {
    return Link == R.Value.Next || all_of(Link->users(), [&](User *U) {
             return Root.contains(cast<Instruction>(U));
           });
  });
}

/// Whether \p I picks a value by a condition that does not depend on \p R.
static bool isIndependentChoice(Instruction *I, const Recurrence &R) {
  if (auto *Select = dyn_cast<SelectInst>(I))
    return !R.inChain(Select->getCondition());
  // A branch that depends on the chain is in it, and is no choice itself.
  return isa<PHINode>(I);
}

static bool alwaysChoosesChain(Instruction *I, const Recurrence &R) {
  return all_of(getChoices(I), [&](Value *V) { return R.inChain(V); });
}

/// Whether \p I combines the chain with one other value.
static bool accumulates(Instruction *I, const Recurrence &R) {
  return getOperation(*I) != RecurKind::None &&
         R.inChain(I->getOperand(0)) != R.inChain(I->getOperand(1));
}

bool Classifier::mayReassociate(const Recurrence &R, bool NeedsFinite) const {
  return all_of(R.Chain, [&](Instruction *I) {
    if (!isa<BinaryOperator>(I) || !isa<FPMathOperator>(I))
      return true;
    if (NeedsFinite)
      return I->hasAllowReassoc() && I->hasNoNaNs() && I->hasNoInfs();
    return MayReassociate || I->hasAllowReassoc();
  });
}

/// Whether \p R adds one whole number to another so few times that no sum is
/// ever rounded.
bool Classifier::countsExactly(const Recurrence &R) const {
  auto *Phi = dyn_cast<PHINode>(R.Value.Current);
  const APFloat *Start = nullptr;
  const APFloat *Step = nullptr;
  const SymbolTable &Symbols = Nest.symbols();
  std::optional<int64_t> Last = Symbols[Symbols.counterOf(Root)].Range.Max;
  if (!Phi || !Last ||
      !match(R.Value.Next, m_FAdd(m_Specific(Phi), m_APFloat(Step))) ||
      !match(Phi->getIncomingValueForBlock(Root.getLoopPreheader()),
             m_APFloat(Start)) ||
      !Start->isInteger() || Start->isNegZero() || !Step->isInteger() ||
      !Phi->getType()->isIEEELikeFPTy() || Phi->getType()->isFP128Ty())
    return false;
  double Largest = std::abs(Start->convertToDouble()) +
                   std::abs(Step->convertToDouble()) * (double(*Last) + 1);
  return Largest < std::ldexp(1, Phi->getType()->getFPMantissaWidth() - 1);
}

RecurKind vmcc::findAccumulation(const Recurrence &R) {
  if (R.Chain.empty())
    return RecurKind::None;
  SmallVector<Instruction *> Operations;
  for (Instruction *I : drop_begin(R.Chain)) {
    if (isIndependentChoice(I, R) && alwaysChoosesChain(I, R))
      continue;
    if (!accumulates(I, R) ||
        (!I->isCommutative() && !R.inChain(I->getOperand(0))))
      return RecurKind::None;
    Operations.push_back(I);
  }
  if (Operations.empty() || !all_equal(map_range(Operations, [](auto *I) {
        return getOperation(*I);
      })))
    return RecurKind::None;
  return getOperation(*Operations.front());
}

bool Classifier::matchReduction(Recurrence &R) const {
  R.Operation = findAccumulation(R);
  if (R.Operation == RecurKind::None)
    return false;
  R.NeedsReassociation = !mayReassociate(R, /*NeedsFinite=*/false);
  if (!R.NeedsReassociation)
    R.Kind = Recurrence::Reduction;
  else if (R.staysIn(Nest))
    R.Kind = Recurrence::OrderedReduction;
  return true;
}

bool Classifier::matchScan(Recurrence &R) const {
  bool Scales = false;
  for (Instruction *I : drop_begin(R.Chain)) {
    if (isIndependentChoice(I, R)) {
      Scales |= !alwaysChoosesChain(I, R);
      continue;
    }
    if (isa<GetElementPtrInst>(I))
      continue;
    RecurKind Operation = getOperation(*I);
    bool Adds = Operation == RecurKind::Add || Operation == RecurKind::FAdd;
    bool Multiplies =
        Operation == RecurKind::Mul || Operation == RecurKind::FMul;
    if (!accumulates(I, R) || (!Adds && !Multiplies))
      return false;
    Scales |=
        Multiplies || (!I->isCommutative() && !R.inChain(I->getOperand(0)));
  }
  Type *Ty = R.Value.Current->getType();
  bool IsUniformlyTyped =
      all_of(R.Chain, [&](Instruction *I) { return I->getType() == Ty; });
  if (!IsUniformlyTyped || !R.staysIn(Nest) || (Scales && Ty->isPointerTy()))
    return false;
  R.Operation = Scales ? RecurKind::Mul : RecurKind::Add;
  R.NeedsReassociation =
      !mayReassociate(R, /*NeedsFinite=*/Scales) && !countsExactly(R);
  if (!R.NeedsReassociation)
    R.Kind = Recurrence::Scan;
  if (Ty->isIntOrPtrTy())
    if (Polynomial Step = Nest.space().bitsOf(R.Value.Next) -
                          Nest.space().bitsOf(R.Value.Current);
        Nest.symbols().isAffine(Step))
      R.Step = Step;
  return true;
}

void Classifier::classify(Recurrence &R) const {
  if (R.Chain.empty()) {
    R.Kind = Recurrence::Previous;
    return;
  }
  bool IsPrivate = findReaders(R).empty() && onlyNextEscapes(R);
  if (R.staysIn(Nest) && all_of(drop_begin(R.Chain), [&](Instruction *I) {
        return isIndependentChoice(I, R);
      }))
    R.Kind = IsPrivate ? Recurrence::LastValue : Recurrence::Hold;
  else if (!IsPrivate || !matchReduction(R))
    matchScan(R);
}

std::vector<Recurrence> Classifier::run() {
  for (Recurrence &R : Results)
    findChain(R);
  for (Recurrence &R : Results)
    classify(R);
  for (Recurrence &R : Results)
    if (R.Kind == Recurrence::Serial)
      matchExtreme(R);
  return std::move(Results);
}

std::vector<Recurrence> vmcc::classifyRecurrences(const NestModel &Nest,
                                                  ArrayRef<Carried> Values,
                                                  bool MayReassociate,
                                                  bool CanStopAtNaN) {
  return Classifier(Nest, Values, MayReassociate, CanStopAtNaN).run();
}
