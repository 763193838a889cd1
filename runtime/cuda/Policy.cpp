// The choice between CPU and GPU for one run of a loop.
//
// A run goes to the GPU if that is faster even with its copies and with the
// start of CUDA. Otherwise the choice is that of renting or buying skis: the
// loop stays on the CPU until it has forgone as much as the move costs. A move
// that does not earn its cost back, because the host keeps taking the data,
// makes the loop four times as patient. Both sides' times begin as estimates,
// which measurements replace.
//
// For such a loop CUDA starts while the CPU carries on, but a start in vain
// still delays the end of the process. So it waits until the steps of the time
// loop that are left promise to pay, or until that delay would hardly show.
//
// Each such choice can look right while host and device still pass an array
// back and forth. So one account covers the whole program, and when it is
// overdrawn the GPU rests, four times as long each time.

#include "Policy.h"

#include <cmath>
#include <ctime>
#include <utility>

using namespace vmcc::runtime;

// Measured on an H100 with PCIe 5, and rounded against the GPU.
/// With the time that CUDA adds to the end of a process.
static constexpr double StartSeconds = 0.3;
/// What is left of that if the program runs on meanwhile, and then ends; and
/// the share of the program's time that this may be.
static constexpr double VainStartSeconds = 0.12, TolerableLoss = 0.1;
static constexpr double LaunchSeconds = 4.5e-6;
/// The first launch of a loop loads its kernels.
static constexpr double LoadSeconds = 100e-6;
static constexpr double CopySeconds = 10e-6;
/// A copy back also drains the queue of launches.
static constexpr double DrainSeconds = 15e-6;
/// A call of the runtime that finds nothing to do, or a range that it looks up.
static constexpr double CallSeconds = 0.1e-6;
/// To make the record of a block, to find it for the first time, or to give it
/// device memory; and a number of blocks for which that does not count.
static constexpr double BlockSeconds = 0.5e-6, FewBlocks = 200;
/// A copy that is queued behind others.
static constexpr double QueueSeconds = 3e-6;
static constexpr double MinSlackSeconds = 2e-3;
/// For one thread, for all that share a copy, and for finding what changed.
static constexpr double ThreadBytesPerSecond = 5e9, BusBytesPerSecond = 22e9,
                        MergeBytesPerSecond = 1e9;
/// How much faster than one core the whole GPU is, and how much slower one of
/// its threads.
static constexpr double DeviceSpeedUp = 100, ThreadSlowDown = 40;
/// How many times its own time a loop runs between two examinations.
static constexpr double GraceFactor = 100;

static double getCopyRate(size_t Bytes) {
  // Each further thread needs about this much to be of use.
  constexpr size_t BytesPerThread = 1 << 20;
  size_t Threads =
      std::clamp<size_t>(Bytes / BytesPerThread, 1, CopyTeam::countThreads());
  return std::min(Threads * ThreadBytesPerSecond, BusBytesPerSecond);
}

Traffic Traffic::estimate(std::span<const Use> Uses) {
  // The rows of a table travel together, if they are equally long.
  constexpr double MaxCopies = 8;
  size_t Total = 0, Runs = 0, Length = 0;
  for (const Use &U : Uses) {
    Total += U.Bytes.size();
    Runs += std::exchange(Length, U.Bytes.size()) != U.Bytes.size();
  }
  double Rate = getCopyRate(Total);
  double PerCopy =
      BlockSeconds +
      std::max(CopySeconds * std::min(1.0, MaxCopies / Uses.size()),
               QueueSeconds * Runs / Uses.size());

  Traffic T;
  for (const Use &U : Uses) {
    const Object &O = *U.Target;
    if (O.IsManaged)
      continue;
    double PerByte = 1 / Rate + (O.needsTwin(U) ? 1 / MergeBytesPerSecond : 0);
    auto Time = [&](size_t Bytes) {
      return Bytes ? PerCopy + Bytes * PerByte : 0;
    };
    size_t Size = U.Bytes.size(), Dirty = O.Dirty.bytesIn(U.Bytes),
           OnDevice = O.OnDevice.bytesIn(U.Bytes);
    double In = U.Reads ? Time(Size - OnDevice) : 0;
    double Moving = In + (U.Writes ? Time(Size - Dirty) : 0);
    T.IfGPU += Moving;
    T.IfCPU += Time(Dirty) + (U.Writes ? Time(OnDevice) : 0);
    T.Whole += Time(Size);
    if (O.LastUser)
      T.Repeated += In;
    if (!O.Group)
      T.Recurring += Moving;
  }
  return T;
}

