// One run of a loop that has kernels:
//
//   1. Find the objects behind its arrays (Placement.cpp), or an earlier launch
//      that had the same (Precedent.cpp).
//   2. Choose between CPU and GPU (Policy.cpp).
//   3. Allocate, copy in, and translate the pointers.
//   4. After the kernels: record what they wrote, and fetch what cannot stay.
//      If they have given up, put back what they wrote instead.
//
// The runtime stays locked from 1 to 4, so launches take turns.

#include "OwnThreads.h"
#include "Runtime.h"

#include <bit>
#include <cfenv>
#include <chrono>
#include <utility>

using namespace vmcc;
using namespace vmcc::runtime;

using Clock = std::chrono::steady_clock;

namespace {
class Launch {
public:
  Launch(VmccLoop &Source, std::span<VmccArray> Arrays)
      : Loop(State->getState(Source)), Arrays(Arrays),
        Places(State->Objects, State->GPU, Source, Arrays) {}
  ~Launch();
  Launch(const Launch &) = delete;
  Launch &operator=(const Launch &) = delete;

  bool begin(LaunchRequest Request);
  bool confirm(const VmccArray &Claims);
  bool fetchResults();
  void takeBack();
  bool end();
  void *allocate(size_t Size);
  void *lendWorkspace(size_t Size);
  Runtime &runtime() const { return *State; }

private:
  bool hasArray(uint32_t Flags) const {
    return std::ranges::any_of(
        Arrays, [&](const VmccArray &Array) { return Array.Flags & Flags; });
  }
  bool staysUnexamined(double Work);
  void timeHostRun(double Work);
  bool choosesGPU(LaunchRequest &Request);
  bool mayTakeTooMuch() const;
  bool moveToDevice();
  bool allocateScratch(VmccArray &Array);
  void readTimer();
  bool saveWritten();
  bool undo(bool HasRun);

  Locked State;
  LoopState &Loop;
  std::span<VmccArray> Arrays;
  /// If there is one, Places stays empty.
  const Precedent *Earlier = nullptr;
  Placement Places;
  /// Arrays as they were, if this launch may become a precedent.
  std::vector<VmccArray> Asked;
  std::vector<DeviceBuffer> Scratch;
  /// One of those.
  DeviceBuffer Workspace;
  /// What a launch with a verdict may overwrite, and where that is kept.
  Rectangles Saved;
  char *Backup = nullptr;
  bool HasSeveralKernels = false, HasResults = false;
};

/// The loop that this thread is running on the CPU, with all its data there.
struct HostRun {
  LoopHistory *History;
  double Work;
  Clock::time_point Start;
  /// Whether it may do more than its kernels would, and so need other data.
  bool MayStray;
};
} // namespace

static thread_local Launch *Current;
static thread_local HostRun Timed;

/// How many threads are in a loop that has kernels, on either side.
static std::atomic<unsigned> ThreadsInLoops;

static void setInLoop(bool IsInLoop) {
  thread_local bool WasInLoop;
  ThreadsInLoops += IsInLoop - std::exchange(WasInLoop, IsInLoop);
}

Launch::~Launch() {
  for (DeviceBuffer Buffer : Scratch)
    State->GPU.release(Buffer);
}

void *Launch::allocate(size_t Size) {
  return Scratch.emplace_back(State->GPU.allocate(std::max<size_t>(Size, 1)))
      .Address;
}

void *Launch::lendWorkspace(size_t Size) {
  if (!Workspace.Address || Size > Workspace.Size) {
    // Steps that ask for ever more leave only a few smaller ones behind.
    allocate(std::max(Size, 2 * Workspace.Size));
    Workspace = Scratch.back();
  }
  return Workspace.Address;
}

bool Launch::allocateScratch(VmccArray &Array) {
  if (!(Array.Flags & VMCC_ARRAY_CLAIMS))
    return Array.Device = allocate(Array.Range.End);
  VmccRange Bytes = static_cast<const VmccArray *>(Array.Base)->Range;
  size_t Elements = (Bytes.End - Bytes.Begin) / Array.Stride;
  size_t Size = (2 + Elements / 16) * sizeof(uint32_t);
  // The rows of a table may lie far apart.
  constexpr size_t MaxClaimsSize = size_t(4) << 30;
  if (Size > MaxClaimsSize)
    return false;
  Array.Device = allocate(Size);
  return Array.Device &&
         State->GPU.fill(static_cast<char *>(Array.Device), 0, Size);
}

