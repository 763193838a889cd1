// A thread has its own copy of a short array that an iteration declares with a
// variable length, or takes from the heap. A long one keeps the loop on the CPU.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
//
// The host's stack may have no room for such blocks.
// RUN: %emulate %s -S -emit-llvm -o - | FileCheck %s --check-prefix=HOST
// HOST-LABEL: define {{.*}} @allocated(
// HOST-NOT: alloca [16384 x i8]
// HOST: @malloc
#include "check.h"

#define APART __attribute__((noinline))

enum { N = 60 };

static double kth_nearest(const double *x, double to, int k, double *best) {
  for (int i = 0; i < k; i++)
    best[i] = 1e300;
  for (int j = 0; j < N; j++) {
    double d = fabs(x[j] - to);
    if (d >= best[k - 1])
      continue;
    int at = k - 1;
    for (; at > 0 && best[at - 1] > d; at--)
      best[at] = best[at - 1];
    best[at] = d;
  }
  return best[k < N ? k - 1 : N - 1];
}

// Each function is called with a short array, and then with a long one.
// CHECK-DAG: "declared", {{.*}} "launches": 1,
APART void declared(const double *x, double *y, int k) {
  for (int i = 0; i < N; i++) {
    double best[k];
    y[i] += kth_nearest(x, x[i], k, best);
  }
}

// The pragma is true of the source, and must not make threads share the array.
// CHECK-DAG: "promised", {{.*}} "launches": 1,
APART void promised(const double *x, double *y, int k) {
#pragma GCC ivdep
  for (int i = 0; i < N; i++) {
    double best[k];
    y[i] += kth_nearest(x, x[i], k, best);
  }
}

// Nor where the array is one of two.
APART void promised_choice(const int *label, double *y, int k) {
#pragma omp simd
  for (int i = 0; i < N; i++) {
    double even[4] = {1, 2, 3, 4}, odd[4] = {5, 6, 7, 8};
    (label[i] % 2 ? odd : even)[label[i] / 2 % 4] = y[i];
    y[i] = even[k % 4] - odd[label[i] % 4];
  }
}

// CHECK-DAG: "allocated", {{.*}} "launches": 1,
APART void allocated(const double *x, double *y, int k) {
  for (int i = 0; i < N; i++) {
    double *best = malloc(k * sizeof *best);
    if (!best)
      exit(1);
    y[i] += kth_nearest(x, x[i], k, best);
    free(best);
  }
}

// CHECK-DAG: "cleared", {{.*}} "launches": 1,
APART void cleared(const int *label, double *y, int k) {
  for (int i = 0; i < N; i++) {
    int *votes = calloc(k, sizeof *votes);
    for (int j = 0; j <= i; j++)
      votes[label[j] % k]++;
    y[i] += votes[label[i] % k];
    free(votes);
  }
}

// CHECK-DAG: "initialized", {{.*}} "launches": 2,
APART void initialized(const int *label, double *y, int k) {
  for (int i = 0; i < N; i++) {
    int votes[2000] = {0};
    for (int j = 0; j <= i; j++)
      votes[label[j]] += k;
    y[i] += votes[label[i]];
  }
}

// With blocks too large for a thread, the loops inside are kernels.
// CHECK-DAG: "frames", "line": [[#@LINE+3]], "launches": 1,
// CHECK-DAG: "frames", "line": [[#@LINE+6]], "launches": 60,
APART void frames(const double *x, double *y, int k) {
  for (int i = 0; i < N; i++) {
    double *frame = malloc(k * sizeof *frame);
    if (!frame)
      return;
    for (int j = 0; j < k; j++)
      frame[j] = x[i] * j;
    y[i] += frame[i % k];
    free(frame);
  }
}

// CHECK-DAG: "carved", {{.*}} "launches": 1,
APART void carved(const double *x, double *y, int k) {
  for (int i = 0; i < N; i++) {
    double *v = malloc(k * (sizeof(double) + sizeof(int)));
    int *w = (int *)(v + k);
    for (int j = 0; j < k; j++) {
      v[j] = j ? v[j - 1] * 0.5 : x[i];
      w[j] = j;
    }
    y[i] += v[w[i % k]];
    free(v);
  }
}

// A block that outlives its iteration stays on the heap.
APART double *kept(const double *x, int k) {
  double *last = NULL;
  for (int i = 0; i < N; i++) {
    free(last);
    last = malloc(k * sizeof *last);
    last[0] = x[i];
  }
  return last;
}

int main(void) {
  double *x = random_f64(N), *y = random_f64(N);
  int *label = random_i32(N, 0, 20);
  for (int k = rnd_in(5, 5); k < 6000; k *= 1000) {
    declared(x, y, k);
    promised(x, y, k);
    promised_choice(label, y, k);
    allocated(x, y, k);
    cleared(label, y, k);
    initialized(label, y, k);
    frames(x, y, k);
    carved(x, y, k);
    mix_fp(*kept(x, k));
    mix_f64(y, N);
    report("y");
  }
}
