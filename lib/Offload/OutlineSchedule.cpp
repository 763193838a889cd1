// Builds the kernels of a reordered nest, and the launcher's steps. Each is a
// frame of isl's loops and conditions. A kernel's frame is then filled with
// instances of statements (OutlineStatement.cpp).

#include "OutlineSchedule.h"

#include "ASTEmitter.h"
#include "OutlineStatement.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

namespace {
/// A function in the making, with an emitter that stands at its end.
class Frame : protected BodyBuilder {
protected:
  Frame(const OutlineContext &Context, const KernelPlan &Nothing, Draft &Out);
  /// Ends the function, and turns the host's values in it into parameters.
  void close();

  const Schedule &Order;
  /// For what is computed once.
  IRBuilder<> Entry;
  /// The names that are not the nest's parameters.
  DenseMap<isl_id *, Value *> Variables;
  ASTEmitter Emitter;
};

class ThreadBuilder : Frame {
public:
  ThreadBuilder(const KernelContext &Around, const KernelPlan &Nothing,
                Draft &Out)
      : Frame(Around.Nest, Nothing, Out), Around(Around) {}

  void build();

private:
  Value *addLocal(StringRef Name);
  void addAxis(const Dimension &Along, char Name);
  void insert(const Statement &S, ArrayRef<Value *> Coordinates,
              Instruction &Before);

  const KernelContext &Around;
};

class StepsBuilder : Frame {
public:
  StepsBuilder(const OutlineContext &Context, const KernelPlan &Nothing,
               std::vector<Draft> &Kernels, Draft &Out)
      : Frame(Context, Nothing, Out), Kernels(Kernels) {}

  void build();

private:
  std::string nameVariable(const Dimension &Step) const;
  void emitLaunch(unsigned Index);
  void emitSteps(ArrayRef<LauncherStep> Steps);

  std::vector<Draft> &Kernels;
  /// The variables of the loops around the place that is being emitted.
  SmallVector<Value *> Current;
};
} // namespace

Frame::Frame(const OutlineContext &Context, const KernelPlan &Nothing,
             Draft &Out)
    : BodyBuilder(Context, Nothing, Out), Order(*Context.Plan.Reordered),
      Entry(B.getContext()), Emitter(B, [this](const isl::id &Name) {
        const Polynomial *Value = Order.Sets->valueOf(Name);
        // Only the frame itself may use the host's value.
        return Value ? Entry.Insert(new FreezeInst(
                           this->Context.Invariants.expand(*Value, Entry)))
                     : Variables.at(Name.get());
      }) {
  Body = Function::Create(FunctionType::get(B.getVoidTy(), false),
                          GlobalValue::ExternalLinkage, "", Context.DeviceCode);
  BasicBlock *First = BasicBlock::Create(B.getContext(), "", Body);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Body));
  Entry.SetInsertPoint(BranchInst::Create(B.GetInsertBlock(), First));
}

void Frame::close() {
  B.CreateRetVoid();
  importHostValues();
  Out.Result.Body = Body;
}

static unsigned getLine(const Dimension &D) {
  return D.Loops.empty() || !D.Loops.back()->getStartLoc()
             ? 0
             : D.Loops.back()->getStartLoc().getLine();
}

static bool isFixed(const isl::ast_expr &Count) {
  return isl_ast_expr_get_type(Count.get()) == isl_ast_expr_int;
}

/// The name of the launcher's variable for the loop at \p Level.
static std::string nameStep(size_t Level) {
  return Level ? "step" + utostr(Level + 1) : "step";
}

/// A value that each launch is given.
Value *ThreadBuilder::addLocal(StringRef Name) {
  Instruction *StandIn =
      Entry.Insert(new FreezeInst(PoisonValue::get(B.getInt64Ty())));
  Out.Result.Locals.push_back(
      Context.Parameters.getLocal(Name, B.getInt64Ty()));
  Out.ParameterUses.emplace_back(&StandIn->getOperandUse(0),
                                 Out.Result.Locals.back());
  return StandIn;
}

