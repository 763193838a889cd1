// A nest that is tiled for the CPU's caches gets the kernel of the plain nest,
// if each element then takes its updates in the same order.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o - --report=%t.txt | FileCheck %s
// RUN: FileCheck %s --check-prefix=REPORT < %t.txt
#include "check.h"

#define APART __attribute__((noinline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

// CHECK-LABEL: in product:
// CHECK: vmcc::Contraction<
// REPORT: in product: runs on the GPU, because product_{{[0-9]+}} does its work
// REPORT: transformation: untiling
// STATS: "product", {{.*}} "launches": 1,
APART void product(int n, int side, const double *a, const double *b,
                   double *c) {
  for (int ii = 0; ii < n; ii += side)
    for (int kk = 0; kk < n; kk += side)
      for (int jj = 0; jj < n; jj += side)
        for (int i = ii; i < MIN(ii + side, n); i++)
          for (int k = kk; k < MIN(kk + side, n); k++)
            for (int j = jj; j < MIN(jj + side, n); j++)
              c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// Its last tiles go past `n`.
// CHECK-LABEL: in carried:
// CHECK: vmcc::Contraction<
// STATS: "carried", {{.*}} "launches": 1,
APART void carried(size_t n, const double a[][40], double c[][40]) {
  for (size_t kk = 0; kk < n; kk += 8)
    for (size_t jj = 0; jj < n; jj += 8)
      for (size_t i = 0; i < n; i++)
        for (size_t j = jj; j < jj + 8; j++) {
          double sum = c[i][j];
          for (size_t k = kk; k < kk + 8; k++)
            sum += a[i][k] * a[k][j];
          c[i][j] = sum;
        }
}

// CHECK-LABEL: in transpose:
// CHECK: vmcc::transpose<
// STATS: "transpose", {{.*}} "launches": 1,
APART void transpose(int n, const double *a, double *b) {
  for (int ii = 0; ii < n; ii += 16)
    for (int jj = 0; jj < n; jj += 16)
      for (int i = ii; i < ii + 16 && i < n; i++)
        for (int j = jj; j < jj + 16 && j < n; j++)
          b[j * n + i] = a[i * n + j];
}

// In these two, the tiles decide how the sums round.
// REPORT: in two_orders:
// REPORT-NOT: transformation: untiling
APART void two_orders(int n, const double *a, double *y) {
  for (int jj = 0; jj < n; jj += 8)
    for (int kk = 0; kk < n; kk += 8)
      for (int i = 0; i < n; i++)
        for (int j = jj; j < MIN(jj + 8, n); j++)
          for (int k = kk; k < MIN(kk + 8, n); k++)
            y[i] += a[i * n + j] * a[k];
}

APART void partial_sums(int n, const double *a, double *y) {
  for (int kk = 0; kk < n; kk += 8)
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int k = kk; k < MIN(kk + 8, n); k++)
        sum += a[i * n + k];
      y[i] += sum;
    }
}

// In these two, a tile does not go on from the sum of the one before.
APART void sometimes_kept(int n, const double *a, double *y, double *z) {
  for (int kk = 0; kk < n; kk += 8)
    for (int i = 0; i < n; i++) {
      double sum = y[i];
      for (int k = kk; k < MIN(kk + 8, n); k++) {
        sum = sum * 0.5 + a[i * n + k];
        z[i] += sum;
      }
      if (i % 3)
        y[i] = sum;
    }
}

APART void last_tile(int n, const int *restrict a, int *restrict y) {
  for (int ii = 0; ii < n; ii += 8)
    for (int i = ii; i < MIN(ii + 8, n); i++) {
      int first = y[i];
      for (int kk = 0; kk < n; kk += 8) {
        int sum = 0;
        for (int k = kk; k < MIN(kk + 8, n); k++)
          sum += a[i * n + k];
        y[i] = first + sum;
      }
    }
}

enum { SIZE = 1600 };
volatile int order = 37, side = 16;

int main(void) {
  double *a = random_f64(SIZE), *b = random_f64(SIZE), *c = random_f64(SIZE);
  product(order, side, a, b, c);
  carried(order, (void *)c, (void *)a);
  transpose(order, a, b);
  two_orders(order, b, c);
  partial_sums(order, b, c);
  sometimes_kept(order, b, a, c);
  int *counts = random_i32(SIZE, 0, 99), *totals = random_i32(SIZE, 0, 99);
  last_tile(order, counts, totals);
  mix_i32(totals, SIZE);
  mix_f64(a, SIZE);
  mix_f64(b, SIZE);
  mix_f64(c, SIZE);
  report("tiles");
}
