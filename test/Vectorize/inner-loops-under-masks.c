// Outer-loop vectorization where the lanes disagree about the inner loop.
//
// RUN: %check_answer -mllvm -vmcc-ignore-cost | FileCheck %s
#include "check.h"

// CHECK-LABEL: kernel_escape_time ran vector
// CHECK-NEXT: vector: {{.*}}inner loop under a mask
APART void kernel_escape_time(int n, const double *restrict c, int32_t *restrict steps)
{
    for (int i = 0; i < n; i++) {
        double x = 0;
        int k = 0;
        while (k < 30 && x * x < 4) {
            x = x * x + c[i] / 2;
            k++;
        }
        steps[i] = k;
    }
}

// CHECK-LABEL: kernel_triangle ran vector
// CHECK-NEXT: vector: {{.*}}inner loop under a mask
APART void kernel_triangle(int n, const double *restrict x, double *restrict y)
{
    for (int i = 0; i < n; i++) {
        double horner = 0;
        for (int j = 0; j < i; j++)
            horner = horner * 0.5 + x[j] * x[i - j];
        y[i] = horner;
    }
}

// No lane enters the inner loop when the table is null, so it must not be read.
// CHECK-LABEL: kernel_guarded ran vector
// CHECK-NEXT: vector: {{.*}}outer-loop vectorization
APART void kernel_guarded(int n, double limit, const double *restrict table, double *restrict a)
{
    for (int i = 0; i < n; i++)
        if (a[i] > limit)
            for (int j = 0; j < 20; j++)
                a[i] = a[i] * 0.5 + table[j];
}

// A value that leaves the inner loop by only one of its exits.
// CHECK-LABEL: kernel_last_found ran vector
APART int kernel_last_found(int n, const int32_t *restrict a, int32_t *restrict b)
{
    int found = -1;
    for (int i = 0; i < n; i++)
        b[i] *= 3;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 9; j++)
            if (a[i + j] > 95) {
                found = j;
                break;
            }
    return found;
}

static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

// CHECK-LABEL: kernel_tail_recursion ran vector
// CHECK-NEXT: vector: {{.*}}inner loop under a mask
APART void kernel_tail_recursion(int n, const int32_t *a, int32_t *b)
{
    for (int i = 0; i < n; i++)
        b[i] = gcd(a[i], b[i]);
}

int main(void)
{
    kernel_tail_recursion(150, new_i32(150, 0, 9999), new_i32(150, 0, 99));
    FOR_SIZES(n) {
        kernel_escape_time(n, new_f64(n), new_i32(n, 0, 9));
        kernel_triangle(n % 150, new_f64(n), new_f64(n));
        kernel_guarded(n, 3.0, new_f64(20), new_f64(n));
        kernel_guarded(n, 9.0, NULL, new_f64(n));
        mix_int(kernel_last_found(n, new_i32(n + 9, 0, 99), new_i32(n, 0, 9)));
        report("n", n);
    }
}
