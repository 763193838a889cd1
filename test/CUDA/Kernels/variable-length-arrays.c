// Each thread gets its own copy of an array that the body declares, also if its
// length is only known at run time.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "fold", "line": [[#@LINE+6]], "launches": 1
#include "check.h"

#define APART __attribute__((noinline))

APART void fold(int rows, int columns, int m, double y[rows][columns]) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      double w[m];
      for (int k = 0; k < m; k++)
        w[k] = y[i][j] * k + 1;
      double sum = 0;
      for (int k = 0; k < m; k++)
        sum += w[m - 1 - k] * w[k];
      y[i][j] = sum;
    }
}

// Each level of the tree reads only a part of the one before.
static double roll_back(int levels, double leaf) {
  double v[levels + 1];
  for (int k = 0; k <= levels; k++)
    v[k] = leaf * k;
  for (int level = levels - 1; level >= 0; level--)
    for (int k = 0; k <= level; k++)
      v[k] = 0.4 * v[k] + 0.5 * v[k + 1];
  return v[0];
}

// CHECK: "value_all", "line": [[#@LINE+2]], "launches": 1
APART void value_all(int n, int levels, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = roll_back(levels, y[i]);
}

int main(void) {
  int n = rnd_in(40, 49);
  double *y = random_f64(n * n);
  fold(n, n, rnd_in(5, 9), (void *)y);
  // With no iteration there is no array, so its length may be anything.
  fold(n, rnd_in(0, 0), -rnd_in(5, 9), (void *)y);
  value_all(n, rnd_in(5, 9), y);
  mix_f64(y, n * n);
  report("y");
}
