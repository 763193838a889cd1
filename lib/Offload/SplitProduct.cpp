// Finds a product of two matrices in a point's inner loop. The grid has made
// all orders of the source's loops the same, and the factors come out of the
// sum, so that whatever surrounds it can stay:
//
//   sum = beta * c[i][j];
//   for (k ...)                            product = a * b, by cuBLAS
//     sum += alpha * a[k][i] * b[j][k]; => sum = beta * c[i][j];
//   c[i][j] = fmax(sum, 0);                sum += alpha * product[i][j];
//                                          c[i][j] = fmax(sum, 0);
//
// The launcher finds the matrices' strides by computing some of the addresses.
// Factors that lie in no matrix, as behind a table of rows, are copied into
// one.

#include "InnerLoop.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr unsigned OnCounters = InnerLoop::OnAxes | InnerLoop::OnStep;

/// Whether \p V is a sum of counters times invariants, if it does not wrap.
static bool isAffine(const InnerLoop &Inner, Value *V, unsigned Depth = 12) {
  auto Varies = [&](Value *Part) {
    return Inner.dependenceOf(Part) & OnCounters;
  };
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I == Inner.Step || !Varies(I))
    return true;
  bool IsLinear = isa<GetElementPtrInst, SExtInst, ZExtInst>(I) ||
                  (isa<TruncInst>(I) && I->getType()->isIntegerTy(32)) ||
                  match(I, m_AddLike(m_Value(), m_Value())) ||
                  isa<SubOperator>(I) || match(I, m_Not(m_Value())) ||
                  (isa<MulOperator>(I) && !all_of(I->operands(), Varies)) ||
                  (isa<ShlOperator>(I) && !Varies(I->getOperand(1)));
  return IsLinear && Depth && all_of(I->operands(), [&](Value *Operand) {
           return isAffine(Inner, Operand, Depth - 1);
         });
}

/// Whether each line along \p Axis has its own \p Load for each step.
static bool isFactorOf(const InnerLoop &Inner, LoadInst &Load, unsigned Axis) {
  return Inner.dependenceOf(&Load) ==
         (InnerLoop::onAxis(Axis) | InnerLoop::OnStep | InnerLoop::OnMemory);
}

static bool isMatrix(const InnerLoop &Inner, LoadInst &Load) {
  Value *Address = Load.getPointerOperand();
  return !(Inner.dependenceOf(Address) & InnerLoop::OnMemory) &&
         isa<Argument>(getUnderlyingObject(Address, 0)) &&
         isAffine(Inner, Address);
}

/// Adds to \p Loads the factors of \p V that change from step to step. Fails if
/// one of those is no load.
static bool findFactors(const InnerLoop &Inner, Value *V,
                        SmallVectorImpl<LoadInst *> &Loads) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Inner.L->contains(I))
    return true;
  if (auto *Load = dyn_cast<LoadInst>(I)) {
    Loads.push_back(Load);
    return Loads.size() <= 2;
  }
  bool Scales = I->getOpcode() == Instruction::FMul ||
                (I->getOpcode() == Instruction::FDiv &&
                 Inner.L->isLoopInvariant(I->getOperand(1)));
  return (isa<UnaryOperator>(I) || (Scales && I->hasAllowReassoc())) &&
         all_of(I->operands(), [&](Value *Operand) {
           return findFactors(Inner, Operand, Loads);
         });
}

/// The two loads in `sum += ... * a * b`, if that is all that the loop does.
static SmallVector<LoadInst *, 2> matchProduct(const InnerLoop &Inner) {
  PHINode *Sum = Inner.Carried.front();
  Value *Next = Inner.nextOf(Sum), *Term = nullptr;
  SmallVector<LoadInst *, 2> Loads;
  if (Inner.Carried.size() != 1 || Inner.L->getNumBlocks() != 1 ||
      !match(Next, m_CombineOr(m_c_FAdd(m_Specific(Sum), m_Value(Term)),
                               m_FSub(m_Specific(Sum), m_Value(Term)))) ||
      !cast<Instruction>(Next)->hasAllowReassoc() ||
      !cast<Instruction>(Next)->hasAllowContract() ||
      !findFactors(Inner, Term, Loads) || Loads.size() != 2)
    return {};
  return Loads;
}

static Product::Matrix makeMatrix(const InnerLoop &Inner, LoadInst &Load,
                                  unsigned Axis) {
  std::unique_ptr<Piece> P = Inner.copy(1, 1);
  P->copyOf(Inner.Step)->replaceAllUsesWith(P->own(0));
  IRBuilder<> B(P->startAfresh());
  Value *Address = P->hoist(P->copyOf(Load.getPointerOperand()));
  Value *Offset = B.getInt64(0);
  while (auto *Step = dyn_cast<GetElementPtrInst>(Address)) {
    Offset =
        B.CreateNSWAdd(emitGEPOffset(&B, Load.getDataLayout(), Step), Offset);
    Address = Step->getPointerOperand();
  }
  B.CreateStore(Offset, P->own(1));
  P->simplify();
  return {Axis, cast<Argument>(Address)->getArgNo(), P->release()};
}

static Product::Matrix makeGathered(const InnerLoop &Inner, LoadInst &Load,
                                    unsigned Axis) {
  return {.Axis = Axis,
          .Load = Inner.makeLoad(&Load),
          .IsAlongSteps = Inner.isAdjacentAlong(Load, Inner.Step)};
}

/// One step of the loop, on the product in place of the two elements.
static Function *makeFinish(const InnerLoop &Inner, LoadInst &First,
                            LoadInst &Second) {
  Piece P(Inner.Whole.code(), First.getType(), Inner.FAM);
  P.copyOf(&First)->replaceAllUsesWith(P.own(0));
  P.copyOf(&Second)->replaceAllUsesWith(ConstantFP::get(Second.getType(), 1));
  cast<BranchInst>(P.copyOf(Inner.L->getLoopLatch())->getTerminator())
      ->setCondition(ConstantInt::getFalse(First.getContext()));
  P.simplify();
  return P.release();
}

std::optional<Product> offload::splitProduct(const InnerLoop &Inner) {
  SmallVector<LoadInst *, 2> Loads = matchProduct(Inner);
  if (Inner.K.Axes.size() != 2 || Loads.empty())
    return std::nullopt;
  unsigned X = Inner.K.axisAlong('x'), Y = Inner.K.axisAlong('y');
  if (!isFactorOf(Inner, *Loads[0], X))
    std::swap(Loads[0], Loads[1]);
  if (!isFactorOf(Inner, *Loads[0], X) || !isFactorOf(Inner, *Loads[1], Y))
    return std::nullopt;

  // cuBLAS reads both matrices whole, so all points must take the same steps.
  std::unique_ptr<Piece> Find = Inner.makeFind();
  auto IsUsed = [&](unsigned Axis) {
    return !Find->code()
                .getArg(Inner.Owner.Parameters.size() + Axis)
                ->use_empty();
  };
  if (!Find->onlyComputes() || IsUsed(X) || IsUsed(Y))
    return std::nullopt;
  auto *Make = isMatrix(Inner, *Loads[0]) && isMatrix(Inner, *Loads[1])
                   ? makeMatrix
                   : makeGathered;
  return Product{Make(Inner, *Loads[0], X), Make(Inner, *Loads[1], Y),
                 Loads[0]->getType(), Find->release(),
                 makeFinish(Inner, *Loads[0], *Loads[1])};
}
