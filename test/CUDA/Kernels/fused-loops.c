// Loops that follow one another share a kernel if they meet only point by point.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o - --report=%t.txt | FileCheck %s
// RUN: FileCheck %s --check-prefix=REPORT < %t.txt
#include "check.h"

#define APART __attribute__((noinline))

// What passes between them is neither copied in nor read back.
// CHECK-LABEL: in chain:
// CHECK: launch.copyOut(b,
// CHECK-NOT: in chain:
// REPORT: in chain: runs on the GPU, because chain_{{[0-9]+}} does its work
// REPORT: transformation: fusion
// STATS: "chain", {{.*}} "launches": 1,
APART void chain(int n, const double *a, double *b, double *c) {
  for (int i = 0; i < n; i++)
    b[i] = 2 * a[i];
  for (int i = 0; i < n; i++)
    c[i] = b[i] + a[i];
}

// CHECK-LABEL: in count:
// CHECK-NOT: in count:
// STATS: "count", {{.*}} "launches": 1,
APART int count(int n, int m, const double *a, double *b) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] += a[(i - 1) * m + j];
  int found = 0;
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      found += b[i * m + j] > 0;
  return found;
}

// CHECK-LABEL: in ahead:
// CHECK: in ahead:
APART void ahead(int n, double *a, double *b) {
  for (int i = 0; i < n; i++)
    b[i] = 2 * a[i];
  for (int i = 0; i < n; i++)
    a[i] = b[i + 1];
}

// One launch would be declined where `out` is `in`, and two are not.
// CHECK-LABEL: in through:
// CHECK: in through:
// STATS-COUNT-2: "through", {{.*}} "launches": 1,
APART void through(int n, const double *in, double *middle, double *out) {
  for (int i = 0; i < n; i++)
    middle[i] = 2 * in[i];
  for (int i = 0; i < n; i++)
    out[i] = middle[i] + 1;
}

enum { SIZE = 1000 };
volatile int length = SIZE - 1, side = 30;
void (*volatile call_through)(int, const double *, double *, double *) = through;

int main(void) {
  double *a = random_f64(SIZE), *b = random_f64(SIZE), *c = random_f64(SIZE);
  chain(length, a, b, c);
  // The source's loops run where the arrays overlap.
  chain(length, a, b, b + 1);
  mix_int(count(side, side, a, b));
  ahead(length, a, b);
  call_through(length, a, b, a);
  mix_f64(a, SIZE);
  mix_f64(b, SIZE);
  mix_f64(c, SIZE);
  report("fused");
}
