// Runs other programs, and sees that an interrupt leaves neither them nor any
// temporary file behind: it is passed on to the child, and ends vmcc only when
// the child has ended and can write no more.

#include "vmcc/Driver/Session.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace vmcc;

/// A shell adds the number of the signal that ended a program to this.
static constexpr int SignalStatusBase = 128;
static constexpr int Interrupts[] = {SIGHUP, SIGINT, SIGTERM};

static volatile std::sig_atomic_t Caught = 0, RunningChild = 0;
/// While this is not zero, an interrupt is only noted and passed on.
static volatile std::sig_atomic_t Deferrals = 0;

static void endIfInterrupted() {
  if (!Caught || Deferrals)
    return;
  sys::RunInterruptHandlers();
  std::signal(Caught, SIG_DFL);
  std::raise(Caught);
}

static auto deferInterrupts() {
  Deferrals = Deferrals + 1;
  return scope_exit([] {
    Deferrals = Deferrals - 1;
    endIfInterrupted();
  });
}

/// LLVM's own handler dies of a second signal, such as timeout(1) sends, before
/// it has removed the files.
void Session::catchInterrupts() {
  struct sigaction Action = {};
  Action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigfillset(&Action.sa_mask);
  Action.sa_sigaction = [](int Signal, siginfo_t *Origin, void *) {
    Caught = Signal;
    // A terminal has sent it to the child too.
    if (RunningChild && Origin->si_code != SI_KERNEL)
      kill(RunningChild, Signal);
    endIfInterrupted();
  };
  for (int Signal : Interrupts)
    sigaction(Signal, &Action, nullptr);
}

static Expected<int> spawnAndWait(ArrayRef<std::string> Command,
                                  std::optional<ArrayRef<StringRef>> Variables,
                                  std::optional<StringRef> Log, bool Prints) {
  ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program)
    return createStringError("cannot find '" + Command.front() + "' in PATH");

  SmallVector<StringRef> Words(Command);
  if (Prints) {
    interleave(
        Words, errs(),
        [](StringRef Word) { sys::printArg(errs(), Word, /*Quote=*/false); },
        " ");
    errs() << '\n';
  }
  auto Deferred = deferInterrupts();
  std::string Fault;
  pid_t Child = sys::ExecuteNoWait(*Program, Words, Variables,
                                   {std::nullopt, std::nullopt, Log},
                                   /*MemoryLimit=*/0, &Fault)
                    .Pid;
  if (Child == sys::ProcessInfo::InvalidPid)
    return createStringError("cannot run " + Command.front() + ": " + Fault);
  RunningChild = Child;
  if (Caught)
    kill(Child, Caught);
  // sys::Wait does not tell which signal ended a program.
  int Status = 0;
  pid_t Ended = sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  RunningChild = 0;
  if (Ended < 0)
    return createFileError(Command.front(), errnoAsErrorCode());
  if (!WIFSIGNALED(Status))
    return WEXITSTATUS(Status);
  if (!Caught)
    errs() << strsignal(WTERMSIG(Status)) << '\n';
  return SignalStatusBase + WTERMSIG(Status);
}

Expected<int> Session::execute(ArrayRef<std::string> Command,
                               std::optional<StringRef> Log) const {
  return spawnAndWait(Command, std::nullopt, Log, Opts.Verbose);
}

Error Session::runTool(ArrayRef<std::string> Command) const {
  // An interrupted nvcc leaves its own temporary files.
  auto Deferred = deferInterrupts();
  SmallString<128> Folder;
  if (std::error_code Fault = sys::fs::createUniqueDirectory("vmcc", Folder))
    return createStringError("cannot make a temporary folder: " +
                             Fault.message());
  scope_exit Remove([&] { std::ignore = sys::fs::remove_directories(Folder); });
  std::string Setting = ("TMPDIR=" + Folder).str();
  SmallVector<StringRef> Variables = {Setting};
  for (char **Variable = environ; *Variable; ++Variable)
    if (!StringRef(*Variable).starts_with("TMPDIR="))
      Variables.push_back(*Variable);

  Expected<int> Status =
      spawnAndWait(Command, Variables, std::nullopt, Opts.Verbose);
  if (!Status)
    return Status.takeError();
  if (*Status != 0)
    return createStringError(sys::path::filename(Command.front()) +
                             " failed with status " + Twine(*Status));
  return Error::success();
}
