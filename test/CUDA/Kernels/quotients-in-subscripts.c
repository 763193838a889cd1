// A loop that takes its counter apart, and one over a packed triangle, run on the
// device once it has found that no two stores meet.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o /dev/null --report=%t.txt
// RUN: FileCheck %s < %t.txt
#include "check.h"

#define APART __attribute__((noinline))

enum { N = 19, M = 23 };

// STATS: "turn", {{.*}} "launches": 1
// CHECK: in turn: runs on the GPU
// CHECK: no index of `to[j * pitch + i]` repeats
APART void turn(int n, int m, int pitch, const double *from, double *to) {
  for (int k = 0; k < n * m; k++) {
    int i = k / m, j = k % m;
    to[j * pitch + i] = from[k];
  }
}

// STATS: "by_hand", {{.*}} "launches": 1
APART void by_hand(int n, int m, const double *from, double *to) {
  for (int k = 0; k < n * m; k++) {
    int i = k / m, j = k - i * m;
    to[j * n + i] += from[k];
  }
}

// STATS: "by_shifts", {{.*}} "launches": 1
APART void by_shifts(long n, const double *from, double (*to)[16]) {
  for (long k = 0; k < n; k++)
    to[k / 16][k % 16] *= from[k];
}

// STATS: "rows", {{.*}} "launches": 1
APART void rows(int n, int m, const double *from, double **to) {
  for (int k = 0; k < n * m; k++)
    to[k / m][k % m] = from[k] + k;
}

// STATS: "packed", {{.*}} "launches": 1
// CHECK: in packed: runs on the GPU, {{.*}} along y
// CHECK: in packed: runs on the GPU, {{.*}} along x
APART void packed(int n, const double *x, double *p) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      p[i * (i + 1) / 2 + j] += x[i] * x[j];
}

// CHECK: in halves: stays on the host
APART void halves(int n, const double *from, double *to) {
  for (int k = 0; k < n; k++)
    to[k / 2] = from[k];
}

int main(void) {
  int n = rnd_in(N, N), m = rnd_in(M, M);
  double *a = random_f64(N * M), *b = random_f64(N * M), *table[N];
  // With the shorter pitch the stores meet, and the CPU runs the loop.
  for (int pitch = n; pitch >= n - 1; pitch--) {
    turn(n, m, pitch, a, b);
    mix_f64(b, N * M);
  }
  by_hand(n, m, b, a);
  by_shifts(n * 16 + 5, a, (double (*)[16])b);
  mix_f64(b, N * M);
  for (int i = 0; i < N; i++)
    table[i] = random_f64(M);
  rows(n, m, b, table);
  for (int i = 0; i < N; i++)
    mix_f64(table[i], M);
  packed(m, b, a);
  halves(n * m, a, b);
  mix_f64(a, N * M);
  mix_f64(b, N * M);
  report("all");
}
