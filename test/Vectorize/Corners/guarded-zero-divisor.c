// A zero that the callee never divides by is not hidden from the optimizer.
//
// RUN: %check_answer | FileCheck %s
#include "../Inputs/check.h"

static int divide_or_keep(int a, int b) { return b ? a / b : a; }

// CHECK-LABEL: kernel ran vector
// CHECK-NEXT: vector:
APART void kernel(int n, int32_t *a)
{
    for (int i = 0; i < n; i++)
        a[i] = divide_or_keep(a[i], 0) + 1;
}

int main(void)
{
    FOR_SIZES(n) {
        kernel(n, new_i32(n, -9, 9));
        report("n", n);
    }
}
