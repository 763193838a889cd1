// A call of `log` or `sin` counts as dozens of operations. At a division's weight,
// a second of such work would be left to the CPU.
//
// RUN: %emulate -ffast-math %s -S -emit-llvm -o - | FileCheck %s
// CHECK: call {{.*}} @vmcc_run_main_{{.*}}, double {{[78]\.[0-9]+}}e+04)
#include <math.h>

double wave[1000];

int main(int argc, char **argv) {
  for (int i = 0; i < 1000; i++)
    wave[i] = log(i + argc) * sin(i);
  return wave[argc];
}
