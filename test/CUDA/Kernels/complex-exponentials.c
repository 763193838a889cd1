// `cexp` runs on the device under -ffast-math, and is named as the obstacle
// otherwise.
//
// RUN: %emulate -ffast-math %s -o %t -lm && %offloaded %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o /dev/null --report 2>&1 | FileCheck %s --check-prefix=STRICT
// CHECK: 0.000000 0.135335 -0.0498 0.0000
// STATS: "spiral", {{.*}} "launches": 1,
// STRICT: in spiral: stays on the host, because the device has no `cexp`
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { N = 64 };
double complex wide[N];
float complex narrow[N];

__attribute__((noinline)) void spiral(void) {
  for (int i = 0; i < N; i++) {
    wide[i] = cexp(-i / 8.0 + I * M_PI * i / 32);
    narrow[i] = cexpf(-i / 8.0f + I * (float)M_PI * i / 24);
  }
}

int main(void) {
  spiral();
  printf("%f %f %.4f %.4f\n", fabs(creal(wide[16])), cimag(wide[16]),
         crealf(narrow[24]), fabsf(cimagf(narrow[24])));
}
