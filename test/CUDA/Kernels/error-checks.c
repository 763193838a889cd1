// Loops that check for errors run on the device. If a check fails, the launch is
// taken back and the host runs the loop, so the program reports what it always
// did, and sees its data as the source leaves it.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "scale", {{.*}} "launches": 3
// CHECK: "smooth", {{.*}} "launches": 3
// CHECK: "divide", {{.*}} "launches": 3
// CHECK: "product", {{.*}} "launches": 3
// CHECK: "scatter", {{.*}} "launches": 3
// CHECK: "weigh_rows", {{.*}} "launches": 3
//
// With no way to save the data, the loops stay on the host.
// RUN: %offloaded VMCC_EMULATOR_FAIL=cudaMemcpyAsync %t | diff %t.expected -
//
// RUN: %emulate %s -o %t.managed --cuda-memory=managed
//
// DEFINE: %{fault} =
// DEFINE: %{same} = not %t.host %{fault} > %t.expected && \
// DEFINE:   %offloaded not %t %{fault} | diff %t.expected - && \
// DEFINE:   %offloaded not %t.managed %{fault} | diff %t.expected -
// REDEFINE: %{fault} = 1
// RUN: %{same}
// REDEFINE: %{fault} = 2
// RUN: %{same}
// REDEFINE: %{fault} = 3
// RUN: %{same}
// REDEFINE: %{fault} = 4
// RUN: %{same}
// REDEFINE: %{fault} = 5
// RUN: %{same}
// REDEFINE: %{fault} = 7
// RUN: %{same}
// REDEFINE: %{fault} = 8
// RUN: %{same}
// RUN: %offloaded not --crash %t 6 2>&1 | FileCheck %s --check-prefix=ASSERT
// ASSERT: Assertion `x[i] < 1e30' failed
//
// RUN: %emulate %s -S -o /dev/null --report 2>&1 | FileCheck %s --check-prefix=REPORT
// REPORT: in ordered_sum: {{.*}} would change its rounding
#include "check.h"

#include <assert.h>

#define APART __attribute__((noinline))

enum { N = 12, CELLS = N * N };

typedef struct {
  int rows, columns;
  double *cells;
} Matrix;

static double *u, *v, *table[N];

static void print_state(void) {
  mix_f64(u, CELLS);
  mix_f64(v, CELLS);
  for (int i = 0; i < N; i++)
    mix_f64(table[i], N);
  report("state");
}

static void die(const char *why, int where) {
  printf("%s at %d\n", why, where);
  print_state();
  exit(3);
}

static double *at(const Matrix *m, int i, int j) {
  if (i < 0 || i >= m->rows || j < 0 || j >= m->columns)
    die("out of bounds", i * 100 + j);
  return &m->cells[i * m->columns + j];
}

APART void scale(int n, double *x) {
  for (int i = 0; i < n; i++) {
    assert(x[i] < 1e30);
    x[i] *= 0.5;
    if (x[i] < -1e9)
      die("too cold", i);
  }
}

// The check is all that follows `i + 1`.
APART void smooth(int n, const double *x, double *y) {
  for (int i = 1; i < n - 1; i++) {
    y[i] = 0.5 * (x[i - 1] + x[i + 1]);
    if (y[i] > 1e12)
      die("too hot", i);
  }
}

// The division must not be taken to show that the check passes.
APART void divide(int n, const int *by, double *y) {
  for (int i = 0; i < n; i++) {
    if (by[i] == 0)
      die("no divisor", i);
    y[i] += 1000 / by[i];
  }
}

APART void product(int n, const Matrix *a, Matrix *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        *at(c, i, j) += *at(a, i, k) * *at(a, k, j);
}

APART void scatter(int n, double *x, const int *to) {
  for (int i = 0; i < n; i++) {
    if (to[i] < 0 || to[i] >= n)
      die("bad index", i);
    x[to[i]] -= i * 0.01;
    x[to[i]] *= 0.75;
  }
}

APART void weigh_rows(int n, int m, double **rows, const double *weight) {
  for (int i = 0; i < n; i++) {
    if (weight[i] > 1e9)
      die("too heavy", i);
    for (int j = 0; j < m; j++)
      rows[i][j] *= weight[i];
  }
}

APART double ordered_sum(int n, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    assert(x[i] == x[i]);
    sum += x[i];
  }
  return sum;
}

int main(int argc, char **argv) {
  u = random_f64(CELLS);
  v = random_f64(CELLS);
  for (int i = 0; i < N; i++)
    table[i] = random_f64(N);
  int n = rnd_in(N, N), to[CELLS], *by = random_i32(CELLS, 1, 9);
  for (int i = 0; i < CELLS; i++)
    to[i] = i * 7 % CELLS;
  Matrix a = {n, n, u}, c = {n, n, v};

  for (int step = 0; step < 3; step++) {
    int fault = step == 2 && argc > 1 ? atoi(argv[1]) : 0;
    if (fault == 1 || fault == 6)
      u[50] = u[90] = fault == 1 ? -1e10 : 1e31;
    scale(n * n, u);
    if (fault == 7)
      u[77] = 1e20;
    smooth(n * n, u, v);
    by[33] = fault != 8;
    divide(n * n, by, v);
    c.rows -= fault == 2;
    product(n, &a, &c);
    to[70] += fault == 3 ? 1 << 28 : 0;
    scatter(n * n, v, to);
    if (fault == 4 || fault == 5)
      u[5] = 1e10;
    // The check is also made when the rows are empty.
    weigh_rows(n, fault == 5 ? 0 : n, table, u);
  }
  printf("%a\n", ordered_sum(n * n, v));
  print_state();
}
