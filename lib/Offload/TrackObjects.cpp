// Tells the runtime of the birth and death of the objects that kernels can
// reach: globals at start-up, heap objects through stand-ins for the
// allocators, and stack objects while their function runs. An object that we
// cannot follow stays unknown to the runtime, which is slower but still right.

#include "Residency.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

namespace {

template <typename T> struct Member {
  T *Object;
  GlobalVariable *Group;
};

struct HeapCall {
  CallInst *Call;
  StringRef Replacement;
  /// Null for `free`.
  GlobalVariable *Group;
};

struct Objects {
  SmallVector<Member<GlobalVariable>> Globals;
  MapVector<Function *, SmallVector<Member<AllocaInst>>> Stack;
  SmallVector<HeapCall> Heap;
  bool HasEscapedHeap = false;
};

} // namespace

/// Keeps the pointer past an object apart from the next object, and from the
/// pointer to an element before that.
static constexpr uint64_t Padding = 17;

/// Whether frames may end without a return.
static bool mayAbandonFrames(const Module &M) {
  return any_of(M, [](const Function &F) {
    StringRef Name = F.getName();
    return F.isDeclaration() &&
           (Name.contains("longjmp") || Name.contains("setjmp") ||
            is_contained({"pthread_exit", "pthread_cancel", "thrd_exit",
                          "swapcontext", "setcontext"},
                         Name));
  });
}

static void findHeapCall(CallInst &Call, DeviceGroups &Groups,
                         bool CanWatchFree, Objects &Found) {
  PointsTo &Classes = Groups.pointsTo();
  std::optional<LibraryCall> Effect = Classes.libraryEffectOf(Call);
  if (!Effect || Effect->Replacement.empty())
    return;
  bool IsFree = Effect->Kind == CallKind::Free;
  const DeviceGroups::Group *Group = Groups.groupOf(
      Effect->Kind == CallKind::AllocateInto
          ? Classes.classBehind(Call.getArgOperand(0))
          : Classes.classOf(IsFree ? Call.getArgOperand(0) : &Call));
  if (!Group || (Group->Flags.IsEscaped && !CanWatchFree))
    return;
  Found.Heap.push_back(
      {&Call, Effect->Replacement, IsFree ? nullptr : Group->Variable});
  Found.HasEscapedHeap |= Group->Flags.IsEscaped && !IsFree;
}

static Objects findObjects(Module &M, DeviceGroups &Groups, bool CanWatchFree) {
  auto GroupOf = [&](Value &V) {
    return Groups.groupOf(Groups.pointsTo().classOf(&V));
  };
  Objects Found;
  for (GlobalVariable &G : M.globals())
    if (G.hasExactDefinition() && !G.isThreadLocal() && !G.hasSection() &&
        !G.hasAppendingLinkage())
      if (const DeviceGroups::Group *Group = GroupOf(G))
        Found.Globals.push_back({&G, Group->Variable});

  bool FollowsStack = !mayAbandonFrames(M);
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (auto *Call = dyn_cast<CallInst>(&I))
        findHeapCall(*Call, Groups, CanWatchFree, Found);
      // Following a scalar would cost more than it can save.
      auto *Local = dyn_cast<AllocaInst>(&I);
      if (!Local || !FollowsStack ||
          !(Local->isArrayAllocation() ||
            Local->getAllocatedType()->isAggregateType()))
        continue;
      if (const DeviceGroups::Group *Group = GroupOf(I))
        Found.Stack[&F].push_back({Local, Group->Variable});
    }
  return Found;
}

/// Replaces \p G with one that has the padding after it.
static GlobalVariable *pad(GlobalVariable &G) {
  Constant *Padded = ConstantStruct::getAnon(
      {G.getInitializer(), Constant::getNullValue(ArrayType::get(
                               Type::getInt8Ty(G.getContext()), Padding))});
  auto *New = new GlobalVariable(*G.getParent(), Padded->getType(),
                                 G.isConstant(), G.getLinkage(), Padded);
  New->copyAttributesFrom(&G);
  New->copyMetadata(&G, 0);
  New->setAlignment(G.getDataLayout().getPreferredAlign(&G));
  New->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  New->takeName(&G);
  G.replaceAllUsesWith(New);
  G.eraseFromParent();
  return New;
}

