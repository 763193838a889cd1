// LLVM's vectorizer would take the row of `x` from a lane that skips the
// division.
//
// RUN: %same_as_host
// RUN: env VMCC_OFFLOAD=never %t | diff %t.expected -
#include "check.h"

__attribute__((noinline)) void shift(int n, int m, const int *wanted,
                                     const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (wanted[i * m + j] > 0)
        y[i * m + j] = x[(i + 1) % n * m + j];
}

int main(void) {
  int n = rnd_in(70, 70), m = rnd_in(46, 46);
  double *x = random_f64(n * m), *y = random_f64(n * m);
  shift(n, m, random_i32(n * m, 0, 2), x, y);
  mix_f64(y, n * m);
  report("shifted");
}
