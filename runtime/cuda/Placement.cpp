// Where the host has the arrays of one launch, and where the device gets them.

#include "Placement.h"

#include "Runtime.h"

#include <cstring>

using namespace vmcc::runtime;

Placement::~Placement() {
  for (Object &O : Visitors)
    Objects.discard(O);
}

/// The object that accesses within \p Offsets from \p Base must be meant for.
Object *Placement::findOnlyOwner(uintptr_t Base, VmccRange Offsets) {
  std::vector<Object *> Owners = findOwners(Objects, Base);
  std::erase_if(
      Owners, [&](const Object *O) { return O->clip(Base, Offsets).empty(); });
  return Owners.size() == 1 ? Owners.front() : nullptr;
}

bool Placement::locate(uintptr_t Base, VmccRange Offsets, uint32_t Flags,
                       Place &Found) {
  if (Offsets.Begin >= Offsets.End)
    return true;
  if (!Base)
    return !(Flags & VMCC_ARRAY_WITHIN);
  Found.Bytes = {Base + Offsets.Begin, Base + Offsets.End};
  Object *O = findObject(Objects, Found.Bytes.Begin);
  bool Fits = O && !Found.Bytes.empty() && O->Extent.contains(Found.Bytes);
  if (Flags & VMCC_ARRAY_WITHIN && !Fits)
    return false;
  bool IsExact = Flags & VMCC_ARRAY_EXACT;
  // The source overruns its object. Let it do so where it always did.
  if (IsExact && (Found.Bytes.empty() || (O && !Fits)))
    return false;
  if (!IsExact && !Fits) {
    O = findOnlyOwner(Base, Offsets);
    if (!O)
      return false;
    Found.Bytes = O->clip(Base, Offsets);
  }
  bool CanStay = O && !(O->Group->Flags & VMCC_GROUP_CONCURRENT);
  Found.Target = CanStay ? O : &Visitors.emplace_back(Found.Bytes);
  return true;
}

void Placement::addUse(const Place &P, uint32_t Flags) {
  if (P.Target)
    Uses.push_back({P.Target, P.Bytes, (Flags & VMCC_ARRAY_IN) != 0,
                    (Flags & VMCC_ARRAY_OUT) != 0});
}

/// What describes the tables that the rows of \p Shape are.
static const VmccArray &getInnerShape(const VmccArray &Shape) {
  return (&Shape)[1];
}

double vmcc::runtime::countRows(std::span<const VmccArray> Arrays,
                                size_t Objects) {
  auto CountSlots = [](VmccRange Slots, int64_t Stride) {
    return std::max(0.0, double(Slots.End) - double(Slots.Begin)) / Stride;
  };
  double Rows = 0;
  for (const VmccArray &Table : Arrays)
    if (Table.Flags & VMCC_ARRAY_ROWS) {
      double Own = CountSlots(Table.Range, Table.Stride);
      if (Table.Flags & VMCC_ARRAY_TABLES)
        Own *= CountSlots(Table.RowRange, getInnerShape(Table).Stride);
      // A range whose ends are not known is as good as endless.
      Rows += Own < double(UINT32_MAX) ? Own : Objects;
    }
  return Rows;
}

bool Placement::resolveRows(const VmccArray &Shape, uintptr_t FirstSlot,
                            Place &P) {
  if (!P.Target)
    return true;
  Tables.push_back({P.Target, P.Bytes, true, false});
  if (!P.Target->keepsPointers())
    Objects.handToHost({&Tables.back(), 1});
  // Clipping may have cut off some slots, or part of one.
  P.Bytes.Begin += (Shape.Stride - (P.Bytes.Begin - FirstSlot) % Shape.Stride) %
                   Shape.Stride;
  for (uintptr_t Slot = P.Bytes.Begin; Slot + sizeof(void *) <= P.Bytes.End;
       Slot += Shape.Stride) {
    uintptr_t Pointer = 0;
    std::memcpy(&Pointer, toPointer(Slot), sizeof Pointer);
    Place Found;
    if (!locate(Pointer, Shape.RowRange, Shape.Flags & VMCC_ARRAY_WITHIN,
                Found))
      return false;
    P.Rows.push_back({Pointer, Found.Target, Found.Bytes});
    if (!(Shape.Flags & VMCC_ARRAY_TABLES))
      addUse(Found, Shape.Flags);
    else if (!resolveRows(getInnerShape(Shape), Pointer + Shape.RowRange.Begin,
                          P.Inner.emplace_back(Found)))
      return false;
  }
  return true;
}

