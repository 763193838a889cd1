// Iterations that keep to their own rows run at once, though the data picks the
// columns. One that strays sends the loop to the CPU.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// RUN: %emulate %s -S -o /dev/null --report 2>&1 | FileCheck %s --check-prefix=REPORT
#include "check.h"

#define APART __attribute__((noinline))

enum { N = 70, M = 12 };

// CHECK-DAG: "neighbours", {{.*}} "launches": 1,
// REPORT: in neighbours: {{.*}} are independent
// REPORT-NEXT: transformation: row confinement
// REPORT: check: `list[i][count[i]++]` stays within its row
APART void neighbours(const double *x, int list[][N], int *count) {
  for (int i = 0; i < N; i++) {
    count[i] = 0;
    for (int j = 0; j < N; j++)
      if (fabs(x[j] - x[i]) < 1)
        list[i][count[i]++] = j;
  }
}

// CHECK-DAG: "gradient", {{.*}} "launches": 1,
// REPORT: in gradient: {{.*}} are independent
// REPORT-NEXT: transformation: row confinement
APART void gradient(int n, int m, double *p, const int *label) {
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < m; k++)
      p[i * m + k] *= 0.5;
    p[i * m + m - 1] += p[i * m + label[i]];
  }
}

// Labels that reach into the next row have the launch taken back.
// CHECK-DAG: "straying", {{.*}} "launches": 0,
APART void straying(int n, int m, double *p, const int *label) {
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < m; k++)
      p[i * m + k] *= 0.5;
    p[i * m + label[i]] += p[i * m];
  }
}

// CHECK-DAG: "butterflies", {{.*}} "launches": 1,
// REPORT: in butterflies: {{.*}} are independent
// REPORT-NEXT: transformation: row confinement
APART void butterflies(double rows[][8]) {
  for (int r = 0; r < N; r++)
    for (int half = 1; half < 8; half *= 2)
      for (int i = 0; i < 8; i += 2 * half)
        for (int j = i; j < i + half; j++) {
          double u = rows[r][j], v = rows[r][j + half];
          rows[r][j] = u + v;
          rows[r][j + half] = u - v;
        }
}

// A stale index, which a straying iteration should have replaced, could fault.
// REPORT: in chasing:
// REPORT-NOT: row confinement
APART void chasing(int n, int m, int *next, const int *start, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = x[next[i * m]];
    next[i * m + start[i]] = i;
  }
}

// The fields of a struct need no check, even if they are arrays.
// CHECK-DAG: "forces", {{.*}} "launches": 1,
// REPORT: in forces: {{.*}} are independent
// REPORT-NOT: row confinement
struct atom { double r[3], f[3]; };
APART void forces(struct atom *a, const int *near) {
  for (int i = 0; i < N; i++)
    for (int n = 0; n < 4; n++)
      for (int k = 0; k < 3; k++)
        a[i].f[k] += a[i].r[k] - a[near[4 * i + n]].r[k];
}

int main(void) {
  int n = rnd_in(N, N), m = rnd_in(M, M);
  int *list = random_i32(N * N, 0, N - 1), *count = random_i32(N, 0, 0);
  double *x = random_f64(N), *p = random_f64((N + 1) * M);
  neighbours(x, (void *)list, count);
  gradient(n, m, p, random_i32(N, 0, M - 1));
  straying(n, m, p, random_i32(N, 0, M + 2));
  butterflies((void *)p);
  chasing(n, m, list, random_i32(N, 0, M), x, p);
  forces((void *)p, random_i32(4 * N, 0, N - 1));
  mix_i32(list, N * N);
  mix_i32(count, N);
  mix_f64(p, (N + 1) * M);
  report("all");
}
