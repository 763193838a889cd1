// A program that may abandon frames has no stack objects on record. The places
// where a wavefront keeps its totals need none.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "climb", {{.*}} "launches": 1
#include <setjmp.h>
#include <stdio.h>

int H[14][14];
volatile int size = 14;
jmp_buf again;

__attribute__((noinline)) int climb(int m, int n) {
  int best = 0;
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++) {
      H[i][j] = (H[i - 1][j] + 3 * H[i][j - 1] + i) % 101;
      if (H[i][j] > best)
        best = H[i][j];
    }
  return best;
}

int main(void) {
  if (!setjmp(again))
    longjmp(again, 1);
  printf("%d\n", climb(size, size - 2));
}
