// Turns a reducible control-flow graph into structured statements, after
// Ramsey's "Beyond Relooper": a block is written inside its dominator, at the
// branch to it if there is one such branch, and after the dominator's own code
// if there are several. What leaves a loop is written after the loop. A branch
// that is neither a fall-through nor a `break` becomes a forward `goto`.

#include "Body.h"

#include "CountedLoop.h"
#include "Tiles.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::cuda;

namespace {

class Structurer {
public:
  Structurer(Function &F, FunctionAnalysisManager &FAM, Scope &Around);
  Block build();
  ValuePrinter &values() { return *Values; }

private:
  /// Where control goes without a `goto`. Null is the end of the function.
  struct Context {
    const BasicBlock *Next = nullptr;
    const Loop *Innermost = nullptr;
    const BasicBlock *AfterLoop = nullptr;
    /// Whether the loop's statement, and not its latch, has the exit test.
    bool TestsItself = false;
  };
  using Blocks = SmallVector<const BasicBlock *, 2>;

  void place(const BasicBlock &BB);
  Statement make(const Value &Source, Statement::KindType Kind,
                 Expression Value, Variable Target = nullptr);
  Block copiesOn(const BasicBlock &From, const BasicBlock &To,
                 const PHINode *Skipped = nullptr);
  void addSequence(Block &Out, const Blocks &Later, Context Around,
                   function_ref<void(Context)> AddFirst);
  void addTree(Block &Out, const BasicBlock &BB, Context Around);
  void addLoop(Block &Out, const Loop &L, Context Around);
  Statement makeFor(Block &Out, const CountedLoop &Counted);
  void addBlock(Block &Out, const BasicBlock &BB, Context Around);
  void addJump(Block &Out, const BasicBlock *To, Context Around);
  void addEdge(Block &Out, const BasicBlock &From, const BasicBlock &To,
               Context Around);
  void addSwitch(Block &Out, const SwitchInst &Switch,
                 ArrayRef<const BasicBlock *> Targets, Context Around);
  void addTerminator(Block &Out, const Instruction &End, Context Around);

  Function &F;
  Scope &Names;
  LoopInfo &LI;
  DominatorTree &DT;
  DenseMap<const Loop *, CountedLoop> CountedLoops;
  SmallPtrSet<const PHINode *, 8> Counters;
  std::optional<Variables> Vars;
  std::optional<ValuePrinter> Values;
  /// The blocks that follow a block's own code, or a loop, in order.
  DenseMap<const BasicBlock *, Blocks> AfterBlock;
  DenseMap<const Loop *, Blocks> AfterLoop;
  SmallPtrSet<const BasicBlock *, 16> IsPlaced;
  DenseMap<const BasicBlock *, std::string> Labels;
};

} // namespace

Structurer::Structurer(Function &F, FunctionAnalysisManager &FAM, Scope &Around)
    : F(F), Names(Around), LI(FAM.getResult<LoopAnalysis>(F)),
      DT(FAM.getResult<DominatorTreeAnalysis>(F)) {
  for (Loop *L : LI.getLoopsInPreorder())
    if (std::optional<CountedLoop> Counted =
            matchCountedLoop(*L, FAM.getResult<ScalarEvolutionAnalysis>(F))) {
      CountedLoops[L] = *Counted;
      Counters.insert(Counted->Counter);
      Counted->Counter->getIncomingValueForBlock(L->getLoopLatch())
          ->setName("");
    }
  Vars.emplace(F, Counters);
  Values.emplace(Around, *Vars);
  ReversePostOrderTraversal<Function *> Order(&F);
  for (const BasicBlock *BB : drop_begin(Order))
    place(*BB);
}

/// Decides where \p BB goes, unless that is at the one branch to it.
void Structurer::place(const BasicBlock &BB) {
  const BasicBlock *Dominator = DT.getNode(&BB)->getIDom()->getBlock();
  const Loop *Left = nullptr;
  for (const Loop *L = LI.getLoopFor(Dominator); L && !L->contains(&BB);
       L = L->getParentLoop())
    Left = L;
  if (Left)
    AfterLoop[Left].push_back(&BB);
  else if (!LI.isLoopHeader(&BB) && !BB.getUniquePredecessor())
    AfterBlock[Dominator].push_back(&BB);
  else
    return;
  IsPlaced.insert(&BB);
}

