// A statement computes for itself the scalars that it needs. That takes too
// long if one is a sum, and is wrong if its operands are overwritten meanwhile.
// Such a scalar is stored, and so becomes a statement of its own:
//
//   for (i ...) {                       for (i ...) {
//     f = a[i][k] / a[k][k];      =>      home = a[i][k] / a[k][k];
//     for (j = k; ...)                    for (j = k; ...)
//       a[i][j] -= f * a[k][j];             a[i][j] -= home * a[k][j];

#include "ScalarHomes.h"

#include "Parameters.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr StringLiteral HomeMetadata = "vmcc.scalar.home";
static constexpr size_t MaxHomes = 4;

AllocaInst *offload::createHome(Instruction &Scalar, Home Purpose) {
  IRBuilder<> B(&Scalar.getFunction()->getEntryBlock().front());
  // The runtime is told only of arrays.
  AllocaInst *Place = B.CreateAlloca(ArrayType::get(Scalar.getType(), 1));
  Place->setMetadata(
      HomeMetadata,
      MDNode::get(B.getContext(),
                  {ConstantAsMetadata::get(B.getInt8(Purpose.Kind)),
                   MDString::get(B.getContext(), Purpose.Name)}));
  return Place;
}

std::optional<Home> offload::findHome(const Value &V) {
  const auto *Place = dyn_cast<AllocaInst>(&V);
  const MDNode *Mark = Place ? Place->getMetadata(HomeMetadata) : nullptr;
  if (!Mark)
    return std::nullopt;
  auto *Kind = mdconst::extract<ConstantInt>(Mark->getOperand(0));
  return Home{Home::KindType(Kind->getZExtValue()),
              cast<MDString>(Mark->getOperand(1))->getString()};
}

/// Whether \p V comes from a loop of its own, or from data that the nest
/// writes.
static bool isHardToRepeat(Instruction &V, const NestModel &Nest) {
  const Loop &Own = *Nest.analyses().LI.getLoopFor(V.getParent());
  auto IsWritten = [&](const Access &Read) {
    return any_of(Nest.accesses(), [&](const Access &A) {
      return A.IsWrite && A.Base == Read.Base;
    });
  };
  // A value that has just been stored has a home already.
  if (const auto *Store = dyn_cast_or_null<StoreInst>(V.getPrevNode());
      Store && getLoadStorePointerOperand(&V) == Store->getPointerOperand())
    return false;
  Slice Inputs(Nest, &V);
  return any_of(Own, [&](const Loop *L) { return Inputs.contains(*L); }) ||
         any_of(Nest.accesses(), [&](const Access &A) {
           return Inputs.contains(A.I) && IsWritten(A);
         });
}

ScalarHomes::ScalarHomes(const NestModel &Nest, const Namer &Names) {
  LoopInfo &LI = Nest.analyses().LI;
  auto IsInInnerLoop = [&](Use &U) {
    const Loop *Own = LI.getLoopFor(cast<Instruction>(U)->getParent());
    const Loop *Using =
        LI.getLoopFor(cast<Instruction>(U.getUser())->getParent());
    return Using != Own && Own->contains(Using) && !isa<PHINode>(U.getUser());
  };
  SmallVector<Instruction *> Scalars;
  for (BasicBlock *BB : Nest.flow().blocks())
    for (Instruction &I : *BB)
      if ((I.getType()->isFloatingPointTy() ||
           (I.getType()->isIntegerTy() && !I.getType()->isIntegerTy(1))) &&
          any_of(I.uses(), IsInInnerLoop) && isHardToRepeat(I, Nest))
        Scalars.push_back(&I);
  if (Scalars.size() > MaxHomes)
    return;

  for (Instruction *Scalar : Scalars) {
    std::string Name = Names.variableOf(*Scalar);
    AllocaInst *Place =
        createHome(*Scalar, {Home::Scalar, Name.empty() ? "scalar" : Name});
    IRBuilder<> B(Scalar->getParent(), *Scalar->getInsertionPointAfterDef());
    B.SetCurrentDebugLocation(Scalar->getDebugLoc());
    B.CreateStore(Scalar, Place);
    Reloads.push_back(B.CreateLoad(Scalar->getType(), Place));
    Scalar->replaceUsesWithIf(Reloads.back(), IsInInnerLoop);
  }
}

ScalarHomes::~ScalarHomes() {
  for (LoadInst *Load : Reloads) {
    auto *Store = cast<StoreInst>(Load->getPrevNode());
    auto *Place = cast<AllocaInst>(Store->getPointerOperand());
    Load->replaceAllUsesWith(Store->getValueOperand());
    Load->eraseFromParent();
    Store->eraseFromParent();
    Place->eraseFromParent();
  }
}
