// Where a serial loop moves the start of a grid's loop, a thread keeps to one
// diagonal, along which the dependences run.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "diagonals", {{.*}} "launches": 1
#include "check.h"

__attribute__((noinline)) void diagonals(int n, int m, double *u) {
  for (int i = 1; i < n; i++)
    for (int j = i; j < m; j++)
      u[i * m + j] = u[(i - 1) * m + j - 1] + 1;
}

volatile int rows = 20, columns = 150;

int main(void) {
  double *u = random_f64(3000);
  diagonals(rows, columns, u);
  mix_f64(u, 3000);
  report("diagonals");
}
