// Moves a kernel's totals from phis into the thread's own memory, where they
// last from one point of the grid to the next.

#include "BodyBuilder.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

unsigned BodyBuilder::addTotal(Total T) {
  Out.Result.Totals.push_back(std::move(T));
  addArgument(B.getPtrTy());
  return Out.Result.Totals.size() - 1;
}

/// The position that goes with \p V: \p Old where \p V is the value that \p R
/// had, and \p New where it is a new one.
Value *BodyBuilder::tracePosition(const Recurrence &R, Value *V, Value *Old,
                                  Value *New) {
  if (V == R.Value.Current)
    return Old;
  if (!R.inChain(V))
    return New;
  auto *Choice = cast<Instruction>(V);
  Instruction *Shadow = copyOf(Choice)->clone();
  Shadow->dropPoisonGeneratingFlags();
  Shadow->clearSubclassOptionalData();
  Shadow->mutateType(New->getType());
  Shadow->insertBefore(copyOf(Choice)->getIterator());
  for (const Use &Operand : drop_begin(Choice->operands(), isa<SelectInst>(V)))
    Shadow->setOperand(Operand.getOperandNo(),
                       tracePosition(R, Operand, Old, New));
  return Shadow;
}

/// Records which iteration last set the total \p Leader and its companions.
void BodyBuilder::addSelection(size_t Leader) {
  const Recurrence &R = Plan.Totals[Leader].Update;
  Selection Chosen{addTotal({Out.Result.Totals[Leader].Name + "_iteration",
                             B.getInt64Ty(), Merge::Selected}),
                   {unsigned(Leader)}};
  // A companion is always updated by a choice. An integer key may not be.
  const Recurrence *Traced = &R;
  for (auto [Index, Other] : enumerate(Plan.Totals))
    if (Other.Update.Kind == Recurrence::Companion &&
        Other.Update.Key == R.Value.Current) {
      Chosen.Members.push_back(Index);
      Traced = &Other.Update;
    }
  if (R.Kind == Recurrence::Extreme) {
    Chosen.Key = Leader;
    Chosen.Wins = R.Predicate;
  }
  Out.Result.Selections.push_back(Chosen);

  const Loop &Innermost = *Plan.Grid.back().L;
  B.SetInsertPoint(copyOf(Innermost.getHeader())->getFirstNonPHIIt());
  Value *Iteration = counterOf(*Plan.Grid.front().L);
  for (auto [Axis, Along] : drop_begin(zip(Out.Result.Axes, Plan.Grid))) {
    Value *Count = Axis.Count
                       ? B.CreateSExt(Context.Parameters.values()[*Axis.Count],
                                      B.getInt64Ty())
                       : B.getInt64(Axis.FixedCount);
    Iteration =
        B.CreateNSWAdd(B.CreateNSWMul(Iteration, Count), counterOf(*Along.L));
  }
  Value *Home = Out.Own.back().get();
  Value *Position =
      tracePosition(*Traced, Traced->Value.Next,
                    B.CreateLoad(B.getInt64Ty(), Home), Iteration);
  B.SetInsertPoint(copyOf(Innermost.getLoopLatch())->getTerminator());
  B.CreateStore(Position, Home);
}

/// Records whether the extreme \p R is ever compared with a new NaN.
void BodyBuilder::watchForNaN(const Recurrence &R) {
  std::optional<unsigned> &Flag = Out.Result.MetNaN;
  if (!Flag)
    Flag = addTotal({"met_nan", B.getInt1Ty(), Merge::Or});
  Value *Home = Out.Own[Plan.Grid.size() + *Flag].get();
  B.SetInsertPoint(copyOf(R.Comparison));
  Value *New = copyOf(R.Comparison)
                   ->getOperand(R.Comparison->getOperand(0) == R.Value.Current);
  B.CreateStore(
      B.CreateOr(B.CreateLoad(B.getInt1Ty(), Home), B.CreateFCmpUNE(New, New)),
      Home);
}

