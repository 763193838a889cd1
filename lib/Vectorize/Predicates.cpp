// If-conversion. A predicate keeps its uniform part apart from its mask, so a
// condition that all lanes share costs a scalar branch and no vector work.

#include "BodyEmitter.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace vmcc;

Value *BodyEmitter::flatten(Predicate P) {
  Value *Lanes = B.both(P.Uniform, P.Mask);
  return Lanes ? Lanes : B.getTrue();
}

Value *BodyEmitter::lanesIn(BasicBlock &BB) { return flatten(predicateOf(BB)); }

Value *BodyEmitter::lanesTaking(BasicBlock &BB, BasicBlock &To) {
  return flatten(predicateOfEdge(BB, To));
}

Value *BodyEmitter::conditionOfEdge(BasicBlock &From, BasicBlock &To) {
  // The strip has been cut short of any lane that leaves the root.
  if (all_of(successors(&From), [&](BasicBlock *Other) {
        return Other == &To ||
               (Plan.root().contains(&To) && !Plan.root().contains(Other));
      }))
    return nullptr;

  Instruction *Terminator = From.getTerminator();
  Value *Tested = get(getBranchCondition(*Terminator));
  auto *Switch = dyn_cast<SwitchInst>(Terminator);
  if (!Switch)
    return Terminator->getSuccessor(0) == &To ? Tested : B.CreateNot(Tested);

  bool IsDefault = Switch->getDefaultDest() == &To;
  Value *Matches = nullptr;
  for (auto Case : Switch->cases())
    if ((Case.getCaseSuccessor() == &To) != IsDefault) {
      Value *Equal = B.compare(CmpInst::ICMP_EQ, Tested, Case.getCaseValue());
      Matches = Matches ? B.CreateOr(Matches, Equal) : Equal;
    }
  return IsDefault ? B.CreateNot(Matches) : Matches;
}

Predicate BodyEmitter::predicateOfEdge(BasicBlock &From, BasicBlock &To) {
  Predicate P = predicateOf(From);
  if (Value *Condition = conditionOfEdge(From, To)) {
    Value *&Part = B.isVector(Condition) ? P.Mask : P.Uniform;
    Part = B.both(Part, Condition);
  }
  return P;
}

static BasicBlock *getDominator(BasicBlock &BB, const StripPlan &Plan) {
  return Plan.Nest.analyses().DT.getNode(&BB)->getIDom()->getBlock();
}

Predicate BodyEmitter::join(BasicBlock &BB) {
  SmallVector<Predicate> Edges;
  for (BasicBlock *From :
       SmallSetVector<BasicBlock *, 4>(pred_begin(&BB), pred_end(&BB)))
    Edges.push_back(predicateOfEdge(*From, BB));
  bool ShareMask = all_of(
      Edges, [&](const Predicate &P) { return P.Mask == Edges.front().Mask; });
  if (Edges.size() == 1)
    return Edges.front();

  Value *Any = nullptr;
  for (Predicate P : Edges) {
    Value *Lanes = flatten(ShareMask ? Predicate{P.Uniform} : P);
    Any = Any ? B.binary(Instruction::Or, Any, Lanes) : Lanes;
  }
  if (ShareMask)
    return {Any, Edges.front().Mask};
  return {nullptr, Any};
}

Predicate BodyEmitter::predicateOf(BasicBlock &BB) {
  if (auto Known = Predicates.find(&BB); Known != Predicates.end())
    return Known->second;
  BasicBlock *Twin = Plan.Nest.flow().runsWith(BB);
  Predicate P = Twin ? predicateOf(*Twin) : join(BB);
  return Predicates[&BB] = P;
}

bool BodyEmitter::isMerged(Predicate P, Value *Taken, Value *Otherwise) const {
  return Merged.lookup(Taken) == std::pair(P, Otherwise);
}

Value *BodyEmitter::choose(Instruction &Choice, ValueFn Arm) {
  if (auto *Select = dyn_cast<SelectInst>(&Choice)) {
    Value *IfTrue = Arm(Select->getTrueValue());
    Value *IfFalse = Arm(Select->getFalseValue());
    return B.select(get(Select->getCondition()), IfTrue, IfFalse);
  }

  auto &Phi = cast<PHINode>(Choice);
  BasicBlock &BB = *Phi.getParent();
  bool ArrivalVaries = any_of(Plan.Nest.flow().decidersOfArrival(BB),
                              [this](Instruction *I) { return varies(*I); });
  // Starting from the edge that skips an `if` makes the rest masked updates.
  Value *Default = Phi.getIncomingValue(
      std::max(Phi.getBasicBlockIndex(getDominator(BB, Plan)), 0));
  Value *Result = Arm(Default);
  for (auto [From, Incoming] : zip(Phi.blocks(), Phi.incoming_values())) {
    if (Incoming == Default)
      continue;
    Predicate P = predicateOfEdge(*From, BB);
    Value *Taken = Arm(Incoming);
    if (isMerged(P, Taken, Result))
      P = {};
    if (P.Mask && ArrivalVaries)
      Taken = B.select(P.Mask, Taken, Result);
    Result = P.Uniform ? B.select(P.Uniform, Taken, Result) : Taken;
  }
  return Result;
}

SmallVector<Value *>
BodyEmitter::emitIf(Value *Condition,
                    function_ref<SmallVector<Value *>()> Body) {
  if (!Condition)
    return Body();
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *After = B.createBlock("if.done");
  BasicBlock *Then = B.createBlock("if.taken");
  B.CreateCondBr(Condition, Then, After);
  B.SetInsertPoint(Then);
  SmallVector<Value *> Results = Body();
  Then = B.GetInsertBlock();
  B.CreateBr(After);

  B.SetInsertPoint(After);
  for (Value *&Result : Results) {
    Type *Ty = Result->getType();
    if (Ty->isVoidTy())
      continue;
    PHINode *Either = B.CreatePHI(Ty, 2);
    Either->addIncoming(Result, Then);
    // A mask must be clear: it says which lanes took a way out of a loop.
    Either->addIncoming(Ty->isIntOrIntVectorTy(1) ? Constant::getNullValue(Ty)
                                                  : PoisonValue::get(Ty),
                        Before);
    Result = Either;
  }
  return Results;
}
