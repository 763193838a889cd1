// Turns each loop of a kernel's grid into the one iteration that a counter
// names.

#include "BodyBuilder.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// The number of iterations as the source has it: `n`, not its extension.
static Value *stripExtension(Value *Count) {
  Value *V = Count;
  if (auto *Frozen = dyn_cast<FreezeInst>(V))
    V = Frozen->getOperand(0);
  auto *Extension = dyn_cast<SExtInst>(V);
  return Extension && Extension->getSrcTy()->isIntegerTy(32)
             ? Extension->getOperand(0)
             : V;
}

void BodyBuilder::addAxes() {
  for (const GridLoop &Axis : Plan.Grid) {
    std::string Name;
    for (PHINode &Phi : Axis.L->getHeader()->phis())
      if (Nest.space().inductionOf(Phi))
        Name = Context.Names.variableOf(Phi) + "_";
    Counters[Axis.L] = addArgument(B.getInt64Ty());
    Value *Count = stripExtension(Context.Extents.emitCount(*Axis.L));
    offload::Axis &Along = Out.Result.Axes.emplace_back(Axis.Dimension);
    if (DebugLoc Start = Axis.L->getStartLoc())
      Along.Line = Start.getLine();
    if (auto *Fixed = dyn_cast<ConstantInt>(Count))
      Along.FixedCount = Fixed->getSExtValue();
    else
      Along.Count = Context.Parameters.get(Count, Name + "count");
  }
  if (DebugLoc Start = Plan.Grid.back().L->getStartLoc())
    Out.Result.Line = Start.getLine();
}

/// A serial loop gets a counter on first use.
Value *BodyBuilder::counterOf(const Loop &L) {
  Value *&Counter = Counters[&L];
  if (Counter)
    return Counter;
  IRBuilder<> Local(&copyOf(L.getHeader())->front());
  PHINode *Phi = Local.CreatePHI(B.getInt64Ty(), 2, "step");
  BasicBlock *Latch = copyOf(L.getLoopLatch());
  Local.SetInsertPoint(Latch->getTerminator());
  Phi->addIncoming(B.getInt64(0), copyOf(L.getLoopPreheader()));
  Phi->addIncoming(Local.CreateNSWAdd(Phi, B.getInt64(1)), Latch);
  return Counter = Phi;
}

Value *BodyBuilder::expand(const Polynomial &P) {
  return Context.Invariants.expand(
      P, B, [&](SymbolID S) { return counterOf(*Nest.symbols()[S].L); });
}

/// After replaceInductions: gives \p Variable a plainer form of its value.
void BodyBuilder::setVariable(PHINode &Variable, Value *Wide) {
  auto *Old = cast<Instruction>(copyOf<Value>(&Variable));
  B.SetInsertPoint(Old);
  Value *New = B.CreateTrunc(Wide, Old->getType());
  New->setName(Old->getName());
  Old->replaceAllUsesWith(New);
}

void BodyBuilder::replaceInductions(const Loop &L) {
  BasicBlock *Header = copyOf(L.getHeader());
  for (PHINode &Original : L.getHeader()->phis()) {
    std::optional<Induction> Steps = Nest.space().inductionOf(Original);
    if (!Steps || !Plan.Part.contains(&Original))
      continue;
    PHINode *Phi = copyOf(&Original);
    Value *Start = Phi->getIncomingValueForBlock(copyOf(L.getLoopPreheader()));
    // The body may use `i + 1`, but not as the next `i`.
    if (Value *Next = Phi->getIncomingValueForBlock(copyOf(L.getLoopLatch()));
        isa<BinaryOperator, GetElementPtrInst>(Next))
      Next->setName("");
    B.SetInsertPoint(Header->getFirstNonPHIIt());
    Value *Travel = counterOf(L);
    if (Steps->Step != 1 && Steps->Step != -1)
      Travel = B.CreateMul(Travel, Context.Invariants.expand(Steps->Step, B),
                           "", false, /*HasNSW=*/Phi->getType()->isPointerTy());

    Value *Current = nullptr;
    if (Phi->getType()->isPointerTy()) {
      Current = B.CreatePtrAdd(Start, Steps->Step == -1 ? B.CreateNeg(Travel)
                                                        : Travel);
    } else {
      // In 64 bits, a narrower variable cannot overflow.
      bool IsNarrow = Phi->getType() != B.getInt64Ty();
      Start = B.CreateSExt(Start, B.getInt64Ty());
      if (Steps->Step == -1)
        Travel = B.CreateSub(Start, Travel, "", false, IsNarrow);
      else if (Start != B.getInt64(0))
        Travel = B.CreateAdd(Start, Travel, "", false, IsNarrow);
      Current = B.CreateTrunc(Travel, Phi->getType());
    }
    if (isa<Instruction>(Current))
      Current->takeName(Phi);
    else
      Current->setName(std::string(Phi->getName()));
    Phi->replaceAllUsesWith(Current);
    Phi->eraseFromParent();
  }
}

