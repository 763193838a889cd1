// The slow part of CUDA's start, on a thread of its own.

#include "WarmUp.h"

#include "CudaRuntimeAPI.h"
#include "OwnThreads.h"

#include <cstdlib>
#include <sys/single_threaded.h>
#include <utility>

using namespace vmcc::cuda;
using namespace vmcc::runtime;

static constexpr char QueuesVariable[] = "CUDA_DEVICE_MAX_CONNECTIONS";

// Another thread could be reading the environment while it grows.
OneQueue::OneQueue()
    : IsSet(__libc_single_threaded && !std::getenv(QueuesVariable)) {
  if (IsSet)
    setenv(QueuesVariable, "1", /*replace=*/0);
}

OneQueue::~OneQueue() {
  if (IsSet)
    unsetenv(QueuesVariable);
}

int vmcc::runtime::chooseDevice(int Count) {
  // This process's number among those that a launcher started on this machine.
  for (const char *Name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
        "MPI_LOCALRANKID", "SLURM_LOCALID"})
    if (const char *Value = std::getenv(Name))
      return std::strtoul(Value, nullptr, 10) % Count;
  return 0;
}

void WarmUp::run() {
  int Count = 0;
  if (cudaGetDeviceCount(&Count) == Success && Count && !IsInterrupted)
    cudaSetDevice(chooseDevice(Count));
  Request.reset();
  std::atexit(ExitHandler);
  IsDone = true;
}

void WarmUp::begin(void (*AtExit)()) {
  if (std::exchange(ExitHandler, AtExit))
    return;
  Request.emplace();
  auto Body = [](void *Self) -> void * {
    static_cast<WarmUp *>(Self)->run();
    return nullptr;
  };
  OwnThreadScope Scope;
  if (pthread_create(&Thread.emplace(), nullptr, Body, this) != 0) {
    Thread.reset();
    run();
  }
}

void WarmUp::interrupt() {
  if (!Thread)
    return;
  IsInterrupted = true;
  pthread_join(*Thread, nullptr);
  Thread.reset();
}