bool Placement::resolve(const VmccArray &Array, Place &P) {
  if (isScratch(Array))
    return true;
  if (!locate(getAddress(Array.Base), Array.Range, Array.Flags, P))
    return false;
  if (Array.Flags & VMCC_ARRAY_ROWS)
    return resolveRows(Array, getAddress(Array.Base) + Array.Range.Begin, P);
  addUse(P, Array.Flags);
  return true;
}

bool Placement::hasOverlap() const {
  std::vector<Use> Sorted = Uses;
  std::ranges::copy_if(Tables, std::back_inserter(Sorted),
                       [](const Use &U) { return !U.Target->keepsPointers(); });
  std::ranges::sort(Sorted, {}, [](const Use &U) { return U.Bytes.Begin; });
  uintptr_t UsedUpTo = 0, WrittenUpTo = 0;
  for (const Use &U : Sorted) {
    if (U.Bytes.Begin < (U.Writes ? UsedUpTo : WrittenUpTo))
      return true;
    UsedUpTo = std::max(UsedUpTo, U.Bytes.End);
    if (U.Writes)
      WrittenUpTo = U.Bytes.End;
  }
  return false;
}

/// Rows that were cut from one block become one use, with the cells between
/// them. Apart, each would be a copy and a range of its own.
void Placement::joinNeighbours() {
  constexpr uintptr_t MaxGap = 256;
  auto Absorb = [](Use &Last, const Use &U) {
    bool IsNext = U.Target == Last.Target && U.Reads && Last.Reads &&
                  U.Writes == Last.Writes &&
                  U.Bytes.Begin - Last.Bytes.End <= MaxGap;
    if (IsNext)
      Last.Bytes.End = U.Bytes.End;
    return IsNext;
  };
  size_t Kept = 0;
  for (const Use &U : Uses)
    if (!Kept || !Absorb(Uses[Kept - 1], U))
      Uses[Kept++] = U;
  Uses.resize(Kept);
}

bool Placement::resolve() {
  Places.resize(Arrays.size());
  Uses.reserve(Arrays.size());
  for (size_t I = 0; I < Arrays.size(); ++I)
    if (!resolve(Arrays[I], Places[I]))
      return false;
  if (hasOverlap())
    return false;
  joinNeighbours();
  return true;
}

Rectangles Placement::findWritten() const {
  Rectangles Written;
  for (const Use &U : Uses)
    if (U.Writes && !U.Bytes.empty())
      Written.add(U.Target->makeTransfer(U.Bytes, nullptr));
  return Written;
}

bool Placement::hasTooFewElements(double Threads) const {
  return std::ranges::any_of(Arrays, [&](const VmccArray &Claims) {
    if (!(Claims.Flags & VMCC_ARRAY_CLAIMS))
      return false;
    size_t Of = static_cast<const VmccArray *>(Claims.Base) - Arrays.data();
    return Places[Of].Rows.empty() &&
           Places[Of].Bytes.size() < Threads * Claims.Stride;
  });
}

bool Placement::Place::isAllManaged() const {
  auto IsManaged = [](const Object *O) { return !O || O->IsManaged; };
  return IsManaged(Target) &&
         std::ranges::all_of(Rows, IsManaged, &Row::Target) &&
         std::ranges::all_of(Inner, &Place::isAllManaged);
}

