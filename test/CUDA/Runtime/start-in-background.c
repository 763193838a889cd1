// A loop runs on while CUDA starts. If the program ends or forks meanwhile, the
// call that is under way finishes first.
//
// RUN: %reference_cc -I%cuda_home/include %s -o %t %cuda_home/libvmccRuntime.a \
// RUN:   %cuda_home/libvmccEmulator.a %cuda_home/libboost_context.a -lstdc++ -lm \
// RUN:   -Wl,--wrap=cudaGetDeviceCount
// RUN: %t wait | FileCheck %s --check-prefixes=CHECK,WAIT
// RUN: %t exit | FileCheck %s --check-prefixes=CHECK,EXIT
// RUN: %t fork | FileCheck %s --check-prefixes=CHECK,FORK
// CHECK: 0 of 50 steps launched
// CHECK-NEXT: driver loaded
// WAIT: launched, with the environment as it was
// EXIT-NEXT: the driver's exit handler
// FORK-NEXT: the child launches 0
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vmcc/runtime.h>

static sem_t has_begun, may_finish;

static void unload(void) { puts("the driver's exit handler"); }

int __real_cudaGetDeviceCount(int *);

int __wrap_cudaGetDeviceCount(int *count) {
  static int calls;
  if (!calls++) {
    atexit(unload);
    sem_post(&has_begun);
    sem_wait(&may_finish);
    // Long enough for an exit that did not wait to get ahead.
    usleep(200000);
    puts("driver loaded");
  }
  return __real_cudaGetDeviceCount(count);
}

// A step that the runtime takes for 10 ms of the CPU.
static int step(void) {
  static VmccLoop loop = {"start.c", "main", 1, 1};
  ++VmccStepsBegun;
  return vmccBeginLaunch(&loop, NULL, 0, 1e8, 1e6) && vmccEndLaunch();
}

int main(int argc, char **argv) {
  setbuf(stdout, NULL);
  sem_init(&has_begun, 0, 0);
  sem_init(&may_finish, 0, 0);
  unsetenv("CUDA_DEVICE_MAX_CONNECTIONS");
  vmccStart(VMCC_RUNTIME_VERSION);
  vmccBeginSteps(1000, 1);
  int launched = 0;
  for (int run = 0; run < 50; run++)
    launched += step();
  sem_wait(&has_begun);
  printf("%d of 50 steps launched\n", launched);
  sem_post(&may_finish);

  if (strcmp(argv[1], "wait") == 0) {
    while (!step())
      usleep(1000);
    if (!getenv("CUDA_DEVICE_MAX_CONNECTIONS"))
      puts("launched, with the environment as it was");
  } else if (strcmp(argv[1], "fork") == 0) {
    if (fork() == 0)
      printf("the child launches %d\n", step());
    wait(NULL);
  }
}
