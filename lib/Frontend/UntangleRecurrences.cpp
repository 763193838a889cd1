// Rewrites variables that only seem to tie each iteration to the one before:
//
//   if (a[i] < a[m]) m = i;           if (a[i] < key) key = a[i], m = i;
//
//   if (x < lo) lo = x;          =>   if (x < lo) lo = x;
//   else if (x > hi) hi = x;          if (x > hi) hi = x;
//
//   sign = -sign;                     sign = i & 1 ? -first : first;
//
// It also moves back a load that rotation has put behind an exit, and makes a
// record keep the very value that it is compared with.

#include "vmcc/Frontend/Canonicalize.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;

static constexpr unsigned MaxKeyDepth = 10;

static Value *startOf(const PHINode &Phi, const Loop &L) {
  return Phi.getIncomingValueForBlock(L.getLoopPreheader());
}

static Value *nextOf(const PHINode &Phi, const Loop &L) {
  return Phi.getIncomingValueForBlock(L.getLoopLatch());
}

static PHINode *createHeaderPhi(Value *Start, const Twine &Name, Loop &L) {
  PHINode *Phi =
      PHINode::Create(Start->getType(), 2, Name, L.getHeader()->begin());
  Phi->addIncoming(Start, L.getLoopPreheader());
  return Phi;
}

namespace {

/// Carries along the key by which a position, or an element, is compared.
class KeyCarrier {
public:
  KeyCarrier(PHINode &Position, Loop &L, AAResults &AA)
      : Position(Position), L(L), AA(AA) {}
  bool run();

private:
  bool isSameFunction(Value *OfOld, Value *OfNew, unsigned Depth = 0);
  bool staysUnchanged(LoadInst &Load) const;
  Value *computeForStart(Value *V);

  PHINode &Position;
  Loop &L;
  AAResults &AA;
  /// What replaces the position, if anything does.
  Value *Rival = nullptr;
};

} // namespace

bool KeyCarrier::staysUnchanged(LoadInst &Load) const {
  MemoryLocation Anywhere = MemoryLocation::getBeforeOrAfter(
      getUnderlyingObject(Load.getPointerOperand()));
  Anywhere.AATags.TBAA = Load.getAAMetadata().TBAA;
  return Load.isSimple() && all_of(L.blocks(), [&](BasicBlock *BB) {
           return none_of(*BB, [&](Instruction &I) {
             return isModSet(AA.getModRefInfo(&I, Anywhere));
           });
         });
}

/// Whether \p OfNew comes from the rival as \p OfOld does from the position,
/// in a way that the first iteration is sure to follow.
bool KeyCarrier::isSameFunction(Value *OfOld, Value *OfNew, unsigned Depth) {
  if (OfOld == &Position)
    return OfNew == Rival;
  if (L.isLoopInvariant(OfOld))
    return OfOld == OfNew;
  auto *Old = cast<Instruction>(OfOld);
  auto *New = dyn_cast<Instruction>(OfNew);
  auto *Load = dyn_cast<LoadInst>(Old);
  if (!New || Depth > MaxKeyDepth || isa<PHINode, FreezeInst>(Old) ||
      !isGuaranteedToExecuteForEveryIteration(Old, &L) ||
      (Load ? !staysUnchanged(*Load) : Old->mayReadOrWriteMemory()))
    return false;
  // A value that is never negative may be widened either way.
  bool WidensAlike = match(Old, m_SExtLike(m_Value())) &&
                     match(New, m_SExtLike(m_Value())) &&
                     Old->getType() == New->getType();
  return (WidensAlike || Old->isSameOperationAs(New)) &&
         all_of(zip(Old->operands(), New->operands()), [&](auto Operands) {
           return isSameFunction(std::get<0>(Operands), std::get<1>(Operands),
                                 Depth + 1);
         });
}

Value *KeyCarrier::computeForStart(Value *V) {
  if (V == &Position)
    return startOf(Position, L);
  if (L.isLoopInvariant(V))
    return V;
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand = computeForStart(Operand);
  Copy->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa});
  Copy->insertBefore(L.getLoopPreheader()->getTerminator()->getIterator());
  return Copy;
}

