// A wavefront may keep sums and records. A tie ends as in the source's order.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %t | diff %t.expected -
// RUN: %emulate -S %s -o %t.cu --report 2>&1 | FileCheck %s
// RUN: %emulate -S %s -o %t.cu --report -ffast-math 2>&1 | FileCheck %s --check-prefix=FAST
#include "check.h"
#include <math.h>

enum { N = 14 };
int H[N][N];
char first[N], second[N];
double U[N][N], V[N][N][N];
volatile int size = N;

static int max(int a, int b) { return a > b ? a : b; }

// The best score comes up in several rows and columns.
// CHECK: in align: runs on the GPU, because {{.*}} as a wavefront
// CHECK: transformation: reduction
// CHECK-NOT: _part`
// STATS: "align", {{.*}} "launches": 1
__attribute__((noinline)) void align(int m, int n) {
  int best = 0, row = -1, column = -1;
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++) {
      int match = H[i - 1][j - 1] + (first[i] == second[j] ? 2 : -9);
      H[i][j] = max(max(0, match), max(H[i - 1][j], H[i][j - 1]) - 9);
      if (H[i][j] > best) {
        best = H[i][j];
        row = i;
        column = j;
      }
    }
  printf("%d at %d, %d\n", best, row, column);
}

// CHECK: in relax: runs on the GPU, because {{.*}} as a wavefront
// STATS: "relax", {{.*}} "launches": 4
__attribute__((noinline)) void relax(int n) {
  for (int sweep = 0; sweep < 4; sweep++) {
    double change = 0;
    int large = 7;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        double d = (U[i - 1][j] + U[i + 1][j] + U[i][j - 1] + U[i][j + 1]) / 4 - U[i][j];
        U[i][j] += 1.5 * d;
        if (fabs(d) > change)
          change = fabs(d);
        large += d > 0.1;
      }
    printf("%a %d\n", change, large);
  }
}

// CHECK: in solid: runs on the GPU, because {{.*}} as a wavefront
// CHECK: launch: a 2-D grid, {{.*}} diagonals
// STATS: "solid", {{.*}} "launches": 1
__attribute__((noinline)) void solid(int n) {
  double least = 100;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      for (int k = 1; k < n; k++) {
        V[i][j][k] += (V[i - 1][j][k] + V[i][j - 1][k] - V[i][j][k - 1]) / 3;
        if (V[i][j][k] < least)
          least = V[i][j][k];
      }
  printf("%a\n", least);
}

// CHECK: in residual: stays on the host
// FAST: in residual: runs on the GPU, because {{.*}} as a wavefront
__attribute__((noinline)) void residual(int n) {
  double sum = 0;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      U[i][j] = (U[i - 1][j] + U[i][j - 1]) / 2;
      sum += U[i][j];
    }
  printf("%a\n", sum);
}

// A row that never reaches the record would take its place.
// CHECK: in last_of_equals: stays on the host
__attribute__((noinline)) void last_of_equals(int n) {
  int best = 3, row = -1;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      H[i][j] = (H[i - 1][j] ^ H[i][j - 1]) % (i < 5 ? 4 : 2);
      if (H[i][j] >= best) {
        best = H[i][j];
        row = i;
      }
    }
  printf("%d in %d\n", best, row);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    first[i] = "abcxabcyabczab"[i];
    second[i] = "uvabcwabcuabcv"[i];
  }
  for (int i = 0; i < N * N * N; i++)
    U[i / N % N][i % N] = V[i / N / N][i / N % N][i % N] = rnd_f64();
  align(size, size - 1);
  relax(size);
  solid(size);
  residual(size);
  last_of_equals(size);
  mix_i32(H[0], N * N);
  mix_f64(U[0], N * N);
  mix_f64(V[0][0], N * N * N);
  report("all");
}