void ThreadBuilder::addAxis(const Dimension &Along, char Name) {
  Axis &New = Out.Result.Axes.emplace_back(Name);
  Out.Result.Line = New.Line = getLine(Along);
  if (isFixed(Along.Count)) {
    New.FixedCount = Along.Count.val().num_si();
  } else {
    addLocal(std::string(1, Name) + "_count");
    New.Count = Out.Result.Locals.back();
  }
  Value *Counter = addArgument(B.getInt64Ty());
  Variables[Along.Variable.get()] =
      B.CreateNSWAdd(Counter, Emitter.emitInteger(Along.First));
}

void ThreadBuilder::insert(const Statement &S, ArrayRef<Value *> Coordinates,
                           Instruction &Before) {
  Draft Instance = outlineStatement(Around, S);
  append_range(Out.ParameterUses, Instance.ParameterUses);
  for (auto [StandIn, Coordinate, L] :
       zip(Instance.Own, Coordinates, S.Loops)) {
    StandIn->replaceAllUsesWith(Coordinate);
    // As `tx` is to the grid, so `tk` is to the source's `k`.
    PHINode *Variable = Order.Sets->coordinateOf(*L).Variable;
    if (Variable && isa<PHINode>(Coordinate) && !Coordinate->hasName())
      Coordinate->setName("t" + Context.Names.variableOf(*Variable) + ".");
  }

  Function *Code = Instance.Result.Body;
  BasicBlock *Above = Before.getParent(),
             *Below = Above->splitBasicBlock(&Before);
  for (Instruction &I : make_early_inc_range(instructions(*Code)))
    if (isa<AllocaInst>(I))
      I.moveBefore(Body->getEntryBlock().begin());
    else if (isa<ReturnInst>(I))
      ReplaceInstWithInst(&I, BranchInst::Create(Below));
  Above->getTerminator()->setSuccessor(0, &Code->getEntryBlock());
  Body->splice(Below->getIterator(), Code);
  Code->eraseFromParent();
}

void ThreadBuilder::build() {
  const ScheduledKernel &Kernel = Around.Kernel;
  for (auto [Level, Step] : enumerate(Kernel.Steps))
    Variables[Step.Variable.get()] = addLocal(nameStep(Level));
  for (const auto &[Along, Name] : Kernel.Axes)
    addAxis(Along, Name);
  if (Kernel.Axes.empty()) {
    Out.Result.Axes.push_back({.Dimension = 'x', .FixedCount = 1});
    addArgument(B.getInt64Ty());
  }
  if (!Out.Result.Line)
    if (DebugLoc Start =
            Order.Parts[Kernel.Members.front()].Loops.back()->getStartLoc())
      Out.Result.Line = Start.getLine();

  // The instances go in last, since they come with parameters already.
  SmallVector<
      std::tuple<const Statement *, SmallVector<Value *>, Instruction *>>
      Places;
  auto AddPlace = [&](const isl::id &Name, ArrayRef<Value *> At) {
    auto IsNamed = [&](const Statement &S) {
      return S.Instances.tuple_id().get() == Name.get();
    };
    Places.emplace_back(&*find_if(Order.Parts, IsNamed), At,
                        B.Insert(new FreezeInst(B.getTrue())));
  };
  for (const isl::ast_node &Part : Kernel.Bodies)
    Emitter.emit(Part, AddPlace);
  close();
  for (auto &[S, Coordinates, Marker] : Places) {
    insert(*S, Coordinates, *Marker);
    Marker->eraseFromParent();
  }
}

std::string StepsBuilder::nameVariable(const Dimension &Step) const {
  if (Step.Loops.size() > 1)
    return "diagonal";
  PHINode *Variable = Step.Loops.empty()
                          ? nullptr
                          : Order.Sets->coordinateOf(*Step.Loops[0]).Variable;
  return Variable ? Context.Names.variableOf(*Variable) : "turn";
}

void StepsBuilder::emitLaunch(unsigned Index) {
  SmallVector<Value *> Arguments(Current);
  for (const auto &[Along, Name] : Order.Kernels[Index].Axes)
    if (!isFixed(Along.Count))
      Arguments.push_back(Emitter.emitInteger(Along.Count));
  SmallVector<Type *> Types(Arguments.size(), B.getInt64Ty());
  Kernels[Index].Result.Launch =
      Function::Create(FunctionType::get(B.getVoidTy(), Types, false),
                       GlobalValue::ExternalLinkage, "", Context.DeviceCode);
  B.CreateCall(Kernels[Index].Result.Launch, Arguments);
}

