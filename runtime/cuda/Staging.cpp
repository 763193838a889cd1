// Copies through a ring of pinned buffers. The transfers are packed into
// batches, one to a buffer. While the team moves one batch between the program
// and its buffer, others are on the bus.
//
// All of it is queued on the default stream, with the kernels, and so needs no
// other ordering.

#include "Staging.h"

#include <algorithm>
#include <utility>

using namespace vmcc::cuda;
using namespace vmcc::runtime;

static constexpr size_t BufferSize = 4 << 20;
/// Nothing overlaps with the first batch or the last, so batches are smaller in
/// a shorter copy.
static constexpr size_t MinBatchSize = 1 << 20, BatchesWanted = 8;

/// Deals transfers out to slots.
class Staging::Batches {
public:
  explicit Batches(std::span<const Transfer> Transfers) : Rest(Transfers) {
    for (const Transfer &T : Transfers)
      Total += T.Size;
  }

  size_t totalBytes() const { return Total; }
  bool empty() const { return Dealt == Total; }

  void dealTo(Slot &S) {
    size_t Limit = std::clamp(Total / BatchesWanted, MinBatchSize, BufferSize);
    S.Parcels.clear();
    S.OnDevice.clear();
    for (size_t Offset = 0; Offset < Limit && !empty();) {
      Transfer Part = take(Limit - Offset);
      S.Parcels.push_back({Part.Host, Offset, Part.Size});
      S.OnDevice.add(Part);
      Offset += Part.Size;
    }
  }

private:
  Transfer take(size_t Limit) {
    for (; Taken == Rest.front().Size; Taken = 0)
      Rest = Rest.subspan(1);
    const Transfer &Whole = Rest.front();
    Transfer Part{Whole.Host + Taken, Whole.Device + Taken,
                  std::min(Whole.Size - Taken, Limit), Whole.Allocation};
    Taken += Part.Size;
    Dealt += Part.Size;
    return Part;
  }

  std::span<const Transfer> Rest;
  /// Of the first that is left.
  size_t Taken = 0;
  size_t Total = 0, Dealt = 0;
};

Status Staging::Slot::enqueue(CopyKind Kind) {
  if (Status S = Kind == DeviceToHost ? OnDevice.pack(Buffer, Kind)
                                      : OnDevice.unpack(Buffer, Kind))
    return S;
  IsInFlight = true;
  return cudaEventRecord(Done, nullptr);
}

Status Staging::Slot::wait() {
  return std::exchange(IsInFlight, false) ? cudaEventSynchronize(Done)
                                          : Success;
}

Status Staging::start() {
  void *Pinned = nullptr;
  if (Status S = cudaHostAlloc(&Pinned, Slots.size() * BufferSize, 0))
    return S;
  for (size_t I = 0; I < Slots.size(); ++I) {
    Slots[I].Buffer = static_cast<char *>(Pinned) + I * BufferSize;
    if (Status S = cudaEventCreateWithFlags(&Slots[I].Done, DisableTiming))
      return S;
  }
  Team.startThreads();
  return Success;
}

Status Staging::upload(std::span<const Transfer> Transfers) {
  Slot *Filled = nullptr;
  for (Batches Work(Transfers); !Work.empty();) {
    Slot &Next = nextSlot();
    if (Status S = Next.wait())
      return S;
    Work.dealTo(Next);
    Team.begin(Next.Buffer, Next.Parcels, /*FillsBuffer=*/true);
    Status S = Filled ? Filled->enqueue(HostToDevice) : Success;
    Team.finish();
    if (S)
      return S;
    Filled = &Next;
  }
  return Filled ? Filled->enqueue(HostToDevice) : Success;
}

Status Staging::download(std::span<const Transfer> Transfers) {
  Batches Work(Transfers);
  // The slots that are on their way are those from this turn on.
  size_t Oldest = Turn;
  auto Request = [&](size_t MaxInFlight) {
    Status S = Success;
    while (!S && !Work.empty() && Turn - Oldest < MaxInFlight) {
      Slot &Next = nextSlot();
      Work.dealTo(Next);
      S = Next.enqueue(DeviceToHost);
    }
    return S;
  };

  if (Work.totalBytes() >= CopyTeam::MinSharedBytes)
    Team.wake();
  Status S = Request(Slots.size() - 1);
  for (; !S && Oldest != Turn; ++Oldest) {
    Slot &Arrived = Slots[Oldest % Slots.size()];
    if (Status Lost = Arrived.wait())
      return Lost;
    Team.begin(Arrived.Buffer, Arrived.Parcels, /*FillsBuffer=*/false);
    S = Request(Slots.size());
    Team.finish();
  }
  return S;
}
