// What host code calls for globals and stack objects, and before it touches
// memory that may be on the device.

#include "Runtime.h"

#include <optional>

using namespace vmcc::runtime;

namespace {
/// Most stack objects never meet a kernel. So they are only noted, without the
/// lock, and become objects when a launch looks for them.
struct StackObject {
  Range Extent;
  VmccGroup *Group;
  bool IsKnown;
};

/// Objects past the capacity stay unknown memory. A fixed array needs no
/// destructor, which would run before the program's exit handlers.
struct StackObjects {
  static constexpr size_t Capacity = 128;
  StackObject Entries[Capacity];
  size_t Depth;
};
} // namespace

static thread_local StackObjects Stack;

void vmccAddGlobal(void *Address, size_t Size, VmccGroup *Group) {
  Locked()->Objects.add(Range::of(Address, Size), Group);
}

size_t vmccStackDepth() { return Stack.Depth; }

void vmccPushStackObject(void *Address, size_t Size, VmccGroup *Group) {
  if (Size && Stack.Depth < StackObjects::Capacity)
    Stack.Entries[Stack.Depth++] = {Range::of(Address, Size), Group, false};
}

void vmccPopStackObjects(size_t Depth) {
  while (Stack.Depth > Depth) {
    const StackObject &Top = Stack.Entries[--Stack.Depth];
    if (!Top.IsKnown)
      continue;
    Locked State;
    if (Object *O = State->Objects.find(Top.Extent.Begin))
      State->Objects.remove(*O);
  }
}

void vmccRestoreStack(void *StackPointer) {
  size_t Depth = Stack.Depth;
  while (Depth &&
         Stack.Entries[Depth - 1].Extent.Begin < getAddress(StackPointer))
    --Depth;
  vmccPopStackObjects(Depth);
}

Object *vmcc::runtime::findObject(Memory &Objects, uintptr_t Address) {
  if (Object *O = Objects.find(Address))
    return O;
  for (StackObject &Entry : std::span(Stack.Entries, Stack.Depth))
    if (Entry.Extent.Begin <= Address && Address < Entry.Extent.End) {
      Entry.IsKnown = true;
      return &Objects.add(Entry.Extent, Entry.Group);
    }
  return nullptr;
}

std::vector<Object *> vmcc::runtime::findOwners(Memory &Objects,
                                                uintptr_t Pointer) {
  Object *O = findObject(Objects, Pointer);
  if (!O)
    O = findObject(Objects, Pointer - 1);
  std::vector<Object *> Owners = Objects.findReaching(Pointer);
  if (O)
    Owners.push_back(O);
  return Owners;
}

void vmccStepBack(const void *From, const void *To) {
  // A pointer that walks backwards stays within one object.
  thread_local Range Covered;
  thread_local uint64_t DeathsThen;
  if (DeathsThen == Memory::Deaths &&
      Covered.contains({getAddress(To), getAddress(From)}))
    return;
  Locked State;
  std::vector<Object *> Owners = findOwners(State->Objects, getAddress(From));
  for (Object *O : Owners)
    State->Objects.extendReach(*O, getAddress(To));
  if (Owners.size() == 1) {
    Covered = Owners.front()->Extent;
    DeathsThen = Memory::Deaths;
  }
}

static void handOver(Memory &Objects, Object &O, Range Bytes, bool Writes) {
  Bytes = Bytes.intersect(O.Extent);
  if (!(Writes ? O.OnDevice : O.Dirty).bytesIn(Bytes))
    return;
  // One element costs one element, but code that walks an array through calls
  // soon gets all of it.
  Bytes = O.Extent.intersect(
      {Bytes.Begin - std::min(O.ReadAhead, Bytes.Begin - O.Extent.Begin),
       Bytes.End + O.ReadAhead});
  O.ReadAhead = std::min(4 * O.ReadAhead + 16, O.Extent.size());
  Use U{&O, Bytes, true, Writes};
  Objects.handToHost({&U, 1});
}