/// The statement is where \p Source is in the C file.
Statement Structurer::make(const Value &Source, Statement::KindType Kind,
                           Expression Value, Variable Target) {
  Statement S{Kind, std::move(Value), Values->takeReads(), Target};
  if (const auto *I = dyn_cast<Instruction>(&Source))
    S.Origin = I->getDebugLoc();
  return S;
}

/// The assignments that give the phis of \p To their values, as if all at once.
Block Structurer::copiesOn(const BasicBlock &From, const BasicBlock &To,
                           const PHINode *Skipped) {
  Block Pending, Ordered;
  for (const PHINode &Phi : To.phis()) {
    const Value &Incoming = *Phi.getIncomingValueForBlock(&From);
    Variable Target = Vars->variableOf(Phi);
    if (&Phi != Skipped && Vars->variableOf(Incoming) != Target)
      Pending.push_back(make(Incoming, Statement::Assign,
                             Values->printFor(Target, Incoming), Target));
  }
  // A counter's start goes last, where its `for` can take it.
  std::ranges::partition(Pending, [&](const Statement &S) {
    return !Counters.contains(dyn_cast<PHINode>(S.Target));
  });

  Block Delayed;
  while (!Pending.empty()) {
    auto Free = find_if(Pending, [&](const Statement &S) {
      return none_of(Pending, [&](const Statement &Other) {
        return &Other != &S && is_contained(Other.Reads, S.Target);
      });
    });
    if (Free == Pending.end()) {
      // A cycle: keep one new value aside until the old one has been read.
      Free = Pending.begin();
      std::string Aside =
          Names.Names.claim("next_" + Values->nameOf(Free->Target));
      Delayed.push_back({Statement::Assign, {Aside}, {}, Free->Target});
      *Free = {Statement::Plain,
               {Values->declare(Free->Target, Aside) + "; " + Aside + " = " +
                Free->Value.Text},
               Free->Reads};
    }
    Ordered.push_back(std::move(*Free));
    Pending.erase(Free);
  }
  append_range(Ordered, Delayed);
  return Ordered;
}

/// Adds what \p AddFirst does, and then the trees of \p Later.
void Structurer::addSequence(Block &Out, const Blocks &Later, Context Around,
                             function_ref<void(Context)> AddFirst) {
  auto Before = [&](size_t Index) {
    Context Inner = Around;
    if (Index < Later.size())
      Inner.Next = Later[Index];
    return Inner;
  };
  AddFirst(Before(0));
  for (auto [Index, BB] : enumerate(Later)) {
    if (auto Label = Labels.find(BB); Label != Labels.end())
      Out.push_back({Statement::Label, {Label->second}});
    addTree(Out, *BB, Before(Index + 1));
  }
}

void Structurer::addTree(Block &Out, const BasicBlock &BB, Context Around) {
  if (!LI.isLoopHeader(&BB))
    return addBlock(Out, BB, Around);
  const Loop &L = *LI.getLoopFor(&BB);
  addSequence(Out, AfterLoop.lookup(&L), Around,
              [&](Context Inner) { addLoop(Out, L, Inner); });
}

/// Takes the counter's start from the end of \p Out, if it is there.
Statement Structurer::makeFor(Block &Out, const CountedLoop &Counted) {
  const Type &T = *Counted.Counter->getType();
  Expression Counter = Values->print(*Counted.Counter);
  Expression Bound = Values->print(*Counted.Bound);
  Expression Step = Values->print(*Counted.Step);
  Statement For =
      make(*Counted.Counter, Statement::For,
           makeComparison(Counted.Stays, T, Counter, Bound), Counted.Counter);
  For.Step = Step.Literal == 1    ? Counter.Text + "++"
             : Step.Literal == -1 ? Counter.Text + "--"
                                  : Counter.Text + " += " + Step.Text;
  if (Out.empty() || Out.back().Kind != Statement::Assign ||
      Out.back().Target != Counted.Counter)
    return For;
  const Expression &Start = Out.back().Value;
  For.Start = Start.Text;
  For.EntryTests = {makeComparison(Counted.Stays, T, Start, Bound).Text,
                    makeComparison(CmpInst::getSwappedPredicate(Counted.Stays),
                                   T, Bound, Start)
                        .Text};
  if (Counted.Stays == CmpInst::ICMP_ULT && Start.Literal == 0)
    For.EntryTests.push_back(
        makeComparison(CmpInst::ICMP_NE, T, Bound, Start).Text);
  append_range(For.Reads, Out.back().Reads);
  Out.pop_back();
  return For;
}

