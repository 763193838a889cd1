// A variable that LLVM has left without a name is not called after what is computed from it.
//
// RUN: vmcc --target=cuda -S %s -o %t.cu --report 2>&1 | FileCheck %s
#include <stdio.h>

static unsigned state = 1;

int main(int argc, char **argv) {
  int counts[7] = {0};
  state = argc;
  // CHECK: stays on the host, because each iteration needs {{the value of `state`|a value that the one before computes on line}}
  for (int i = 0; i < 1000; i++) {
    state = state * state + 12345;
    int bin = state % 7;
    counts[bin]++;
  }
  printf("%d\n", counts[argc]);
}
