// Finds the classes of objects that kernels can reach, and who else can.
//
// An object that only this program's one thread of control can reach stays on
// the device until the host asks for it. So does one that has escaped, but each
// call of foreign code asks, as it does for the part of an object that has been
// lent to MPI. One that other threads, signal handlers or exit
// handlers touch is concurrent, and is on the device only during a launch.

#include "Residency.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace vmcc::offload;

static DenseSet<const Function *> findLaunchers(ArrayRef<LaunchSite> Sites) {
  DenseSet<const Function *> Launchers;
  for (const LaunchSite &Site : Sites)
    Launchers.insert(Site.Call->getCalledFunction());
  return Launchers;
}

/// These calls came with the launches, and touch nothing of the program's.
static DenseSet<const Function *> &
addOwnCalls(DenseSet<const Function *> &Functions, Module &M) {
  if (Function *End = M.getFunction("vmccEndHostRun"))
    Functions.insert(End);
  return Functions;
}

DeviceGroups::DeviceGroups(Module &M, const TargetLibraryInfo &TLI,
                           ArrayRef<LaunchSite> Sites, bool UsesManagedMemory)
    : Launchers(findLaunchers(Sites)),
      Objects(M, TLI, addOwnCalls(Launchers, M)) {
  findLaunchingFunctions(M);
  findLoans(M);
  DenseSet<ObjectClass> Concurrent = findConcurrent(M, Sites);
  // A child process has no managed memory, and foreign code cannot free it.
  bool MayManage = UsesManagedMemory && !M.getFunction("fork");
  for (const LaunchSite &Site : Sites)
    for (ObjectClass Class : classesOf(Site)) {
      GroupFlags Flags{Class == Objects.escaped(), Concurrent.contains(Class)};
      Flags.IsManaged = MayManage && !Flags.IsEscaped && !Flags.IsConcurrent &&
                        !Lent.contains(Class);
      Groups.insert({Class, {Flags}});
    }
  findDeviceCopies(M);
  findLaunchingFunctions(M);
  findKeptPointers(Sites);
  for (auto &[Class, G] : Groups)
    G.Variable = createGroup(M, G.Flags);
}

/// A thread's totals and private arrays are not the program's.
static bool mayStorePointer(const Kernel &K, const Launcher &Owner) {
  return any_of(instructions(*K.Body), [&](const Instruction &I) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || !mayHoldPointer(Store->getValueOperand()->getType()))
      return false;
    const Value *Object = getUnderlyingObject(Store->getPointerOperand());
    const auto *Given = dyn_cast<Argument>(Object);
    return Given ? Given->getArgNo() < Owner.Parameters.size()
                 : !isa<AllocaInst>(Object);
  });
}

/// A struct that holds the pointer to a row can then have its other fields on
/// the device, as an atom has its position and its list of neighbours.
void DeviceGroups::findKeptPointers(ArrayRef<LaunchSite> Sites) {
  DenseSet<ObjectClass> Changed = {Objects.escaped()};
  for (const LaunchSite &Site : Sites)
    if (any_of(Site.Target->Kernels, [&](const Kernel &K) {
          return mayStorePointer(K, *Site.Target);
        }))
      Changed.insert_range(classesOf(Site, /*OnlyWritten=*/true));
  for (const Instruction *Copy : DeviceCopies)
    Changed.insert(Objects.classOf(Copy->getOperand(0)));
  for (auto &[Class, G] : Groups)
    G.Flags.KeepsPointers = !Changed.contains(Class);
}

