// A sweep over one colour of a chessboard is one grid, whether it tests for the
// colour or steps over the other. One that also reads its own colour is not.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "stepping", {{.*}} "launches": 2
// RUN: %emulate %s -S -o /dev/null --report 2>&1 | FileCheck %s --check-prefix=REPORT
// REPORT-COUNT-2: in stepping: {{.*}} are independent
// REPORT-COUNT-2: in choosing: {{.*}} are independent
// REPORT-COUNT-2: in flipping: {{.*}} are independent
// REPORT-COUNT-3: in testing: {{.*}} are independent
// REPORT-COUNT-2: in fixed_size: {{.*}} are independent
// REPORT-COUNT-2: in unguarded: {{.*}} are independent
// REPORT: in diagonal: stays on the host
#include "check.h"

#include <math.h>

#define APART __attribute__((noinline))

enum { N = 11 };

APART double stepping(int n, double *u, int colour) {
  double most = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2) {
      double change = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                              u[i * n + j - 1] + u[i * n + j + 1]) - u[i * n + j];
      u[i * n + j] += 1.5 * change;
      if (fabs(change) > most)
        most = fabs(change);
    }
  return most;
}

APART void choosing(int n, double **u) {
  for (int i = 1; i <= n; i++)
    for (int j = i % 2 ? 2 : 1; j <= n; j += 2)
      u[i][j] = 0.5 * (u[i - 1][j] + u[i][j + 1]);
}

APART void flipping(int n, double **u, int first) {
  int flip = first ? 1 : 2;
  for (int j = 2; j < n; j++, flip = 3 - flip)
    for (int i = flip + 1; i < n; i += 2)
      u[i][j] = 0.25 * (u[i + 1][j] + u[i - 1][j] + u[i][j + 1] + u[i][j - 1]);
}

APART void testing(int n, double u[n][n][n], int colour) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        if ((i + j + k) % 2 == colour)
          u[i][j][k] = 0.3 * (u[i - 1][j][k] + u[i][j + 1][k] + u[i][j][k - 1]);
}

// With a constant bound, LLVM tests `j` before its step.
APART void fixed_size(double u[16][16], int colour) {
  for (int i = 0; i < 16; i++)
    for (int j = (i + colour) & 1; j < 16; j += 2)
      u[i][j] = 0.5 * (u[(i + 1) % 16][j] + u[i][(j + 15) % 16]);
}

// Nor does it keep the test before the first cell.
APART void unguarded(double u[16][16], int colour) {
  for (int i = 1; i < 15; i++)
    for (int j = 1 + (i + colour) % 2; j < 15; j += 2)
      u[i][j] = 0.5 * (u[i - 1][j] + u[i][j + 1]);
}

APART void diagonal(int n, double u[n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1 + (i & 1); j < n - 1; j += 2)
      u[i][j] = 0.5 * (u[i - 1][j - 1] + u[i - 1][j + 1]);
}

int main(void) {
  int n = rnd_in(N, N);
  double *u = random_f64(N * N * N), *rows[N];
  for (int i = 0; i < N; i++)
    rows[i] = u + i * N;
  for (int colour = 0; colour < 2; colour++) {
    mix_fp(stepping(n, u, colour));
    choosing(n - 2 - colour, rows);
    flipping(n - 1, rows, colour);
    testing(n, (void *)u, colour);
    fixed_size((void *)u, colour);
    unguarded((void *)u, colour);
  }
  // Some rows now start at column 0.
  mix_fp(stepping(n, u, rnd_in(-4, -4)));
  unguarded((void *)u, rnd_in(-4, -4));
  diagonal(n, (void *)u);
  mix_f64(u, N * N * N);
  report("u");
}
