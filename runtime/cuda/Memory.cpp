// The program's objects, and which side has the current copy of their bytes.

#include "Memory.h"

#include "Runtime.h"

#include <cstring>
#include <utility>

using namespace vmcc::runtime;

/// Device addresses agree with the host's modulo this, which keeps every
/// alignment that a kernel relies on.
static constexpr uintptr_t KeptAlignment = 16;

char *Object::toDevice(uintptr_t Address) const {
  if (IsManaged)
    return toPointer(Address);
  return toPointer(getAddress(Buffer.Address) + Extent.Begin % KeptAlignment +
                   (Address - Extent.Begin));
}

Range Object::clip(uintptr_t Base, VmccRange Offsets) const {
  auto Clip = [&](int64_t Offset) {
    return Base +
           std::clamp<int64_t>(Offset, Extent.Begin - Base, Extent.End - Base);
  };
  return {Clip(Offsets.Begin), Clip(Offsets.End)};
}

static char *toTwin(const Object &O, uintptr_t Address) {
  return O.Twin.get() + (Address - O.Extent.Begin);
}

void Memory::publish(Object &O) {
  if (!O.Group)
    return;
  bool IsResident = !O.OnDevice.empty(), IsDirty = !O.Dirty.empty();
  if (std::exchange(O.CountsAsDirty, IsDirty) != IsDirty)
    std::atomic_ref(O.Group->Dirty) += IsDirty ? 1 : -1;
  if (std::exchange(O.CountsAsResident, IsResident) == IsResident)
    return;
  std::atomic_ref(O.Group->Resident) += IsResident ? 1 : -1;
  if (IsResident)
    Resident.insert(&O);
  else
    Resident.erase(&O);
}

void Memory::addBirths() {
  for (auto [Extent, Group] : Unseen.take())
    replace(Extent, Group);
}

Object *Memory::findAdded(uintptr_t Begin) {
  auto It = Objects.find(Begin);
  return It == Objects.end() ? nullptr : &It->second;
}

Object *Memory::findLastIn(Range Bytes) {
  addBirths();
  return findLastAddedIn(Bytes);
}

Object *Memory::findLastAddedIn(Range Bytes) {
  auto It = Objects.lower_bound(Bytes.End);
  if (Bytes.empty() || It == Objects.begin())
    return nullptr;
  --It;
  return It->second.Extent.End > Bytes.Begin ? &It->second : nullptr;
}

Object &Memory::add(Range Extent, VmccGroup *Group) {
  addBirths();
  return replace(Extent, Group);
}

Object &Memory::replace(Range Extent, VmccGroup *Group) {
  while (Object *Dead = findLastAddedIn(Extent))
    remove(*Dead);
  return Objects.emplace(Extent.Begin, Object{Extent, Group}).first->second;
}

Object *Memory::find(uintptr_t Address) {
  addBirths();
  if (Hint != Objects.end() && Hint->first < Address)
    ++Hint;
  if (Hint != Objects.end() && Hint->first == Address)
    return &Hint->second;
  Hint = Objects.upper_bound(Address);
  if (Hint == Objects.begin())
    return nullptr;
  --Hint;
  return Address < Hint->second.Extent.End ? &Hint->second : nullptr;
}

std::vector<Object *> Memory::findReaching(uintptr_t Address) {
  std::vector<Object *> Found;
  if (MaxReach)
    for (auto It = Objects.upper_bound(Address);
         It != Objects.end() && It->first - Address <= MaxReach; ++It)
      if (It->first - Address <= It->second.Reach)
        Found.push_back(&It->second);
  return Found;
}

void Memory::extendReach(Object &O, uintptr_t Address) {
  if (Address >= O.Extent.Begin - O.Reach)
    return;
  O.Reach = O.Extent.Begin - Address;
  MaxReach = std::max(MaxReach, O.Reach);
  nextGeneration();
}

void Memory::discard(Object &O) {
  if (std::exchange(O.IsReliedOn, false))
    nextGeneration();
  O.OnDevice = O.Dirty = {};
  publish(O);
  GPU.release(O.Buffer);
  for (TranslatedTable &Table : O.Tables)
    GPU.release(Table.Buffer);
  O.Buffer = {};
  O.Tables.clear();
  O.Twin.reset();
}

void Memory::remove(Object &O) {
  ++Deaths;
  discard(O);
  Hint = Objects.erase(Objects.find(O.Extent.Begin));
}

bool Memory::makeTwin(Object &O) {
  // The twin knows nothing of what the device has, so that starts afresh.
  Use Whole{&O, O.Extent, true, true};
  handToHost({&Whole, 1});
  O.Twin.reset(new (std::nothrow) char[O.Extent.size()]);
  return O.Twin != nullptr;
}

bool Memory::allocate(std::span<const Use> Uses) {
  return std::ranges::all_of(Uses, [&](const Use &U) {
    Object &O = *U.Target;
    if (!O.IsManaged && !O.Buffer.Address)
      O.Buffer = GPU.allocate(O.Extent.Begin % KeptAlignment + O.Extent.size());
    return O.IsManaged || O.Buffer.Address;
  });
}