void DeviceGroups::findDeviceCopies(Module &M) {
  // Less is as quickly done on the host, or is a struct.
  constexpr uint64_t MinBytes = 1024;
  // Foreign code could be writing between the bytes of an escaped object.
  auto IsOurs = [&](Value *Pointer) {
    ObjectClass Class = Objects.classOf(Pointer);
    const Group *G = groupOf(Class);
    return G && !G->Flags.IsConcurrent && !G->Flags.IsEscaped;
  };
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Block = dyn_cast<MemIntrinsic>(&I);
      if (!Block || !isa<MemCpyInst, MemSetInst>(I) || Block->isVolatile() ||
          F.hasOptNone() || F.hasAddressTaken())
        continue;
      auto *Size = dyn_cast<ConstantInt>(Block->getLength());
      if ((!Size || Size->getZExtValue() >= MinBytes) &&
          IsOurs(Block->getRawDest()) &&
          (isa<MemSetInst>(I) || IsOurs(Block->getArgOperand(1))))
        DeviceCopies.insert(&I);
    }
}

const DeviceGroups::Group *DeviceGroups::groupOf(ObjectClass Class) const {
  const auto *It = Groups.find(Class);
  return It == Groups.end() ? nullptr : &It->second;
}

GlobalVariable *DeviceGroups::stayingGroupOf(ObjectClass Class) const {
  const Group *G = groupOf(Class);
  return G && !G->Flags.IsConcurrent ? G->Variable : nullptr;
}

SmallVector<ObjectClass> DeviceGroups::classesOf(const LaunchSite &Site,
                                                 bool OnlyWritten) {
  SmallVector<ObjectClass> Classes;
  for (auto [Index, P] : enumerate(Site.Target->Parameters)) {
    if (!P.Array || (OnlyWritten && !P.Array->Out))
      continue;
    Classes.push_back(Objects.classOf(Site.Call->getArgOperand(Index)));
    if (!P.Array->RowStride)
      continue;
    for (ObjectClass Row : Objects.contentsOf(Classes.back())) {
      Classes.push_back(Row);
      if (P.Array->InnerStride)
        append_range(Classes, Objects.contentsOf(Row));
    }
  }
  return Classes;
}

void DeviceGroups::findLoans(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      std::optional<LibraryCall> Effect =
          Call ? Objects.libraryEffectOf(*Call) : std::nullopt;
      if (!Effect || !Effect->Arguments.contains('L'))
        continue;
      unsigned Index = Effect->Arguments.find('L');
      Value *Buffer = Call->getArgOperand(Index);
      ArgumentUse Use = describeArgument(*Call, *Effect, Index);
      Loans.push_back(
          {Call, {Buffer, Use.Count, Objects.classOf(Buffer), true, Use.Unit}});
      Lent.insert(Objects.classOf(Buffer));
    }
}

void DeviceGroups::addForeignAccesses(SmallVectorImpl<HostAccess> &Accesses) {
  Accesses.push_back({nullptr, nullptr, Objects.escaped(), true});
  for (ObjectClass Class : Lent)
    Accesses.push_back(
        {nullptr, nullptr, Class, true, /*Unit=*/1, /*IsOfLoans=*/true});
}

void DeviceGroups::addLibraryAccesses(CallBase &Call, const LibraryCall &Effect,
                                      SmallVectorImpl<HostAccess> &Accesses) {
  auto Add = [&](Value *Pointer, Value *Size, bool Writes, uint64_t Unit = 1) {
    Accesses.push_back({Pointer, Size, Objects.classOf(Pointer), Writes, Unit});
  };
  CallKind Kind = Effect.Kind;
  if (Kind == CallKind::Unknown || Kind == CallKind::Borrowing)
    addForeignAccesses(Accesses);
  if (Kind == CallKind::Unknown || Kind == CallKind::Allocate ||
      Kind == CallKind::Reallocate || Kind == CallKind::Free ||
      Call.doesNotAccessMemory() || Call.isLifetimeStartOrEnd() ||
      Call.onlyAccessesInaccessibleMemory())
    return;
  if (auto *Memory = dyn_cast<MemIntrinsic>(&Call)) {
    if (auto *Copy = dyn_cast<MemTransferInst>(Memory))
      Add(Copy->getRawSource(), Copy->getLength(), false);
    return Add(Memory->getRawDest(), Memory->getLength(), true);
  }
  for (auto [Index, Actual] : enumerate(Call.args()))
    if (Actual->getType()->isPointerTy()) {
      ArgumentUse Use = describeArgument(Call, Effect, Index);
      Add(Actual, Use.Count, Use.Writes, Use.Unit);
    }
}

