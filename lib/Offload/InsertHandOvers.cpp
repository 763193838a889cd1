// Makes host code ask for memory back before it touches it:
//
//   printf("%g", u[k]);      =>      if (group.Dirty)
//                                      vmccHostRange(&u[k], &u[k + 1], 0);
//                                    printf("%g", u[k]);
//
// Only a launch puts data on the device. So a hand-over moves out of every loop
// that launches nothing, and such a loop is compiled as if we were not there.
// It then asks for the range that the loop may touch; failing that for the
// object; and if the object changes within the loop, for the whole group.

#include "Residency.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

namespace {

/// Byte offsets from a pointer.
struct Span {
  const SCEV *Begin, *End;
};

struct HandOver {
  Instruction *Before;
  GlobalVariable *Group;
  bool Writes, IsOfLoans;
  /// Null for the whole group.
  Value *Base = nullptr;
  /// None for the whole object.
  std::optional<Span> Bytes = {};
  /// Bytes, once they have been computed.
  Value *Begin = nullptr, *End = nullptr;
};

class HandOverInserter {
public:
  HandOverInserter(Function &F, DeviceGroups &Groups,
                   FunctionAnalysisManager &FAM)
      : F(F), Groups(Groups), LI(FAM.getResult<LoopAnalysis>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        Expander(SE, "handover") {}

  void run();

private:
  Loop *findOutermostQuietLoop(const Instruction &I) const;
  std::optional<Span> bound(const SCEV *Offset, const Loop &L);
  const SCEV *getSize(const HostAccess &Access);
  void hoist(HandOver &H, const HostAccess &Access, Loop &L);
  void keepInPlace(HandOver &H, const HostAccess &Access);
  bool mergeInto(HandOver &Earlier, const HandOver &H);
  void plan(Instruction &I, const HostAccess &Access);
  void emit(const HandOver &H);

  Function &F;
  DeviceGroups &Groups;
  LoopInfo &LI;
  ScalarEvolution &SE;
  SCEVExpander Expander;
  SmallPtrSet<const Loop *, 8> LaunchingLoops;
  std::vector<HandOver> Planned;
  /// The hand-overs that later ones may join, by loop and base. Under the null
  /// loop are those of the current block since its last launch.
  DenseMap<const Loop *, DenseMap<Value *, SmallVector<size_t, 2>>> Open;
};

} // namespace

Loop *HandOverInserter::findOutermostQuietLoop(const Instruction &I) const {
  Loop *Outermost = nullptr;
  for (Loop *L = LI.getLoopFor(I.getParent()); L && !LaunchingLoops.contains(L);
       L = L->getParentLoop())
    if (L->getLoopPreheader())
      Outermost = L;
  return Outermost;
}

/// The least and the greatest value that \p Offset takes in \p L.
std::optional<Span> HandOverInserter::bound(const SCEV *Offset, const Loop &L) {
  if (SE.isLoopInvariant(Offset, &L))
    return Span{Offset, Offset};
  const auto *Steps = dyn_cast<SCEVAddRecExpr>(Offset);
  if (!Steps || !Steps->isAffine())
    return std::nullopt;
  // An inexact count could be so large that the offset wraps around.
  const SCEV *Count = SE.getBackedgeTakenCount(Steps->getLoop());
  const SCEV *Step = Steps->getStepRecurrence(SE);
  std::optional<Span> Start = bound(Steps->getStart(), L);
  if (!Start || isa<SCEVCouldNotCompute>(Count) ||
      !SE.isLoopInvariant(Count, &L) || !SE.isLoopInvariant(Step, &L))
    return std::nullopt;
  const SCEV *Zero = SE.getZero(Offset->getType());
  const SCEV *Travel =
      SE.getMulExpr(Step, SE.getTruncateOrZeroExtend(Count, Step->getType()));
  return Span{SE.getAddExpr(Start->Begin, SE.getSMinExpr(Zero, Travel)),
              SE.getAddExpr(Start->End, SE.getSMaxExpr(Zero, Travel))};
}

const SCEV *HandOverInserter::getSize(const HostAccess &Access) {
  Type *Long = Type::getInt64Ty(F.getContext());
  const SCEV *Count = isa<ConstantInt>(Access.Size)
                          ? SE.getSCEV(Access.Size)
                          : SE.getUnknown(Access.Size);
  return SE.getMulExpr(SE.getNoopOrZeroExtend(Count, Long),
                       SE.getConstant(Long, Access.Unit));
}

void HandOverInserter::hoist(HandOver &H, const HostAccess &Access, Loop &L) {
  H.Before = L.getLoopPreheader()->getTerminator();
  if (!Access.Pointer)
    return;
  const SCEV *Address = SE.getSCEV(Access.Pointer);
  const auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(Address));
  if (!Base || !L.isLoopInvariant(Base->getValue()))
    return;
  H.Base = Base->getValue();

  std::optional<Span> Bytes = bound(SE.removePointerBase(Address), L);
  if (Access.Size && L.isLoopInvariant(Access.Size) && Bytes &&
      Expander.isSafeToExpandAt(Bytes->Begin, H.Before) &&
      Expander.isSafeToExpandAt(Bytes->End, H.Before))
    H.Bytes = {Bytes->Begin, SE.getAddExpr(Bytes->End, getSize(Access))};
}

