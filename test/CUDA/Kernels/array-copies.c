// A scratch array or a scalar gets a copy for each iteration, and an array that
// is updated from its own old values gets one to read, where that is safe.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o %t.cu --report 2>&1 | FileCheck %s --check-prefix=REPORT
// RUN: FileCheck %s < %t.cu
#include "check.h"

enum { N = 12 };
double A[N][N], M[N][N], work[N];
volatile int size = N;

// The caller sees what the last iteration left, and the rest as it was.
// REPORT: in transform: runs on the GPU
// REPORT-NEXT: transformation: array privatization
// CHECK-LABEL: in transform:
// CHECK: work_copies[
// CHECK: d_work_copies.keepLast();
// STATS: "transform", {{.*}} "launches": 1
__attribute__((noinline)) void transform(int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 1; j < n; j++) {
      work[j] = 0;
      for (int k = 0; k < n; k++)
        work[j] += A[i][k] * M[k][j];
    }
    for (int j = 1; j < n; j++)
      A[i][j] = work[j];
  }
}

// This one is small enough for each thread to have its own.
// REPORT: in old_style: runs on the GPU, because its iterations are independent
// STATS: "old_style", {{.*}} "launches": 1
__attribute__((noinline)) void old_style(void) {
  double f[5];
  int i, j, k;
  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++) {
      for (k = 0; k < 5; k++)
        f[k] = A[i][j] * M[k][j];
      for (k = 0; k < 5; k++)
        A[i][j] += f[4 - k];
    }
}

// An element that the condition skips comes from an earlier iteration.
// REPORT: in sometimes_filled:
// REPORT-NOT: privatization
// STATS: "sometimes_filled"
__attribute__((noinline)) void sometimes_filled(int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      if (M[i][j] > 0.5)
        work[j] = A[i][j];
    for (int j = 0; j < n; j++)
      A[i][j] += work[n - 1 - j];
  }
}

// The last iteration does not overwrite all that the others wrote.
// REPORT: in shrinking:
// REPORT-NOT: privatization
__attribute__((noinline)) void shrinking(int n) {
  for (int i = 0; i < n; i++) {
    for (int j = i; j < n; j++)
      work[j] = A[i][j] * 3;
    for (int j = i; j < n; j++)
      M[i][j] = work[n - 1 + i - j];
  }
}

// REPORT: in triangular: runs on the GPU
// REPORT-NEXT: transformation: array renaming
// REPORT: launch: a 2-D grid
// CHECK-LABEL: in triangular:
// CHECK: * A_before[
// CHECK: d_A_before.fillLast();
// CHECK-NOT: keepLast
// STATS: "triangular", {{.*}} "launches": 1
__attribute__((noinline)) void triangular(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = i + 1; k < n; k++)
        A[i][j] += M[k][i] * A[k][j];
}

// The loop overwrites what the factor was made of.
// REPORT: in eliminate: runs on the GPU
// REPORT-NEXT: transformation: scalar expansion
// REPORT: launch: a 2-D grid
// CHECK-LABEL: in eliminate:
// CHECK: factor_copies[
// STATS: "eliminate", {{.*}} "launches": 1
__attribute__((noinline)) void eliminate(int n, double a[][N]) {
  for (int k = 0; k < n - 1; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i][k] / a[k][k];
      for (int j = k; j < n; j++)
        a[i][j] -= factor * a[k][j];
    }
}

// Each column's thread would repeat each row's sum.
// REPORT: in project: runs on the GPU
// REPORT-NEXT: transformation: scalar expansion
// STATS: "project", {{.*}} "launches": 1
__attribute__((noinline)) void project(int n) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += A[i][j] * M[0][j];
    for (int j = 0; j < n; j++)
      work[j] += A[i][j] * sum;
  }
}

static void show(const char *label) {
  mix_f64(A[0], N * N);
  mix_f64(M[0], N * N);
  mix_f64(work, N);
  report(label);
}

int main(void) {
  for (int i = 0; i < N * N; i++) {
    A[i / N][i % N] = rnd_f64();
    work[i % N] = M[i / N][i % N] = rnd_f64();
  }
  transform(size - 1);
  show("transform");
  old_style();
  sometimes_filled(size);
  shrinking(size);
  show("scratch");
  triangular(size);
  show("triangular");
  eliminate(size, M);
  project(size);
  show("scalars");
}
