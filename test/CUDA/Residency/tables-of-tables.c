// A `double ***` grid is one launch a step and stays on the device, whether its
// rows are blocks of their own or parts of one. The host may swap planes or rows
// between launches, and rows that coincide keep a loop on the host.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "bytes_to_device": {{[12][0-9][0-9][0-9][0-9]}},
// CHECK: "relax", {{.*}} "launches": 12
// RUN: %offloaded VMCC_POOL_MIB=1 %t | diff %t.expected -
// RUN: %emulate %s -o %t --cuda-memory=managed && %offloaded %t | diff %t.expected -
// RUN: %emulate %s -S -o /dev/null --report 2>&1 | FileCheck %s --check-prefix=REPORT
// REPORT: in relax: {{.*}} along z
// REPORT: in relax: {{.*}} along y
// REPORT: in relax: {{.*}} along x
#include "check.h"

enum { N = 8 };

static double ***make_grid(int is_one_block) {
  double ***grid = checked(malloc(N * sizeof *grid));
  double *cells = is_one_block ? random_f64(N * N * N) : NULL;
  for (int i = 0; i < N; i++) {
    grid[i] = checked(malloc(N * sizeof **grid));
    for (int j = 0; j < N; j++)
      grid[i][j] = cells ? cells + (i * N + j) * N : random_f64(N);
  }
  return grid;
}

__attribute__((noinline)) void relax(int n, double ***u, double ***v) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        v[i][j][k] = 0.5 * v[i][j][k] + 0.2 * (u[i - 1][j][k] + u[i][j + 1][k] +
                                               u[i][j][k - 1] + u[i + 1][j][k]);
}

__attribute__((noinline)) void integrate(int n, double ***u) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        u[i][j][k] += u[i - 1][j][k];
}

#define SWAP(a, b) { void *kept = a; a = b; b = kept; }

int main(void) {
  int n = rnd_in(N, N);
  double ***u = make_grid(0), ***v = make_grid(1);
  for (int step = 0; step < 13; step++) {
    if (step == 6)
      SWAP(u[2], u[3]);
    if (step == 9)
      SWAP(v[4][1], v[4][5]);
    if (step == 12)
      v[2][2] = v[3][3];
    relax(n, u, v);
    SWAP(u, v);
  }
  integrate(n, v);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      mix_f64(u[i][j], N);
      mix_f64(v[i][j], N);
    }
  report("grids");
}