void Structurer::addLoop(Block &Out, const Loop &L, Context Around) {
  const BasicBlock &Header = *L.getHeader(), &Latch = *L.getLoopLatch();
  const auto *Test = dyn_cast<BranchInst>(Latch.getTerminator());
  const BasicBlock *Exit = L.getExitBlock();
  auto Counted = CountedLoops.find(&L);
  // A `for` steps its counter once more than the code after it expects.
  bool IsCounted = Counted != CountedLoops.end() &&
                   !Vars->isLiveOnEdge(Counted->second.Counter, Latch, *Exit);

  // If the statement has the test, the copies for the next iteration are made
  // after the last one too, and before the test.
  bool TestsItself = Test && L.getExitingBlock() == &Latch;
  Block Copies;
  Statement Whole{Statement::For};
  if (TestsItself) {
    Copies =
        copiesOn(Latch, Header, IsCounted ? Counted->second.Counter : nullptr);
    Whole = make(*Test, Statement::DoWhile,
                 Values->printCondition(*Test->getCondition(),
                                        Test->getSuccessor(0) == &Header));
    TestsItself = none_of(Copies, [&](const Statement &S) {
      return S.Target && (Vars->isLiveOnEdge(S.Target, Latch, *Exit) ||
                          is_contained(Whole.Reads, S.Target));
    });
  }
  if (!TestsItself)
    Whole = {Statement::For};
  else if (IsCounted)
    Whole = makeFor(Out, Counted->second);
  Whole.Origin = Latch.getTerminator()->getDebugLoc();

  addBlock(Whole.Body, Header, {&Header, &L, Around.Next, TestsItself});
  if (TestsItself)
    append_range(Whole.Body, Copies);
  Out.push_back(std::move(Whole));
  if (TestsItself)
    addEdge(Out, Latch, *Exit, Around);
}

void Structurer::addBlock(Block &Out, const BasicBlock &BB, Context Around) {
  for (const Instruction &I : make_range(BB.getFirstNonPHIIt(), --BB.end())) {
    if (isa<StoreInst, AtomicRMWInst>(I))
      Out.push_back(make(I, Statement::Plain, {Values->printEffect(I)}));
    else if (isa<CallInst>(I) && I.getType()->isVoidTy() &&
             !isa<IntrinsicInst>(I))
      Out.push_back(make(I, Statement::Plain, Values->printDefinition(I)));
    else if (!Vars->isFolded(I) && !isa<AllocaInst>(I) && !I.use_empty())
      Out.push_back(make(I, Statement::Assign, Values->printDefinition(I),
                         Vars->variableOf(I)));
  }
  addSequence(Out, AfterBlock.lookup(&BB), Around, [&](Context Inner) {
    addTerminator(Out, *BB.getTerminator(), Inner);
  });
}

void Structurer::addJump(Block &Out, const BasicBlock *To, Context Around) {
  if (To == Around.Next)
    return;
  std::string Text;
  if (Around.Innermost && To == Around.Innermost->getHeader()) {
    Text = "continue";
  } else if (Around.Innermost && To == Around.AfterLoop) {
    Text = "break";
  } else {
    std::string &Label = Labels[To];
    if (Label.empty())
      Label = Names.Names.claim("skip");
    Text = "goto " + Label;
  }
  Out.push_back({Statement::Plain, {Text}});
}

void Structurer::addEdge(Block &Out, const BasicBlock &From,
                         const BasicBlock &To, Context Around) {
  append_range(Out, copiesOn(From, To));
  if (IsPlaced.contains(&To) || DT.dominates(&To, &From))
    addJump(Out, &To, Around);
  else
    addTree(Out, To, Around);
}

