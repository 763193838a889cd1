// Accesses to one flat array are told apart by their rows.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
#include "check.h"

#define APART __attribute__((noinline))

// The backward sweep starts from the end of its own row, not before the next.
// CHECK: "sweep", "line": [[#@LINE+2]], "launches": 1,
APART void sweep(int n, int m, double *a) {
  for (int i = 0; i < n; i++) {
    for (int j = 1; j < m; j++)
      a[i * m + j] += 0.5 * a[i * m + j - 1];
    for (int j = m - 2; j >= 0; j--)
      a[i * m + j] -= 0.5 * a[i * m + j + 1];
  }
}

// CHECK: "wrap_around", {{.*}} "launches": 1,
APART void wrap_around(int n, int m, double *a) {
  for (int j = 0; j < m; j++) {
    a[j] = a[(n - 2) * m + j];
    a[(n - 1) * m + j] = a[m + j];
  }
}

// Only the call whose ranges are apart is launched.
// CHECK: "swap", {{.*}} "launches": 1,
APART void swap(int m, int first, int second, double *a) {
  for (int j = 0; j < m; j++) {
    double kept = a[first + j];
    a[first + j] = a[second + j];
    a[second + j] = kept;
  }
}

int main(void) {
  int n = rnd_in(40, 40), m = rnd_in(50, 50);
  double *a = random_f64(n * m);
  sweep(n, m, a);
  wrap_around(n, m, a);
  swap(m, 3 * m, 4 * m, a);
  swap(m, 3 * m, 4 * m - 1, a);
  mix_f64(a, n * m);
  report("rows");
}
