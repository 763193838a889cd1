// The runtime's life: the environment, the start of CUDA, fork and exit.

#include "Runtime.h"

#include "OwnThreads.h"

#include <atomic>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <pthread.h>
#include <string_view>
#include <unistd.h>
#include <utility>

using namespace vmcc::runtime;

/// The CPU does this many operations in about the time of a launch.
double VmccMinimumWork = 50'000;
uint32_t VmccHasWideVectors;
uint64_t VmccStepsBegun;

/// Only the emulator defines it.
extern "C" const bool VmccIsEmulated __attribute__((weak));

/// Never destroyed: the program's exit handlers may still free memory.
static Runtime &getRuntime() {
  static auto *Instance = new Runtime;
  return *Instance;
}

Locked::Locked() : State(getRuntime()) { State.Mutex.lock(); }

Locked::~Locked() {
  State.Mutex.unlock();
  errno = SavedErrno;
}

/// Skips the exit handlers, which could need the lock or the lost data.
[[noreturn]] static void stop(const std::string &Message) {
  std::fflush(nullptr);
  std::fprintf(stderr, "vmcc runtime: error: %s\n", Message.c_str());
  std::_Exit(EXIT_FAILURE);
}

void vmcc::runtime::reportLostData(const VmccLoop &Loop,
                                   const std::string &Cause) {
  stop("the GPU lost the results of the loop at " + std::string(Loop.File) +
       ":" + std::to_string(Loop.Line) + " in " + Loop.Function + " (" + Cause +
       "); VMCC_OFFLOAD=never runs the program on the CPU");
}

/// The position of the variable's value among \p Choices; 0 if it has none.
static unsigned readChoice(const char *Name,
                           std::initializer_list<std::string_view> Choices) {
  const char *Value = std::getenv(Name);
  if (!Value || !*Value)
    return 0;
  if (const auto *It = std::ranges::find(Choices, Value); It != Choices.end())
    return It - Choices.begin();
  std::string Message = std::string(Name) + " is '" + Value + "', not one of:";
  for (std::string_view Choice : Choices)
    Message.append(" ").append(Choice);
  stop(Message);
}

/// The emulator can only check the bounds of what it allocates itself.
static size_t readPoolSize() {
  const char *Value = std::getenv("VMCC_POOL_MIB");
  if (!Value || !*Value)
    return &VmccIsEmulated ? 0 : size_t(256) << 20;
  uint32_t Mebibytes = 0;
  const char *End = Value + std::string_view(Value).size();
  if (auto [Rest, Fault] = std::from_chars(Value, End, Mebibytes);
      Rest != End || Fault != std::errc())
    stop("VMCC_POOL_MIB is '" + std::string(Value) + "', not a whole number");
  return size_t(Mebibytes) << 20;
}

LoopState &Runtime::getState(VmccLoop &Loop) {
  if (!Loop.State)
    Loop.State = &Loops.emplace_back(&Loop);
  return *static_cast<LoopState *>(Loop.State);
}

static void stopLaunching(Runtime &State) {
  State.Mode = OffloadMode::Never;
  std::atomic_ref(VmccMinimumWork).store(INFINITY);
}

static void shutDown(Runtime &State) {
  stopLaunching(State);
  State.GPU.preparation().interrupt();
  State.GPU.shutDown();
}

static thread_local bool UsesGPU;

/// What exit handlers can reach is never left on the device. But other threads
/// run on until the process ends, and may ask for their data.
static void leaveGPU() {
  Locked State;
  if (State->GPU.isUsable() && State->Users > UsesGPU)
    State->retireGPU();
  shutDown(*State);
}

bool Runtime::useGPU() {
  if (Mode == OffloadMode::Never)
    return false;
  Users += !std::exchange(UsesGPU, true);
  if (GPU.hasStarted())
    return GPU.select();
  if (!GPU.select()) {
    if (Mode == OffloadMode::Always)
      stop("VMCC_OFFLOAD=always, but there is no usable GPU (" + GPU.error() +
           ")");
    stopLaunching(*this);
    return false;
  }
  // This runs before the handler with which CUDA has just arranged its own end.
  std::atexit(leaveGPU);
  return true;
}

void Runtime::prepareGPU() { GPU.preparation().begin(leaveGPU); }

Readiness Runtime::readiness() {
  if (GPU.hasStarted() || GPU.preparation().isDone())
    return Readiness::Started;
  return GPU.preparation().hasBegun() ? Readiness::Starting : Readiness::Cold;
}

void Runtime::cutLosses() {
  if (Mode == OffloadMode::Auto && Chooser.givesUp())
    Objects.handGroupToHost(nullptr, /*Writes=*/true);
}

void Runtime::retireGPU() {
  Objects.handGroupToHost(nullptr, /*Writes=*/true);
  stopLaunching(*this);
}

/// A child cannot use its parent's CUDA, so it needs all data on the host.
static void prepareForForks() {
  pthread_atfork(
      [] {
        Runtime &State = getRuntime();
        State.Mutex.lock();
        State.GPU.preparation().interrupt();
        if (State.GPU.isUsable())
          State.Objects.handGroupToHost(nullptr, /*Writes=*/false);
      },
      [] { getRuntime().Mutex.unlock(); },
      [] {
        Runtime &State = getRuntime();
        State.StatisticsPath.clear();
        if (State.readiness() != Readiness::Cold)
          shutDown(State);
        State.Mutex.unlock();
      });
}

/// The program may change its directory. std::filesystem would add a megabyte
/// to every program.
static std::string makeAbsolute(const char *Path) {
  char Folder[PATH_MAX];
  return *Path != '/' && getcwd(Folder, sizeof Folder)
             ? std::string(Folder) + "/" + Path
             : Path;
}

void vmccStart(uint32_t Version) {
  if (Version > VMCC_RUNTIME_VERSION)
    stop("the program needs a newer runtime than it was linked with");
#ifdef __x86_64__
  __builtin_cpu_init();
  VmccHasWideVectors = __builtin_cpu_supports("x86-64-v3") != 0;
#endif
  Locked State;
  State->Mode = OffloadMode(readChoice("VMCC_OFFLOAD", //
                                       {"auto", "always", "never"}));
  State->LibraryMode = OffloadMode(readChoice("VMCC_CUBLAS", //
                                              {"auto", "always", "never"}));
  if (State->Mode == OffloadMode::Always)
    VmccMinimumWork = 0;
  if (State->Mode == OffloadMode::Never)
    stopLaunching(*State);

  if (const char *Path = std::getenv("VMCC_STATS"); Path && *Path) {
    State->StatisticsPath = makeAbsolute(Path);
    std::atexit([] { writeStatistics(*Locked()); });
  }
  State->GPU.setPoolSize(readPoolSize());
  // Nor may a destructor be the first to start CUDA.
  std::atexit(leaveGPU);
  prepareForForks();
  // CUDA's handler must not run while another thread is still starting it.
  watchForExit([] { Locked()->GPU.preparation().interrupt(); });
  if (readChoice("VMCC_INIT", {"lazy", "eager"}))
    State->useGPU();
}

void vmccBeginSteps(uint64_t Steps, int IsCertain) {
  Locked()->Chooser.beginSteps(Steps, IsCertain);
}

void vmccWait() {
  Locked State;
  if (State->GPU.isUsable() && !State->GPU.wait())
    State->retireGPU();
}
