// Brings the first loop of a kernel's body into the form that InnerLoop.h
// describes, and answers questions about it.

#include "InnerLoop.h"

#include "Subscripts.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::offload;

bool InnerLoop::isShort(const Loop &L, ScalarEvolution &SE) {
  constexpr unsigned MaxSteps = 16;
  unsigned Steps = SE.getSmallConstantMaxTripCount(&L);
  return Steps && Steps <= MaxSteps;
}

bool InnerLoop::findLoop() {
  Function &F = Whole.code();
  ConstantRange OfCounters(APInt(64, 0), APInt::getOneBitSet(64, 60));
  for (unsigned Axis = 0; Axis < K.Axes.size(); ++Axis)
    cast<Argument>(counterOf(Axis))
        ->addAttr(Attribute::get(F.getContext(), Attribute::Range, OfCounters));
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    if ((L = LI.getLoopFor(BB)))
      break;
  if (!L || !L->isLoopSimplifyForm() || !L->getExitBlock() ||
      L->getExitingBlock() != L->getLoopLatch())
    return false;
  for (Instruction &I : instructions(F))
    if (isa<AllocaInst>(I) || (L->contains(&I) && I.mayHaveSideEffects()))
      return false;
  formLCSSARecursively(*L, FAM.getResult<DominatorTreeAnalysis>(F), &LI,
                       nullptr);
  return true;
}

namespace {
struct Induction {
  PHINode *Phi;
  const SCEVAddRecExpr *Values;
};
} // namespace

/// Whether \p Counter, whose next value is \p Next, rises by one and never
/// overflows as a signed number.
static bool countsUp(const Induction &Counter, Value *Next,
                     ScalarEvolution &SE) {
  if (!match(Next, m_Add(m_Specific(Counter.Phi), m_One())))
    return false;
  // No program lives to see a 64-bit counter get there from so low a start.
  return cast<Instruction>(Next)->hasNoSignedWrap() ||
         (Next->getType()->isIntegerTy(64) &&
          SE.getUnsignedRangeMax(Counter.Values->getStart()).isIntN(62));
}

/// \p Phi after \p Travel iterations, in each of which it moves by \p Stride.
static Value *advance(IRBuilderBase &B, PHINode &Phi, Value *Start,
                      Value *Stride, Value *Travel) {
  // In 64 bits, a narrower variable cannot overflow.
  bool IsExact = !Phi.getType()->isIntegerTy(64);
  Value *Distance = B.CreateMul(Travel, B.CreateSExt(Stride, Travel->getType()),
                                "", false, IsExact);
  if (Phi.getType()->isPointerTy())
    return B.CreatePtrAdd(Start, Distance);
  return B.CreateTrunc(B.CreateAdd(B.CreateSExt(Start, Travel->getType()),
                                   Distance, "", false, IsExact),
                       Phi.getType());
}

bool InnerLoop::countSteps() {
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(Whole.code());
  SCEVExpander Expander(SE, "");
  const SCEV *Last = SE.getBackedgeTakenCount(L);
  if (isa<SCEVCouldNotCompute>(Last) || !Expander.isSafeToExpand(Last) ||
      isShort(*L, SE))
    return false;
  SmallVector<Induction> Inductions;
  for (PHINode &Phi : L->getHeader()->phis()) {
    const auto *Values = SE.isSCEVable(Phi.getType())
                             ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi))
                             : nullptr;
    if (Values && Values->isAffine() && Values->getLoop() == L &&
        Expander.isSafeToExpand(Values->getOperand(1)))
      Inductions.push_back({&Phi, Values});
    else
      Carried.push_back(&Phi);
  }

  // The steps go by the source's counter if they can. So in a triangle, step k
  // of every point means the same k.
  const Induction *Leader = find_if(Inductions, [&](const Induction &Each) {
    return Each.Phi->getType() == Last->getType() &&
           countsUp(Each, nextOf(Each.Phi), SE);
  });
  IRBuilder<> B(L->getLoopPreheader()->getTerminator());
  Type *Long = B.getInt64Ty();
  auto Expand = [&](const SCEV *S) {
    return Expander.expandCodeFor(S, nullptr, B.GetInsertPoint());
  };
  if (Leader == Inductions.end()) {
    Begin = B.getInt64(0);
    End = Expand(SE.getTripCountFromExitCount(Last, Long, L));
  } else {
    Begin = B.CreateSExt(initialOf(Leader->Phi), Long);
    End = B.CreateSExt(Expand(SE.getAddExpr(Leader->Values->getStart(), Last,
                                            SE.getOne(Last->getType()))),
                       Long);
  }
  SmallVector<Value *> Strides;
  for (const Induction &Each : Inductions)
    Strides.push_back(Expand(Each.Values->getOperand(1)));
  Expander.clear();

  B.SetInsertPoint(L->getHeader()->begin());
  Step = B.CreatePHI(Long, 2, "step.");
  B.SetInsertPoint(L->getHeader()->getFirstNonPHIIt());
  Value *Travel = B.CreateNSWSub(Step, Begin);
  for (auto [Each, Stride] : zip(Inductions, Strides)) {
    Value *Current =
        &Each == Leader
            ? B.CreateTrunc(Step, Each.Phi->getType())
            : advance(B, *Each.Phi, initialOf(Each.Phi), Stride, Travel);
    if (Each.Phi->hasName())
      nextOf(Each.Phi)->setName("");
    Current->takeName(Each.Phi);
    Each.Phi->replaceAllUsesWith(Current);
    Each.Phi->eraseFromParent();
  }

  Instruction *Test = L->getLoopLatch()->getTerminator();
  B.SetInsertPoint(Test);
  Value *Next = B.CreateNSWAdd(Step, B.getInt64(1));
  Step->addIncoming(Begin, L->getLoopPreheader());
  Step->addIncoming(Next, L->getLoopLatch());
  B.CreateCondBr(B.CreateICmpSLT(Next, End), L->getHeader(), L->getExitBlock());
  Test->eraseFromParent();
  SE.forgetLoop(L);
  return true;
}

