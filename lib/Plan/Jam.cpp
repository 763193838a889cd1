// Builds the nest of a JamPlan:
//
//   preheader -------------------------------.  a check fails, or too few rows
//       |                                    |
//   rows:    each copy's blocks before  <-.  |
//   columns: each copy's inner body       |  |
//            each copy's blocks after ----'  v
//       |                               the original nest, from the first
//   rows.done ------------------------> row that is left
//       |                                    |
//      exit <--------------------------------'

#include "vmcc/Plan/Jam.h"

#include "vmcc/Plan/Expander.h"
#include "vmcc/Plan/LoopMarks.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;

namespace {

class Jammer {
public:
  Jammer(const JamPlan &Plan, Expander &Expand)
      : Plan(Plan), Nest(Plan.Nest), Root(Nest.root()), Inner(Plan.inner()),
        Preheader(*Root.getLoopPreheader()), Expand(Expand),
        B(Preheader.getTerminator()), Values(Plan.Copies) {}
  void run();

private:
  Value *expand(const Polynomial &Form, Type *Ty, unsigned Copy);
  Value *get(Value *V, unsigned Copy);
  void copy(Instruction &I, unsigned Copy);
  void copyBlocks(ArrayRef<BasicBlock *> Blocks, BasicBlock *From);
  PHINode *openLoop(const Twine &Name);
  void closeLoop(PHINode &Counter, unsigned Step, Value *End,
                 const Loop &Original, StringRef Attribute);
  void emitInnerLoop();
  void resumeOriginal(BasicBlock &Rest, Value *Done);

  const JamPlan &Plan;
  const NestModel &Nest;
  Loop &Root;
  Loop &Inner;
  BasicBlock &Preheader;
  Expander &Expand;
  IRBuilder<> B;
  /// The iterations that the first copy has reached.
  Value *Row = nullptr;
  Value *Column = nullptr;
  /// For each copy. A store stands for the value that it stores.
  SmallVector<DenseMap<Value *, Value *>> Values;
  DenseMap<Value *, Polynomial> Inductions;
};

} // namespace

Value *Jammer::expand(const Polynomial &Form, Type *Ty, unsigned Copy) {
  SymbolID OfRoot = Nest.symbols().counterOf(Root);
  return Expand.expandAs(Form, Ty, B, [&](SymbolID S) {
    return S == OfRoot ? B.CreateNSWAdd(Row, B.getInt64(Copy)) : Column;
  });
}

Value *Jammer::get(Value *V, unsigned Copy) {
  Value *Known = Values[Copy].lookup(V);
  return Known ? Known : Expand.getInvariant(V);
}

void Jammer::copy(Instruction &I, unsigned Copy) {
  if (I.isTerminator() || isAnnotation(I) || Values[Copy].contains(&I) ||
      Nest.space().invariantLoads().contains(&I))
    return;
  const Access *A = Nest.accessOf(I);
  if (auto Source = Plan.Reused.find({A, Copy}); Source != Plan.Reused.end()) {
    Value *Held = get(Source->second.first->I, Source->second.second);
    Values[Copy][&I] = Held;
    return;
  }
  if (A && A->IsWrite) {
    Value *Stored = get(I.getOperand(0), Copy);
    Values[Copy][&I] = Stored;
    if (Plan.Overwritten.contains({A, Copy}))
      return;
  }

  B.SetCurrentDebugLocation(I.getDebugLoc());
  Instruction *New = I.clone();
  for (Use &Operand : New->operands())
    Operand = get(Operand, Copy);
  if (A)
    New->setOperand(A->IsWrite, expand(A->address(), B.getPtrTy(), Copy));
  // A `restrict` scope may last for only one iteration.
  New->setMetadata(LLVMContext::MD_alias_scope, nullptr);
  New->setMetadata(LLVMContext::MD_noalias, nullptr);
  Values[Copy].try_emplace(&I, B.Insert(New, I.getName()));
}

/// \p Blocks follow one another, and the first follows \p From.
void Jammer::copyBlocks(ArrayRef<BasicBlock *> Blocks, BasicBlock *From) {
  for (unsigned Copy = 0; Copy < Plan.Copies; ++Copy)
    for (auto [Index, BB] : enumerate(Blocks))
      for (Instruction &I : *BB) {
        auto *Phi = dyn_cast<PHINode>(&I);
        if (!Phi) {
          copy(I, Copy);
          continue;
        }
        Value *New = BB == Root.getHeader()
                         ? expand(Inductions.at(Phi), Phi->getType(), Copy)
                         : get(Phi->getIncomingValueForBlock(
                                   Index ? Blocks[Index - 1] : From),
                               Copy);
        Values[Copy][Phi] = New;
      }
}

PHINode *Jammer::openLoop(const Twine &Name) {
  BasicBlock *Before = B.GetInsertBlock();
  auto *Header = BasicBlock::Create(B.getContext(), Name, Before->getParent(),
                                    Root.getHeader());
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Counter = B.CreatePHI(B.getInt64Ty(), 2);
  Counter->addIncoming(B.getInt64(0), Before);
  return Counter;
}