void LoopHistory::noteHostTime(double Seconds, double Work) {
  SecondsPerOperation = Seconds / std::max(Work, 1.0);
  IsMeasured = true;
}

void LoopHistory::noteDeviceTime(double Seconds) {
  Timed[1] = Timed[0];
  Timed[0] = LastChosen;
  Timed[0].Seconds = Seconds;
}

static double getExaminationSeconds(const LaunchRequest &Request) {
  return (Request.Lookups + 3) * CallSeconds;
}

/// How long kernels of \p Effort take, without their launches.
static double estimateKernels(const LoopHistory &History, double Effort,
                              double Threads) {
  double Expected = Effort * History.SecondsPerOperation;
  // One sample may include a stall, and one of another size says little.
  double Measured = INFINITY;
  for (const LoopHistory::Sample &S : History.Timed) {
    if (S.Effort < Effort / 4 || S.Effort > Effort * 4 || Effort <= 0)
      return Expected;
    double Seconds = std::max(0.0, S.Seconds - S.Overhead - DrainSeconds);
    Measured = std::min(Measured, Seconds * Effort / S.Effort);
  }
  // Slow kernels may only mean that there is more work than we thought. The
  // CPU gets its try when that cannot take longer than they already have.
  bool MayTryCPU = History.IsMeasured ||
                   History.Launches >= std::min(DeviceSpeedUp, Threads / 8);
  return MayTryCPU ? Measured : std::min(Measured, Expected);
}

void Policy::chargeHandOver(size_t Bytes) {
  Balance -= Bytes ? DrainSeconds + Bytes / getCopyRate(Bytes) : CallSeconds;
}

void Policy::chargeDeviceCopy(size_t Bytes) {
  Balance -= std::max(0.0, LaunchSeconds - Bytes / BusBytesPerSecond);
}

bool Policy::givesUp() {
  if (Balance >= -Slack - MinSlackSeconds)
    return false;
  Rest = std::max(4 * Rest, decltype(Rest)(-20 * Balance));
  RestsUntil = Clock::now() + Rest;
  Balance = 0;
  return true;
}

bool Policy::waivesExamination(LoopHistory &History, double Work) {
  if (History.LaunchesAtGrace != Launches ||
      (History.UnexaminedWork + Work) * History.SecondsPerOperation >=
          History.Grace)
    return false;
  History.UnexaminedWork += Work;
  // So small a loop calls us only because its neighbours are on the device.
  if (Work < VmccMinimumWork)
    Balance -= CallSeconds;
  return true;
}

bool Policy::putsOffExamination(LoopHistory &History, double Work,
                                double Blocks, Readiness CUDA) {
  // A program that has not needed the GPU so far may never need it.
  double Share = CUDA == Readiness::Cold ? TolerableLoss : 1;
  if ((History.UnexaminedWork + Work) * History.SecondsPerOperation * Share >=
      (Blocks - FewBlocks) * BlockSeconds)
    return false;
  History.UnexaminedWork += Work;
  return true;
}

void Policy::noteDeclined(const LaunchRequest &Request, LoopHistory &History) {
  if (Launches)
    Balance -= getExaminationSeconds(Request);
  History.Grace = GraceFactor * getExaminationSeconds(Request);
  History.LaunchesAtGrace = Launches;
  History.UnexaminedWork = 0;
}

void Policy::beginSteps(uint64_t Steps, bool IsCertain) {
  // What a finished time loop has forgone says nothing about what follows it.
  if (!Steps)
    ForgoneBeforeStart = std::min(ForgoneBeforeStart, StartSeconds / 2);
  TimeLoop = {Steps, IsCertain, ForgoneBeforeStart};
  std::atomic_ref(VmccStepsBegun).store(0);
}

/// How long this thread has computed.
static double getThreadSeconds() {
  timespec Time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Time);
  return Time.tv_sec + Time.tv_nsec * 1e-9;
}