SmallVector<HostAccess, 2> DeviceGroups::accessesOf(Instruction &I) {
  SmallVector<HostAccess, 2> Accesses;
  auto Add = [&](Value *Pointer, Type *T, bool Writes) {
    Value *Size = ConstantInt::get(Type::getInt64Ty(I.getContext()),
                                   I.getDataLayout().getTypeStoreSize(T));
    Accesses.push_back({Pointer, Size, Objects.classOf(Pointer), Writes});
  };

  if (Value *Pointer = getLoadStorePointerOperand(&I))
    Add(Pointer, getLoadStoreType(&I), isa<StoreInst>(I));
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    Add(I.getOperand(0), I.getOperand(1)->getType(), true);
  if (auto *Call = dyn_cast<CallBase>(&I)) {
    for (auto [Index, Actual] : enumerate(Call->args()))
      if (Type *Copied = Call->getParamByValType(Index))
        Add(Actual, Copied, false);
    if (std::optional<LibraryCall> Effect = Objects.libraryEffectOf(*Call))
      addLibraryAccesses(*Call, *Effect, Accesses);
  }

  // Foreign code may be waiting for these, or run after them. An unordered
  // load is our own.
  auto *Load = dyn_cast<LoadInst>(&I);
  bool Synchronizes =
      Load ? !Load->isUnordered() : I.isAtomic() || I.isVolatile();
  if (Synchronizes ||
      (isa<ReturnInst>(I) && I.getFunction()->getName() == "main"))
    addForeignAccesses(Accesses);
  return Accesses;
}

bool DeviceGroups::mayLaunch(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && (Launchers.contains(Call->getCalledFunction()) ||
                  any_of(Objects.calleesOf(*Call), [&](const Function *F) {
                    return Launching.contains(F);
                  }));
}

void DeviceGroups::findLaunchingFunctions(Module &M) {
  DenseMap<const Function *, SmallVector<const Function *>> Callers;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I)) {
        if (Launchers.contains(Call->getCalledFunction()) || isDeviceCopy(I))
          Callers[nullptr].push_back(&F);
        for (Function *Callee : Objects.calleesOf(*Call))
          Callers[Callee].push_back(&F);
      }
  Launching.clear();
  SmallVector<const Function *> Pending = Callers.lookup(nullptr);
  while (!Pending.empty())
    if (const Function *F = Pending.pop_back_val(); Launching.insert(F).second)
      append_range(Pending, Callers.lookup(F));
}

DenseSet<ObjectClass> DeviceGroups::findConcurrent(Module &M,
                                                   ArrayRef<LaunchSite> Sites) {
  DenseSet<ObjectClass> Shared = Objects.findShared(), Concurrent;
  auto Touch = [&](ObjectClass Class) {
    if (Shared.contains(Class))
      Concurrent.insert(Class);
  };

  SetVector<Function *> Asynchronous;
  for (Function &F : M)
    if (!F.isDeclaration() && Objects.isAsynchronous(F))
      Asynchronous.insert(&F);
  for (size_t Next = 0; Next < Asynchronous.size(); ++Next)
    for (Instruction &I : instructions(*Asynchronous[Next])) {
      for (const HostAccess &Access : accessesOf(I))
        Touch(Access.Class);
      if (auto *Call = dyn_cast<CallBase>(&I))
        Asynchronous.insert_range(Objects.calleesOf(*Call));
    }
  for (const LaunchSite &Site : Sites)
    if (Asynchronous.contains(Site.Call->getFunction()))
      for_each(classesOf(Site), Touch);

  // qsort gets its array once, however often its call-back launches.
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Objects.libraryEffectOf(*Call) && mayLaunch(I))
        for (const HostAccess &Access : accessesOf(I))
          Concurrent.insert(Access.Class);
  return Concurrent;
}
