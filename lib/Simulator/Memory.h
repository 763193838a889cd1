// The guest's memory. It has four regions, each backed by its own host mapping
// and chosen by the high bits of the address. Every guest address becomes a
// host pointer here, after a bounds check, and nowhere else.

#ifndef VMCC_LIB_SIMULATOR_MEMORY_H
#define VMCC_LIB_SIMULATOR_MEMORY_H

#include "Outcome.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Memory.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <system_error>

namespace vmcc::sim {

using Address = uint64_t;

std::string formatAddress(Address Addr);

enum class Access : uint8_t { Read, Write };

enum class Region : uint8_t { Static, Heap, Stack, Library };

class Memory {
public:
  /// Each region lies in its own window of 2^WindowBits addresses.
  static constexpr unsigned WindowBits = 36;
  static constexpr uint64_t WindowSize = uint64_t(1) << WindowBits;
  static constexpr Address getWindow(Region R) {
    return static_cast<Address>(R) << WindowBits;
  }

  /// With \p CheckObjects, only bytes of live objects and of the stack from
  /// \p StackPointer up can be accessed.
  Memory(Outcome &End, const uint64_t &StackPointer, bool CheckObjects)
      : End(End), StackPointer(StackPointer), CheckObjects(CheckObjects) {}

  /// Backs \p Capacity bytes of zeros from \p Begin, which is a multiple of 8.
  std::error_code map(Region R, Address Begin, uint64_t Capacity);
  /// Makes only the first \p Size bytes of the region accessible.
  void resize(Region R, uint64_t Size) { getMapping(R).Size = Size; }
  Address getBegin(Region R) { return getMapping(R).Begin; }
  uint64_t getCapacity(Region R) { return getMapping(R).Capacity; }
  void protect(Address Begin, Address Limit) {
    ReadOnlyBegin = Begin;
    ReadOnlyEnd = Limit;
  }

  /// Declares a live object. A heap block has no \p Name.
  void addObject(Address Begin, uint64_t Size, llvm::StringRef Name = "");
  /// Ends an object's life, but remembers it so that a fault can name it.
  void retireObject(Address Begin);
  void setLive(Address Begin, uint64_t Size, bool Live);
  void forgetObject(Address Begin) { Objects.erase(Begin); }
  std::optional<uint64_t> getLiveObjectSize(Address Begin) const;
  bool isRetiredObject(Address Begin) const;

  /// The host's view of \p Size guest bytes, or null if they are off limits.
  uint8_t *find(Address Addr, uint64_t Size, Access Kind) const {
    const Mapping &M = Mappings[(Addr >> WindowBits) % Mappings.size()];
    uint64_t Offset = Addr - M.Begin;
    if (Offset >= M.Size || Size > M.Size - Offset)
      return nullptr;
    if (Kind == Access::Write && isReadOnly(Addr, Size))
      return nullptr;
    if (CheckObjects && !isLive(M, Offset, Size))
      return nullptr;
    return M.bytes() + Offset;
  }

  /// A run of bytes that may all be accessed, and the host's view of them.
  struct Extent {
    Address Begin = 0;
    uint64_t Size = 0;
    uint8_t *Bytes = nullptr;
  };
  /// The region or live object around \p Addr, so that one look serves all the
  /// elements of a vector. It may be empty, or not hold \p Addr.
  Extent findExtent(Address Addr, Access Kind) const;

  /// As find(), but a refusal ends the run with its cause.
  uint8_t *require(Address Addr, uint64_t Size, Access Kind,
                   uint64_t Alignment = 1) const {
    uint8_t *Bytes = find(Addr, Size, Kind);
    if (Bytes && Addr % Alignment == 0) [[likely]]
      return Bytes;
    reportFault(Addr, Size, Kind);
    return nullptr;
  }

  template <typename T> T load(Address Addr) const {
    T Value{};
    if (uint8_t *Bytes = require(Addr, sizeof(T), Access::Read, alignof(T)))
      std::memcpy(&Value, Bytes, sizeof(T));
    return Value;
  }

  template <typename T> void store(Address Addr, const T &Value) {
    if (uint8_t *Bytes = require(Addr, sizeof(T), Access::Write, alignof(T)))
      std::memcpy(Bytes, &Value, sizeof(T));
  }

  /// Both are empty operations for no bytes, whatever the address.
  llvm::StringRef read(Address Addr, uint64_t Size) const;
  void write(Address Addr, llvm::StringRef Bytes);

  /// The bytes before the first \p Terminator, or the first \p MaxSize bytes.
  /// The result is empty after a fault.
  llvm::StringRef readUntil(Address Addr, char Terminator = '\0',
                            uint64_t MaxSize = UINT64_MAX) const;
  /// The same for a string of wide characters.
  std::wstring readWide(Address Addr, uint64_t MaxSize) const;
  /// Writes \p Text and a terminating zero.
  void writeString(Address Addr, llvm::StringRef Text);

  /// The unchecked host view of mapped bytes, for setting memory up.
  uint8_t *getHostPointer(Address Addr) const;
  /// The inverse of find(); 0 for anything that is not guest memory.
  Address getGuestAddress(const void *HostPointer) const;

private:
  struct Mapping {
    Address Begin = 0;
    uint64_t Size = 0;
    uint64_t Capacity = 0;
    llvm::sys::OwningMemoryBlock Contents;
    /// A bit for each byte, set while an object covers it.
    llvm::sys::OwningMemoryBlock Liveness;

    uint8_t *bytes() const { return static_cast<uint8_t *>(Contents.base()); }
    uint8_t *liveBits() const {
      return static_cast<uint8_t *>(Liveness.base());
    }
  };

  struct Object {
    uint64_t Size;
    llvm::StringRef Name;
    bool Live;
  };

  Mapping &getMapping(Region R) { return Mappings[static_cast<unsigned>(R)]; }
  const Mapping &getMapping(Address Addr) const {
    return Mappings[(Addr >> WindowBits) % Mappings.size()];
  }
  bool isReadOnly(Address Addr, uint64_t Size) const {
    return Addr < ReadOnlyEnd && Addr + Size > ReadOnlyBegin;
  }
  bool isLive(const Mapping &M, uint64_t Offset, uint64_t Size) const;
  [[gnu::cold]] void reportFault(Address Addr, uint64_t Size,
                                 Access Kind) const;
  std::string explainFault(Address Addr, uint64_t Size, Access Kind) const;
  std::string describeNearestObject(Address Addr) const;

  std::array<Mapping, 4> Mappings;
  Address ReadOnlyBegin = 0, ReadOnlyEnd = 0;
  std::map<Address, Object> Objects;
  Outcome &End;
  const uint64_t &StackPointer;
  bool CheckObjects;
};

} // namespace vmcc::sim

#endif
