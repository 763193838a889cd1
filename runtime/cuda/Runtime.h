// The runtime's state, and the one lock that guards it.

#ifndef VMCC_RUNTIME_RUNTIME_H
#define VMCC_RUNTIME_RUNTIME_H

#include "Policy.h"
#include "Precedent.h"

#include <cerrno>
#include <deque>
#include <mutex>

namespace vmcc::runtime {

enum class OffloadMode : uint8_t { Auto, Always, Never };

struct LoopState {
  const VmccLoop *Source;
  LoopHistory History = {};
  Precedents Repeatable = {};
  DeviceTimer Timer = {};
  double Milliseconds = 0;
};

struct Runtime {
  OffloadMode Mode = OffloadMode::Auto;
  /// Whether cuBLAS is to multiply matrices, and how often it has.
  OffloadMode LibraryMode = OffloadMode::Auto;
  uint64_t LibraryProducts = 0;
  /// Where the statistics go at exit. Empty if nowhere.
  std::string StatisticsPath;
  Device GPU;
  Memory Objects{GPU};
  Policy Chooser;
  std::deque<LoopState> Loops;
  /// Takes the blame for a fault that shows outside any launch.
  const VmccLoop *LastLaunched = nullptr;
  /// How many threads have used the GPU.
  unsigned Users = 0;
  std::mutex Mutex;

  LoopState &getState(VmccLoop &Loop);
  /// Starts CUDA if need be. False if the program must do without it.
  bool useGPU();
  /// Begins to start it, and does not wait.
  void prepareGPU();
  Readiness readiness();
  /// Brings all data home if using the GPU has stopped paying.
  void cutLosses();
  /// Brings all data home, and runs the rest of the program on the CPU.
  void retireGPU();
};

/// Access to the runtime. Also keeps CUDA's system calls from changing errno.
class Locked {
public:
  Locked();
  ~Locked();
  Locked(const Locked &) = delete;
  Locked &operator=(const Locked &) = delete;

  Runtime *operator->() const { return &State; }
  Runtime &operator*() const { return State; }

private:
  int SavedErrno = errno;
  Runtime &State;
};

/// The object that \p Address points into, be it on this thread's stack.
Object *findObject(Memory &Objects, uintptr_t Address);

/// The objects that \p Pointer may have been derived from. It may also point
/// just past its object, or before it.
std::vector<Object *> findOwners(Memory &Objects, uintptr_t Pointer);

/// Whether this thread is in a loop that vmccBeginLaunch has declined, and has
/// handed all its arrays to the host for.
bool hasDataForHostRun();

// For calls between vmccBeginLaunch and vmccEndLaunch, which hold the lock.
Runtime &getLaunchingRuntime();
/// Device memory until the launch ends or asks again. Null on failure.
void *allocateForLaunch(size_t Size);

void writeStatistics(const Runtime &State);

[[noreturn]] void reportLostData(const VmccLoop &Loop,
                                 const std::string &Cause);

} // namespace vmcc::runtime

#endif