void BodyBuilder::keepTotals() {
  for (const PlannedTotal &T : Plan.Totals) {
    const Carried &Values = T.Update.Value;
    std::string Name =
        Context.Names.describe(Values.Current ? *Values.Current : *Values.Next);
    if (Name.empty())
      Name = "total";
    addTotal({Name, Values.Next->getType(), T.rule(),
              Context.Parameters.get(T.Initial, Name)});
  }
  for (auto [Index, T] : enumerate(Plan.Totals))
    if (T.rule() == Merge::Selected && T.Update.Kind != Recurrence::Companion)
      addSelection(Index);
  for (const PlannedTotal &T : Plan.Totals)
    if (T.Update.IsResetByNaN)
      watchForNaN(T.Update);

  const Loop &Innermost = *Plan.Grid.back().L;
  for (auto [T, Home] :
       zip(Plan.Totals, drop_begin(Out.Own, Plan.Grid.size()))) {
    const Carried &Values = T.Update.Value;
    // A part of a sum may overflow where the source's running sum does not.
    if (T.Update.Kind == Recurrence::Reduction)
      for (Instruction *Link : T.Update.Chain)
        if (Link->getType()->isIntegerTy())
          copyOf(Link)->dropPoisonGeneratingFlags();
    B.SetInsertPoint(copyOf(Innermost.getLoopLatch())->getTerminator());
    B.CreateStore(copyOf(Values.Next), Home.get());
    if (!Values.Current)
      continue;
    copyOf(Values.Next)->setName("");
    B.SetInsertPoint(copyOf(Innermost.getHeader())->getFirstNonPHIIt());
    Instruction *Phi = copyOf(Values.Current);
    Phi->replaceAllUsesWith(B.CreateLoad(Phi->getType(), Home.get()));
    Phi->eraseFromParent();
    for (PHINode *Carrier : T.Carriers)
      if (Plan.Part.contains(Carrier)) {
        PHINode *Copy = copyOf(Carrier);
        Copy->replaceAllUsesWith(PoisonValue::get(Copy->getType()));
        Copy->eraseFromParent();
      }
  }
}

/// A kernel that only checks indices leaves the telling to the next.
void BodyBuilder::giveUpAtBailouts() {
  if (Context.Plan.Bailouts.empty())
    return;
  BasicBlock *Exit = copyOf(Root.getExitBlock());
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Body, Exit));
  BasicBlock *GiveUp = B.GetInsertBlock();
  if (!Plan.Claimed) {
    Out.Result.GaveUp = addTotal({"gave_up", B.getInt1Ty(), Merge::Or});
    B.CreateStore(B.getTrue(), Out.Own.back().get());
  }
  B.CreateBr(Exit);
  for (Instruction *Bailout : Context.Plan.Bailouts) {
    Instruction *Mark = copyOf(Bailout);
    BasicBlock *Before = Mark->getParent();
    BasicBlock *After = Before->splitBasicBlock(Mark);
    ReplaceInstWithInst(Before->getTerminator(),
                        BranchInst::Create(After, GiveUp, Mark->getOperand(0)));
    Mark->eraseFromParent();
  }
}

/// The host's value of the scan \p R before the loop.
Value *BodyBuilder::getInitial(const Recurrence &R) {
  BasicBlock *Preheader = Root.getLoopPreheader();
  if (auto *Phi = dyn_cast<PHINode>(R.Value.Current))
    return Phi->getIncomingValueForBlock(Preheader);
  const Access &Load = *Nest.accessOf(*R.Value.Current);
  IRBuilder<> Host(Preheader->getTerminator());
  Value *First = Host.CreatePtrAdd(
      Context.Invariants.getInvariant(Nest.symbols()[Load.Base].V),
      Context.Invariants.expand(
          Load.Offset.substitute(Nest.symbols().counterOf(Root), 0), Host));
  return Host.CreateAlignedLoad(Load.I->getType(), First,
                                getLoadStoreAlignment(Load.I));
}

void BodyBuilder::keepScans() {
  if (Plan.Scans.all().empty())
    return;
  Scan &Shape = Out.Result.Shapes.AsScan.emplace();
  for (const Recurrence &R : Plan.Scans.all()) {
    Instruction *Current = copyOf(R.Value.Current);
    std::string Name = Context.Names.variableOf(*R.Value.Current);
    if (Name.empty())
      Name = "sum";
    Shape.Sums.push_back({Name, Current->getType(), getMergeRule(R.Operation),
                          Context.Parameters.get(getInitial(R), Name)});
    Value *Home = addArgument(B.getPtrTy());
    B.SetInsertPoint(copyOf(Root.getLoopLatch())->getTerminator());
    B.CreateStore(copyOf(R.Value.Next), Home);
    copyOf(R.Value.Next)->setName("");
    B.SetInsertPoint(copyOf(Root.getHeader())->getFirstNonPHIIt());
    Current->replaceAllUsesWith(B.CreateLoad(Current->getType(), Home));
    Current->eraseFromParent();
  }
}