void Placement::Place::spanRows(Range &Hull) const {
  for (const Place &Table : Inner)
    Table.spanRows(Hull);
  for (const Row &R : Rows)
    if (R.Target && Inner.empty())
      Hull = Hull.span(
          Range::of(R.Target->toDevice(R.Bytes.Begin), R.Bytes.size()));
}

size_t Placement::Place::ownImageSize(const VmccArray &Shape) const {
  return Rows.empty() ? 0 : (Rows.size() - 1) * Shape.Stride + sizeof(void *);
}

size_t Placement::Place::imageSize(const VmccArray &Shape) const {
  size_t Size = ownImageSize(Shape);
  for (const Place &Table : Inner)
    Size += Table.imageSize(getInnerShape(Shape));
  return Size;
}

/// \p OnDevice is where the image will be. Inner tables follow their own.
void Placement::Place::writeImage(const VmccArray &Shape, char *Image,
                                  uintptr_t OnDevice) const {
  size_t Next = ownImageSize(Shape);
  for (size_t I = 0; I < Rows.size(); ++I) {
    // A row that is never touched keeps its address, and so whether it is null.
    uintptr_t Pointer = Rows[I].Pointer;
    if (Rows[I].Target && Inner.empty()) {
      Pointer = getAddress(Rows[I].Target->toDevice(Pointer));
    } else if (Rows[I].Target) {
      Pointer += OnDevice + Next - Inner[I].Bytes.Begin;
      Inner[I].writeImage(getInnerShape(Shape), Image + Next, OnDevice + Next);
      Next += Inner[I].imageSize(getInnerShape(Shape));
    }
    std::memcpy(Image + I * Shape.Stride, &Pointer, sizeof Pointer);
  }
}

bool Placement::translateRows(VmccArray &Array, const Place &P) {
  std::vector<TranslatedTable> &Known = P.Target->Tables;
  ptrdiff_t Position = &Array - Arrays.data();
  auto Table = std::ranges::find_if(Known, [&](const TranslatedTable &T) {
    return T.Loop == &Loop && T.Position == Position;
  });
  if (Table == Known.end())
    Table = Known.insert(Table, {&Loop, Position, {}, {}});
  std::vector<char> Image(P.imageSize(Array));
  if (Table->Image.size() != Image.size()) {
    Table->Image.clear();
    GPU.release(Table->Buffer);
    Table->Buffer = GPU.allocate(Image.size());
  }
  P.writeImage(Array, Image.data(), getAddress(Table->Buffer.Address));
  if (Table->Image != Image) {
    Objects.nextGeneration();
    Table->Image.clear();
    Transfer Upload{Image.data(), Table->Buffer.Address, Image.size()};
    if (!Upload.Device || !GPU.copy({&Upload, 1}, cuda::HostToDevice))
      return false;
    Table->Image = std::move(Image);
  }
  Array.Device = toPointer(getAddress(Table->Buffer.Address) +
                           (getAddress(Array.Base) - P.Bytes.Begin));
  return true;
}

bool Placement::translate(VmccArray &Array, const Place &P) {
  Array.Device = const_cast<void *>(Array.Base);
  Range OnDevice;
  if (Array.Flags & VMCC_ARRAY_ROWS) {
    if (!P.Rows.empty() && !P.isAllManaged() && !translateRows(Array, P))
      return false;
    P.spanRows(OnDevice);
  } else if (P.Target) {
    Array.Device = P.Target->toDevice(getAddress(Array.Base));
    OnDevice = Range::of(P.Target->toDevice(P.Bytes.Begin), P.Bytes.size());
  }
  uintptr_t Base = getAddress(Array.Device);
  Array.Range = OnDevice.empty() ? VmccRange{}
                                 : VmccRange{int64_t(OnDevice.Begin - Base),
                                             int64_t(OnDevice.End - Base)};
  return true;
}

bool Placement::moveToDevice() {
  if (!Objects.handToDevice(Uses))
    return false;
  for (size_t I = 0; I < Arrays.size(); ++I)
    if (!isScratch(Arrays[I]) && !translate(Arrays[I], Places[I]))
      return false;
  return true;
}
