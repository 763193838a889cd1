// The slow part of CUDA's start, on a thread of its own.

#ifndef VMCC_RUNTIME_WARMUP_H
#define VMCC_RUNTIME_WARMUP_H

#include <atomic>
#include <optional>
#include <pthread.h>

namespace vmcc::runtime {

/// While this lives, CUDA is asked for one hardware queue, not eight. We use
/// one stream, and the others add a third to the time of starting and of
/// ending.
class OneQueue {
public:
  OneQueue();
  ~OneQueue();
  OneQueue(const OneQueue &) = delete;
  OneQueue &operator=(const OneQueue &) = delete;

private:
  bool IsSet;
};

/// The GPU that this process is to take, of \p Count.
int chooseDevice(int Count);

/// Loads the driver and makes the context while the program runs on. It touches
/// nothing of the runtime's and reports no failure: Device makes the same calls
/// again, which then take no time.
class WarmUp {
public:
  /// \p AtExit is to run before CUDA's own exit handler.
  void begin(void (*AtExit)());
  bool hasBegun() const { return ExitHandler; }
  bool isDone() const { return IsDone; }
  /// Returns when the call that is under way has, and makes no more.
  void interrupt();

private:
  void run();

  void (*ExitHandler)() = nullptr;
  std::optional<pthread_t> Thread;
  std::optional<OneQueue> Request;
  std::atomic<bool> IsInterrupted = false, IsDone = false;
};

} // namespace vmcc::runtime

#endif
