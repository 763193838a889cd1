// A store that waits for the end of its inner loop stores a value from outside
// it. That value is in the serial part, which comes after the loop.
//
// RUN: %check_answer -mllvm -vmcc-ignore-cost | FileCheck %s
// CHECK: kernel ran vector instructions
// CHECK-NEXT: partial: {{.*}}outer-loop vectorization
#include "check.h"

APART int kernel(int n, int m, int32_t *chain, const int32_t *x)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            chain[i + 1] = chain[i] * chain[i] % 1000;
            if (x[j * n + i] > j)
                count += j;
        }
    return count;
}

int main(void)
{
    FOR_SIZES(n)
        for (int m = 0; m < 4; m += 3)
            report("count", kernel(n, m, new_i32(n + 1, 2, 99), new_i32(3 * n, 0, 9)));
}
