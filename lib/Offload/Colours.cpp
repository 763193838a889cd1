// Red-black sweeps. One that steps over the other colour is first brought to
// the form of one that tests for it, whose loops can be counted:
//
//   for (j = 1 + (i + c) % 2;        for (j = 1; j < n; j++)
//        j < n; j += 2)         =>     if ((j - (1 + (i + c) % 2)) % 2 == 0)
//
// The test fixes the parity of a sum of counters. No dependence can then have
// a distance that would change it.

#include "Colours.h"

#include "Arrays.h"
#include "vmcc/Support/LatchTest.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::offload;

/// The first value of \p S in \p Root, if it never falls. Otherwise null.
static const SCEV *findLeast(const SCEV *S, const Loop &Root,
                             ScalarEvolution &SE) {
  if (SE.isLoopInvariant(S, &Root))
    return SCEVExpander(SE, "first").isSafeToExpand(S) ? S : nullptr;
  const auto *Steps = dyn_cast<SCEVAddRecExpr>(S);
  return Steps && Steps->hasNoSignedWrap() &&
                 SE.isKnownNonNegative(Steps->getStepRecurrence(SE))
             ? findLeast(Steps->getStart(), Root, SE)
             : nullptr;
}

/// ScalarEvolution drops the `nsw` of a sum on which no branch depends.
static const SCEV *findLeast(Value *V, const Loop &Root, ScalarEvolution &SE) {
  Value *A = nullptr, *B = nullptr;
  const SCEV *Least = findLeast(SE.getSCEV(V), Root, SE);
  if (Least || !match(V, m_NSWAdd(m_Value(A), m_Value(B))))
    return Least;
  const SCEV *OfA = findLeast(A, Root, SE);
  const SCEV *OfB = OfA ? findLeast(B, Root, SE) : nullptr;
  return OfB ? SE.getAddExpr(OfA, OfB) : nullptr;
}

/// Bounds \p V by the constants that it chooses among, as `flip = 3 - flip`
/// does. Known bits would let that be 0 and 3 too.
static ConstantRange boundChoices(Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 5;
  const APInt *C = nullptr;
  Value *A = nullptr, *B = nullptr;
  if (match(V, m_APInt(C)))
    return *C;
  if (Depth < MaxDepth && match(V, m_Select(m_Value(), m_Value(A), m_Value(B))))
    return boundChoices(A, Depth + 1).unionWith(boundChoices(B, Depth + 1));
  auto *Step = dyn_cast<BinaryOperator>(V);
  if (Depth == MaxDepth || !Step)
    return ConstantRange::getFull(V->getType()->getIntegerBitWidth());
  return boundChoices(Step->getOperand(0), Depth + 1)
      .binaryOp(Step->getOpcode(),
                boundChoices(Step->getOperand(1), Depth + 1));
}

/// Bounds the start of \p Found, which is in the loop's own type.
static ConstantRange boundStart(ColouredLoop &Found, Value *Start,
                                const Loop &Root, ScalarEvolution &SE) {
  const SCEV *Whole = SE.getSCEV(Start);
  // C's remainder is 0 or 1 only if the dividend is not negative.
  ValueToSCEVMapTy Remainders;
  SCEVExprContains(Whole, [&](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    Value *Dividend = nullptr;
    if (!Leaf ||
        !match(Leaf->getValue(), m_SRem(m_Value(Dividend), m_SpecificInt(2))))
      return false;
    Found.FirstDividend = findLeast(Dividend, Root, SE);
    if (Found.FirstDividend)
      Remainders[Leaf->getValue()] = SE.getURemExpr(
          SE.getSCEV(Dividend), SE.getConstant(Leaf->getType(), 2));
    return true;
  });
  return SE
      .getSignedRange(SCEVParameterRewriter::rewrite(Whole, SE, Remainders))
      .intersectWith(boundChoices(Start));
}

/// Whether only \p L's own phis, \p Variable aside, are used after it.
static bool leavesOnlyTotals(const Loop &L, const PHINode &Variable) {
  return all_of(L.getExitBlock()->phis(), [&](const PHINode &Result) {
    return any_of(L.getHeader()->phis(), [&](const PHINode &Phi) {
      return &Phi != &Variable &&
             Phi.getIncomingValueForBlock(L.getLoopLatch()) ==
                 Result.getIncomingValue(0);
    });
  });
}

/// The End of a loop that goes on while `Variable + 2 < End`, or the like. Null
/// for any other.
static Value *findEnd(const Loop &L, PHINode &Variable, const Loop &Root) {
  ICmpInst *Test = L.getLatchCmpInst();
  Value *Next = Variable.getIncomingValueForBlock(L.getLoopLatch());
  if (!Test || !Test->hasOneUse() ||
      !match(Next, m_AddLike(m_Specific(&Variable), m_SpecificInt(2))) ||
      !(match(Next, m_NSWAddLike(m_Value(), m_Value())) ||
        Variable.getType()->isIntegerTy(64)) ||
      !Root.isLoopInvariant(Test->getOperand(1)) ||
      !(ICmpInst::isLT(LatchTest(L).Stays) ||
        ICmpInst::isLE(LatchTest(L).Stays)))
    return nullptr;
  if (Test->getOperand(0) == Next)
    return Test->getOperand(1);
  // InstCombine moves the step over to a constant.
  const APInt *Earlier = nullptr;
  if (match(Test, m_ICmp(m_Specific(&Variable), m_APInt(Earlier))) &&
      Earlier->isNonNegative() && (*Earlier + 2).isNonNegative())
    return ConstantInt::get(Variable.getType(), *Earlier + 2);
  return nullptr;
}

