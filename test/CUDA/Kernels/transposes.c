// Loads that are adjacent down the grid pass through shared memory, also in
// tiles that are not whole. A narrow grid has a thread for each point.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o - | FileCheck %s
#include "check.h"

#define APART __attribute__((noinline))

// CHECK-LABEL: in transpose:
// CHECK: vmcc::transpose<
// CHECK: in_tile.a = a[
// CHECK: = in_tile.a;
// STATS: "transpose", {{.*}} "launches": 2
APART void transpose(int n, int m, const float *a, float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      b[j * n + i] = a[i * m + j];
}

// CHECK-LABEL: in batch:
// CHECK: = blockIdx.z;
// CHECK: vmcc::transpose<
// STATS: "batch", {{.*}} "launches": 2
APART void batch(int count, int n, const double (*a)[n][n], double (*b)[n][n]) {
  for (int k = 0; k < count; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (a[k][i][j] > 0)
          b[k][i][j] += a[k][j][i];
}

// Its stores go both ways.
// CHECK-LABEL: in in_place:
// CHECK: vmcc::transpose<
// CHECK: = in_tile.new_a;
// STATS: "in_place", {{.*}} "launches": 2
APART void in_place(int n, double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) {
      double t = a[i][j];
      a[i][j] = a[j][i];
      a[j][i] = t;
    }
}

// The data says which of them happen.
// CHECK-LABEL: in sort_pairs:
// CHECK-NOT: vmcc::transpose<
// CHECK: .withSquareBlocks(
APART void sort_pairs(int n, double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      if (a[i][j] > a[j][i]) {
        double t = a[j][i];
        a[j][i] = a[i][j];
        a[i][j] = t;
      }
}

enum { SIZE = 10000 };
volatile int sides[] = {67, 5};

int main(void) {
  float *a = random_f32(SIZE), *b = random_f32(SIZE);
  double *u = random_f64(SIZE), *v = random_f64(SIZE);
  for (int run = 0; run < 2; run++) {
    int n = sides[run];
    transpose(2 * n + 1, n, a, b);
    batch(2 + run, n, (void *)u, (void *)v);
    in_place(n, (void *)v);
    sort_pairs(n, (void *)u);
    mix_f64(u, SIZE);
    mix_f32(b, SIZE);
    mix_f64(v, SIZE);
    report("transposes");
  }
}
