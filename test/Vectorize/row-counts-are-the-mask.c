// A sparse row's count says all that the test before its loop does, so the strip needs no second
// mask, and no merge for the rows that are empty.
//
// RUN: %check_answer | FileCheck %s --check-prefix=REPORT
// RUN: vmcc -S -I%S/Inputs -o - %s | FileCheck %s
#include "check.h"

// REPORT-LABEL: kernel_rows ran vector
// REPORT-NEXT: vector: {{.*}}inner loop under a mask
// CHECK-LABEL: {{^}}kernel_rows:
// CHECK-NOT: {{ANDM|MRGV}}
// The two indices are scaled at once, on two units.
// CHECK-DAG: {{^ *}}MULVS.L
// CHECK-DAG: {{^ *}}SLLVS.L
// CHECK-NOT: {{ANDM|MRGV}}
// CHECK: .size
APART void kernel_rows(int n, const int32_t *start, const int32_t *column, const double *value,
                       const double *x, double *restrict y)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = start[i]; k < start[i + 1]; k++)
            sum += value[k] * x[column[k]];
        y[i] = sum;
    }
}

// Here the difference of the bounds may overflow.
// REPORT-LABEL: kernel_wide_bounds ran vector
APART void kernel_wide_bounds(int n, const int64_t *start, const double *value, double *restrict y)
{
    for (int i = 0; i < n; i++) {
        double sum = 1;
        for (int64_t k = start[2 * i]; k < start[2 * i + 1]; k++)
            sum *= value[k];
        y[i] = sum;
    }
}

// `scale` may be read only if some row has an element.
// REPORT-LABEL: kernel_scalar_load ran vector
APART void kernel_scalar_load(int n, const int32_t *start, const double *scale, double *restrict y)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = 0; k < start[i]; k++)
            sum += scale[k];
        y[i] = sum;
    }
}

// This guard is no test of the count, though LLVM has dropped that one for it.
// REPORT-LABEL: kernel_other_guard ran vector
// REPORT-NEXT: vector: {{.*}}inner loop under a mask
APART void kernel_other_guard(int n, double a[][70], double *restrict y)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        if (i > 3)
            for (int k = 0; k < i; k++)
                sum += a[i][k];
        y[i] = sum;
    }
}

int main(void)
{
    FOR_SIZES(n) {
        // Half of these rows end before they start.
        kernel_rows(n, new_i32(n + 1, 0, 9), new_i32(9, 0, 49), new_f64(9), new_f64(50), new_f64(n));
        kernel_rows(n, new_i32(n + 1, 4, 4), NULL, NULL, NULL, new_f64(n));
        int64_t *bounds = new_i64(2 * n);
        for (int i = 0; i < 2 * n; i += 2)
            bounds[i] = i % 3 ? 1 : INT64_MAX, bounds[i + 1] = i % 3 ? 4 : -5;
        kernel_wide_bounds(n, bounds, new_f64(4), new_f64(n));
        kernel_scalar_load(n, new_i32(n, -3, 0), NULL, new_f64(n));
        kernel_other_guard(n % 70, (void *)new_f64(70 * 70), new_f64(70));
        report("n", n);
    }
}