void HandOverInserter::keepInPlace(HandOver &H, const HostAccess &Access) {
  H.Base = Access.Pointer;
  if (!Access.Size)
    return;
  APInt Offset(64, 0);
  H.Base = Access.Pointer->stripAndAccumulateConstantOffsets(
      F.getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  const SCEV *Begin = SE.getConstant(Offset);
  H.Bytes = {Begin, SE.getAddExpr(Begin, getSize(Access))};
}

/// Widens \p Earlier, which has the same base, to do the work of \p H if that
/// takes little more.
bool HandOverInserter::mergeInto(HandOver &Earlier, const HandOver &H) {
  if (Earlier.Group != H.Group || Earlier.Writes < H.Writes ||
      Earlier.IsOfLoans != H.IsOfLoans)
    return false;
  if (!Earlier.Bytes)
    return true;
  if (!H.Bytes || Earlier.Writes != H.Writes)
    return false;
  constexpr int64_t Near = 256;
  std::optional<APInt> Begins =
      SE.computeConstantDifference(H.Bytes->Begin, Earlier.Bytes->Begin);
  std::optional<APInt> Ends =
      SE.computeConstantDifference(H.Bytes->End, Earlier.Bytes->End);
  if (!Begins || !Ends || Begins->abs().ugt(Near) || Ends->abs().ugt(Near))
    return false;
  if (Begins->isNegative())
    Earlier.Bytes->Begin = H.Bytes->Begin;
  if (Ends->isStrictlyPositive())
    Earlier.Bytes->End = H.Bytes->End;
  return true;
}

void HandOverInserter::plan(Instruction &I, const HostAccess &Access) {
  HandOver H{&I, Groups.stayingGroupOf(Access.Class), Access.Writes,
             Access.IsOfLoans};
  if (!H.Group)
    return;
  Loop *L = findOutermostQuietLoop(I);
  if (L)
    hoist(H, Access, *L);
  else
    keepInPlace(H, Access);

  SmallVector<size_t, 2> &Others = Open[L][H.Base];
  if (none_of(Others,
              [&](size_t Other) { return mergeInto(Planned[Other], H); })) {
    Others.push_back(Planned.size());
    Planned.push_back(H);
  }
}

void HandOverInserter::emit(const HandOver &H) {
  IRBuilder<> B(H.Before);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      isHandOverDue(B, *H.Group, H.Writes), H.Before, /*Unreachable=*/false,
      MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
  Value *Writes = B.getInt32(H.Writes);
  if (H.IsOfLoans) {
    callRuntime(B, "vmccHostLoans", {H.Group});
    return;
  }
  if (!H.Base) {
    callRuntime(B, "vmccHostGroup", {H.Group, Writes});
    return;
  }
  // The access itself may never run, and its address be poison.
  Value *Base = B.CreateFreeze(H.Base);
  if (H.Bytes)
    callRuntime(B, "vmccHostRange",
                {B.CreatePtrAdd(Base, B.CreateFreeze(H.Begin)),
                 B.CreatePtrAdd(Base, B.CreateFreeze(H.End)), Writes});
  else
    callRuntime(B, "vmccHostObject", {Base, H.Group, Writes});
}

void HandOverInserter::run() {
  for (Instruction &I : instructions(F))
    if (Groups.mayLaunch(I))
      for (Loop *L = LI.getLoopFor(I.getParent()); L; L = L->getParentLoop())
        LaunchingLoops.insert(L);

  SmallVector<Instruction *> Clocks;
  for (BasicBlock &BB : F) {
    Open.erase(nullptr);
    for (Instruction &I : BB) {
      for (const HostAccess &Access : Groups.accessesOf(I))
        plan(I, Access);
      if (Groups.mayLaunch(I))
        Open.erase(nullptr);
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (auto Effect = Groups.pointsTo().libraryEffectOf(*Call);
            Effect && Effect->Kind == CallKind::Clock)
          Clocks.push_back(Call);
    }
  }

  // The expander needs the analyses, which the new branches spoil.
  for (HandOver &H : Planned)
    if (H.Bytes) {
      H.Begin = Expander.expandCodeFor(H.Bytes->Begin, nullptr, H.Before);
      H.End = Expander.expandCodeFor(H.Bytes->End, nullptr, H.Before);
    }
  for (const HandOver &H : Planned) {
    emit(H);
    // The runtime writes the objects without being given a pointer to them.
    if (!H.Base)
      for (Argument &A : F.args())
        A.removeAttr(Attribute::NoAlias);
  }
  for (Instruction *Clock : Clocks) {
    IRBuilder<> B(Clock);
    callRuntime(B, "vmccWait");
  }
}

void offload::insertHandOvers(Function &F, DeviceGroups &Groups,
                              FunctionAnalysisManager &FAM) {
  HandOverInserter(F, Groups, FAM).run();
  FAM.invalidate(F, PreservedAnalyses::none());
}
