// The choice between CPU and GPU for one run of a loop.

#ifndef VMCC_RUNTIME_POLICY_H
#define VMCC_RUNTIME_POLICY_H

#include "Memory.h"

#include <chrono>

namespace vmcc::runtime {

/// The seconds of copying that follow from each choice.
struct Traffic {
  /// Copying in, and later back what is not yet due to come back.
  double IfGPU = 0;
  /// Copying back, and later in again what the host overwrites.
  double IfCPU = 0;
  /// The part of IfGPU that every launch pays anew.
  double Recurring = 0;
  /// The part of IfGPU that copies in what has been there before.
  double Repeated = 0;
  /// Copying everything once.
  double Whole = 0;

  static Traffic estimate(std::span<const Use> Uses);
};

struct LaunchRequest {
  /// As vmccBeginRepeated has them.
  double Work, Threads, Kernels;
  /// How many of the program's threads want a loop run just now.
  unsigned Rivals;
  Traffic Copies = {};
  /// How many ranges the runtime has had to look up.
  size_t Lookups = 0;
  bool HasResult = false;
};

/// What earlier runs of one loop have taught. Times are in seconds.
struct LoopHistory {
  /// The CPU's time for one operation. Optimistic until it has been measured.
  double SecondsPerOperation = 0.1e-9;
  bool IsMeasured = false, IsExamined = false;
  /// What the GPU would have saved, had the data been there.
  double Forgone = 0;
  /// What staying with the data has cost a loop that the CPU runs faster.
  double Regret = 0;
  /// What the last move on speculation has yet to earn back.
  double Debt = 0;
  /// How many times its cost a move must have forgone before it is made.
  double Patience = 1;
  /// How many runs stay on the CPU after a launch has come to nothing.
  uint64_t Pause = 0, RunsPaused = 0;
  uint64_t Launches = 0;
  unsigned MostRivals = 1;

  /// A launch, with its time if that was taken. Its effort is the number of
  /// operations that the CPU would do in the time that we expected.
  struct Sample {
    double Effort = 0, Overhead = 0, Seconds = 0;
  };
  Sample LastChosen;
  /// The later one first.
  Sample Timed[2];

  /// Runs stay on the CPU unexamined for this long, unless data moves.
  double Grace = 0;
  double UnexaminedWork = 0;
  uint64_t LaunchesAtGrace = 0;

  void noteFailure() {
    Pause = 4 * Pause + 4;
    RunsPaused = 0;
  }
  void noteHostTime(double Seconds, double Work);
  /// Of the launch that was chosen last.
  void noteDeviceTime(double Seconds);
};

/// How far CUDA's start has come.
enum class Readiness : uint8_t { Cold, Starting, Started };

enum class Choice : uint8_t {
  CPU,
  /// And meanwhile start CUDA.
  CPUForNow,
  GPU,
};

class Policy {
public:
  /// Whether a run can stay on the CPU without a look at its arrays.
  bool waivesExamination(LoopHistory &History, double Work);
  /// Whether it should, since a look would meet \p Blocks blocks for the first
  /// time.
  static bool putsOffExamination(LoopHistory &History, double Work,
                                 double Blocks, Readiness CUDA);
  Choice choose(const LaunchRequest &Request, LoopHistory &History,
                Readiness CUDA);
  /// Counts an examination after which the loop runs on the CPU.
  void noteDeclined(const LaunchRequest &Request, LoopHistory &History);

  /// As vmccBeginSteps.
  void beginSteps(uint64_t Steps, bool IsCertain);

  /// Counts a call for which the host has \p Bytes copied back.
  void chargeHandOver(size_t Bytes);
  /// Counts a memcpy or a memset that the device does.
  void chargeDeviceCopy(size_t Bytes);
  /// Whether using the GPU has lately cost more than it saved. If so, all data
  /// should go home, and for a while only launches that pay at once are chosen.
  bool givesUp();

private:
  using Clock = std::chrono::steady_clock;

  bool isTimeToStart(double Cost) const;

  /// What all loops together have forgone before CUDA was started.
  double ForgoneBeforeStart = 0;
  /// The program's current time loop.
  struct Course {
    uint64_t Steps = 0;
    bool IsCertain = false;
    double ForgoneEarlier = 0;
  };
  Course TimeLoop;
  /// What launches have lately saved, less what they and the hand-overs cost.
  /// It may reach Slack in either direction.
  double Balance = 0, Slack = 0;
  uint64_t Launches = 0;
  std::chrono::duration<double> Rest{0};
  std::chrono::time_point<Clock, std::chrono::duration<double>> RestsUntil;
};

} // namespace vmcc::runtime

#endif
