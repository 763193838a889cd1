// Maps the guest's regions, tracks its live objects and explains its faults.

#include "Memory.h"

#include <algorithm>
#include <cassert>

using namespace llvm;
using namespace vmcc::sim;

/// An address below this is taken for a null pointer plus an offset.
static constexpr Address NullPageSize = 4096;
/// A fault further than this from every object is blamed on none.
static constexpr uint64_t MaxBlameDistance = 4096;

std::string vmcc::sim::formatAddress(Address Addr) {
  return ("0x" + Twine::utohexstr(Addr)).str();
}

static std::string formatByteCount(uint64_t Count) {
  return (Twine(Count) + (Count == 1 ? " byte" : " bytes")).str();
}

/// The host commits these pages only when the guest touches them.
static sys::OwningMemoryBlock mapZeros(uint64_t Size, std::error_code &Error) {
  return sys::OwningMemoryBlock(sys::Memory::allocateMappedMemory(
      Size, nullptr, sys::Memory::MF_READ | sys::Memory::MF_WRITE, Error));
}

std::error_code Memory::map(Region R, Address Begin, uint64_t Capacity) {
  assert(Begin % 8 == 0 && Begin + Capacity <= getWindow(R) + WindowSize);
  Mapping &M = getMapping(R);
  std::error_code Error;
  M.Contents = mapZeros(Capacity, Error);
  if (!Error && CheckObjects && R != Region::Stack)
    M.Liveness = mapZeros(Capacity / 8 + 1, Error);
  M.Begin = Begin;
  M.Size = M.Capacity = Error ? 0 : Capacity;
  return Error;
}

namespace {
/// The bits of a liveness map that stand for a nonempty range of bytes.
struct BitRange {
  BitRange(uint64_t Offset, uint64_t Size)
      : First(Offset / 8), Last((Offset + Size - 1) / 8),
        FirstMask(0xff << Offset % 8),
        LastMask(0xff >> (7 - (Offset + Size - 1) % 8)) {
    if (First == Last)
      FirstMask = LastMask = FirstMask & LastMask;
  }

  uint64_t countWholeBytes() const {
    return Last > First ? Last - First - 1 : 0;
  }

  uint64_t First, Last;
  uint8_t FirstMask, LastMask;
};
} // namespace

bool Memory::isLive(const Mapping &M, uint64_t Offset, uint64_t Size) const {
  const uint8_t *Bits = M.liveBits();
  if (!Bits)
    return M.Begin + Offset >= StackPointer;
  if (Size == 0)
    return true;
  BitRange Range(Offset, Size);
  uint8_t Live = (Bits[Range.First] | ~Range.FirstMask) &
                 (Bits[Range.Last] | ~Range.LastMask);
  for (uint64_t Byte = Range.First + 1; Byte < Range.Last; ++Byte)
    Live &= Bits[Byte];
  return Live == 0xff;
}

Memory::Extent Memory::findExtent(Address Addr, Access Kind) const {
  const Mapping &M = getMapping(Addr);
  Address Begin = M.Begin, Limit = M.Begin + M.Size;
  auto Narrow = [&](Address From, Address To) {
    Begin = std::max(Begin, From);
    Limit = std::min(Limit, To);
  };
  if (M.liveBits()) {
    auto Next = Objects.upper_bound(Addr);
    if (Next == Objects.begin() || !std::prev(Next)->second.Live)
      return {};
    const auto &[Start, Found] = *std::prev(Next);
    Narrow(Start, Start + Found.Size);
  } else if (CheckObjects) {
    Narrow(StackPointer, Limit);
  }
  if (Kind == Access::Write && ReadOnlyBegin != ReadOnlyEnd)
    Addr < ReadOnlyBegin ? Narrow(Begin, ReadOnlyBegin)
                         : Narrow(ReadOnlyEnd, Limit);
  if (Begin >= Limit)
    return {};
  return {Begin, Limit - Begin, M.bytes() + (Begin - M.Begin)};
}

void Memory::setLive(Address Begin, uint64_t Size, bool Live) {
  const Mapping &M = getMapping(Begin);
  uint8_t *Bits = M.liveBits();
  if (!Bits || Size == 0)
    return;
  BitRange Range(Begin - M.Begin, Size);
  auto Update = [Live](uint8_t &Byte, uint8_t Mask) {
    Byte = Live ? Byte | Mask : Byte & ~Mask;
  };
  Update(Bits[Range.First], Range.FirstMask);
  Update(Bits[Range.Last], Range.LastMask);
  std::memset(Bits + Range.First + 1, Live ? 0xff : 0, Range.countWholeBytes());
}

void Memory::addObject(Address Begin, uint64_t Size, StringRef Name) {
  Objects[Begin] = {Size, Name, /*Live=*/true};
  setLive(Begin, Size, true);
}

void Memory::retireObject(Address Begin) {
  Object &Retired = Objects.at(Begin);
  Retired.Live = false;
  setLive(Begin, Retired.Size, false);
}

std::optional<uint64_t> Memory::getLiveObjectSize(Address Begin) const {
  auto It = Objects.find(Begin);
  if (It == Objects.end() || !It->second.Live)
    return std::nullopt;
  return It->second.Size;
}