/// Tests for each of \p Targets in turn, and then takes the default.
void Structurer::addSwitch(Block &Out, const SwitchInst &Switch,
                           ArrayRef<const BasicBlock *> Targets,
                           Context Around) {
  const BasicBlock &From = *Switch.getParent();
  if (Targets.empty())
    return addEdge(Out, From, *Switch.getDefaultDest(), Around);
  std::optional<Expression> Any;
  for (auto Case : Switch.cases())
    if (Case.getCaseSuccessor() == Targets.front()) {
      Expression Test =
          makeComparison(CmpInst::ICMP_EQ, *Switch.getCondition()->getType(),
                         Values->print(*Switch.getCondition()),
                         Values->print(*Case.getCaseValue()));
      Any = Any ? makeBinary(*Any, "||", Test) : Test;
    }
  Statement If = make(Switch, Statement::If, *Any);
  addEdge(If.Body, From, *Targets.front(), Around);
  addSwitch(If.Else, Switch, Targets.drop_front(), Around);
  Out.push_back(std::move(If));
}

static bool endsWithJump(const Block &Statements) {
  StringRef Last =
      Statements.empty() ? "" : Statements.back().Value.Text.c_str();
  return Last == "break" || Last == "continue";
}

void Structurer::addTerminator(Block &Out, const Instruction &End,
                               Context Around) {
  const BasicBlock &From = *End.getParent();
  // Only the end of the loop's body can be the latch.
  if (Around.TestsItself && &From == Around.Innermost->getLoopLatch()) {
    assert(Around.Next == Around.Innermost->getHeader());
    return;
  }
  if (const auto *Switch = dyn_cast<SwitchInst>(&End)) {
    SetVector<const BasicBlock *> Targets(from_range, successors(&From));
    Targets.remove(Switch->getDefaultDest());
    return addSwitch(Out, *Switch, Targets.getArrayRef(), Around);
  }
  const auto *Branch = dyn_cast<BranchInst>(&End);
  if (!Branch && End.getNumOperands())
    return Out.push_back(
        make(End, Statement::Plain,
             {"return " + Values->print(*End.getOperand(0)).Text}));
  if (!Branch)
    return addJump(Out, nullptr, Around);
  if (const BasicBlock *Only = From.getUniqueSuccessor())
    return addEdge(Out, From, *Only, Around);

  Block Arms[2];
  for (unsigned Arm : {0, 1})
    addEdge(Arms[Arm], From, *Branch->getSuccessor(Arm), Around);
  bool Flips =
      Arms[0].empty() || (endsWithJump(Arms[1]) && !endsWithJump(Arms[0]));
  Statement If = make(End, Statement::If,
                      Values->printCondition(*Branch->getCondition(), !Flips));
  If.Body = std::move(Arms[Flips]);
  if (!endsWithJump(If.Body)) {
    If.Else = std::move(Arms[!Flips]);
    return appendIf(Out, std::move(If));
  }
  Out.push_back(std::move(If));
  append_range(Out, Arms[!Flips]);
}

Block Structurer::build() {
  Block Body;
  addTree(Body, F.getEntryBlock(), {});
  if (auto End = Labels.find(nullptr); End != Labels.end())
    Body.push_back({Statement::Label, {End->second}});
  return Body;
}

void cuda::printBody(Function &F, FunctionAnalysisManager &FAM, Scope &Around,
                     raw_ostream &OS) {
  Structurer Builder(F, FAM, Around);
  printBlock(Builder.build(), Builder.values(), OS);
}

std::optional<std::string> cuda::printTiledBody(Function &F,
                                                FunctionAnalysisManager &FAM,
                                                Scope &Around,
                                                StringRef Coordinates) {
  Structurer Builder(F, FAM, Around);
  Block Body = Builder.build();
  if (!tileStatements(Body, Coordinates, Builder.values(), Around.Names))
    return std::nullopt;
  std::string Text;
  raw_string_ostream OS(Text);
  printBlock(Body, Builder.values(), OS);
  return Text;
}
