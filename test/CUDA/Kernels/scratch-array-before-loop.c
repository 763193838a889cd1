// Each thread gets its own copy of an array that is declared before the loop,
// if every iteration fills it before reading it.
//
// RUN: %same_as_host
// RUN: %emulate -S %s -o /dev/null --report 2>&1 | FileCheck %s
#include "check.h"

#define APART __attribute__((noinline))

// CHECK-LABEL: in median: runs on the GPU
// CHECK: launch: a 2-D grid
APART void median(int n, const uint8_t *in, uint8_t *out) {
  uint8_t window[9];
  for (int y = 1; y < n - 1; y++)
    for (int x = 1; x < n - 1; x++) {
      for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
          window[3 * dy + dx] = in[(y + dy - 1) * n + x + dx - 1];
      for (int k = 1; k < 9; k++)
        for (int at = k; at > 0 && window[at - 1] > window[at]; at--) {
          uint8_t kept = window[at];
          window[at] = window[at - 1];
          window[at - 1] = kept;
        }
      out[y * n + x] = window[4];
    }
}

// CHECK: in remember: stays on the host
APART void remember(int n, const uint8_t *in, uint8_t *out) {
  uint8_t window[9] = {0};
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 8; k++)
      window[k] = in[i + k];
    window[in[i] % 9] += 3;
    out[i] = window[in[i + 1] % 9];
  }
}

int main(void) {
  int n = rnd_in(30, 30);
  uint8_t *a = random_u8(n * n), *b = random_u8(n * n);
  median(n, a, b);
  remember(n * (n - 1), b, a);
  mix_u8(a, n * n);
  mix_u8(b, n * n);
  report("filtered");
}
