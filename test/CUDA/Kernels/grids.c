// Which loops a grid takes, along which dimension, and how the kernels read.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o - | FileCheck %s
#include "check.h"

enum { N = 21 };
double A[N][N], B[N][N], C[N][N], cube[N][N][N], x[N], y[N];
volatile int size = N;

// CHECK-LABEL: in columns:
// CHECK-NEXT: //   for (int i = 0; i < n; i++)
// CHECK: __global__
// CHECK: vmcc::forPoints<'y', 4>(n, n, [&](long tx, long ty) {
// CHECK: int i = (int)tx;
// CHECK: B[j][i] = A[j][i] * factor;
// CHECK: launch.copyIn(A,
// CHECK: <<<shape.Grid, shape.Block>>>
// STATS: "columns", {{.*}} "launches": 1
__attribute__((noinline)) void columns(int n, double factor) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      B[j][i] = A[j][i] * factor;
}

// CHECK-LABEL: in solid:
// CHECK: (n, n, n, [&](long tx, long ty, long tz) {
// CHECK: int k = (int)tx;
// CHECK: cube[i][j][k] = A[i][j] - B[j][k];
// STATS: "solid", {{.*}} "launches": 1
__attribute__((noinline)) void solid(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        cube[i][j][k] = A[i][j] - B[j][k];
}

// The serial loop stays in the thread, and its sums keep their order.
// CHECK-LABEL: in imperfect:
// CHECK: _part1(
// CHECK: C[i][j] *= 0.7;
// CHECK: _part2(
// CHECK: int j = (int)tx;
// CHECK: for (int k = 0; k < n; k++)
// STATS: "imperfect", {{.*}} "launches": 1
__attribute__((noinline)) void imperfect(int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      C[i][j] *= 0.7;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        C[i][j] += A[i][k] * B[k][j];
  }
}

// CHECK-LABEL: in triangle:
// CHECK: vmcc::transpose<
// CHECK: if (
// STATS: "triangle", {{.*}} "launches": 1
__attribute__((noinline)) void triangle(int n) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 1; j < i; j += 2)
      A[i][j] += B[j][i] + i;
}

// Each column of the grid has one value of `j`.
// CHECK-LABEL: in upper:
// CHECK: int j = (int)(tx + 1);
// STATS: "upper", {{.*}} "launches": 1
__attribute__((noinline)) void upper(int n) {
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      C[i][j] += B[i][j] * x[j];
}

// The launcher runs the time loop.
// STATS: "steps", {{.*}} "launches": 1
__attribute__((noinline)) void steps(int n) {
  for (int t = 0; t < 3; t++) {
    for (int i = 1; i < n - 1; i++)
      y[i] = x[i - 1] + x[i + 1];
    for (int i = 1; i < n - 1; i++)
      x[i] = y[i - 1] - y[i + 1];
  }
}

int main(void) {
  for (int i = 0; i < N * N; i++)
    x[i % N] = C[i / N][i % N] = A[i / N][i % N] = rnd_f64();
  columns(size, rnd_f64());
  solid(size);
  imperfect(size);
  triangle(size);
  upper(size);
  steps(size);
  for (int i = 0; i < N; i++) {
    mix_f64(A[i], N);
    mix_f64(C[i], N);
    mix_f64(cube[i][i], N);
  }
  mix_f64(x, N);
  report("all");
}
