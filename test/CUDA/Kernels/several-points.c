// On a large grid a thread takes several points, also where the last group is not
// whole. On a small one it takes one.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o - | FileCheck %s
#include "check.h"

#define APART __attribute__((noinline))

// CHECK-LABEL: in scale:
// CHECK: vmcc::forPoints<'x', 4>(n, [&](long tx) {
// CHECK: .withPointsPerThread('x', 4)
// STATS: "scale", {{.*}} "launches": 2
APART void scale(int n, float *a) {
  for (int i = 0; i < n; i++)
    a[i] *= 1.5f;
}

// Its two loads are enough to keep memory busy.
// CHECK-LABEL: in add:
// CHECK-NOT: vmcc::forPoints
APART void add(int n, const double *a, double *b) {
  for (int i = 0; i < n; i++)
    b[i] += a[i];
}

// CHECK-LABEL: in slope:
// CHECK: vmcc::forPoints<'y', 4>
// STATS: "slope", {{.*}} "launches": 2
APART void slope(int n, int m, const double *a, double *b) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      b[i * m + j] = a[i * m + j] - a[(i - 1) * m + j];
}

// CHECK-LABEL: in smooth:
// CHECK: vmcc::forPoints<'z', 4>
// STATS: "smooth", {{.*}} "launches": 2
APART void smooth(int n, const double (*u)[n][n], double (*v)[n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        v[i][j][k] += u[i - 1][j][k] + u[i + 1][j][k] - u[i][j - 1][k + 1];
}

enum { SIZE = 7000 };
volatile int sides[] = {19, 5};

int main(void) {
  float *a = random_f32(SIZE);
  double *u = random_f64(SIZE), *v = random_f64(SIZE);
  for (int run = 0; run < 2; run++) {
    int n = sides[run];
    scale(n * n * n, a);
    slope(4 * n + 2, 3 * n, u, v);
    add(n * n, u, v);
    smooth(n, (void *)u, (void *)v);
    mix_f32(a, SIZE);
    mix_f64(v, SIZE);
    report("points");
  }
}