/// For a loop whose start moves with outer loops while its end stays, as in
/// `for (j = i; j < n; j++)`: makes its axis follow the variable and not the
/// counter, so that a column of the grid is a column of the data.
bool BodyBuilder::pickIterationByVariable(const Loop &L) {
  const SymbolTable &Symbols = Nest.symbols();
  const LoopBound &Bound = *Nest.space().boundOf(L);
  if (Symbols.isInvariant(Bound.Span) || Bound.Last != Bound.Span)
    return false;
  // Dependences stay within a value of the counter. If a serial loop moved the
  // start, that would pass from thread to thread.
  if (Bound.Span.mentions([&](SymbolID S) {
        return !Symbols[S].IsInvariant &&
               none_of(Plan.Grid, [&](GridLoop Axis) {
                 return Symbols.counterOf(*Axis.L) == S;
               });
      }))
    return false;
  for (PHINode &Variable : L.getHeader()->phis()) {
    std::optional<Induction> Steps = Nest.space().inductionOf(Variable);
    if (!Steps || Steps->Step != 1 || !Variable.getType()->isIntegerTy() ||
        !Plan.Part.contains(&Variable) ||
        !Symbols.isInvariant(Steps->Start + Bound.Span))
      continue;
    std::optional<Extremes> Starts = Nest.space().extremesOf(Steps->Start);
    if (!Starts || Starts->Lows.size() != 1)
      continue;

    Instruction *Enter = copyOf(L.getLoopPreheader())->getTerminator();
    B.SetInsertPoint(Enter);
    const Polynomial &Least = Starts->Lows.front();
    Value *Along = counterOf(L), *Skipped = expand(Steps->Start - Least);
    bool IsNarrow = Variable.getType() != B.getInt64Ty();
    Value *Current = B.CreateAdd(Along, expand(Least), "", false, IsNarrow);
    Counters[&L] = B.CreateNSWSub(Along, Skipped);
    B.CreateCondBr(B.CreateICmpSGE(Along, Skipped), copyOf(L.getHeader()),
                   copyOf(L.getExitBlock()));
    Enter->eraseFromParent();
    replaceInductions(L);
    setVariable(Variable, Current);
    return true;
  }
  return false;
}

/// The grid is a box around a loop whose length depends on outer loops.
void BodyBuilder::skipExtraIterations(const Loop &L) {
  const LoopBound &Bound = *Nest.space().boundOf(L);
  if (Nest.symbols().isInvariant(Bound.Span))
    return;
  Instruction *Enter = copyOf(L.getLoopPreheader())->getTerminator();
  B.SetInsertPoint(Enter);
  Value *Span = expand(Bound.Span);
  if (!Bound.IsGuarded)
    Span = B.CreateBinaryIntrinsic(Intrinsic::smax, Span, B.getInt64(0));
  Value *Travel = counterOf(L);
  if (Bound.Step != 1)
    Travel = B.CreateNSWMul(Travel, B.getInt64(Bound.Step));
  B.CreateCondBr(B.CreateICmpSLE(Travel, Span), copyOf(L.getHeader()),
                 copyOf(L.getExitBlock()));
  Enter->eraseFromParent();
}

/// A thread has an iteration of \p L only if the loop's guard holds.
void BodyBuilder::dropGuard(const Loop &L) {
  BasicBlock *Before = L.getLoopPreheader()->getSinglePredecessor();
  if (&L == &Root || !Before ||
      !isGuardOf(*Before->getTerminator(), L, Nest.space()) ||
      Nest.space().boundOf(L)->Last != Nest.space().boundOf(L)->Span)
    return;
  auto *Guard = cast<BranchInst>(copyOf(Before)->getTerminator());
  if (Guard->isConditional())
    Guard->setCondition(
        B.getInt1(Guard->getSuccessor(0) == copyOf(L.getLoopPreheader())));
}

void BodyBuilder::removeGridLoops() {
  for (const GridLoop &Axis : Plan.Grid) {
    if (!pickIterationByVariable(*Axis.L)) {
      replaceInductions(*Axis.L);
      skipExtraIterations(*Axis.L);
    }
    dropGuard(*Axis.L);
    ReplaceInstWithInst(copyOf(Axis.L->getLoopLatch())->getTerminator(),
                        BranchInst::Create(copyOf(Axis.L->getExitBlock())));
  }
}

/// Inner loops may have lost their own guards to those of the grid's loops.
void BodyBuilder::assumeCounts() {
  B.SetInsertPoint(Body->getEntryBlock().getTerminator());
  for (const Axis &Along : Out.Result.Axes)
    if (Along.Count) {
      Value *Count = Context.Parameters.values()[*Along.Count];
      B.CreateAssumption(
          B.CreateICmpSGT(Count, Constant::getNullValue(Count->getType())));
    }
}
