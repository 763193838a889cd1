// Stores to the neighbours on a periodic grid run on the device, once it has
// found that no two meet.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "stream", {{.*}} "launches": 1
// CHECK: "part", {{.*}} "launches": 1
// CHECK: "roll", {{.*}} "launches": 1
// CHECK: "flip", {{.*}} "launches": 2
// CHECK: "deal", {{.*}} "launches": 1
// RUN: %offloaded VMCC_POOL_MIB=1 %t | diff %t.expected -
#include "check.h"

#define APART __attribute__((noinline))

enum { N = 12, Q = 3 };

APART void stream(int nx, int ny, const int *cx, const double *f, double *g) {
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++)
      for (int q = 0; q < Q; q++)
        g[((y + 1) % ny * nx + (x + cx[q] + nx) % nx) * Q + q] =
            f[(y * nx + x) * Q + q];
}

// With a gap of one, the two stores meet.
APART void part(int n, int gap, const double *f, double *g) {
  for (int i = 0; i < n; i++) {
    g[(i + 1) % n * gap] = f[i];
    g[(i == 0 ? n - 1 : i - 1) * gap + 1] = -f[i];
  }
}

APART void roll(int n, int period, double **from, double **to) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      to[(i + 1) % period][(j + 2) % n] = from[i][j];
}

// On a board with an odd side, cells of one colour meet across the edge.
APART void flip(int n, int32_t *spin, int colour) {
  for (int i = 0; i < n; i++)
    for (int j = (i + colour) & 1; j < n; j += 2)
      if (spin[i * n + j] * (spin[(i + 1) % n * n + j] + spin[i * n + (j + n - 1) % n]) < 0)
        spin[i * n + j] = -spin[i * n + j];
}

APART void deal(int n, int hands, const double *from, double *to) {
  for (int i = 0; i < n; i++) {
    double card = from[i], *hand = to;
    for (int k = 0; k < hands; k++, hand += n)
      hand[(i + 3) % n] = card *= 0.9;
  }
}

int main(void) {
  int n = rnd_in(N, N), cx[Q] = {0, 1, rnd_in(-1, -1)};
  double *f = random_f64(N * N * Q), *g = random_f64(N * N * Q);
  stream(n, n, cx, f, g);
  for (int gap = 1; gap <= 2; gap++) {
    part(n * n, gap, g, f);
    mix_f64(f, N * N * Q);
  }
  deal(n * n, rnd_in(Q, Q), g, f);
  double *from[N], *to[N];
  for (int i = 0; i < N; i++) {
    from[i] = f + i * N;
    to[i] = random_f64(N);
  }
  int32_t *spin = random_i32(N * N, -9, 9);
  for (int side = n; side >= n - 1; side--) {
    roll(n, side, from, to);
    for (int i = 0; i < N; i++)
      mix_f64(to[i], N);
    flip(side, spin, 0);
    flip(side, spin, 1);
    mix_i32(spin, N * N);
  }
  report("f");
}