bool Memory::evictAllBut(std::span<const Use> Uses) {
  std::unordered_set<const Object *> Needed;
  for (const Use &U : Uses)
    Needed.insert(U.Target);
  std::vector<Use> Evicted;
  for (auto &[Begin, O] : Objects)
    if (O.Buffer.Address && !Needed.contains(&O))
      Evicted.push_back({&O, O.Extent, true, true});
  handToHost(Evicted);
  for (const Use &U : Evicted)
    discard(*U.Target);
  return !Evicted.empty();
}

bool Memory::handToDevice(std::span<const Use> Uses) {
  if (!allocate(Uses) && !(evictAllBut(Uses) && allocate(Uses)))
    return false;
  for (const Use &U : Uses)
    if (Object &O = *U.Target; O.needsTwin(U) && !O.Twin && !makeTwin(O))
      return false;

  std::vector<Transfer> Transfers;
  std::vector<Use> Given;
  for (const Use &U : Uses) {
    Object &O = *U.Target;
    if (O.IsManaged || !(U.Reads || O.Twin))
      continue;
    O.OnDevice.forEachGapIn(U.Bytes, [&](Range Gap) {
      char *Source = toPointer(Gap.Begin);
      if (O.Twin)
        Source = static_cast<char *>(
            std::memcpy(toTwin(O, Gap.Begin), Source, Gap.size()));
      Transfers.push_back(O.makeTransfer(Gap, Source));
      Given.push_back({&O, Gap, true, false});
    });
    O.OnDevice.insert(U.Bytes);
    publish(O);
  }
  if (GPU.copy(Transfers, cuda::HostToDevice))
    return true;
  for (const Use &U : Given) {
    U.Target->OnDevice.erase(U.Bytes);
    publish(*U.Target);
  }
  return false;
}

void Memory::recordLaunch(std::span<const Use> Uses, const VmccLoop &Loop) {
  std::vector<Range> FirstWritten;
  for (const Use &U : Uses) {
    Object &O = *U.Target;
    O.ReadAhead = 0;
    O.LastUser = &Loop;
    if (!U.Writes || O.IsManaged)
      continue;
    if (!std::exchange(O.LastWriter, &Loop) && O.Group)
      FirstWritten.push_back(U.Bytes);
    O.OnDevice.insert(U.Bytes);
    O.Dirty.insert(U.Bytes);
    publish(O);
  }
  GPU.expectResults(FirstWritten);
}

/// Stores to \p Host the bytes in which \p New differs from \p Twin, and no
/// others, which may belong to another thread.
static void mergeChanges(char *Host, char *Twin, const char *New, size_t Size) {
  constexpr size_t Block = 32;
  for (size_t Begin = 0; Begin < Size; Begin += Block) {
    size_t End = std::min(Begin + Block, Size);
    if (End - Begin == Block && !std::memcmp(New + Begin, Twin + Begin, Block))
      continue;
    // Whether a byte has changed is too random for a branch.
    for (size_t At = Begin; At < End; ++At) {
      char *const Targets[] = {Twin, Host};
      Targets[New[At] != Twin[At]][At] = New[At];
    }
  }
  std::memcpy(Twin, New, Size);
}

void Memory::handToHost(std::span<const Use> Uses) {
  std::vector<Transfer> Transfers;
  struct Change {
    Object *Target;
    Range Bytes;
    std::unique_ptr<char[]> New;
  };
  std::vector<Change> Changes;
  const VmccLoop *Writer = nullptr;
  for (const Use &U : Uses) {
    Object &O = *U.Target;
    O.Dirty.forEachIn(U.Bytes, [&](Range Piece) {
      char *Destination = toPointer(Piece.Begin);
      if (O.Twin) {
        Changes.push_back(
            {&O, Piece, std::make_unique_for_overwrite<char[]>(Piece.size())});
        Destination = Changes.back().New.get();
      }
      Transfers.push_back(O.makeTransfer(Piece, Destination));
      Writer = O.LastWriter;
    });
    bool HasChanged = O.Dirty.erase(U.Bytes);
    HasChanged |= U.Writes && O.OnDevice.erase(U.Bytes);
    if (HasChanged && O.IsReliedOn)
      nextGeneration();
  }
  if (!GPU.copy(Transfers, cuda::DeviceToHost))
    reportLostData(*Writer, GPU.error());
  for (const Change &C : Changes)
    mergeChanges(toPointer(C.Bytes.Begin), toTwin(*C.Target, C.Bytes.Begin),
                 C.New.get(), C.Bytes.size());
  // Not before: another thread that sees no need to ask goes ahead at once.
  for (const Use &U : Uses)
    publish(*U.Target);
}

void Memory::handGroupToHost(const VmccGroup *Group, bool Writes) {
  std::vector<Use> Uses;
  for (Object *O : Resident)
    if (!Group || O->Group == Group)
      Uses.push_back({O, O->Extent, true, Writes});
  // In this order the rows of a table can travel together.
  std::ranges::sort(Uses, {},
                    [](const Use &U) { return U.Target->Buffer.Address; });
  handToHost(Uses);
}

void Memory::handLoansToHost(const VmccGroup *Group) {
  std::vector<Use> Uses;
  for (Object *O : Resident)
    if (O->Group == Group)
      for (Range Bytes : O->Lent)
        Uses.push_back({O, Bytes, true, true});
  handToHost(Uses);
}