void Launch::readTimer() {
  if (std::optional<double> Seconds = State->GPU.readTimer(Loop.Timer)) {
    Loop.Milliseconds += *Seconds * 1e3;
    Loop.History.noteDeviceTime(*Seconds);
  }
}

void Launch::timeHostRun(double Work) {
  Timed = {&Loop.History, Work, Clock::now(), hasArray(VMCC_ARRAY_VERDICT)};
}

bool Launch::staysUnexamined(double Work) {
  if (!mayTakeTooMuch() && State->Chooser.waivesExamination(Loop.History, Work))
    return true;
  Memory &Objects = State->Objects;
  double Blocks = Objects.unseen().size();
  if (!Loop.History.IsExamined)
    Blocks += countRows(Arrays, Blocks + Objects.count());
  if (Objects.hasResident() ||
      !Policy::putsOffExamination(Loop.History, Work, Blocks,
                                  State->readiness()))
    return false;
  timeHostRun(Work);
  return true;
}

bool Launch::choosesGPU(LaunchRequest &Request) {
  Loop.History.IsExamined = true;
  Earlier = Loop.Repeatable.find(Arrays, State->Objects);
  bool IsPossible = Earlier || Places.resolve();
  Request.Lookups = Places.uses().size();
  if (!IsPossible || State->Mode == OffloadMode::Always)
    return IsPossible;
  if (!Earlier && Places.hasTooFewElements(Request.Threads))
    return false;

  readTimer();
  Request.Copies = Earlier ? Earlier->Copies : Traffic::estimate(Places.uses());
  Request.HasResult = hasArray(VMCC_ARRAY_RESULT | VMCC_ARRAY_CLAIMS);
  Choice Side =
      State->Chooser.choose(Request, Loop.History, State->readiness());
  if (Side == Choice::GPU)
    return true;
  if (Side == Choice::CPUForNow)
    State->prepareGPU();
  if (!Earlier || Places.resolve()) {
    // The loop's own hand-overs would count as its time, and take more.
    State->Objects.handToHost(Places.uses());
    timeHostRun(Request.Work);
  }
  return false;
}

/// Whether the loop, left to itself, would bring home all rows of all tables.
bool Launch::mayTakeTooMuch() const {
  return State->Objects.hasResident() && hasArray(VMCC_ARRAY_ROWS);
}

bool Launch::moveToDevice() {
  if (!Places.tables().empty())
    Asked.assign(Arrays.begin(), Arrays.end());
  if (Earlier)
    Earlier->applyTo(Arrays);
  else if (!Places.moveToDevice())
    return false;
  return std::ranges::all_of(Arrays, [&](VmccArray &Array) {
    return !isScratch(Array) || allocateScratch(Array);
  });
}

bool Launch::saveWritten() {
  if (!hasArray(VMCC_ARRAY_VERDICT))
    return true;
  Saved = Earlier ? Earlier->Written : Places.findWritten();
  Backup = static_cast<char *>(allocate(Saved.bytes()));
  return Backup && State->GPU.save(Saved, Backup);
}

bool Launch::begin(LaunchRequest Request) {
  if (State->Mode == OffloadMode::Never)
    return false;
  State->cutLosses();
  bool IsAuto = State->Mode == OffloadMode::Auto;
  if (IsAuto && staysUnexamined(Request.Work))
    return false;
  // Kernels always round to nearest.
  if (std::fegetround() != FE_TONEAREST || !choosesGPU(Request)) {
    State->Chooser.noteDeclined(Request, Loop.History);
    return false;
  }

  State->LastLaunched = Loop.Source;
  if (!State->useGPU() || !moveToDevice() || !saveWritten()) {
    Loop.History.noteFailure();
    return false;
  }
  HasSeveralKernels = Request.Kernels > 1;
  Device::beginLaunches();
  // The policy learns from ever rarer samples, for each costs a wait.
  if (!State->StatisticsPath.empty() ||
      (IsAuto && std::has_single_bit(Loop.History.Launches + 1)))
    State->GPU.startTimer(Loop.Timer);
  return true;
}

/// Gives up the GPU after a failure, and leaves the data as it was before the
/// launch. Kernels that ran have spoilt the device's copy of what they write.
bool Launch::undo(bool HasRun) {
  auto IsOnlyCopy = [](const Use &U) {
    return U.Writes &&
           (U.Target->IsManaged || U.Target->Dirty.bytesIn(U.Bytes));
  };
  if (HasRun && (Earlier ? hasArray(VMCC_ARRAY_OUT)
                         : std::ranges::any_of(Places.uses(), IsOnlyCopy)))
    reportLostData(*Loop.Source, State->GPU.error());
  State->retireGPU();
  return false;
}

