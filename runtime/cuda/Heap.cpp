// The allocators that stand in for the C library's where kernels can reach the
// result, and the watch for objects that foreign code frees.

#include "Runtime.h"

#include <atomic>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>

using namespace vmcc::runtime;

/// What cudaMallocManaged guarantees.
static constexpr size_t ManagedAlignment = 256;

namespace {
/// The addresses of escaped heap objects. Every `free` in the process asks it,
/// CUDA's and our own too, so it takes no lock and allocates nothing.
class EscapedSet {
public:
  /// False if there is no room.
  bool insert(void *Address) { return replace(Address, nullptr, Address); }
  bool erase(void *Address) {
    return Address && replace(Address, Address, nullptr);
  }

private:
  bool replace(void *Key, void *Old, void *New) {
    for (std::atomic<void *> &Slot :
         Buckets[hashAddress(getAddress(Key), BucketBits)])
      if (void *Seen = Slot.load(std::memory_order_relaxed);
          Seen == Old && Slot.compare_exchange_strong(Seen, New))
        return true;
    return false;
  }

  static constexpr unsigned BucketBits = 15;
  std::atomic<void *> Buckets[1 << BucketBits][8];
};
} // namespace

static constinit EscapedSet Escaped{};

/// First touches then take less than half the time, which also counts when a
/// result comes back to an array that the host has never written.
static void askForHugePages(Range Extent) {
  constexpr uintptr_t HugePage = 2 << 20;
  Range Whole{(Extent.Begin + HugePage - 1) & -HugePage,
              Extent.End & -HugePage};
  if (Whole.size() < 2 * HugePage)
    return;
  int Saved = errno;
  madvise(toPointer(Whole.Begin), Whole.size(), MADV_HUGEPAGE);
  errno = Saved;
}

static void *track(void *Address, size_t Size, VmccGroup *Group) {
  if (!Address || !Size)
    return Address;
  bool IsEscaped = Group->Flags & VMCC_GROUP_ESCAPED;
  if (IsEscaped && !Escaped.insert(Address))
    return Address;
  Birth Block{Range::of(Address, Size), Group};
  askForHugePages(Block.Extent);
  if (!IsEscaped && Births::Newest.add(Block))
    return Address;
  Locked State;
  // A block that has stayed so long is the less likely to be freed soon.
  if (std::optional<Birth> Older = Births::Newest.evict(getAddress(Address)))
    State->Objects.unseen().add(*Older);
  if (IsEscaped || !Births::Newest.add(Block))
    State->Objects.unseen().add(Block);
  return Address;
}

/// With one byte more, the pointer past an object is not that before the next.
static size_t pad(size_t Size) {
  return Size + (Size != 0 && Size != SIZE_MAX);
}

/// Null if the object must come from the C library instead.
static void *allocateManaged(size_t Size, VmccGroup *Group,
                             size_t Alignment = 1) {
  if (!(Group->Flags & VMCC_GROUP_MANAGED) || !Size || Size == SIZE_MAX ||
      !std::has_single_bit(Alignment) || Alignment > ManagedAlignment)
    return nullptr;
  Locked State;
  // The extra byte keeps the next object from starting where this one ends.
  void *Address =
      State->useGPU() ? State->GPU.allocateManaged(Size + 1) : nullptr;
  if (Address)
    State->Objects.add(Range::of(Address, Size), Group).IsManaged = true;
  return Address;
}

/// Returns whether that also freed the memory.
static bool forget(void *Address) {
  if (Births::Newest.remove(getAddress(Address)))
    return false;
  Escaped.erase(Address);
  Locked State;
  if (State->Objects.unseen().remove(getAddress(Address)))
    return false;
  Object *O = State->Objects.findAdded(getAddress(Address));
  if (!O)
    return false;
  bool IsManaged = O->IsManaged;
  if (IsManaged)
    State->GPU.releaseManaged(Address, O->Extent.size() + 1);
  State->Objects.remove(*O);
  return IsManaged;
}

void *vmccMalloc(size_t Size, VmccGroup *Group) {
  if (void *Address = allocateManaged(Size, Group))
    return Address;
  return track(std::malloc(pad(Size)), Size, Group);
}

void *vmccCalloc(size_t Count, size_t Size, VmccGroup *Group) {
  size_t Bytes = 0;
  if (__builtin_mul_overflow(Count, Size, &Bytes))
    return std::calloc(Count, Size);
  if (void *Address = allocateManaged(Bytes, Group))
    return std::memset(Address, 0, Bytes);
  return track(std::calloc(pad(Bytes), 1), Bytes, Group);
}

void *vmccAlignedAlloc(size_t Alignment, size_t Size, VmccGroup *Group) {
  if (void *Address = allocateManaged(Size, Group, Alignment))
    return Address;
  return track(std::aligned_alloc(Alignment, Size), Size, Group);
}

void *vmccMemalign(size_t Alignment, size_t Size, VmccGroup *Group) {
  if (void *Address = allocateManaged(Size, Group, Alignment))
    return Address;
  return track(memalign(Alignment, Size), Size, Group);
}

int vmccPosixMemalign(void **Result, size_t Alignment, size_t Size,
                      VmccGroup *Group) {
  if (Alignment >= sizeof(void *))
    if (void *Address = allocateManaged(Size, Group, Alignment)) {
      *Result = Address;
      return 0;
    }
  int Error = posix_memalign(Result, Alignment, Size);
  if (!Error)
    track(*Result, Size, Group);
  return Error;
}

void vmccFree(void *Address) {
  if (Address && !forget(Address))
    std::free(Address);
}

void *vmccRealloc(void *Address, size_t Size, VmccGroup *Group) {
  if (!Address)
    return vmccMalloc(Size, Group);
  size_t OldSize = 0;
  bool IsManaged = false;
  if (Locked State; Object *O = State->Objects.findAdded(getAddress(Address))) {
    OldSize = O->Extent.size();
    IsManaged = O->IsManaged;
  }
  if (IsManaged) {
    void *Moved = Size ? vmccMalloc(Size, Group) : nullptr;
    if (Moved)
      std::memcpy(Moved, Address, std::min(Size, OldSize));
    if (Moved || !Size)
      forget(Address);
    return Moved;
  }
  if (OldSize)
    vmccHostRange(Address, static_cast<char *>(Address) + OldSize, false);
  forget(Address);
  if (void *Moved = std::realloc(Address, pad(Size)))
    return track(Moved, Size, Group);
  // Without its size, the block stays unknown memory.
  if (Size)
    track(Address, OldSize, Group);
  return nullptr;
}

/// The definition that ours hides. Null while it is being looked up, since
/// dlsym may free memory itself.
template <typename Function>
static Function *findHidden(std::atomic<Function *> &Cache, const char *Name) {
  // Volatile, because dlsym is declared never to call back.
  thread_local volatile bool IsLooking = false;
  if (!Cache && !IsLooking) {
    IsLooking = true;
    Cache = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, Name));
    IsLooking = false;
  }
  return Cache;
}

void vmccForeignFree(void *Address) {
  static constinit std::atomic<void (*)(void *)> Cache;
  if (Escaped.erase(Address))
    forget(Address);
  if (auto *Free = findHidden(Cache, "free"))
    Free(Address);
}

void *vmccForeignRealloc(void *Address, size_t Size) {
  static constinit std::atomic<void *(*)(void *, size_t)> Cache;
  // The object came home when control passed to foreign code.
  if (Escaped.erase(Address))
    forget(Address);
  auto *Realloc = findHidden(Cache, "realloc");
  return Realloc ? Realloc(Address, Size) : nullptr;
}
