// A subscript that is used after an inner loop has its value from the last
// iteration.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "last_of_row", {{.*}} "launches": 1
#include "check.h"

__attribute__((noinline)) void last_of_row(int m, const double *restrict a,
                                           const double *restrict x,
                                           double *restrict sums,
                                           double *restrict last) {
  for (int j = 0; j < m - 1; j++) {
    double sum = 0, seen = 0;
    for (int k = j + 1; k < m; k++) {
      sum += a[k - 1];
      seen = x[k - 1];
    }
    sums[j] = sum;
    last[j] = seen;
  }
}

volatile int length = 40;

int main(void) {
  double *a = random_f64(40), *x = random_f64(40);
  double *sums = random_f64(40), *last = random_f64(40);
  last_of_row(length, a, x, sums, last);
  mix_f64(sums, 40);
  mix_f64(last, 40);
  report("last");
}
