// One loop over all four edges of a table of rows is a kernel, so the grid stays
// on the device.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "bytes_to_device": {{1?[0-9][0-9][0-9][0-9][0-9]}},
#include "check.h"

#define APART __attribute__((noinline))

enum { STEPS = 20 };
typedef struct { double height, flow; } Cell;

// CHECK-DAG: "swapping", "line": [[#@LINE+3]], "launches": 20,
APART void swapping(int n, double **u, double **v) {
  for (int t = 0; t < STEPS; t++) {
    for (int i = 1; i <= n; i++) {
      u[0][i] = u[1][i];
      u[n + 1][i] = u[n][i];
      u[i][0] = u[i][1];
      u[i][n + 1] = u[i][n];
    }
    for (int i = 1; i <= n; i++)
      for (int j = 1; j <= n; j++)
        v[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
    double **w = u;
    u = v;
    v = w;
  }
}

// Here the fixed rows are loaded once, before the time loop.
// CHECK-DAG: "reflecting", "line": [[#@LINE+6]], "launches": {{[1-9]}}
APART void reflecting(int n, Cell **u) {
  for (double left = 1; left > 1e-3; left *= 0.7) {
    for (int i = 1; i <= n; i++)
      for (int j = 1; j <= n; j++)
        u[i][j].height += left * (u[i - 1][j].flow + u[i][j - 1].flow);
    for (int i = 1; i <= n; i++) {
      u[0][i] = u[n][i];
      u[i][0] = u[i][n];
    }
  }
}

// `first` is no longer `u[1]` when the loop runs.
APART void exchanged(int n, double **u) {
  double *first = u[1];
  u[1] = u[0];
  u[0] = first;
  for (int i = 1; i <= n; i++) {
    first[i] += 1;
    u[i][0] = u[i][1];
  }
}

// Nor is `before` the row that `u[t]` is now.
APART void trailing(int n, double **u, int is_verbose) {
  double *before = NULL;
  for (int t = 0; t < n; t++) {
    u[t][1] += 1;
    if (before)
      for (int i = 0; i < n; i++)
        u[i][0] += before[i + 1];
    if (is_verbose)
      puts("step");
    before = u[t];
  }
}

static void *make_grid(int rows, int columns) {
  double **grid = checked(malloc(rows * sizeof *grid));
  for (int i = 0; i < rows; i++)
    grid[i] = random_f64(columns);
  return grid;
}

int main(void) {
  int n = rnd_in(34, 34);
  double **u = make_grid(n + 2, n + 2);
  Cell **cells = make_grid(n + 2, 2 * (n + 2));
  swapping(n, u, make_grid(n + 2, n + 2));
  reflecting(n, cells);
  exchanged(n, u);
  trailing(n, u, rnd_in(0, 0));
  for (int i = 0; i < n + 2; i++) {
    mix_f64(u[i], n + 2);
    mix_f64(&cells[i]->height, 2 * (n + 2));
  }
  report("grids");
}