bool KeyCarrier::run() {
  auto *Choice = dyn_cast<SelectInst>(nextOf(Position, L));
  auto *Compare = Choice ? dyn_cast<CmpInst>(Choice->getCondition()) : nullptr;
  if (!Compare || !L.contains(Compare) ||
      !is_contained(Choice->operand_values(), &Position))
    return false;
  unsigned Kept = Choice->getTrueValue() == &Position ? 1 : 2;
  Rival = Choice->getOperand(3 - Kept);

  for (unsigned Side : {0, 1}) {
    Value *OldKey = Compare->getOperand(Side);
    Value *NewKey = Compare->getOperand(1 - Side);
    if (OldKey == &Position || !isSameFunction(OldKey, NewKey))
      continue;
    PHINode *Key = createHeaderPhi(computeForStart(OldKey), "key", L);
    IRBuilder<> B(Choice);
    Key->addIncoming(B.CreateSelect(Compare, Kept == 1 ? Key : NewKey,
                                    Kept == 1 ? NewKey : Key),
                     L.getLoopLatch());
    Compare->setOperand(Side, Key);
    return true;
  }
  return false;
}

namespace {

/// While Low is no greater than High, a value is below the one, above the
/// other, or between them. If the loop keeps them so, neither test need wait
/// for the other.
class BoundSeparator {
public:
  BoundSeparator(PHINode &Low, PHINode &High, Loop &L, DominatorTree &DT)
      : Bounds{&Low, &High}, L(L), DT(DT) {}
  bool run(CmpInst &First);

private:
  enum Case : uint8_t { Below, Above, Between };

  std::optional<bool> decide(Value *Condition, Case Holding) const;
  Value *resolve(Value *V, Case Holding) const;

  std::array<PHINode *, 2> Bounds;
  /// `Tested Passes[c] Bounds[c]` holds in case c alone.
  std::array<CmpInst::Predicate, 2> Passes = {};
  Value *Tested = nullptr;
  Loop &L;
  DominatorTree &DT;
};

} // namespace

std::optional<bool> BoundSeparator::decide(Value *Condition,
                                           Case Holding) const {
  CmpPredicate Predicate;
  for (Case Side : {Below, Above})
    if (match(Condition,
              m_Cmp(Predicate, m_Specific(Tested), m_Specific(Bounds[Side])))
            ? Predicate == Passes[Side]
            : match(Condition, m_Cmp(Predicate, m_Specific(Bounds[Side]),
                                     m_Specific(Tested))) &&
                  Predicate == Passes[1 - Side])
      return Holding == Side;
  return std::nullopt;
}

/// What \p V comes to in one case, as far as the two tests tell.
Value *BoundSeparator::resolve(Value *V, Case Holding) const {
  if (L.isLoopInvariant(V))
    return V;
  if (auto *Select = dyn_cast<SelectInst>(V))
    if (std::optional<bool> Holds = decide(Select->getCondition(), Holding))
      return resolve(Select->getOperand(*Holds ? 1 : 2), Holding);
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(V))
    for (Case Side : {Below, Above})
      if (Extreme->getPredicate() == Passes[Side] &&
          match(V, m_c_MaxOrMin(m_Specific(Tested), m_Specific(Bounds[Side]))))
        return Holding == Side ? Tested : Bounds[Side];

  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || Phi->getParent() == L.getHeader())
    return V;
  for (BasicBlock *BB = DT.getNode(Phi->getParent())->getIDom()->getBlock();
       BB != L.getLoopLatch() && L.contains(BB);) {
    auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    std::optional<bool> Holds;
    if (Branch)
      Holds = Branch->isUnconditional()
                  ? true
                  : decide(Branch->getCondition(), Holding);
    if (!Holds)
      break;
    BasicBlock *Next = Branch->getSuccessor(*Holds ? 0 : 1);
    if (Next == Phi->getParent())
      return resolve(Phi->getIncomingValueForBlock(BB), Holding);
    BB = Next;
  }
  return V;
}

