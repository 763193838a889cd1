// The runtime's choices, asked for through its C interface. The work that is
// claimed stands for the time, so that no outcome hangs on a clock.
//
// RUN: %reference_cc -I%cuda_home/include %s -o %t %cuda_home/libvmccRuntime.a \
// RUN:   %cuda_home/libvmccEmulator.a %cuda_home/libboost_context.a -lstdc++ -lm
// RUN: %t | FileCheck %s
// RUN: %t blocks | FileCheck %s --check-prefix=BLOCKS
// RUN: env VMCC_INIT=eager %t losses | FileCheck %s --check-prefix=LOSSES
// RUN: env VMCC_INIT=eager VMCC_EMULATOR_KERNEL_MS=50 %t slow | FileCheck %s --check-prefix=SLOW
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vmcc/runtime.h>

enum { SIZE = 1 << 18 };
static VmccGroup group;
static VmccLoop loop = {"policy.c", "main", 1, 1};
static char *data;

// A run that the runtime takes for so many seconds of the CPU. No host run is
// ended, so it never learns better.
static int ask(double seconds, double threads) {
  VmccArray array = {data, {0, SIZE}, VMCC_ARRAY_IN | VMCC_ARRAY_OUT};
  return vmccBeginLaunch(&loop, &array, 1, seconds * 1e10, threads) &&
         vmccEndLaunch();
}

// Waits while another thread starts CUDA.
static void await_start(void) {
  for (struct stat tasks; !stat("/proc/self/task", &tasks) && tasks.st_nlink > 3;)
    usleep(100);
}

// Prints the first step that is launched, in a process of its own.
static void time_loop(int steps, double seconds, int is_announced, int is_certain) {
  if (fork()) {
    wait(NULL);
    return;
  }
  if (is_announced)
    vmccBeginSteps(steps, is_certain);
  int step = 1;
  for (; step <= steps && !(++VmccStepsBegun, ask(seconds, 1e6)); step++)
    await_start();
  printf(step > steps ? "never\n" : "step %d\n", step);
  exit(0);
}

int main(int argc, char **argv) {
  vmccStart(VMCC_RUNTIME_VERSION);
  data = vmccCalloc(SIZE, 1, &group);
  if (argc == 1) {
    // A loop of unknown length waits until a start in vain would hardly show.
    // CHECK: never
    time_loop(100, 0.01, 0, 0);
    // CHECK-NEXT: step 12{{[2-9]}}
    time_loop(1000, 0.01, 0, 0);
    // CHECK-NEXT: step 12{{[2-9]}}
    time_loop(1000, 0.01, 1, 0);
    // Unless its steps are so long that a few more will pay.
    // CHECK-NEXT: step 4{{$}}
    time_loop(1000, 0.05, 1, 0);
    // The steps that are left would not pay for the start.
    // CHECK-NEXT: never
    time_loop(40, 0.01, 1, 1);
    // CHECK-NEXT: step 4{{$}}
    time_loop(1000, 0.01, 1, 1);
  } else if (strcmp(argv[1], "blocks") == 0) {
    // One such run would pay for the start, but to record so many blocks must
    // not take more than a tenth of the time so far.
    // BLOCKS: {{^0{2,4}1+$}}
    for (int block = 0; block < 300000; block++)
      vmccMalloc(block % 100 + 1, &group);
    for (int run = 0; run < 9; run++)
      printf("%d", ask(0.4, 1e6));
    printf("\n");
  } else if (strcmp(argv[1], "losses") == 0) {
    // The loop gains on each launch, but the host then looks at the group so
    // often that the program loses. The data goes home.
    // LOSSES: launched 1, on the device 1
    // LOSSES-NEXT: on the device 0
    int launched = ask(1e-3, 1e6);
    printf("launched %d, on the device %u\n", launched, group.Resident);
    for (int look = 0; look < 100000 && group.Resident; look++)
      vmccHostRange(&group, &group + 1, 0);
    printf("on the device %u\n", group.Resident);
  } else {
    // Its kernels prove slower than the CPU.
    // SLOW: {{^1{12,20}0+$}}
    for (int run = 0; run < 40; run++)
      printf("%d", ask(0.01, 100));
    printf("\n");
  }
}
