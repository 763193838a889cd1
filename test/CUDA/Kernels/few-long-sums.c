// A few long sums get a kernel each, and are not left to one thread of a new
// order.
//
// RUN: %same_as_host
// RUN: %emulate -S %s -o %t.cu --report=%t.txt
// RUN: FileCheck %s --implicit-check-not="one thread" < %t.txt
#include "check.h"

// CHECK: in center: stays on the host
// CHECK: in center: runs on the GPU
// CHECK-NEXT: transformation: reduction
__attribute__((noinline)) void center(int n, int (*points)[4]) {
  for (int d = 0; d < 4; d++) {
    long sum = 0, squares = 0;
    for (int i = 0; i < n; i++) {
      sum += points[i][d];
      squares += points[i][d] * points[i][d];
    }
    int mean = sum / n, spread = squares / n;
    for (int i = 0; i < n; i++)
      points[i][d] = (points[i][d] - mean) * spread;
  }
}

volatile int count = 500;

int main(void) {
  int32_t *points = random_i32(4 * count, 0, 99);
  center(count, (void *)points);
  mix_i32(points, 4 * count);
  report("centered");
}