void InnerLoop::findDependences() {
  for (unsigned Axis = 0; Axis < K.Axes.size(); ++Axis)
    Dependences[counterOf(Axis)] = onAxis(Axis);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&Whole.code()))
    for (Instruction &I : *BB) {
      unsigned Own = 0;
      if (isa<PHINode>(I)) {
        Dependences[&I] = &I == Step             ? OnStep
                          : BB == L->getHeader() ? OnCarried
                                                 : OnAxes | OnPath;
        continue;
      }
      if (I.mayReadFromMemory() || !isSafeToSpeculativelyExecute(&I))
        Own = OnMemory;
      for (Value *Operand : I.operands())
        Own |= dependenceOf(Operand);
      Dependences[&I] = Own;
    }
}

std::unique_ptr<InnerLoop> InnerLoop::find(const Launcher &Owner,
                                           const Kernel &K,
                                           FunctionAnalysisManager &FAM) {
  std::unique_ptr<InnerLoop> Inner(new InnerLoop(Owner, K, FAM));
  if (!Inner->findLoop() ||
      Inner->Whole.readsEarlierStore(Inner->L->getHeader()) ||
      !Inner->countSteps())
    return nullptr;
  auto IsCarriedOut = [&](PHINode &Result) {
    return any_of(Inner->Carried, [&](PHINode *Phi) {
      return Inner->nextOf(Phi) == Result.getIncomingValue(0);
    });
  };
  if (Inner->Carried.empty() ||
      !all_of(Inner->L->getExitBlock()->phis(), IsCarriedOut) ||
      any_of(Inner->Carried,
             [](PHINode *Phi) { return Phi->getType()->isPointerTy(); }))
    return nullptr;
  Inner->findDependences();
  return Inner;
}

//===-- Questions ---------------------------------------------------------===//

bool InnerLoop::alwaysRuns(const Instruction &I) const {
  return FAM.getResult<DominatorTreeAnalysis>(Whole.code())
      .dominates(I.getParent(), L->getLoopLatch());
}

SmallVector<LoadInst *> InnerLoop::loads() const {
  SmallVector<LoadInst *> Loads;
  for (BasicBlock *BB : L->blocks())
    for (Instruction &I : *BB)
      if (auto *Load = dyn_cast<LoadInst>(&I))
        Loads.push_back(Load);
  return Loads;
}

bool InnerLoop::isAdjacentAlong(LoadInst &Load, Value *Counter) const {
  int64_t Stride =
      Subscripts().strideOf(Load.getPointerOperand(), Counter).value_or(0);
  return Stride && Stride >= -SectorBytes && Stride <= SectorBytes;
}

bool InnerLoop::isAlongRows() const {
  Value *X = counterOf(K.axisAlong('x'));
  bool HasOwnStart = dependenceOf(Begin) & (OnMemory | OnPath);
  return any_of(loads(), [&](LoadInst *Load) {
    bool IsOwn = dependenceOf(Load) & dependenceOf(X);
    return (IsOwn || HasOwnStart) && isAdjacentAlong(*Load, Step) &&
           !isAdjacentAlong(*Load, X);
  });
}

std::string InnerLoop::nameOf(const Value &V) const {
  for (const Value *Source = &V;;) {
    if (const auto *A = dyn_cast<Argument>(Source);
        A && A->getArgNo() < Owner.Parameters.size())
      return Owner.Parameters[A->getArgNo()].Name;
    StringRef Name = Source->getName().split('.').first;
    const auto *I = dyn_cast<Instruction>(Source);
    if (!Name.empty() || !I || isa<PHINode>(I))
      return Name.str();
    const Use *Loaded = find_if(I->operands(), [&](const Value *Operand) {
      return dependenceOf(Operand) & OnMemory;
    });
    Source = isa<GetElementPtrInst>(I) || Loaded == I->op_end()
                 ? I->getOperand(0)
                 : Loaded->get();
  }
}

VariableList InnerLoop::describeCarried() const {
  VariableList All;
  for (PHINode *Phi : Carried) {
    std::string Name = nameOf(*Phi);
    All.push_back({Name.empty() ? "sum" : Name, Phi->getType()});
  }
  return All;
}