bool Launch::confirm(const VmccArray &Claims) {
  uint32_t HasFailed = 0;
  Transfer Fetch{reinterpret_cast<char *>(&HasFailed),
                 static_cast<char *>(Claims.Device), sizeof HasFailed};
  if (!State->GPU.checkLaunches() ||
      !State->GPU.copy({&Fetch, 1}, cuda::DeviceToHost))
    return undo(/*HasRun=*/false);
  if (HasFailed) {
    Loop.History.noteFailure();
    Loop.Timer.IsSet = false;
  }
  return !HasFailed;
}

bool Launch::fetchResults() {
  if (std::exchange(HasResults, true))
    return true;
  if (!State->GPU.checkLaunches())
    return undo(/*HasRun=*/HasSeveralKernels);
  State->GPU.stopTimer(Loop.Timer);
  if (!State->StatisticsPath.empty())
    readTimer();
  std::vector<Transfer> Transfers;
  for (const VmccArray &Array : Arrays)
    if (Array.Flags & VMCC_ARRAY_RESULT)
      Transfers.push_back({toPointer(getAddress(Array.Base)),
                           static_cast<char *>(Array.Device),
                           size_t(Array.Range.End)});
  return State->GPU.copy(Transfers, cuda::DeviceToHost) ||
         undo(/*HasRun=*/true);
}

void Launch::takeBack() {
  Loop.History.noteFailure();
  Loop.Timer.IsSet = false;
  // The host reads managed memory without asking.
  if (!State->GPU.restore(Saved, Backup) || !State->GPU.wait())
    undo(/*HasRun=*/true);
}

bool Launch::end() {
  if (!fetchResults())
    return false;
  // The host may touch these as soon as we return.
  std::vector<Use> Leaving;
  for (const Use &U : Places.uses())
    if (!U.Target->Group || U.Target->IsManaged)
      Leaving.push_back(U);
  if (!Leaving.empty() && !State->GPU.wait())
    return undo(/*HasRun=*/true);

  ++Loop.History.Launches;
  State->Objects.recordLaunch(Places.uses(), *Loop.Source);
  State->Objects.handToHost(Leaving);
  Loop.Repeatable.record(std::move(Asked), Arrays, Places, State->Objects);
  return true;
}

bool vmcc::runtime::hasDataForHostRun() {
  return Timed.History && !Timed.MayStray;
}

Runtime &vmcc::runtime::getLaunchingRuntime() { return Current->runtime(); }

void *vmcc::runtime::allocateForLaunch(size_t Size) {
  return Current->lendWorkspace(Size);
}

int vmccBeginRepeated(VmccLoop *Loop, VmccArray *Arrays, uint32_t Count,
                      double Work, double Threads, double Kernels) {
  Timed.History = nullptr;
  setInLoop(true);
  // Those that wait for the lock count too.
  unsigned Rivals = std::min(+ThreadsInLoops, countCores());
  auto Attempt = std::make_unique<Launch>(*Loop, std::span(Arrays, Count));
  if (!Attempt->begin({Work, Threads, Kernels, Rivals}))
    return 0;
  Current = Attempt.release();
  return 1;
}

int vmccBeginLaunch(VmccLoop *Loop, VmccArray *Arrays, uint32_t Count,
                    double Work, double Threads) {
  return vmccBeginRepeated(Loop, Arrays, Count, Work, Threads, Loop->Kernels);
}

int vmccConfirmLaunch(const VmccArray *Claims) {
  if (Current->confirm(*Claims))
    return 1;
  delete Current;
  return 0;
}

int vmccFetchResults() {
  if (Current->fetchResults())
    return 1;
  delete Current;
  return 0;
}

void vmccTakeBackLaunch() { std::unique_ptr<Launch>(Current)->takeBack(); }

int vmccEndLaunch() {
  setInLoop(false);
  return std::unique_ptr<Launch>(Current)->end();
}

void vmccEndHostRun() {
  setInLoop(false);
  if (!Timed.History)
    return;
  std::chrono::duration<double> Time = Clock::now() - Timed.Start;
  Locked State;
  std::exchange(Timed.History, nullptr)->noteHostTime(Time.count(), Timed.Work);
}