void StepsBuilder::emitSteps(ArrayRef<LauncherStep> Steps) {
  for (const LauncherStep &Step : Steps)
    Emitter.emitIf(Step.Guard, [&] {
      if (!Step.Loop)
        return emitLaunch(Step.Kernel);
      Value *First = Emitter.emitInteger(Step.Loop->First);
      Value *Last = Emitter.emitInteger(Step.Loop->Last);
      Emitter.emitLoop(Step.Loop->Variable, First, CmpInst::ICMP_SLE, Last,
                       B.getInt64(1), [&](Value *Variable) {
                         Variable->setName(nameVariable(*Step.Loop) + ".");
                         Current.push_back(Variable);
                         emitSteps(Step.Body);
                         Current.pop_back();
                       });
    });
}

void StepsBuilder::build() {
  emitSteps(Order.Steps);
  close();
}

static CopyLayout layOut(const ArrayCopy &Copy, const OutlineContext &Context) {
  IRBuilderBase &B = Context.Host;
  const Array &Of = Context.Plan.Arrays.arrays()[Copy.Of];
  int64_t Size = Of.Accesses.front()->Size;
  CopyLayout Layout{};
  Value *Count = nullptr;
  for (const Loop *L : Copy.Loops) {
    Value *Iterations = Context.Extents.emitCount(*L), *One = B.getInt64(1);
    Layout.Counts.push_back(
        B.CreateSelect(B.CreateICmpSGT(Iterations, One), Iterations, One));
    Count =
        Count ? B.CreateMul(Count, Layout.Counts.back()) : Layout.Counts.back();
  }
  if (Count) {
    SmallVector<Value *> Ends;
    Context.Extents.emitRanges(Of, Ends);
    Layout.Length =
        B.CreateSDiv(B.CreateSub(Ends[1], Ends[0]), B.getInt64(Size));
    if (!isa<Constant>(Layout.Length))
      Context.Parameters.get(Layout.Length, "length");
    for (Value *Iterations : drop_begin(Layout.Counts))
      if (!isa<Constant>(Iterations))
        Context.Parameters.get(Iterations, "count");
  }
  Layout.Parameter = Context.Parameters.addCopies(Copy, Size, Count);
  return Layout;
}

Draft offload::outlineSchedule(const OutlineContext &Context,
                               std::vector<Draft> &Kernels) {
  const Schedule &Order = *Context.Plan.Reordered;
  const KernelPlan Nothing{{}, Slice(*Context.Plan.Nest, {})};
  SmallVector<CopyLayout> Layouts;
  for (const ArrayCopy &Copy : Order.Copies)
    Layouts.push_back(layOut(Copy, Context));

  MDBuilder Metadata(Context.DeviceCode.getContext());
  Kernels = std::vector<Draft>(Order.Kernels.size());
  for (auto [Kernel, Out] : zip(Order.Kernels, Kernels)) {
    KernelContext Around{Context, Kernel, Layouts};
    MDNode *Domain = Metadata.createAnonymousAliasScopeDomain();
    for (unsigned Member : Kernel.Members)
      for (Instruction *Store : Order.Parts[Member].Stores)
        Around.Scopes[Store] = Metadata.createAnonymousAliasScope(Domain);
    ThreadBuilder(Around, Nothing, Out).build();
  }
  Draft Steps;
  StepsBuilder(Context, Nothing, Kernels, Steps).build();
  return Steps;
}

std::array<Value *, 2> offload::emitScheduleSize(const Schedule &Order,
                                                 Expander &Invariants,
                                                 IRBuilderBase &B) {
  ASTEmitter Emitter(B, [&](const isl::id &Name) {
    return Invariants.expand(*Order.Sets->valueOf(Name), B);
  });
  // With sizes that leave a loop empty, a count is arbitrary.
  auto Emit = [&](ArrayRef<isl::ast_expr> Counts) {
    Value *Most = B.getInt64(1);
    for (const isl::ast_expr &Count : Counts)
      Most = B.CreateBinaryIntrinsic(
          Intrinsic::smax, Most, B.CreateFreeze(Emitter.emitInteger(Count)));
    return B.CreateSIToFP(Most, B.getDoubleTy());
  };
  return {Emit(Order.Threads), Emit(Order.Launches)};
}