static void trackLocal(AllocaInst &Local, GlobalVariable &Group,
                       Instruction &FirstPlace) {
  // The runtime takes it to live as long as the frame, so it shares its slot
  // with no other.
  for (User *U : make_early_inc_range(Local.users()))
    if (auto *I = cast<Instruction>(U); I->isLifetimeStartOrEnd())
      I->eraseFromParent();

  IRBuilder<> B(&Local);
  Value *Size = B.CreateMul(B.CreateZExt(Local.getArraySize(), B.getInt64Ty()),
                            B.getInt64(Local.getDataLayout().getTypeAllocSize(
                                Local.getAllocatedType())));
  Local.setAllocatedType(B.getInt8Ty());
  Local.setOperand(0, B.CreateAdd(Size, B.getInt64(Padding)));
  bool IsEarly = Local.getParent() == FirstPlace.getParent() &&
                 Local.comesBefore(&FirstPlace);
  B.SetInsertPoint(IsEarly ? &FirstPlace : Local.getNextNode());
  callRuntime(B, "vmccPushStackObject", {&Local, Size, &Group});
}

static void trackFrame(Function &F, ArrayRef<Member<AllocaInst>> Locals) {
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Instruction *Depth = callRuntime(B, "vmccStackDepth", {}, B.getInt64Ty());
  // Lifetime markers are about to go, so the place is one of our own.
  Instruction *FirstPlace = cast<Instruction>(B.CreateFreeze(Depth));
  for (auto [Local, Group] : Locals)
    trackLocal(*Local, *Group, *FirstPlace);
  FirstPlace->eraseFromParent();

  for (Instruction &I : instructions(F)) {
    B.SetInsertPoint(&I);
    if (isa<ReturnInst>(I))
      callRuntime(B, "vmccPopStackObjects", {Depth});
    else if (auto *Call = dyn_cast<IntrinsicInst>(&I);
             Call && Call->getIntrinsicID() == Intrinsic::stackrestore)
      callRuntime(B, "vmccRestoreStack", {Call->getArgOperand(0)});
  }
}

static void replaceAllocator(const HeapCall &Heap) {
  IRBuilder<> B(Heap.Call);
  SmallVector<Value *> Arguments(Heap.Call->args());
  if (Heap.Group)
    Arguments.push_back(Heap.Group);
  CallInst *New =
      callRuntime(B, Heap.Replacement, Arguments, Heap.Call->getType());
  if (New->getType()->isPointerTy())
    New->addRetAttr(Attribute::NoAlias);
  Heap.Call->replaceAllUsesWith(New);
  Heap.Call->eraseFromParent();
}

static void announceLoan(CallBase &Call, const HostAccess &Loan) {
  IRBuilder<> B(&Call);
  callRuntime(B, "vmccLend",
              {Loan.Pointer,
               Loan.Size ? B.CreateMul(B.CreateZExt(Loan.Size, B.getInt64Ty()),
                                       B.getInt64(Loan.Unit))
                         : B.getInt64(SIZE_MAX)});
}

bool offload::trackObjects(Module &M, DeviceGroups &Groups,
                           Instruction &StartUp, bool CanWatchFree) {
  Objects Found = findObjects(M, Groups, CanWatchFree);
  for (Function &F : M)
    watchStepsBack(F, Groups);
  for (auto [Call, Loan] : Groups.loans())
    if (Groups.stayingGroupOf(Loan.Class))
      announceLoan(*Call, Loan);
  IRBuilder<> B(&StartUp);
  for (auto [Global, Group] : Found.Globals)
    if (uint64_t Size =
            M.getDataLayout().getTypeAllocSize(Global->getValueType())) {
      GlobalVariable *Padded = pad(*Global);
      callRuntime(B, "vmccAddGlobal", {Padded, B.getInt64(Size), Group});
      announceStepsBack(B, *Padded);
    }
  for (auto &[F, Locals] : Found.Stack)
    trackFrame(*F, Locals);
  for_each(Found.Heap, replaceAllocator);
  return Found.HasEscapedHeap;
}