bool BoundSeparator::run(CmpInst &First) {
  bool IsSecond = First.getOperand(0) == Bounds[Below];
  Tested = First.getOperand(IsSecond);
  Passes[Below] = IsSecond ? First.getSwappedPredicate() : First.getPredicate();
  Passes[Above] = CmpInst::getSwappedPredicate(Passes[Below]);
  if (!CmpInst::isStrictPredicate(Passes[Below]) ||
      CmpInst::isUnordered(Passes[Below]))
    return false;
  for (Case Side : {Below, Above})
    for (Case Holding : {Below, Above, Between})
      if (resolve(nextOf(*Bounds[Side], L), Holding) !=
          (Holding == Side ? Tested : Bounds[Side]))
        return false;

  // Positions follow the test of their bound too.
  SmallVector<std::tuple<PHINode *, Case, Value *>> Updates;
  for (PHINode &Phi : L.getHeader()->phis()) {
    auto *Next = dyn_cast<Instruction>(nextOf(Phi, L));
    if (!Next || !L.contains(Next) || resolve(Next, Between) != &Phi)
      continue;
    Case Side = resolve(Next, Below) == &Phi ? Above : Below;
    Value *New = resolve(Next, Side);
    Instruction *Place = &*Next->getInsertionPointAfterDef().value();
    if (resolve(Next, Side == Below ? Above : Below) == &Phi && New != Next &&
        DT.dominates(New, Place) && DT.dominates(Tested, Place))
      Updates.emplace_back(&Phi, Side, New);
  }
  for (auto [Phi, Side, New] : Updates) {
    auto *Next = cast<Instruction>(nextOf(*Phi, L));
    IRBuilder<> B(&*Next->getInsertionPointAfterDef().value());
    B.SetCurrentDebugLocation(First.getDebugLoc());
    Next->replaceAllUsesWith(B.CreateSelect(
        B.CreateCmp(Passes[Side], Tested, Bounds[Side]), New, Phi));
  }
  return !Updates.empty();
}

static bool separateBounds(PHINode &One, Loop &L, DominatorTree &DT) {
  if (!L.isInnermost())
    return false;
  for (PHINode &Other : L.getHeader()->phis())
    if (&Other != &One && startOf(Other, L) == startOf(One, L))
      for (User *U : One.users())
        if (auto *Compare = dyn_cast<CmpInst>(U);
            Compare && BoundSeparator(One, Other, L, DT).run(*Compare))
          return true;
  return false;
}

/// Whether \p Clamp would leave every value of \p Record as it is.
static bool staysWithin(PHINode &Record, const MinMaxIntrinsic &Clamp) {
  const APInt *Limit = nullptr, *Own = nullptr;
  if (!match(Clamp.getRHS(), m_APInt(Limit)))
    return false;
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(&Record);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    Value *V = Sources[Next];
    if (auto *Like = dyn_cast<MinMaxIntrinsic>(V);
        Like && Like->getPredicate() == Clamp.getPredicate())
      V = Like->getRHS();
    if (auto *Phi = dyn_cast<PHINode>(V))
      Sources.insert_range(Phi->incoming_values());
    else if (auto *Select = dyn_cast<SelectInst>(V))
      Sources.insert_range(drop_begin(Select->operand_values()));
    else if (!match(V, m_APInt(Own)) ||
             ICmpInst::compare(*Limit, *Own, Clamp.getPredicate()))
      return false;
  }
  return true;
}

/// Where a record is never negative, LLVM makes `x > best` of the test
/// `max(x, 0) > best`. What it then keeps must be plain `x` too.
static bool unclamp(PHINode &Record) {
  for (User *U : Record.users()) {
    CmpPredicate Test;
    Value *Rival = nullptr;
    if (!match(U, m_Select(m_c_ICmp(Test, m_Value(Rival), m_Specific(&Record)),
                           m_Value(), m_Value())))
      continue;
    bool TakesIfTrue = U->getOperand(2) == &Record;
    Use &Taken = U->getOperandUse(TakesIfTrue ? 1 : 2);
    CmpInst::Predicate Replaces = TakesIfTrue
                                      ? CmpInst::Predicate(Test)
                                      : CmpInst::getInversePredicate(Test);
    if (auto *Clamp = dyn_cast<MinMaxIntrinsic>(Taken);
        Clamp && Clamp->getLHS() == Rival &&
        Clamp->getPredicate() == CmpInst::getStrictPredicate(Replaces) &&
        staysWithin(Record, *Clamp)) {
      Taken = Rival;
      return true;
    }
  }
  return false;
}

