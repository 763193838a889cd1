// Copies through a ring of pinned buffers.

#ifndef VMCC_RUNTIME_STAGING_H
#define VMCC_RUNTIME_STAGING_H

#include "CopyTeam.h"
#include "Rectangles.h"

#include <array>
#include <vector>

namespace vmcc::runtime {

/// CUDA copies pageable memory through a pinned buffer on one thread, and first
/// waits for all kernels. Pinning the program's own memory costs more than it
/// saves, so we do as CUDA does, but on several threads and without waiting.
class Staging {
public:
  cuda::Status start();
  /// Returns when the host's bytes have been read. Later kernels see them.
  cuda::Status upload(std::span<const Transfer> Transfers);
  /// Returns when the host has the bytes, as earlier kernels left them.
  cuda::Status download(std::span<const Transfer> Transfers);

private:
  struct Slot {
    char *Buffer = nullptr;
    /// Follows the last copy that uses the buffer.
    cuda::Event Done = nullptr;
    bool IsInFlight = false;
    /// What it holds, as each side sees it.
    std::vector<Parcel> Parcels;
    Rectangles OnDevice;

    cuda::Status enqueue(cuda::CopyKind Kind);
    cuda::Status wait();
  };

  class Batches;

  Slot &nextSlot() { return Slots[Turn++ % Slots.size()]; }

  std::array<Slot, 4> Slots;
  size_t Turn = 0;
  CopyTeam Team;
};

} // namespace vmcc::runtime

#endif
