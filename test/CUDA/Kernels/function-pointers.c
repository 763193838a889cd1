// A loop may call through a pointer that the program gives only a few values.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
#include "check.h"

#define APART __attribute__((noinline))

enum { N = 100 };

static double rectify(double x) { return x > 0 ? x : 0; }
static double square(double x) { return x * x; }
static double halve(double x) { return x / 2; }

// CHECK-DAG: "activate", {{.*}} "launches": 3,
APART static void activate(double *y, double (*f)(double)) {
  for (int i = 0; i < N; i++)
    y[i] = f(y[i] - 0.5);
}

static double forward(const double *x, int i) { return x[i + 1] - x[i]; }
static double backward(const double *x, int i) { return x[i] - x[i - 1]; }
static double (*scheme)(const double *, int);

// CHECK-DAG: "differentiate", {{.*}} "launches": 2,
APART static void differentiate(const double *x, double *y) {
  for (int i = 1; i < N - 1; i++)
    y[i] += scheme(x, i);
}

// Nothing is known of a pointer from a table.
APART static void pick(double *y, double (**table)(double)) {
  for (int i = 0; i < N; i++)
    y[i] = table[i % 2](y[i]);
}

int main(void) {
  double *x = random_f64(N), *y = random_f64(N);
  activate(y, halve);
  for (int layer = rnd_in(0, 0); layer < 2; layer++) {
    activate(y, layer ? square : rectify);
    scheme = layer ? forward : backward;
    differentiate(x, y);
  }
  pick(y, (double (*[])(double)){halve, fabs});
  mix_f64(y, N);
  report("y");
}
