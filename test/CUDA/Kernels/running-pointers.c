// A pointer or an index that runs on through all rows leaves the grid all its
// loops.
//
// RUN: %same_as_host
// RUN: %emulate -S %s -o %t.cu --report=%t.txt
// RUN: FileCheck %s < %t.txt
#include "check.h"

#define APART __attribute__((noinline))

// CHECK-LABEL: in product:
// CHECK: launch: a 2-D grid
APART void product(int n, const double *a, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * a[k * n + j];
      *c++ = sum;
    }
}

// CHECK-LABEL: in cube:
// CHECK: launch: a 3-D grid
APART void cube(int n, double *out) {
  int at = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        out[at++] += i - j * k;
}

// These rows may be empty, and then the pointers move by the padding alone.
// CHECK-LABEL: in padded:
// CHECK: launch: a 2-D grid
APART void padded(int n, int m, const double *in, double *out) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      *out++ = *in++ + i;
    in += 3;
    out += 5;
  }
}

// Here the end of a row is needed.
// CHECK-LABEL: in ended:
// CHECK: launch: a 1-D grid
APART void ended(int n, double *out) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      *out++ = j;
    *out++ = -i;
  }
}

enum { SIZE = 1400 };
volatile int side = 11;

int main(void) {
  double *a = random_f64(SIZE), *b = random_f64(SIZE);
  product(3 * side, a, b);
  cube(side, b);
  padded(side, 2 * side, b, a + 900);
  padded(side, -side, b, a);
  ended(side, a + 500);
  mix_f64(a, SIZE);
  mix_f64(b, SIZE);
  report("running");
}
