// The host's search for the largest magnitude is vectorized without -ffast-math,
// and still passes over NaNs. One whose zeros may have either sign stays in
// order.
//
// RUN: %same_as_host
// RUN: env VMCC_OFFLOAD=never %t | diff %t.expected -
// RUN: %emulate %s -S -emit-llvm -o - | FileCheck %s
// CHECK-LABEL: define {{.*}} @largest_change(
// CHECK: @llvm.vector.reduce.fmax
// CHECK-LABEL: define {{.*}} @largest(
// CHECK-NOT: @llvm.vector.reduce.fmax
// CHECK: {{^}}}
#include "check.h"

#include <math.h>

#define APART __attribute__((noinline))

APART double largest_change(int n, const double *x, double most) {
  for (int i = 0; i < n; i++)
    if (fabs(x[i]) > most)
      most = fabs(x[i]);
  return most;
}

APART double largest(int n, const double *x, double most) {
  for (int i = 0; i < n; i++)
    if (x[i] > most)
      most = x[i];
  return most;
}

int main(void) {
  enum { N = 40 };
  double *x = random_f64(N), zeros[N] = {-0.0}, nans[N];
  for (int i = 0; i < N; i++)
    nans[i] = NAN;
  x[3] = x[32] = NAN;
  const double *arrays[] = {x, zeros, nans}, starts[] = {-1, -0.0, 1e9, NAN};
  for (int a = 0; a < 3; a++)
    for (int s = 0; s < 4; s++)
      printf("%a %a\n", largest_change(rnd_in(33, N), arrays[a], starts[s]),
             largest(rnd_in(33, N), arrays[a], starts[s]));
}