/// Runs \p HandOver, and charges for it.
template <typename Function> static void account(Function HandOver) {
  Locked State;
  uint64_t Before = State->GPU.bytesCopied(vmcc::cuda::DeviceToHost);
  HandOver(State->Objects);
  State->Chooser.chargeHandOver(
      State->GPU.bytesCopied(vmcc::cuda::DeviceToHost) - Before);
  State->cutLosses();
}

void vmccHostRange(const void *Begin, const void *End, int Writes) {
  Range Bytes{getAddress(Begin), getAddress(End)};
  account([&](Memory &Objects) {
    for (Range Rest = Bytes; Object *O = Objects.findLastIn(Rest);
         Rest.End = O->Extent.Begin)
      handOver(Objects, *O, Bytes, Writes);
  });
}

void vmccHostObject(const void *Pointer, VmccGroup *Group, int Writes) {
  account([&](Memory &Objects) {
    std::vector<Object *> Owners = findOwners(Objects, getAddress(Pointer));
    for (Object *O : Owners)
      handOver(Objects, *O, O->Extent, Writes);
    if (Pointer && Owners.empty())
      Objects.handGroupToHost(Group, Writes);
  });
}

void vmccHostGroup(VmccGroup *Group, int Writes) {
  if (!hasDataForHostRun())
    account([&](Memory &Objects) { Objects.handGroupToHost(Group, Writes); });
}

void vmccLend(const void *Begin, size_t Size) {
  Locked State;
  for (Object *O : findOwners(State->Objects, getAddress(Begin))) {
    // A launch that was repeated would make no twin.
    if (O->Lent.empty() && O->IsReliedOn)
      State->Objects.nextGeneration();
    O->Lent.insert(Size == SIZE_MAX
                       ? O->Extent
                       : O->Extent.intersect(Range::of(Begin, Size)));
  }
}

void vmccHostLoans(VmccGroup *Group) {
  account([&](Memory &Objects) { Objects.handLoansToHost(Group); });
}

/// A use of all of \p Bytes, if they lie in an object that can stay on the
/// device.
static std::optional<Use> findUse(Runtime &State, Range Bytes, bool Writes) {
  Object *O = findObject(State.Objects, Bytes.Begin);
  if (!O || O->IsManaged || O->isShared() || Bytes.End > O->Extent.End ||
      O->Group->Flags & VMCC_GROUP_CONCURRENT ||
      State.Mode == OffloadMode::Never)
    return std::nullopt;
  return Use{O, Bytes, !Writes, Writes};
}

int vmccCopyOnDevice(void *To, const void *From, size_t Size) {
  Locked State;
  std::optional<Use> Source = findUse(*State, Range::of(From, Size), false);
  std::optional<Use> Target = findUse(*State, Range::of(To, Size), true);
  // Most of the source must be there, and the target have been there before.
  if (!Source || !Target || To == From || !Target->Target->Buffer.Address ||
      2 * Source->Target->OnDevice.bytesIn(Source->Bytes) <= Size)
    return 0;
  const Use Both[] = {*Source, *Target};
  if (!State->Objects.handToDevice(Both) ||
      !State->GPU.copyWithin(Target->Target->toDevice(Target->Bytes.Begin),
                             Source->Target->toDevice(Source->Bytes.Begin),
                             Size))
    return 0;
  State->Objects.recordLaunch(Both, *State->LastLaunched);
  State->Chooser.chargeDeviceCopy(Size);
  return 1;
}

int vmccFillOnDevice(void *To, int Byte, size_t Size) {
  Locked State;
  std::optional<Use> Target = findUse(*State, Range::of(To, Size), true);
  // If the host has all of it, it is likely to want it again.
  if (!Target || !Target->Target->Dirty.bytesIn(Target->Bytes) ||
      !State->GPU.fill(Target->Target->toDevice(Target->Bytes.Begin), Byte,
                       Size))
    return 0;
  State->Objects.recordLaunch({&*Target, 1}, *State->LastLaunched);
  State->Chooser.chargeDeviceCopy(Size);
  return 1;
}