bool Policy::isTimeToStart(double Cost) const {
  // The first steps meet cold caches and fresh pages.
  constexpr double MinSteps = 3, MinSeconds = 0.01;
  // Few iterations converge sooner.
  constexpr double LikelySteps = 20;
  // Steps may grow. After this long, it is too late to be misled by them.
  if (ForgoneBeforeStart >= 10 * Cost)
    return true;
  if (double Begun = std::atomic_ref(VmccStepsBegun).load();
      TimeLoop.Steps && Begun) {
    double SoFar = ForgoneBeforeStart - TimeLoop.ForgoneEarlier;
    auto GetGainUpTo = [&](double Steps) {
      return SoFar / Begun * (Steps - Begun + 1);
    };
    double Expected = TimeLoop.IsCertain
                          ? TimeLoop.Steps
                          : std::min<double>(TimeLoop.Steps, LikelySteps);
    if (SoFar >= (Begun >= MinSteps ? MinSeconds : Cost) &&
        GetGainUpTo(Expected) > 2 * Cost)
      return true;
    if (GetGainUpTo(TimeLoop.Steps) <= Cost)
      return false;
  }
  return ForgoneBeforeStart >= Cost &&
         std::max(ForgoneBeforeStart, getThreadSeconds()) * TolerableLoss >=
             VainStartSeconds;
}

/// Whether a loop that the GPU runs faster has forgone enough to move.
static bool hasWaitedEnough(LoopHistory &History, double Gain, double Move) {
  double Patience = History.Debt > 0 ? 4 * History.Patience : 1;
  if (History.Forgone < Patience * Move)
    return false;
  History.Patience = Patience;
  History.Forgone = 0;
  History.Debt = Move - Gain;
  return true;
}

Choice Policy::choose(const LaunchRequest &Request, LoopHistory &History,
                      Readiness CUDA) {
  if (History.RunsPaused < History.Pause) {
    ++History.RunsPaused;
    return Choice::CPU;
  }
  const Traffic &Copies = Request.Copies;
  double Effort = Request.Work *
                  std::max(1 / DeviceSpeedUp, ThreadSlowDown / Request.Threads);
  double Overhead = Request.Kernels * LaunchSeconds;
  double GPU = estimateKernels(History, Effort, Request.Threads) + Overhead +
               Request.HasResult * DrainSeconds + Copies.Recurring +
               getExaminationSeconds(Request);
  // Threads that have a core each must take turns on the GPU.
  History.MostRivals = std::max(History.MostRivals, Request.Rivals);
  double Gain =
      Request.Work * History.SecondsPerOperation / History.MostRivals - GPU;
  double Move =
      Copies.IfGPU - Copies.Recurring + (History.Launches ? 0 : LoadSeconds);
  bool HasStarted = CUDA == Readiness::Started;
  double Start = HasStarted ? 0 : StartSeconds;

  bool IsResting = Rest.count() > 0 && Clock::now() < RestsUntil;
  bool IsChosen = IsResting
                      ? Gain > 2 * Copies.Whole
                      : Gain + Copies.IfCPU - History.Regret > Move + Start;
  History.Regret = IsChosen ? std::max(0.0, History.Regret - Gain) : 0;
  if (IsChosen) {
    History.Debt -= Gain - Move;
  } else if (Gain > 0 && !IsResting) {
    double Forgone = Gain * (1 + History.UnexaminedWork / Request.Work);
    History.Forgone += Forgone;
    ForgoneBeforeStart += Forgone;
    if (CUDA == Readiness::Cold && isTimeToStart(Move + Start))
      return Choice::CPUForNow;
    IsChosen = HasStarted && hasWaitedEnough(History, Gain, Move);
  }

  if (IsChosen) {
    ++Launches;
    History.UnexaminedWork = 0;
    History.LastChosen = {Effort, Overhead};
    Slack = std::max(Slack, 2 * Copies.Whole);
    Balance = std::min(Balance + Gain - Copies.Repeated, Slack);
  } else if (HasStarted) {
    Balance -= Copies.IfCPU;
  }
  return IsChosen ? Choice::GPU : Choice::CPU;
}
