// A step that stores to two rows of a run-time length needs no test for overlap,
// which it would fail.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
#include "check.h"

#define APART __attribute__((noinline))

// CHECK-DAG: "prolong", {{.*}} "launches": 1,
APART void prolong(int n, int m, double fine[n][n], double coarse[m][m]) {
  for (int i = 0; i < m - 1; i++)
    for (int j = 0; j < m - 1; j++) {
      fine[2 * i][2 * j] += coarse[i][j];
      fine[2 * i + 1][2 * j] += coarse[i + 1][j];
      fine[2 * i][2 * j + 1] += coarse[i][j + 1];
      fine[2 * i + 1][2 * j + 1] += coarse[i + 1][j + 1];
    }
}

// Here a row really is twice as long.
// CHECK-DAG: "augmented", {{.*}} "launches": 1,
APART void augmented(int m, double *a) {
  for (int i = 0; i < m; i++) {
    a[i * 2 * m + m + i] = 1;
    for (int j = 0; j < 2 * m; j++)
      a[i * 2 * m + j] *= 3;
  }
}

// CHECK-DAG: "middle", {{.*}} "launches": 1,
APART void middle(int half, int width, double *a) {
  for (int i = 0; i < half; i++)
    for (int j = 0; j < width; j++)
      a[2 * half * i + j] += a[2 * half * i + half];
}

int main(void) {
  int m = rnd_in(9, 9), n = 2 * m - 1;
  double *fine = random_f64(n * n);
  prolong(n, m, (void *)fine, (void *)random_f64(m * m));
  augmented(m, fine);
  middle(m, rnd_in(2 * m, 2 * m), fine);
  mix_f64(fine, n * n);
  report("fine");
}
