// Brings a short body into the form that ShortBody.h describes.

#include "ShortBody.h"

#include "InnerLoop.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

bool ShortBody::isShort(Function &Body, FunctionAnalysisManager &FAM) {
  constexpr double MaxSize = 400;
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(Body);
  double Size = 0;
  for (BasicBlock &BB : Body) {
    double Copies = 1;
    for (Loop *L = FAM.getResult<LoopAnalysis>(Body).getLoopFor(&BB); L;
         L = L->getParentLoop())
      Copies *=
          InnerLoop::isShort(*L, SE) ? SE.getSmallConstantTripCount(L) : 0;
    if (!Copies)
      return false;
    Size += Copies * BB.size();
  }
  return Size <= MaxSize;
}

static void unrollLoops(Piece &P, FunctionAnalysisManager &FAM) {
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(P.code());
  if (LI.empty())
    return;
  for (Loop *L : LI.getLoopsInPreorder()) {
    L->setLoopID(nullptr);
    addStringMetadataToLoop(L, "llvm.loop.unroll.full", 1);
  }
  createFunctionToLoopPassAdaptor(LoopFullUnrollPass()).run(P.code(), FAM);
  P.simplify();
}

ShortBody::ShortBody(const Launcher &Owner, const Kernel &K,
                     FunctionAnalysisManager &FAM)
    : Owner(Owner), K(K), FAM(FAM), Whole(*K.Body, {}, FAM) {
  unrollLoops(Whole, FAM);
  auto IsTotal = [&](const Value *Pointer) {
    const auto *Home = dyn_cast<Argument>(Pointer);
    return Home && Home->getArgNo() >= Owner.Parameters.size();
  };
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&Whole.code()))
    for (Instruction &I : *BB)
      if (isa<LoadInst, StoreInst>(I) &&
          !IsTotal(getLoadStorePointerOperand(&I)))
        Accesses.push_back(&I);
}

bool ShortBody::alwaysRuns(const Instruction &I) const {
  return FAM.getResult<PostDominatorTreeAnalysis>(Whole.code())
      .dominates(I.getParent(), &Whole.code().getEntryBlock());
}

bool ShortBody::isStraight() const {
  return FAM.getResult<LoopAnalysis>(Whole.code()).empty() &&
         none_of(instructions(Whole.code()), IsaPred<AllocaInst>);
}

std::unique_ptr<Piece> ShortBody::copy(size_t Pointers) const {
  SmallVector<Type *> Own(Pointers,
                          PointerType::getUnqual(K.Body->getContext()));
  return std::make_unique<Piece>(Whole.code(), Own, FAM);
}

std::optional<unsigned>
offload::findTransposedAxis(Instruction &Access,
                            MutableArrayRef<Argument> Counters, unsigned Across,
                            Subscripts &Addresses) {
  Type *T = getLoadStoreType(&Access);
  int64_t Size = Access.getDataLayout().getTypeStoreSize(T);
  auto StrideAlong = [&](unsigned Axis) {
    return std::abs(
        Addresses.strideOf(getLoadStorePointerOperand(&Access), &Counters[Axis])
            .value_or(INT64_MAX));
  };
  if (T->isPointerTy() || StrideAlong(Across) <= SectorBytes)
    return std::nullopt;
  // The members of a small struct count as adjacent too.
  for (unsigned Axis = 0; Axis < Counters.size(); ++Axis)
    if (int64_t Stride = StrideAlong(Axis); Stride && Stride <= 4 * Size)
      return Axis;
  return std::nullopt;
}
