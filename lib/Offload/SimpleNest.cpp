// Recognizes simple nests, and holds their rewritten copies to their promises.

#include "SimpleNest.h"

#include "Mapping.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr char Axes[] = "vmcc.loop.axes",
                      Written[] = "vmcc.loop.written",
                      Rewritten[] = "vmcc.loop.rewrite";
static constexpr StringRef RewriteNames[] = {"fusion", "untiling"};

static bool hasPragma(const Loop &L) {
  using namespace loop_attribute;
  return L.isAnnotatedParallel() ||
         any_of(std::array{IVDep, SafeLength, Reassociate, NoVector},
                [&](StringRef Name) { return findOptionMDForLoop(&L, Name); });
}

/// The only induction of \p L, if that is an integer.
static PHINode *findVariable(Loop &L, ScalarEvolution &SE) {
  PHINode *Found = nullptr;
  for (PHINode &Phi : L.getHeader()->phis())
    if (SE.isSCEVable(Phi.getType()) && isa<SCEVAddRecExpr>(SE.getSCEV(&Phi)) &&
        std::exchange(Found, &Phi))
      return nullptr;
  return Found && Found->getType()->isIntegerTy() ? Found : nullptr;
}

std::optional<SimpleNest> SimpleNest::match(Loop &Root, ScalarEvolution &SE) {
  if (Root.getNumBlocks() > NestModel::MaxBlocks)
    return std::nullopt;
  SimpleNest Nest;
  for (Loop *L : Root.getLoopsInPreorder()) {
    if (L->getSubLoops().size() > 1 || !L->isLoopSimplifyForm() ||
        L->getExitingBlock() != L->getLoopLatch() || !L->getExitBlock() ||
        !L->getLatchCmpInst() || hasPragma(*L) || !findVariable(*L, SE))
      return std::nullopt;
    Nest.Loops.push_back(L);
    Nest.Variables.push_back(findVariable(*L, SE));
  }
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB) {
      if (!I.mayReadOrWriteMemory() && !I.mayHaveSideEffects())
        continue;
      if (!isa<LoadInst, StoreInst>(I) || I.isAtomic() || I.isVolatile())
        return std::nullopt;
      // A row's pointer stands for its table.
      if (I.getType()->isPointerTy())
        continue;
      const Value *Array =
          getUnderlyingObject(getLoadStorePointerOperand(&I), 0);
      if (!Root.isLoopInvariant(Array) && isa<LoadInst>(Array))
        Array = getUnderlyingObject(getLoadStorePointerOperand(Array), 0);
      if (!Root.isLoopInvariant(Array))
        return std::nullopt;
      Nest.Accesses[Array].push_back(&I);
    }
  return Nest;
}

bool SimpleNest::writes(const Value *Array) const {
  return any_of(Accesses.lookup(Array), IsaPred<StoreInst>);
}

bool SimpleNest::hasResults() const {
  return !all_of(root().getExitBlock()->phis(), std::mem_fn(&Value::use_empty));
}

static bool areAlike(Value *A, Value *B, const SimpleNest &OfA,
                     const SimpleNest &OfB, unsigned Depth) {
  Value *NarrowA = nullptr, *NarrowB = nullptr;
  if (match(A, m_SExtLike(m_Value(NarrowA))) &&
      match(B, m_SExtLike(m_Value(NarrowB))))
    return areAlike(NarrowA, NarrowB, OfA, OfB, Depth);
  if (A == B ||
      is_contained(zip(OfA.Variables, OfB.Variables), std::tuple(A, B)))
    return true;
  auto *First = dyn_cast<Instruction>(A), *Second = dyn_cast<Instruction>(B);
  // Kernels store no pointers, so a slot gives the same row each time.
  return First && Second && Depth && !isa<PHINode, CallBase>(First) &&
         OfA.root().contains(First) && OfB.root().contains(Second) &&
         (!isa<LoadInst>(First) || First->getType()->isPointerTy()) &&
         First->isSameOperationAs(Second) &&
         all_of(zip(First->operands(), Second->operands()), [&](auto Pair) {
           return areAlike(get<0>(Pair), get<1>(Pair), OfA, OfB, Depth - 1);
         });
}

bool offload::areAlike(Instruction &A, const SimpleNest &OfA, Instruction &B,
                       const SimpleNest &OfB) {
  constexpr unsigned MaxDepth = 10;
  return getLoadStoreType(&A) == getLoadStoreType(&B) &&
         ::areAlike(getLoadStorePointerOperand(&A),
                    getLoadStorePointerOperand(&B), OfA, OfB, MaxDepth);
}

void offload::promiseGrid(Loop &Copy, Rewrite Kind, unsigned GridAxes,
                          unsigned Arrays) {
  addStringMetadataToLoop(&Copy, Rewritten, to_underlying(Kind));
  addStringMetadataToLoop(&Copy, Axes, GridAxes);
  addStringMetadataToLoop(&Copy, Written, Arrays);
}

bool offload::keepsPromise(const NestPlan &Plan) {
  const Loop &Root = Plan.Nest->root();
  if (nameRewrite(Root).empty())
    return true;
  // These would hide that points meet.
  const auto &Arrays = Plan.Arrays.arrays();
  if (Plan.Kernels.size() != 1 || !Plan.Kernels[0].Scans.all().empty() ||
      any_of(Arrays, std::mem_fn(&Array::IsHistogram)))
    return false;
  return int(Plan.Kernels[0].Grid.size()) == getIntLoopAttribute(&Root, Axes) &&
         count_if(Arrays, std::mem_fn(&Array::isWritten)) ==
             getIntLoopAttribute(&Root, Written);
}

StringRef offload::nameRewrite(const Loop &Copy) {
  std::optional<int> Kind = getOptionalIntLoopAttribute(&Copy, Rewritten);
  return Kind ? RewriteNames[*Kind] : StringRef();
}
