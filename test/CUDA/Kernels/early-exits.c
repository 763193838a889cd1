// A loop that may return early, or warn on stderr, runs on the device for as
// long as it does neither.
//
// RUN: %same_as_host
// RUN: %t.host 2> %t.warnings && %offloaded %t 2>&1 > /dev/null | diff %t.warnings -
// RUN: FileCheck %s < %t.json
// CHECK: "take_roots", {{.*}} "launches": 2
// CHECK: "clamp", {{.*}} "launches": 2
// CHECK: "find_negative", {{.*}} "launches": 2
// CHECK: "share_out", {{.*}} "launches": 1
// RUN: %emulate %s -S -o /dev/null --report 2>&1 | FileCheck %s --check-prefix=REPORT
// REPORT: in follow: {{.*}} later iterations may not be safe to run
// REPORT: in divide: {{.*}} later iterations may not be safe to run
// REPORT: in show_progress: {{.*}} calls `fprintf`
#include "check.h"

#include <math.h>

#define APART __attribute__((noinline))

enum { N = 200 };

APART int take_roots(int n, double *x) {
  for (int i = 0; i < n; i++) {
    if (x[i] < 0)
      return i;
    x[i] = sqrt(x[i]) + 1;
  }
  return -1;
}

APART void clamp(int n, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] *= 1.5;
    if (x[i] > 1e6) {
      fprintf(stderr, "warning: %g at %d\n", x[i], i);
      x[i] = 1;
    }
  }
}

APART long find_negative(long n, const double *x) {
  long i;
  for (i = 0; i < n; i++)
    if (x[i] < 0)
      break;
  return i;
}

// The indices after the end mark are wild.
APART void follow(int n, const int *index, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    if (index[i] < 0)
      break;
    y[i] = x[index[i]];
  }
}

APART void divide(int n, const int *by, double *x) {
  for (int i = 0; i < n; i++) {
    if (by[i] < 0)
      return;
    x[i] = 1000 / by[i];
  }
}

// The source leaves before it would divide by zero.
APART void share_out(int n, int *cuts, int by) {
  for (int i = 0; i < n; i++) {
    if (cuts[i] == 5)
      break;
    cuts[i] /= by;
  }
}

APART void show_progress(int n, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] += 1;
    if (i % 64 == 0)
      fprintf(stderr, "%d\n", i);
  }
}

int main(void) {
  int n = rnd_in(N, N);
  double *x = random_f64(N), *y = random_f64(N);
  for (int i = 0; i < N; i++)
    x[i] = fabs(x[i]);
  for (int step = 0; step < 3; step++) {
    if (step == 2) {
      x[130] = -1;
      x[20] = x[150] = 1e13;
    }
    mix_int(take_roots(n, x));
    clamp(n, x);
    mix_int(find_negative(n, x));
  }
  // A bound far past the array is fine for a search that succeeds.
  mix_int(find_negative((long)n << 25, x));
  int *index = random_i32(N, 1 << 28, 1 << 29);
  index[0] = 5;
  index[1] = -1;
  follow(n, index, x, y);
  index[2] = 0;
  divide(n, index, y);
  share_out(n, index, rnd_in(0, 0));
  share_out(n - 1, index + 1, rnd_in(3, 3));
  mix_i32(index, N);
  show_progress(n, y);
  mix_f64(x, N);
  mix_f64(y, N);
  report("all");
}
