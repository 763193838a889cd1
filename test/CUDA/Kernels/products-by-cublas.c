// cuBLAS, which the emulator stands in for, takes products in any form. If it is
// absent or fails, our own kernels do. The numbers are whole, so that the order
// of a sum does not show.
//
// RUN: %reference_cc -I%S/../Inputs %s -o %t.host -lm && %t.host > %t.expected
// RUN: %emulate -w -ffast-math %s -o %t
// DEFINE: %{run} = VMCC_OFFLOAD=always VMCC_STATS=%t.json %t | diff %t.expected - \
// DEFINE:   && FileCheck %s --input-file=%t.json
// RUN: env VMCC_CUBLAS=always %{run} -DN=7
// RUN: env VMCC_CUBLAS=always VMCC_EMULATOR_FAIL=cublasGemm:3 %{run} -DN=2
// RUN: env VMCC_CUBLAS=always VMCC_EMULATOR_FAIL=dlopen %{run} -DN=0
// RUN: env VMCC_CUBLAS=always VMCC_EMULATOR_FAIL=cublasCreate %{run} -DN=0
// RUN: env VMCC_CUBLAS=always VMCC_EMULATOR_FAIL=cublasSetMathMode %{run} -DN=0
// RUN: env VMCC_CUBLAS=never %{run} -DN=0
// Small products do not pay for its start.
// RUN: env %{run} -DN=0
// CHECK: "cublas_products": [[N]],
// CHECK: "plain", {{.*}} "launches": 1,
//
// It would reorder and fuse.
// RUN: %emulate -S %s -o - | not grep vmcc::multiply
// RUN: %emulate -fassociative-math -S %s -o - | not grep vmcc::multiply
#include "check.h"

#include <math.h>

#define APART __attribute__((noinline))

APART void plain(int n, int m, int p, const double *a, const double *b,
                 double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < p; k++)
        sum += a[i * p + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
}

APART void scaled(int n, int m, int p, double alpha, double beta,
                  const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      c[i * m + j] *= beta;
    for (int k = 0; k < p; k++)
      for (int j = 0; j < m; j++)
        c[i * m + j] += alpha * a[i * p + k] * b[k * m + j];
  }
}

// Both transposed, inside larger matrices, with the summed loop outermost.
APART void window(size_t n, size_t m, size_t p, size_t pitch, const double *a,
                  const double *b, double *c) {
  for (size_t k = 1; k < p; k++)
    for (size_t j = 2; j < m; j++)
      for (size_t i = 0; i < n; i++)
        c[j * pitch + i] -= a[k * pitch + i + 3] * b[j * pitch + k];
}

APART void layer(unsigned n, unsigned m, unsigned p, const float *x,
                 const float *w, float *y) {
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < m; j++) {
      float sum = w[j];
      for (unsigned k = 0; k < p; k++)
        sum = fmaf(x[i * p + k], w[j * p + k], sum);
      y[i * m + j] = sum > 500 ? sum : 1;
    }
}

struct Matrix {
  int width, height;
  float *elements;
};

static float *at(const struct Matrix *m, int row, int column) {
  return &m->elements[row * m->width + column];
}

APART void structs(const struct Matrix *a, const struct Matrix *b,
                   struct Matrix *c) {
  for (int row = 0; row < c->height; row++)
    for (int column = 0; column < c->width; column++) {
      float sum = 0;
      for (int i = 0; i < a->width; i++)
        sum += *at(a, row, i) * *at(b, i, column);
      *at(c, row, column) = sum;
    }
}

// cuBLAS takes a step of 1, but none of 2.
APART void strided(int n, int step, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[(i * n + k) * step] * b[k * n + j];
}

// Its factors are copied into matrices first.
APART void tables(int n, int m, int p, double **a, double **b, double **c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 1; k < p; k++)
        c[i][j] += a[i][k] * b[k][j];
}

APART void triangle(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k <= i; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

enum { SIZE = 900 };
volatile int n = 17, m = 23, p = 19, pitch = 29, step = 1;

int main(void) {
  double *a = random_f64(SIZE), *b = random_f64(SIZE), *c = random_f64(SIZE);
  float *x = random_f32(SIZE), *w = random_f32(SIZE), *y = random_f32(SIZE);
  for (volatile int i = 0; i < SIZE; i++) {
    a[i] = x[i] = rnd_in(1, 9);
    b[i] = w[i] = rnd_in(1, 9);
    c[i] = y[i] = 0.5;
  }
  plain(n, m, p, a, b, c);
  scaled(n, m, p, step + 1, step + 2, a, b, c);
  window(n, m, p, pitch, a, b, c);
  strided(n, step, a, b, c);
  strided(n, step + 1, a, b, c);
  triangle(n, a, b, c);
  double *of_a[23], *of_b[23], *of_c[23];
  for (int row = 0; row < 23; row++) {
    of_a[row] = a + (22 - row) * 30;
    of_b[row] = b + row * row;
    of_c[row] = c + row * 25;
  }
  tables(n, m, p, of_a, of_b, of_c);
  mix_f64(c, SIZE);
  layer(n, m, p, x, w, y);
  mix_f32(y, SIZE);
  structs(&(struct Matrix){p, m, x}, &(struct Matrix){n, p, w},
          &(struct Matrix){n, m, y});
  mix_f32(y, SIZE);
  report("products");
}
