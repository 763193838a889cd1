// The threads that the runtime and CUDA add to a program.

#include "OwnThreads.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <string>
#include <string_view>
#include <sys/prctl.h>
#include <thread>
#include <unistd.h>

using namespace vmcc::runtime;

static constexpr char OwnName[] = "vmcc runtime";

OwnThreadScope::OwnThreadScope() {
  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &SavedMask);
  prctl(PR_GET_NAME, SavedName);
  prctl(PR_SET_NAME, OwnName);
}

OwnThreadScope::~OwnThreadScope() {
  prctl(PR_SET_NAME, SavedName);
  pthread_sigmask(SIG_SETMASK, &SavedMask, nullptr);
}

unsigned vmcc::runtime::countCores() {
  static const unsigned Count = [] {
    cpu_set_t Allowed;
    return sched_getaffinity(getpid(), sizeof Allowed, &Allowed) == 0
               ? CPU_COUNT(&Allowed)
               : 1;
  }();
  return Count;
}

void vmcc::runtime::startOwnThread(void *(*Body)(void *), void *Argument) {
  OwnThreadScope Scope;
  if (pthread_t Thread{}; pthread_create(&Thread, nullptr, Body, Argument) == 0)
    pthread_detach(Thread);
}

/// The driver renames its threads: "cuda-EvtHandlr", "cuda00001400006".
static bool isOwnName(std::string_view Name) {
  return Name == OwnName || Name == "cuda-EvtHandlr" ||
         (Name.starts_with("cuda0") &&
          Name.find_first_not_of("0123456789abcdef", 4) == Name.npos);
}

/// A thread that has just gone counts too, for it may have started another.
static bool isProgramThread(const std::string &ID) {
  std::FILE *File =
      std::fopen(("/proc/self/task/" + ID + "/stat").c_str(), "r");
  if (!File)
    return true;
  char Name[16] = {}, State = 0;
  bool IsRead = std::fscanf(File, "%*d (%15[^)]) %c", Name, &State) == 2;
  std::fclose(File);
  // The main thread stays listed, as a zombie.
  return !IsRead || (State != 'Z' && !isOwnName(Name));
}

static void (*ExitHook)();

/// exit destroys its thread's variables before it runs any handler.
static void callHookWhenThisThreadExits() {
  struct Caller {
    ~Caller() { ExitHook(); }
  };
  thread_local Caller Last;
}

static void *awaitLastProgramThread(void * /*Unused*/) {
  using namespace std::chrono_literals;
  callHookWhenThisThreadExits();
  auto Start = std::chrono::steady_clock::now();
  // A listing can miss a thread while another ends, so two must agree.
  unsigned EmptyListings = 0;
  while (DIR *Tasks = opendir("/proc/self/task")) {
    bool IsRunning = false;
    while (const dirent *Task = IsRunning ? nullptr : readdir(Tasks))
      IsRunning = Task->d_name[0] != '.' && isProgramThread(Task->d_name);
    closedir(Tasks);
    EmptyListings = IsRunning ? 0 : EmptyListings + 1;
    if (EmptyListings == 2)
      std::exit(EXIT_SUCCESS);
    if (IsRunning)
      std::this_thread::sleep_for(
          200us + (std::chrono::steady_clock::now() - Start) / 100);
  }
  return nullptr;
}

void vmcc::runtime::watchForExit(void (*BeforeHandlers)()) {
  ExitHook = BeforeHandlers;
  callHookWhenThisThreadExits();
  // A key's destructor runs on pthread_exit, but not on exit.
  static pthread_key_t Key;
  auto OnExit = [](void *) { startOwnThread(awaitLastProgramThread, nullptr); };
  if (gettid() == getpid() && pthread_key_create(&Key, OnExit) == 0)
    pthread_setspecific(Key, &Key);
}
