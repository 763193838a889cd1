// The maxima of a recurrence on the host stay conditional moves, as gcc has them.
//
// RUN: %same_as_host
// RUN: %emulate %s -fno-unroll-loops -S -emit-llvm -o - | llc | FileCheck %s
// CHECK-LABEL: {{^}}align:
// CHECK-COUNT-6: cmov
// CHECK: .size align
#include "check.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { N = 90 };

__attribute__((noinline)) int align(int n, const int *a, const int *b) {
  int h[N + 1] = {0}, e[N + 1] = {0}, best = 0;
  for (int i = 0; i < n; i++)
    for (int j = 1, gap = 0, diagonal = 0; j <= n; j++) {
      e[j] = MAX(e[j] - 1, h[j] - 4);
      gap = MAX(gap - 1, h[j - 1] - 4);
      int score = MAX(MAX(diagonal + (a[j - 1] == b[i] ? 2 : -3), 0), MAX(e[j], gap));
      diagonal = h[j];
      h[j] = score;
      best = MAX(best, score);
    }
  return best;
}

int main(void) {
  int n = rnd_in(N - 9, N), *a = random_i32(n, 0, 3);
  printf("%d\n", align(n, a, random_i32(n, 0, 3)));
}
