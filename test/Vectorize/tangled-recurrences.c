// Variables that only seem to tie each iteration to the one before.
//
// RUN: %check_answer | FileCheck %s
#include "check.h"

// CHECK-LABEL: kernel_pivot ran vector
// CHECK-NEXT: vector: {{.*}}position of an extreme
APART int kernel_pivot(int n, const double *a)
{
    int pivot = 0;
    for (int i = 1; i < n; i++)
        if (fabs(a[i]) > fabs(a[pivot]))
            pivot = i;
    return pivot;
}

// CHECK-LABEL: kernel_last_smallest ran vector
// CHECK-NEXT: vector: {{.*}}position of an extreme
APART const int32_t *kernel_last_smallest(const int32_t *begin, const int32_t *end)
{
    const int32_t *best = begin;
    for (const int32_t *p = begin; p < end; p++)
        if (*p <= *best)
            best = p;
    return best;
}

// CHECK-LABEL: kernel_range ran vector
// CHECK-NEXT: vector: {{.*}}minimum or maximum
APART void kernel_range(int n, const double *a)
{
    double low = a[0], high = a[0];
    int where = 0;
    for (int i = 1; i < n; i++)
        if (a[i] < low)
            low = a[i];
        else if (a[i] > high)
            high = a[i], where = i;
    mix_fp(low), mix_fp(high), mix_int(where);
}

// CHECK-LABEL: kernel_alternating ran vector
// CHECK-NEXT: vector: strip-mining
APART double kernel_alternating(int n, double *a, double sign)
{
    for (int i = 0; i < n; i++) {
        a[i] *= sign;
        sign = -sign;
    }
    return sign;
}

// A value can be both below `low` and above `high`, so the `else` matters.
// CHECK-LABEL: kernel_crossed_bounds
// CHECK-NOT: minimum or maximum
APART void kernel_crossed_bounds(int n, const double *a)
{
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < n; i++)
        if (a[i] < low)
            low = a[i];
        else if (a[i] > high)
            high = a[i];
    mix_fp(low), mix_fp(high);
}

// The element at `best` changes after it is chosen.
// CHECK-LABEL: kernel_key_is_overwritten
// CHECK-NOT: position of an extreme
APART int kernel_key_is_overwritten(int n, double *a)
{
    int best = 0;
    for (int i = 1; i < n; i++) {
        if (a[i] > a[best])
            best = i;
        a[i] -= 1;
    }
    return best;
}

int main(void)
{
    FOR_SIZES(n) {
        for (int special = 0; special < 2; special++) {
            double *a = special ? new_special_f64(n) : new_f64(n);
            mix_int(kernel_pivot(n, a));
            kernel_range(n, a);
            kernel_crossed_bounds(n, a);
            mix_int(kernel_key_is_overwritten(n, a));
            mix_fp(kernel_alternating(n, a, 0.3));
        }
        int32_t *k = new_i32(n, -9, 9);
        mix_int(kernel_last_smallest(k, k + n) - k);
        report("n", n);
    }
}