SmallVector<ColouredLoop> offload::findColouredLoops(const Loop &Root,
                                                     ScalarEvolution &SE) {
  SmallVector<ColouredLoop> All;
  for (Loop *Child : Root)
    for (Loop *L : Child->getLoopsInPreorder()) {
      if (!L->isLoopSimplifyForm() ||
          L->getExitingBlock() != L->getLoopLatch() || !L->getExitBlock())
        continue;
      for (PHINode &Phi : L->getHeader()->phis()) {
        Value *Start = Phi.getIncomingValueForBlock(L->getLoopPreheader());
        Value *End = findEnd(*L, Phi, Root);
        if (Root.isLoopInvariant(Start) || !End || !leavesOnlyTotals(*L, Phi))
          continue;
        ColouredLoop Found{L, &Phi, End, 0};
        ConstantRange Starts = boundStart(Found, Start, Root, SE);
        std::optional<int64_t> Least = Starts.getLower().trySExtValue();
        if (Starts.isAllNonNegative() && !Starts.isSizeLargerThan(2) && Least) {
          Found.Least = *Least;
          All.push_back(Found);
        }
      }
    }
  return All;
}

Value *offload::emitProviso(const ColouredLoop &Coloured, ScalarEvolution &SE,
                            IRBuilderBase &B) {
  // The latch must not stop the loop short of its first cell.
  CmpInst::Predicate Stays = LatchTest(*Coloured.L).Stays;
  Value *End = Coloured.End;
  const SCEV *Start = SE.getSCEV(Coloured.Variable->getIncomingValueForBlock(
      Coloured.L->getLoopPreheader()));
  Value *Holds =
      SE.isLoopEntryGuardedByCond(Coloured.L, Stays, Start, SE.getSCEV(End))
          ? B.getTrue()
          : B.CreateICmp(Stays,
                         ConstantInt::get(End->getType(), Coloured.Least + 1),
                         End);
  if (Coloured.FirstDividend)
    Holds = B.CreateAnd(
        Holds,
        B.CreateIsNotNeg(SCEVExpander(SE, "first")
                             .expandCodeFor(Coloured.FirstDividend, nullptr,
                                            B.GetInsertPoint())));
  return B.CreateFreeze(Holds);
}

void offload::visitEveryCell(const ColouredLoop &Coloured,
                             ValueToValueMapTy &Copies) {
  auto CopyOf = [&]<typename T>(T *V) { return cast<T>(Copies[V]); };
  const Loop &L = *Coloured.L;
  PHINode *Variable = CopyOf(Coloured.Variable);
  ICmpInst *Test = CopyOf(L.getLatchCmpInst());
  BasicBlock *Header = Variable->getParent();
  auto *Repeat = cast<Instruction>(Test->user_back());
  BasicBlock *Body = Header->splitBasicBlock(Header->getFirstNonPHIIt());
  BasicBlock *Visited = Repeat->getParent();
  BasicBlock *Latch = Visited->splitBasicBlock(Repeat);

  IRBuilder<> B(Repeat);
  for (PHINode &Phi : Header->phis()) {
    if (&Phi == Variable)
      continue;
    Value *Next = Phi.getIncomingValueForBlock(Latch);
    PHINode *Either = B.CreatePHI(Phi.getType(), 2);
    Either->addIncoming(Next, Visited);
    Either->addIncoming(&Phi, Header);
    Phi.setIncomingValueForBlock(Latch, Either);
    for (PHINode &Result : CopyOf(L.getExitBlock())->phis())
      Result.replaceUsesOfWith(Next, Either);
  }
  Type *T = Variable->getType();
  Value *Next = B.CreateNSWAdd(Variable, ConstantInt::get(T, 1));
  Variable->setIncomingValueForBlock(Latch, Next);
  Test->moveBefore(Repeat->getIterator());
  Test->setOperand(0, Next);
  Test->setOperand(1, Coloured.End);

  Use &Start = Variable->getOperandUse(Variable->getIncomingBlock(0) == Latch);
  B.SetInsertPoint(Header->getTerminator());
  B.CreateCondBr(B.CreateIsNull(B.CreateAnd(B.CreateSub(Variable, Start), 1)),
                 Body, Latch);
  Header->getTerminator()->eraseFromParent();
  Start = ConstantInt::get(T, Coloured.Least);
}

