// Questions about a plan that the planner, the cost model and the emitter must
// all answer alike.

#include "vmcc/Plan/StripPlan.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace vmcc;

bool vmcc::needsMask(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) ||
         ((I.isIntDivRem() || isa<CallInst>(I)) &&
          !isSafeToSpeculativelyExecute(&I));
}

Value *vmcc::getBranchCondition(Instruction &Terminator) {
  if (auto *Switch = dyn_cast<SwitchInst>(&Terminator))
    return Switch->getCondition();
  return cast<BranchInst>(Terminator).getCondition();
}

int64_t vmcc::getPrivateStride(const AllocaInst &Array) {
  // An odd number of words spreads the lanes over the memory banks.
  uint64_t Bytes = Array.getAllocationSize(Array.getDataLayout())
                       .value_or(TypeSize::getZero());
  return static_cast<int64_t>((divideCeil(Bytes, 8) | 1) * 8);
}

bool StripPlan::isSearch() const {
  return root().getExitingBlock() != root().getLoopLatch() ||
         !Nest.space().boundOf(root()) ||
         any_of(Recurrences, [](const Recurrence &R) {
           return R.Kind == Recurrence::Extreme && R.IsResetByNaN;
         });
}

bool StripPlan::has(Step::KindType Kind) const {
  return any_of(Steps, [&](const Step &S) { return S.Kind == Kind; });
}

bool StripPlan::has(Recurrence::KindType Kind) const {
  return any_of(Recurrences,
                [&](const Recurrence &R) { return R.Kind == Kind; });
}

bool StripPlan::isSerial(Instruction &I) const {
  return any_of(Steps, [&](const Step &S) {
    return S.Kind == Step::Serial && is_contained(S.Operations, operationOf(I));
  });
}

bool StripPlan::shortensStrips(unsigned MachineLength) const {
  return MaxLength < MachineLength || !Leads.empty() || !Skews.empty() ||
         has(Step::CutAtConflict) || !Watched.empty();
}

const Polynomial *StripPlan::inductionOf(const Value *V) const {
  auto Form = ClosedForms.find(V);
  return Form != ClosedForms.end() && isa<PHINode>(V) ? &Form->second : nullptr;
}

const Recurrence *StripPlan::recurrenceOf(const Value *V) const {
  auto Found = find_if(
      Recurrences, [&](const Recurrence &R) { return R.Value.Current == V; });
  return Found == Recurrences.end() ? nullptr : &*Found;
}

/// The one value that a last value or a companion is ever given, or null.
static Value *findOnlyUpdate(const Recurrence &R) {
  if (R.Kind != Recurrence::LastValue && R.Kind != Recurrence::Companion)
    return nullptr;
  SmallSetVector<Value *, 2> Given;
  for (Instruction *Link : drop_begin(R.Chain))
    for (Value *Choice : getChoices(Link))
      if (!R.inChain(Choice))
        Given.insert(Choice);
  return Given.size() == 1 ? Given.front() : nullptr;
}

Value *StripPlan::closedUpdateOf(const Recurrence &R) const {
  Value *Given = findOnlyUpdate(R);
  return Given && (root().isLoopInvariant(Given) || inductionOf(Given))
             ? Given
             : nullptr;
}

bool StripPlan::mirrorsKey(const Recurrence &R) const {
  return R.Kind == Recurrence::Companion &&
         is_contained(recurrenceOf(R.Key)->Comparison->operand_values(),
                      findOnlyUpdate(R));
}

bool StripPlan::storesLoopResult(const Instruction &I) const {
  return SunkStores.contains(&I) &&
         !Nest.loopOf(I)->isLoopInvariant(I.getOperand(0));
}

BasicBlock &StripPlan::blockOf(Instruction &I) const {
  return SunkStores.contains(&I) ? *Nest.loopOf(I)->getLoopPreheader()
                                 : *Widened.lookup_or(&I, I.getParent());
}

bool StripPlan::isMadeElsewhere(const Instruction &I) const {
  return isa<LoadInst>(I) ? SharesWith.contains(&I) : Deferred.contains(&I);
}

