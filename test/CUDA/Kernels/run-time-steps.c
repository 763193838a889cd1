// A loop whose step is known only at run time is counted, if the step turns
// out to be positive.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
#include "check.h"

#define APART __attribute__((noinline))

// CHECK: "butterflies", {{.*}} "launches": 1,
APART void butterflies(int n, int half, int *a) {
  for (int i = 0; i < n; i += 2 * half)
    for (int j = 0; j < half; j++) {
      int x = a[i + j], y = a[i + j + half];
      a[i + j] = x + y;
      a[i + j + half] = x - y;
    }
}

// CHECK: "strike_out", {{.*}} "launches": 2,
APART void strike_out(int n, int prime, int *a) {
  for (int i = prime * prime; i <= n; i += prime)
    a[i] = prime;
}

// CHECK: "fall", {{.*}} "launches": 1,
APART void fall(long first, long step, int *a) {
  for (long i = first; i > 0; i -= step)
    a[i] += 7;
}

enum { N = 512 };

int main(void) {
  int n = rnd_in(N, N), *a = random_i32(N, -99, 99);
  butterflies(n, rnd_in(8, 8), a);
  strike_out(n - 1, rnd_in(7, 7), a);
  strike_out(n - 1, rnd_in(5, 5), a);
  fall(n - 1, rnd_in(3, 3), a);
  // With no iteration, the step may be anything.
  strike_out(-n, rnd_in(0, 0), a);
  fall(0, rnd_in(-2, -2), a);
  mix_i32(a, N);
  report("steps");
}