/// A polynomial that is odd just when \p V is.
static Polynomial findParity(Value *V, IterationSpace &Space,
                             unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  auto Of = [&](Value *Part) { return findParity(Part, Space, Depth + 1); };
  Value *A = nullptr, *B = nullptr;
  const APInt *C = nullptr;
  if (Depth == MaxDepth || !isa<Instruction>(V))
    return Space.bitsOf(V);
  if (match(V, m_CombineOr(m_ZExtOrSExt(m_Value(A)), m_Trunc(m_Value(A)))) ||
      (match(V, m_And(m_Value(A), m_APInt(C))) && (*C)[0]) ||
      (match(V, m_IRem(m_Value(A), m_APInt(C))) && !(*C)[0]))
    return Of(A);
  if (match(V, m_AddLike(m_Value(A), m_Value(B))) ||
      match(V, m_Sub(m_Value(A), m_Value(B))) ||
      match(V, m_Xor(m_Value(A), m_Value(B))))
    return Of(A) + Of(B);
  if (auto *Choice = dyn_cast<SelectInst>(V))
    if (Polynomial No = Of(Choice->getFalseValue());
        (Of(Choice->getTrueValue()) + No + 1).divideExactly(2))
      return Of(Choice->getCondition()) + No;
  CmpPredicate Test;
  if (match(V, m_ICmp(Test, m_Value(A), m_Zero())) &&
      ICmpInst::isEquality(Test) &&
      (match(A, m_And(m_Value(), m_One())) ||
       match(A, m_IRem(m_Value(), m_SpecificInt(2)))))
    return Of(A) + (Test == CmpInst::ICMP_EQ ? 1 : 0);
  return Space.bitsOf(V);
}

/// What has the same parity whenever \p Condition is found to be \p Holds.
static Polynomial findColour(Value *Condition, bool Holds,
                             IterationSpace &Space) {
  auto *Test = dyn_cast<ICmpInst>(Condition);
  if (Test && Test->getOperand(0)->getType()->isIntegerTy() &&
      Test->getPredicate() == (Holds ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE))
    return findParity(Test->getOperand(0), Space) +
           findParity(Test->getOperand(1), Space);
  return findParity(Condition, Space);
}

/// Whether \p Colour, which is tested in \p Inner, changes along \p D.
static bool changes(const Polynomial &Colour, const Dependence &D,
                    const Loop &Inner, const NestModel &Nest) {
  const SymbolTable &Symbols = Nest.symbols();
  const Loop &Root = Nest.root();
  Polynomial Rest = Colour;
  bool IsOdd = false;
  for (const Loop *L = &Inner; Root.contains(L); L = L->getParentLoop()) {
    std::optional<int64_t> Factor =
        Rest.coefficientOf(Symbols.counterOf(*L)).asConstant();
    std::optional<int64_t> Distance =
        D.Distances[L->getLoopDepth() - Root.getLoopDepth()].asConstant();
    if (!Factor || (*Factor % 2 && !Distance))
      return false;
    IsOdd ^= *Factor % 2 && *Distance % 2;
    Rest = Rest.substitute(Symbols.counterOf(*L), 0);
  }
  return IsOdd && Symbols.isInvariant(Rest);
}

/// The colours that are tested on the way to both \p A and \p B, each with the
/// loop of its test.
static SmallVector<std::pair<Polynomial, const Loop *>>
findColours(const Access &A, const Access &B, const NestModel &Nest) {
  const FunctionAnalyses &Analyses = Nest.analyses();
  SmallVector<std::pair<Polynomial, const Loop *>> Colours;
  for (const DomTreeNode *Node =
           Analyses.DT.getNode(Analyses.DT.findNearestCommonDominator(
               A.I->getParent(), B.I->getParent()));
       Node->getBlock() != Nest.root().getHeader(); Node = Node->getIDom()) {
    BasicBlock *Guard = Node->getBlock()->getSinglePredecessor();
    auto *Branch =
        Guard ? dyn_cast<BranchInst>(Guard->getTerminator()) : nullptr;
    const Loop *Inner = Analyses.LI.getLoopFor(Guard);
    if (!Branch || !Branch->isConditional() || !Inner->contains(A.I) ||
        !Inner->contains(B.I))
      continue;
    Polynomial Colour =
        findColour(Branch->getCondition(),
                   Branch->getSuccessor(0) == Node->getBlock(), Nest.space());
    if (Colour.isValid() && Nest.symbols().isAffine(Colour))
      Colours.emplace_back(Colour, Inner);
  }
  return Colours;
}

bool offload::isOfOneColour(const Access &A, const NestModel &Nest) {
  // A loop that the subscripts ignore comes to the same cells again.
  return movesWithRoot(A, Nest) &&
         any_of(findColours(A, A, Nest), [&](const auto &Test) {
           return Test.first.mentions(Nest.symbols().counterOf(Nest.root()));
         });
}

void offload::dropOtherColour(AccessPair &Pair, const NestModel &Nest) {
  for (const auto &[Colour, Inner] :
       findColours(*Pair.First, *Pair.Second, Nest))
    erase_if(Pair.Dependences, [&](const Dependence &D) {
      return changes(Colour, D, *Inner, Nest);
    });
}