/// For a variable that flips between two values.
static bool alternate(PHINode &Phi, Loop &L) {
  Value *Other = Phi.getIncomingValueForBlock(L.getLoopPreheader());
  auto *Flip = dyn_cast<Instruction>(nextOf(Phi, L));
  if (!Flip ||
      !(match(Flip, m_UnOp(m_Specific(&Phi))) ||
        match(Flip, m_c_Xor(m_Specific(&Phi), m_Value(Other))) ||
        match(Flip, m_Sub(m_Value(Other), m_Specific(&Phi)))) ||
      !L.isLoopInvariant(Other))
    return false;

  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  Instruction *Flipped = B.Insert(Flip->clone());
  Flipped->replaceUsesOfWith(&Phi, startOf(Phi, L));
  PHINode *Counter = createHeaderPhi(B.getInt64(0), "flips", L);
  B.SetInsertPoint(L.getHeader()->getFirstInsertionPt());
  Counter->addIncoming(B.CreateAdd(Counter, B.getInt64(1)), L.getLoopLatch());
  Phi.replaceAllUsesWith(B.CreateSelect(B.CreateTrunc(Counter, B.getInt1Ty()),
                                        Flipped, startOf(Phi, L)));
  return true;
}

/// Whether memory stays as \p Load saw it until \p End, which follows directly.
static bool holdsUntil(LoadInst &Load, BasicBlock &End) {
  auto Writes = [](Instruction &I) { return I.mayWriteToMemory(); };
  BasicBlock *BB = Load.getParent();
  return Load.isSimple() &&
         std::none_of(Load.getIterator(), BB->end(), Writes) &&
         (BB == &End ||
          (BB == End.getSinglePredecessor() && none_of(End, Writes)));
}

/// In `while (*a && *a == *b)`, rotation has the second test use what the
/// iteration before loaded. No strip can read that far ahead of its first exit.
static bool reload(PHINode &Phi, Loop &L, ScalarEvolution &SE) {
  auto *First = dyn_cast<LoadInst>(startOf(Phi, L));
  auto *Later = dyn_cast<LoadInst>(nextOf(Phi, L));
  if (L.getExitingBlock() || !First || !Later ||
      !holdsUntil(*First, *L.getLoopPreheader()) ||
      !holdsUntil(*Later, *L.getLoopLatch()))
    return false;
  const auto *Ahead =
      dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Later->getPointerOperand()));
  if (!Ahead || Ahead->getLoop() != &L ||
      !isa<SCEVConstant>(Ahead->getStepRecurrence(SE)))
    return false;
  const SCEV *Step = Ahead->getStepRecurrence(SE);
  if (SE.getMinusSCEV(Ahead->getStart(), Step) !=
      SE.getSCEV(First->getPointerOperand()))
    return false;

  PHINode *Pointer = createHeaderPhi(First->getPointerOperand(), "at", L);
  IRBuilder<> B(&*L.getHeader()->getFirstInsertionPt());
  B.SetCurrentDebugLocation(Later->getDebugLoc());
  Pointer->addIncoming(
      B.CreatePtrAdd(Pointer, cast<SCEVConstant>(Step)->getValue()),
      L.getLoopLatch());
  LoadInst *Again = B.CreateAlignedLoad(
      Phi.getType(), Pointer, std::min(First->getAlign(), Later->getAlign()));
  Again->setMetadata(LLVMContext::MD_tbaa,
                     First->getAAMetadata().merge(Later->getAAMetadata()).TBAA);
  Phi.replaceAllUsesWith(Again);
  return true;
}

PreservedAnalyses UntangleRecurrencesPass::run(Function &F,
                                               FunctionAnalysisManager &FAM) {
  bool Changed = false;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    if (!L->getLoopPreheader() || !L->getLoopLatch())
      continue;
    auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
    for (PHINode *Phi : to_vector(make_pointer_range(L->getHeader()->phis())))
      if (KeyCarrier(*Phi, *L, FAM.getResult<AAManager>(F)).run() ||
          separateBounds(*Phi, *L, FAM.getResult<DominatorTreeAnalysis>(F)) ||
          unclamp(*Phi) || alternate(*Phi, *L) || reload(*Phi, *L, SE)) {
        SE.forgetTopmostLoop(L);
        Changed = true;
      }
  }
  if (!Changed)
    return PreservedAnalyses::all();
  // Branches that chose the old values would still read them.
  FAM.invalidate(F, PreservedAnalyses::none());
  FunctionPassManager CleanUp;
  CleanUp.addPass(InstCombinePass());
  CleanUp.addPass(SimplifyCFGPass());
  CleanUp.addPass(EarlyCSEPass());
  CleanUp.run(F, FAM);
  return PreservedAnalyses::none();
}