/// The new loop stands for \p Original in the report.
void Jammer::closeLoop(PHINode &Counter, unsigned Step, Value *End,
                       const Loop &Original, StringRef Attribute) {
  BasicBlock *Latch = B.GetInsertBlock();
  B.SetCurrentDebugLocation(Original.getStartLoc());
  Value *Next = B.CreateNSWAdd(&Counter, B.getInt64(Step));
  Counter.addIncoming(Next, Latch);
  auto *After = BasicBlock::Create(B.getContext(),
                                   Counter.getParent()->getName() + ".done",
                                   Latch->getParent(), Root.getHeader());
  markLoop(
      *B.CreateCondBr(B.CreateICmpSLT(Next, End), Counter.getParent(), After),
      Original.getLoopID(), Attribute);
  B.SetInsertPoint(After);
}

void Jammer::emitInnerLoop() {
  for (unsigned Copy = 0; Copy < Plan.Copies; ++Copy)
    for (const Access &A : Nest.accesses())
      if (Plan.Hoisted.contains(&A))
        copy(*A.I, Copy);
  Value *Count = Expand.expand(*Nest.space().lastIterationOf(Inner) + 1, B);
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *Body = Inner.getHeader();
  PHINode *Counter = openLoop("columns");
  Column = Counter;

  SmallVector<std::tuple<PHINode *, Value *, unsigned>> Carried;
  for (unsigned Copy = 0; Copy < Plan.Copies; ++Copy)
    for (PHINode &Phi : Body->phis()) {
      PHINode *New = B.CreatePHI(Phi.getType(), 2, Phi.getName());
      New->addIncoming(
          get(Phi.getIncomingValueForBlock(Inner.getLoopPreheader()), Copy),
          Before);
      Values[Copy][&Phi] = New;
      Carried.emplace_back(New, Phi.getIncomingValueForBlock(Body), Copy);
    }
  for (unsigned Copy = 0; Copy < Plan.Copies; ++Copy)
    for (Instruction &I : *Body)
      copy(I, Copy);
  for (auto [Phi, Next, Copy] : Carried)
    Phi->addIncoming(get(Next, Copy), B.GetInsertBlock());
  // What dependences it carries lead from one copy to a later one.
  closeLoop(*Counter, 1, Count, Inner, loop_attribute::IVDep);
}

/// Has the original nest start at \p Rest, with \p Done rows behind it.
void Jammer::resumeOriginal(BasicBlock &Rest, Value *Done) {
  B.SetInsertPoint(&Rest);
  Row = Done;
  Root.getHeader()->replacePhiUsesWith(&Preheader, &Rest);
  for (PHINode &Phi : Root.getHeader()->phis())
    Phi.setIncomingValueForBlock(&Rest,
                                 expand(Inductions.at(&Phi), Phi.getType(), 0));
  B.CreateBr(Root.getHeader());
}

void Jammer::run() {
  for (PHINode &Phi : Root.getHeader()->phis())
    if (std::optional<Induction> IV = Nest.space().inductionOf(Phi))
      Inductions[&Phi] = IV->Form;

  Instruction *Entry = Preheader.getTerminator();
  B.SetCurrentDebugLocation(Root.getStartLoc());
  Value *Count = Expand.expand(*Nest.space().lastIterationOf(Root) + 1, B);
  Value *Jammed = B.CreateAnd(Count, -int64_t(Plan.Copies), "jammed");
  Value *Passes = B.CreateICmpSGT(Jammed, B.getInt64(0));
  for (auto [Condition, Holds] : Plan.Guards)
    Passes =
        B.CreateLogicalAnd(Passes, Holds ? Condition : B.CreateNot(Condition));
  Passes = B.CreateLogicalAnd(Passes, Plan.Checks.emit(B, Expand));

  auto CreateBlock = [&](const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, Preheader.getParent(),
                              Root.getHeader());
  };
  BasicBlock *Setup = CreateBlock("jam");
  B.SetInsertPoint(Setup);
  PHINode *Rows = openLoop("rows");
  Row = Rows;
  copyBlocks(Plan.Before, nullptr);
  emitInnerLoop();
  copyBlocks(Plan.After, Inner.getHeader());
  closeLoop(*Rows, Plan.Copies, Jammed, Root, loop_attribute::NoVector);

  BasicBlock *Rest = CreateBlock("jam.rest");
  B.CreateCondBr(B.CreateICmpEQ(Jammed, Count), Root.getExitBlock(), Rest);
  PHINode *Done = PHINode::Create(B.getInt64Ty(), 2, "done", Rest);
  Done->addIncoming(Jammed, B.GetInsertBlock());
  Done->addIncoming(B.getInt64(0), &Preheader);
  resumeOriginal(*Rest, Done);

  B.SetInsertPoint(Entry);
  B.CreateCondBr(Passes, Setup, Rest);
  Entry->eraseFromParent();
}

void vmcc::jam(const JamPlan &Plan, Expander &Invariants) {
  assert(isPowerOf2_32(Plan.Copies) && "the count is split by a mask");
  Jammer(Plan, Invariants).run();
}
