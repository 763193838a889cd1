// Accesses that meet at a known point split the loop there, triangles are
// walked by rows, and loops that want different vector loops each get theirs.
//
// RUN: %check_answer | FileCheck %s
#include "check.h"

// CHECK-LABEL: kernel_fixed_read ran vector
// CHECK-NEXT: vector: {{.*}}index-set splitting
APART void kernel_fixed_read(int n, double *a, int at)
{
    for (int i = 0; i < n; i++)
        a[i] = a[i] * 0.3 + a[at];
}

// CHECK-LABEL: kernel_crossing ran vector
// CHECK-NEXT: vector: {{.*}}index-set splitting
APART void kernel_crossing(int n, double *a, int end)
{
    for (int i = 0; i < n; i++)
        a[i] = a[end - i] * 0.3 + 1;
}

enum { SIDE = 96 };
static float x[SIDE][SIDE], y[SIDE][SIDE];

// CHECK-LABEL: kernel_lower_triangle ran vector
// CHECK-NEXT: vector: strip-mining, outer-loop vectorization, triangular interchange
APART void kernel_lower_triangle(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            x[i][j] += y[i][j] * j;
}

// The inner loop's guard tests what the outer loop does, and is still no exit from it.
// CHECK-LABEL: kernel_strict_triangle ran vector
// CHECK-NEXT: vector: {{.*}}triangular interchange{{$}}
APART void kernel_strict_triangle(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = j + 1; i < n; i++)
            y[i][j] = y[i - 1][j] * 0.5f;
}

// CHECK-LABEL: kernel_two_ways ran vector
// CHECK-NEXT: partial: {{.*}}distribution
// CHECK: vector:
// CHECK-NEXT: because it runs on vectors across the loop
// CHECK-NEXT: vector: strip-mining
APART void kernel_two_ways(void)
{
    for (int i = 1; i < SIDE; i++) {
        for (int j = 1; j < SIDE; j++)
            x[j][i] = x[j - 1][i] * 0.3 + 1;
        for (int j = 1; j < SIDE; j++)
            y[i][j] = y[i - 1][j] * 0.3 + y[i - 1][j - 1] * y[i][0];
    }
}

int main(void)
{
    FOR_SIZES(n) {
        for (int at = -1; at <= n; at += 1 + n / 7) {
            kernel_fixed_read(n, new_f64(n), at);
            kernel_crossing(n, new_f64(2 * n) + n, at);
            report("at", at);
        }
    }
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            x[i][j] = rnd_f64(), y[i][j] = rnd_f64() / 8;
    for (int size = 0; size < 5; size++)
        kernel_lower_triangle(sizes[size]), kernel_strict_triangle(sizes[size]);
    kernel_two_ways();
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            mix_fp(x[i][j]), mix_fp(y[i][j]);
    report("side", SIDE);
}