SmallVector<const Access *, 2> StripPlan::partsOf(const Access &A) const {
  SmallVector<const Access *, 2> Parts;
  for (Instruction *I = A.I; I; I = SharesWith.lookup(I))
    Parts.push_back(Nest.accessOf(*I));
  return Parts;
}

Operation StripPlan::operationOf(Instruction &I) const {
  Loop *L = Nest.loopOf(I);
  if (SunkStores.contains(&I))
    L = L->getParentLoop();
  if (L == &root())
    return &I;
  while (L->getParentLoop() != &root())
    L = L->getParentLoop();
  return L;
}

namespace {

class InputCollector {
public:
  explicit InputCollector(const StripPlan &Plan) : Plan(Plan) {}

  void addInputsOf(Instruction &I, const Recurrence *Skipped = nullptr);
  void addStartOf(const Recurrence &R);
  void add(const Polynomial &P, const BasicBlock &BB);

  SmallSetVector<Instruction *, 4> Inputs;

private:
  void add(Value *V);
  void add(const Polynomial &P);
  void add(const ControlFlow::Deciders &Deciders);

  const StripPlan &Plan;
  const Recurrence *Skipped = nullptr;
};

} // namespace

void InputCollector::add(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Plan.root().contains(I) || (Skipped && Skipped->inChain(I)) ||
      Plan.Nest.space().invariantLoads().contains(I))
    return;
  // An induction is worked out afresh wherever it is used.
  if (const Polynomial *Form = Plan.inductionOf(I))
    add(*Form);
  else
    Inputs.insert(I);
}

void InputCollector::add(const Polynomial &P) {
  for (const Polynomial::Term &T : P.terms())
    for (SymbolID S : T.Factors)
      if (Value *V = Plan.Nest.symbols()[S].V)
        add(V);
}

void InputCollector::add(const ControlFlow::Deciders &Deciders) {
  for (Instruction *Terminator : Deciders)
    add(isa<Loop *>(Plan.operationOf(*Terminator))
            ? Terminator
            : getBranchCondition(*Terminator));
}

void InputCollector::addInputsOf(Instruction &I, const Recurrence *Without) {
  Skipped = Without;
  const ControlFlow &Flow = Plan.Nest.flow();
  if (const Access *A = Plan.Nest.accessOf(I)) {
    add(A->address(), Plan.blockOf(I));
    if (A->IsWrite)
      add(I.getOperand(0));
    if (Plan.SunkStores.contains(&I))
      add(A->L->getLoopLatch()->getTerminator());
    return;
  }
  for (Value *Operand : I.operands())
    add(Operand);

  BasicBlock *BB = I.getParent();
  Loop *L = Plan.Nest.analyses().LI.getLoopFor(BB);
  if (isa<PHINode>(I) && BB != L->getHeader())
    add(Flow.decidersOfArrival(*BB));
  if (isa<PHINode>(I) || I.isTerminator() || needsMask(I))
    add(Flow.decidersOf(*BB));
  // The latch stands for its loop, which needs the tests that lead to it.
  if (I.isTerminator() && L != &Plan.root() && BB == L->getLoopLatch()) {
    const Polynomial *Last = Plan.Nest.space().lastIterationOf(*L);
    add(Last ? *Last : 0, *L->getLoopPreheader());
  }
}

void InputCollector::add(const Polynomial &P, const BasicBlock &BB) {
  add(P);
  add(Plan.Nest.flow().decidersOf(BB));
}

/// What must be known before each lane's value of \p R can be.
void InputCollector::addStartOf(const Recurrence &R) {
  if (R.isPrivatizable() || R.Kind == Recurrence::Steady)
    return;
  if (R.Kind == Recurrence::Previous || R.Kind == Recurrence::Serial)
    return add(R.Value.Next);
  for (Instruction *Link : drop_begin(R.Chain))
    addInputsOf(*Link, &R);
}

SmallVector<Instruction *> StripPlan::inputsOf(Instruction &I) const {
  InputCollector Collector(*this);
  if (const Recurrence *R = recurrenceOf(&I))
    Collector.addStartOf(*R);
  else
    Collector.addInputsOf(I);
  return SmallVector<Instruction *>(Collector.Inputs.getArrayRef());
}

