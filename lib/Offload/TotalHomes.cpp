// A total ties each iteration to the one before, and so rules out a wavefront.
// Here each run of the inner loop has a part of its own, which is expanded like
// any scalar with a home. The parts are merged in the source's order, so a tie
// between two maxima ends as it would have:
//
//   for (i ...)                          for (i ...) {
//     for (j ...) {                        part = initial;
//       h[i][j] = ...;             =>      for (j ...) {
//       best = max(best, h[i][j]);           h[i][j] = ...;
//     }                                      part = max(part, h[i][j]);
//                                          }
//                                          best = max(best, part);
//                                        }

#include "TotalHomes.h"

#include "Parameters.h"
#include "ScalarHomes.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// A run that changes nothing leaves the initial value in its part, which must
/// then lose to the total or be the same.
static bool canMerge(const Recurrence &R, ArrayRef<PlannedTotal> All) {
  auto GoesWithIt = [&](const PlannedTotal &Other) {
    return Other.Update.Key == R.Value.Current;
  };
  if (R.Value.Current->getType()->isIntegerTy(1))
    return false;
  if (R.Kind != Recurrence::Extreme)
    return R.Kind == Recurrence::Reduction || R.Kind == Recurrence::Companion;
  return !R.IsResetByNaN &&
         (CmpInst::isStrictPredicate(R.Predicate) ||
          (none_of(All, GoesWithIt) &&
           (isa<ICmpInst>(R.Comparison) || R.Comparison->hasNoSignedZeros())));
}

static bool leavesOnlyAtItsEnd(const Loop &L, const LoopInfo &LI) {
  return L.isLoopSimplifyForm() && L.getExitingBlock() == L.getLoopLatch() &&
         L.getExitBlock() &&
         LI.getLoopFor(L.getExitBlock()) == L.getParentLoop();
}

std::shared_ptr<TotalHomes> TotalHomes::create(const NestPlan &Plan,
                                               const SourceNames &Names) {
  const NestModel &Nest = *Plan.Nest;
  Loop &Root = Nest.root();
  Slice Needed(Nest, map_to_vector(Plan.Results, [](PHINode *Result) {
                 return cast<Instruction>(Result->getIncomingValue(0));
               }));
  for (Loop *Inner : Root.getLoopsInPreorder()) {
    if (Inner == &Root || !leavesOnlyAtItsEnd(*Inner, Nest.analyses().LI))
      continue;
    std::optional<std::vector<PlannedTotal>> Totals = expectedToOptional(
        findTotals(Nest, Needed, LoopScans(), *Inner, Plan.Results, Names));
    if (!Totals || !all_of(*Totals, [&](const PlannedTotal &T) {
          return canMerge(T.Update, *Totals);
        }))
      continue;

    std::shared_ptr<TotalHomes> Homes(new TotalHomes);
    for (const PlannedTotal &T : *Totals) {
      Instruction &Phi = *T.Update.Value.Current;
      std::string Name = Namer(Root, Names).describe(Phi);
      if (Name.empty())
        Name = "total";
      Homes->Entries.push_back({T, createHome(Phi, {Home::Part, Name}),
                                createHome(Phi, {Home::Whole, Name})});
    }
    for (Entry &E : Homes->Entries)
      Homes->keepInMemory(E, Root, *Inner);
    Homes->mergeAfter(*Inner);
    return Homes;
  }
  return nullptr;
}

static bool isArithmetic(const Recurrence &R) {
  return R.Kind == Recurrence::Reduction &&
         !RecurrenceDescriptor::isMinMaxRecurrenceKind(R.Operation);
}

void TotalHomes::keepInMemory(Entry &E, const Loop &Root, const Loop &Inner) {
  const Recurrence &R = E.Total.Update;
  Type *T = R.Value.Current->getType();
  IRBuilder<> B(Root.getLoopPreheader()->getTerminator());
  E.Initialization = B.CreateStore(E.Total.Initial, E.Whole);

  Value *Start = E.Total.Initial;
  if (isArithmetic(R)) {
    Start = getRecurrenceIdentity(R.Operation, T, FastMathFlags());
    // A part of a sum may overflow where the source's running sum does not.
    if (T->isIntegerTy())
      for (Instruction *Link : R.Chain)
        Link->dropPoisonGeneratingFlags();
  }
  B.SetInsertPoint(Inner.getLoopPreheader()->getTerminator());
  Added.push_back(B.CreateStore(Start, E.Part));
  B.SetInsertPoint(Inner.getHeader()->getFirstNonPHIIt());
  Added.push_back(E.Current = B.CreateLoad(T, E.Part));
  R.Value.Current->replaceAllUsesWith(E.Current);
  B.SetInsertPoint(Inner.getLoopLatch()->getTerminator());
  Added.push_back(B.CreateStore(R.Value.Next, E.Part));
}

void TotalHomes::mergeAfter(const Loop &Inner) {
  BasicBlock *Exit = Inner.getExitBlock();
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B(
      Exit->getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) { Added.push_back(I); }));
  B.SetInsertPoint(Exit->getFirstNonPHIIt());
  auto Load = [&](AllocaInst *From) {
    return B.CreateLoad(From->getAllocatedType()->getArrayElementType(), From);
  };

  DenseMap<const Instruction *, Value *> PartWins;
  for (const Entry &E : Entries)
    if (const Recurrence &R = E.Total.Update; R.Kind == Recurrence::Extreme) {
      Value *Part = Load(E.Part);
      PartWins[R.Value.Current] = B.CreateCmp(R.Predicate, Part, Load(E.Whole));
    }
  for (const Entry &E : Entries) {
    const Recurrence &R = E.Total.Update;
    Value *Whole = Load(E.Whole), *Part = Load(E.Part), *Merged = nullptr;
    if (R.Kind != Recurrence::Reduction)
      Merged = B.CreateSelect(PartWins.at(R.Key ? R.Key : R.Value.Current),
                              Part, Whole);
    else if (isArithmetic(R))
      Merged = B.CreateBinOp(
          Instruction::BinaryOps(RecurrenceDescriptor::getOpcode(R.Operation)),
          Whole, Part);
    else
      Merged = B.CreateBinaryIntrinsic(
          getMinMaxReductionIntrinsicOp(R.Operation), Whole, Part);
    B.CreateStore(Merged, E.Whole);
  }
}

TotalHomes::~TotalHomes() {
  for (Entry &E : Entries)
    E.Current->replaceAllUsesWith(E.Total.Update.Value.Current);
  for (Instruction *I : reverse(Added))
    I->eraseFromParent();
  // The homes stay if a launcher has been given them.
  for (Entry &E : Entries)
    if (E.Whole->hasOneUse()) {
      E.Initialization->eraseFromParent();
      E.Whole->eraseFromParent();
      E.Part->eraseFromParent();
    }
}

AllocaInst *TotalHomes::homeOf(const PHINode &Result) const {
  for (const Entry &E : Entries)
    if (is_contained(E.Total.Results, &Result))
      return E.Whole;
  return nullptr;
}
