// The GPU: starting it, its memory, and copies to and from it.

#include "Device.h"

#include "OwnThreads.h"

#include <algorithm>
#include <utility>

using namespace vmcc::cuda;
using namespace vmcc::runtime;

#define CHECK(Function, ...) check(Function(__VA_ARGS__), #Function)

bool Device::check(Status Result, const char *Call) {
  if (Result == Success)
    return true;
  Error = std::string(Call) + ": " + cudaGetErrorString(Result);
  // CUDA keeps the error until it is fetched, and it would be taken for the
  // next launch's.
  cudaGetLastError();
  return false;
}

bool Device::start() {
  Preparation.interrupt();
  OwnThreadScope DriverThreads;
  OneQueue Request;
  int Count = 0;
  if (!CHECK(cudaGetDeviceCount, &Count) ||
      !check(Count ? Success : NoDevice, "cudaGetDeviceCount"))
    return false;
  int Choice = chooseDevice(Count);
  // Since CUDA 12 this also makes the context.
  if (!CHECK(cudaSetDevice, Choice))
    return false;
  Index = Choice;
  // Next to the start these cost little, and a first launch then costs less.
  CanStage = check(Stage.start(), "pinning memory");
  Pages.startThreads();
  if (PoolSize)
    growPool(PoolSize);
  return true;
}

bool Device::select() {
  thread_local bool IsSelected = false;
  if (State == NotStarted) {
    IsSelected = start();
    State = IsSelected ? Running : Stopped;
  }
  if (State == Running && !IsSelected)
    IsSelected = CHECK(cudaSetDevice, Index);
  MayBeBusy = true;
  return State == Running && IsSelected;
}

bool Device::growPool(size_t Size) {
  void *Address = nullptr;
  if (!CHECK(cudaMalloc, &Address, Size))
    return false;
  Buffers.addAllocation(static_cast<char *>(Address), Size);
  return true;
}

void Device::shrinkPool(size_t Keep) {
  while (char *Idle = Buffers.removeIdle(Keep))
    CHECK(cudaFree, Idle);
}

DeviceBuffer Device::allocate(size_t Size) {
  if (DeviceBuffer Buffer = Buffers.take(Size); Buffer.Address)
    return Buffer;
  if (!growPool(std::max(Size, PoolSize))) {
    shrinkPool(0);
    if (!PoolSize || !growPool(Size))
      return {};
  }
  return Buffers.take(Size);
}

void Device::release(DeviceBuffer Buffer) {
  // A time step tends to ask for the same again.
  constexpr size_t IdleAllocations = 2;
  if (Buffer.Address && select() && Buffers.giveBack(Buffer))
    shrinkPool(PoolSize ? IdleAllocations : 0);
}

void *Device::allocateManaged(size_t Size) {
  size_t Free = 0, Total = 0;
  if (!select() || !CHECK(cudaMemGetInfo, &Free, &Total))
    return nullptr;
  // Managed pages count as free until the device touches them.
  if (ManagedBytes > Free || Size > Free - ManagedBytes)
    return nullptr;
  void *Address = nullptr;
  if (!CHECK(cudaMallocManaged, &Address, Size, AttachGlobal))
    return nullptr;
  ManagedBytes += Size;
  return Address;
}

void Device::releaseManaged(void *Address, size_t Size) {
  if (select() && CHECK(cudaFree, Address))
    ManagedBytes -= Size;
}

bool Device::copy(std::span<const Transfer> Transfers, CopyKind Kind) {
  if (Transfers.empty())
    return true;
  if (!select())
    return false;
  size_t Bytes = 0;
  for (const Transfer &T : Transfers)
    Bytes += T.Size;
  (Kind == HostToDevice ? BytesToDevice : BytesToHost) += Bytes;

  // Copying twice does no harm, so the plain way can follow a failure.
  CanStage = CanStage && check(Kind == HostToDevice ? Stage.upload(Transfers)
                                                    : Stage.download(Transfers),
                               "a copy");
  if (CanStage)
    return true;
  return std::ranges::all_of(Transfers, [&](const Transfer &T) {
    return Kind == HostToDevice
               ? CHECK(cudaMemcpy, T.Device, T.Host, T.Size, Kind)
               : CHECK(cudaMemcpy, T.Host, T.Device, T.Size, Kind);
  });
}

bool Device::copyWithin(char *To, const char *From, size_t Size) {
  return select() && CHECK(cudaMemcpy, To, From, Size, DeviceToDevice);
}

bool Device::save(const Rectangles &Pieces, char *Backup) {
  return select() && check(Pieces.pack(Backup, DeviceToDevice), "a backup");
}

bool Device::restore(const Rectangles &Pieces, char *Backup) {
  return select() && check(Pieces.unpack(Backup, DeviceToDevice), "a backup");
}

bool Device::fill(char *To, int Byte, size_t Size) {
  return select() && CHECK(cudaMemset, To, Byte, Size);
}

bool Device::checkLaunches() { return check(cudaGetLastError(), "a launch"); }

bool Device::wait() {
  if (MayBeBusy && !(select() && CHECK(cudaDeviceSynchronize)))
    return false;
  MayBeBusy = false;
  return true;
}

void Device::startTimer(DeviceTimer &Timer) {
  Timer.IsSet = (Timer.Start || CHECK(cudaEventCreate, &Timer.Start)) &&
                (Timer.Stop || CHECK(cudaEventCreate, &Timer.Stop)) &&
                CHECK(cudaEventRecord, Timer.Start, nullptr);
}

void Device::stopTimer(DeviceTimer &Timer) {
  Timer.IsSet = Timer.IsSet && CHECK(cudaEventRecord, Timer.Stop, nullptr);
}

std::optional<double> Device::readTimer(DeviceTimer &Timer) {
  float Milliseconds = 0;
  if (std::exchange(Timer.IsSet, false) && select() &&
      CHECK(cudaEventSynchronize, Timer.Stop) &&
      CHECK(cudaEventElapsedTime, &Milliseconds, Timer.Start, Timer.Stop))
    return Milliseconds / 1e3;
  return std::nullopt;
}
