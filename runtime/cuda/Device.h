// The GPU: starting it, its memory, and copies to and from it. Every call of
// CUDA whose outcome matters is checked here.

#ifndef VMCC_RUNTIME_DEVICE_H
#define VMCC_RUNTIME_DEVICE_H

#include "CudaRuntimeAPI.h"
#include "Pool.h"
#include "Prefaulter.h"
#include "Staging.h"
#include "WarmUp.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace vmcc::runtime {

/// Two marks in the device's queue of work.
struct DeviceTimer {
  cuda::Event Start = nullptr, Stop = nullptr;
  /// Whether the marks have been set, and not yet read.
  bool IsSet = false;
};

class Device {
public:
  /// How much memory is taken from CUDA at a time. With 0, each buffer is an
  /// allocation of its own, whose bounds a checker can see.
  void setPoolSize(size_t Bytes) { PoolSize = Bytes; }
  /// Starts CUDA on first use, and selects the GPU for the calling thread.
  bool select();
  WarmUp &preparation() { return Preparation; }
  bool hasStarted() const { return State != NotStarted; }
  bool isUsable() const { return State == Running; }
  /// No more calls of CUDA will be made.
  void shutDown() { State = Stopped; }
  /// The GPU in use, or -1.
  int index() const { return Index; }
  /// The last call that failed, and how.
  const std::string &error() const { return Error; }

  /// The address is null on failure.
  DeviceBuffer allocate(size_t Size);
  void release(DeviceBuffer Buffer);
  /// Null on failure, and if the device may not have that much free.
  void *allocateManaged(size_t Size);
  void releaseManaged(void *Address, size_t Size);

  /// On return the host's side of each transfer may be used again.
  bool copy(std::span<const Transfer> Transfers, cuda::CopyKind Kind);
  /// Prepares for copies back to host memory that may never have been touched.
  void expectResults(std::span<const Range> Written) { Pages.request(Written); }
  bool copyWithin(char *To, const char *From, size_t Size);
  /// Copies \p Pieces to other memory of the device, and back.
  bool save(const Rectangles &Pieces, char *Backup);
  bool restore(const Rectangles &Pieces, char *Backup);
  bool fill(char *To, int Byte, size_t Size);
  uint64_t bytesCopied(cuda::CopyKind Kind) const {
    return Kind == cuda::HostToDevice ? BytesToDevice : BytesToHost;
  }

  /// Forgets an error that other code on this thread has left unfetched.
  static void beginLaunches() { cuda::cudaGetLastError(); }
  /// Whether the kernels that this thread launched since then were accepted.
  /// They need not have run yet.
  bool checkLaunches();
  bool wait();

  void startTimer(DeviceTimer &Timer);
  void stopTimer(DeviceTimer &Timer);
  /// Waits for the second mark, and returns the seconds since the first.
  std::optional<double> readTimer(DeviceTimer &Timer);

private:
  bool start();
  bool check(cuda::Status Result, const char *Call);
  bool growPool(size_t Size);
  void shrinkPool(size_t Keep);

  enum { NotStarted, Running, Stopped } State = NotStarted;
  int Index = -1;
  /// Whether anything may have been queued since the last wait.
  bool MayBeBusy = false;
  std::string Error;
  WarmUp Preparation;
  Pool Buffers;
  size_t PoolSize = 0, ManagedBytes = 0;
  uint64_t BytesToDevice = 0, BytesToHost = 0;
  Prefaulter Pages;
  Staging Stage;
  bool CanStage = false;
};

} // namespace vmcc::runtime

#endif
