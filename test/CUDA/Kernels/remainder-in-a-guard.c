// The grid's guard takes the remainder of the right axis, although isl has the
// axes in two orders.
//
// RUN: %same_as_host
// RUN: %emulate -S %s -o - | FileCheck %s
// CHECK: if (tz % 8 +
#include "check.h"

static long a[43][41];
static int b[40][22], c[43][21];

__attribute__((noinline)) void last_tiles(int n, int m, int depth) {
  for (int kk = 0; kk < depth; kk += 5)
    for (int ii = 0; ii < n; ii += 8)
      for (int i = ii; i < ii + 8; i++)
        for (int j = 0; j < m; j++) {
          int sum = 0;
          for (int k = kk; k < kk + 5 && k < depth; k++)
            sum += a[i][k] * b[k][j];
          c[i][j] = sum;
        }
}

int main(void) {
  for (int i = 0; i < 40; i++)
    for (int j = 0; j < 22; j++) {
      a[i][j] = rnd_in(0, 99);
      b[i][j] = rnd_in(0, 99);
    }
  last_tiles(35, 13, 8);
  last_tiles(1, 0, 0);
  mix_i32(c[0], 43 * 21);
  report("c");
}
