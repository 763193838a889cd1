// Stores of several sums from one inner loop stay together in a new order, so that the loop runs
// once.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o - | FileCheck %s
#include "check.h"

enum { N = 40 };
double x[N], y[N], pull_x[N], pull_y[N];

// STATS: "relax", {{.*}} "launches": 1
// Once among a relay's terms, and once in the plain kernel.
// CHECK-COUNT-2: sqrt(
// CHECK-NOT: sqrt(
// CHECK: launch.begin(work, threads, launches)
__attribute__((noinline)) void relax(int steps, int n) {
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < n; i++) {
      double along_x = 0, along_y = 0;
      for (int j = 0; j < n; j++) {
        double dx = x[j] - x[i], dy = y[j] - y[i], weight = sqrt(dx * dx + dy * dy);
        along_x += dx * weight;
        along_y += dy * weight;
      }
      pull_x[i] = along_x;
      pull_y[i] = along_y;
    }
    for (int i = 0; i < n; i++) {
      x[i] += pull_x[i] / 100;
      y[i] += pull_y[i] / 100;
    }
  }
}

int main(void) {
  for (int i = 0; i < N; i++) {
    x[i] = rnd_f64();
    y[i] = rnd_f64();
  }
  relax(rnd_in(3, 3), rnd_in(N, N));
  mix_f64(x, N);
  mix_f64(y, N);
  report("all");
}