bool Memory::isRetiredObject(Address Begin) const {
  auto It = Objects.find(Begin);
  return It != Objects.end() && !It->second.Live;
}

StringRef Memory::read(Address Addr, uint64_t Size) const {
  const uint8_t *Bytes = Size ? require(Addr, Size, Access::Read) : nullptr;
  return Bytes ? StringRef(reinterpret_cast<const char *>(Bytes), Size) : "";
}

void Memory::write(Address Addr, StringRef Bytes) {
  if (Bytes.empty())
    return;
  if (uint8_t *Destination = require(Addr, Bytes.size(), Access::Write))
    std::memmove(Destination, Bytes.data(), Bytes.size());
}

StringRef Memory::readUntil(Address Addr, char Terminator,
                            uint64_t MaxSize) const {
  const uint8_t *Bytes = MaxSize ? require(Addr, 1, Access::Read) : nullptr;
  if (!Bytes)
    return "";
  const Mapping &M = getMapping(Addr);
  StringRef Text(reinterpret_cast<const char *>(Bytes),
                 std::min(MaxSize, M.Begin + M.Size - Addr));
  Text = Text.take_front(Text.find(Terminator));
  return require(Addr, std::min<uint64_t>(Text.size() + 1, MaxSize),
                 Access::Read)
             ? Text
             : "";
}

std::wstring Memory::readWide(Address Addr, uint64_t MaxSize) const {
  std::wstring Text;
  for (; Text.size() < MaxSize; Addr += sizeof(wchar_t)) {
    auto Character = load<wchar_t>(Addr);
    if (!Character)
      break;
    Text += Character;
  }
  return Text;
}

void Memory::writeString(Address Addr, StringRef Text) {
  if (uint8_t *Destination = require(Addr, Text.size() + 1, Access::Write)) {
    std::memmove(Destination, Text.data(), Text.size());
    Destination[Text.size()] = 0;
  }
}

uint8_t *Memory::getHostPointer(Address Addr) const {
  const Mapping &M = getMapping(Addr);
  assert(Addr - M.Begin <= M.Capacity && "address is not mapped");
  return M.bytes() + (Addr - M.Begin);
}

Address Memory::getGuestAddress(const void *HostPointer) const {
  for (const Mapping &M : Mappings) {
    uint64_t Offset = reinterpret_cast<uintptr_t>(HostPointer) -
                      reinterpret_cast<uintptr_t>(M.bytes());
    if (Offset < M.Size)
      return M.Begin + Offset;
  }
  return 0;
}

void Memory::reportFault(Address Addr, uint64_t Size, Access Kind) const {
  std::string What = (Kind == Access::Read ? "read of " : "write of ") +
                     formatByteCount(Size) + " at " + formatAddress(Addr);
  if (find(Addr, Size, Kind))
    End.fail(Fault::Misaligned, "misaligned access: " + What);
  else
    End.fail(Fault::BadAddress, explainFault(Addr, Size, Kind) + ": " + What +
                                    describeNearestObject(Addr));
}

std::string Memory::explainFault(Address Addr, uint64_t Size,
                                 Access Kind) const {
  if (Kind == Access::Write && find(Addr, Size, Access::Read))
    return "write to read-only data";
  const Mapping &M = getMapping(Addr);
  if (Addr < NullPageSize && Addr < M.Begin)
    return "null pointer";
  if (Addr - getWindow(Region::Stack) < WindowSize) {
    // The frame that does not fit may be far larger than the stack.
    if (Addr < M.Begin && StackPointer < M.Begin + NullPageSize)
      return ("stack overflow (the limit is " + Twine(M.Size) +
              " bytes; see --stack-limit)")
          .str();
    if (Addr >= M.Begin && Addr < StackPointer)
      return "access below the stack pointer";
  }
  auto Next = Objects.upper_bound(Addr);
  if (Next != Objects.begin()) {
    const auto &[Begin, Before] = *std::prev(Next);
    if (!Before.Live && Addr - Begin < Before.Size)
      return "use after free";
  }
  return describeNearestObject(Addr).empty() ? "wild pointer"
                                             : "access out of bounds";
}

std::string Memory::describeNearestObject(Address Addr) const {
  auto Distance = [Addr](const std::pair<const Address, Object> &Entry) {
    Address Limit = Entry.first + Entry.second.Size;
    return Addr < Entry.first ? Entry.first - Addr
                              : Addr - std::min(Addr, Limit);
  };
  auto Nearest = Objects.upper_bound(Addr);
  if (Nearest != Objects.begin() &&
      (Nearest == Objects.end() ||
       Distance(*std::prev(Nearest)) <= Distance(*Nearest)))
    --Nearest;
  if (Nearest == Objects.end() || Distance(*Nearest) > MaxBlameDistance)
    return "";

  const auto &[Begin, Found] = *Nearest;
  std::string Name = !Found.Name.empty() ? ("'" + Found.Name + "'").str()
                     : Found.Live        ? "a heap block"
                                         : "a freed heap block";
  return (", at offset " + Twine(static_cast<int64_t>(Addr - Begin)) + " in " +
          Name + " of " + formatByteCount(Found.Size))
      .str();
}
