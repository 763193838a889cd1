// A thread moves the elements of adjacent points 16 bytes at a time, whatever
// the alignment of the arrays and the lengths of the rows.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o - | FileCheck %s
#include "check.h"

#define APART __attribute__((noinline))

// CHECK-LABEL: in average:
// CHECK: vmcc::Stream<unsigned char, vmcc::Write>
// CHECK: c_at[0] =
// CHECK: vmcc::Packs<16, 'x', 1>(n)
// STATS: "average", {{.*}} "launches": 3
APART void average(int n, const uint8_t *a, const uint8_t *b, uint8_t *c) {
  for (int i = 0; i < n; i++)
    c[i] = (a[i] + b[i] + 1) >> 1;
}

// The arrays behind a mask are loaded only for the groups that need them, and
// only as far as they go.
// CHECK-LABEL: in masked:
// CHECK: vmcc::Stream<float, vmcc::MayUpdate, /*IsLazy=*/true>
// CHECK: is_wanted = true;
// STATS: "masked", {{.*}} "launches": 3
APART void masked(int n, int end, const uint8_t *mask, float *x) {
  for (int i = 0; i < n; i++)
    if (mask[i] > 200 && i < end)
      x[i] += 1;
}

struct Pixel {
  uint8_t red, green, blue;
};

// CHECK-LABEL: in gray:
// CHECK: /*Step=*/3
// STATS: "gray", {{.*}} "launches": 3
APART void gray(int n, const struct Pixel *p, uint8_t *g) {
  for (int i = 0; i < n; i++)
    g[i] = (77 * p[i].red + 150 * p[i].green + 29 * p[i].blue) >> 8;
}

// CHECK-LABEL: in blur:
// CHECK: /*Before=*/1
// CHECK: vmcc::Packs<4, 'y', 2>
// STATS: "blur", {{.*}} "launches": 3
APART void blur(int h, int w, const float *u, float *v) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) {
      float sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += u[(y + dy) * w + x + dx];
      v[y * w + x] = sum;
    }
}

// The first of equal values wins.
// CHECK-LABEL: in brightest:
// CHECK: vmcc::forPacks<2>
// STATS: "brightest", {{.*}} "launches": 3
APART int brightest(int h, int w, const uint8_t *a) {
  int best = -1, where = -1;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      if (a[y * w + x] > best) {
        best = a[y * w + x];
        where = y * w + x;
      }
  return where;
}

// What a point leaves alone may be another thread's.
// CHECK-LABEL: in evens:
// CHECK-NOT: vmcc::forPacks
// CHECK-LABEL: in triangle:
// CHECK-NOT: vmcc::forPacks
// CHECK: extern "C"
APART void evens(int n, uint8_t *a) {
  for (int i = 0; i < n; i++)
    a[2 * i] = i;
}

APART void triangle(int n, uint8_t a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      a[i][j] = i + j;
}

enum { SIZE = 4000 };
volatile int widths[] = {64, 67, 9};

int main(void) {
  uint8_t *a = random_u8(3 * SIZE), *b = random_u8(SIZE), *c = random_u8(SIZE);
  float *u = random_f32(SIZE), *v = random_f32(SIZE);
  for (int run = 0; run < 3; run++) {
    int w = widths[run], n = 41 * w;
    average(n, a + 5 * run, b, c + run);
    masked(SIZE, 2001, c, v + SIZE - 2001);
    gray(n, (struct Pixel *)a + run, b);
    blur(21, w, v, u);
    mix_int(brightest(41, w, b));
    evens(n, a);
    triangle(w, (void *)a);
    mix_u8(a, 3 * SIZE);
    mix_u8(c, SIZE);
    mix_f32(u, SIZE);
    mix_f32(v, SIZE);
    report("packs");
  }
}