SmallVector<Instruction *> StripPlan::inputsOf(const Polynomial &P,
                                               const BasicBlock &BB) const {
  InputCollector Collector(*this);
  Collector.add(P, BB);
  return SmallVector<Instruction *>(Collector.Inputs.getArrayRef());
}

bool StripPlan::variesByLane(SymbolID ID) const {
  const Symbol &S = Nest.symbols()[ID];
  if (S.Kind == Symbol::Counter)
    return S.L == &root() || Skews.contains(S.L);
  return !S.IsInvariant && Varying.contains(S.V);
}

bool StripPlan::variesByLane(const Polynomial &P) const {
  return P.mentions([this](SymbolID S) { return variesByLane(S); });
}

bool StripPlan::isMasked(const BasicBlock &BB) const {
  return any_of(Nest.flow().decidersOf(BB),
                [this](Instruction *I) { return Varying.contains(I); });
}

LaneShape StripPlan::shapeOf(const Access &A) const {
  const SymbolTable &Symbols = Nest.symbols();
  Polynomial Address = A.address();
  if (Address.degreeIn([this](SymbolID S) { return variesByLane(S); }) > 1 ||
      Address.mentions([&](SymbolID S) {
        return Symbols[S].Kind != Symbol::Counter && variesByLane(S);
      }))
    return {.IsIndexed = true};

  Polynomial Stride = Address.coefficientOf(Symbols.counterOf(root()));
  for (auto [L, Delay] : Skews)
    Stride = Stride - Address.coefficientOf(Symbols.counterOf(*L)) * Delay;
  if (A.PrivateTo)
    Stride = Stride + getPrivateStride(*cast<AllocaInst>(Symbols[A.Base].V));
  return {.IsIndexed = !Stride.isValid(), .Stride = Stride};
}

std::optional<Meeting> StripPlan::findMeeting(const AccessPair &Pair) const {
  SymbolID Counter = Nest.symbols().counterOf(root());
  std::optional<int64_t> First =
      Pair.First->Offset.coefficientOf(Counter).asConstant();
  std::optional<int64_t> Second =
      Pair.Second->Offset.coefficientOf(Counter).asConstant();
  if (!Pair.First->IsAffine || !Pair.Second->IsAffine ||
      Pair.First->Size != Pair.Second->Size || !First || !Second ||
      First == Second || !isInt<40>(*First) ||
      (*First != 0 && *Second != 0 && *First != -*Second))
    return std::nullopt;
  return Meeting{*First, *Second};
}

SmallVector<Loop *, 1> vmcc::findTriangles(const NestModel &Nest) {
  SmallVector<Loop *, 1> Triangles;
  for (Loop *Inner : Nest.root())
    if (const Polynomial *Last = Nest.space().lastIterationOf(*Inner);
        Last && Inner->isInnermost() &&
        Inner->getExitingBlock() == Inner->getLoopLatch() &&
        Nest.symbols().isAffine(*Last) &&
        Last->coefficientOf(Nest.symbols().counterOf(Nest.root())) == -1)
      Triangles.push_back(Inner);
  return Triangles;
}

bool StripPlan::isWavefront(const Loop &Inner) const {
  return Skews.lookup(&Inner) > is_contained(findTriangles(Nest), &Inner);
}

Lockstep StripPlan::lockstepOf(const Loop &Inner) const {
  BasicBlock *Latch = Inner.getLoopLatch();
  if (Inner.getExitingBlock() != Latch)
    return Lockstep::Divergent;
  if (!Skews.contains(&Inner) && !Varying.contains(Latch->getTerminator()))
    return Lockstep::Uniform;
  return Nest.space().lastIterationOf(Inner) ? Lockstep::Counted
                                             : Lockstep::Divergent;
}

BasicBlock &StripPlan::entryOf(const Loop &Inner) const {
  return *CountGuards.lookup_or(&Inner, Inner.getLoopPreheader());
}
