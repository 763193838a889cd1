// LLVM drops the clamp from the test of a record that cannot be negative. The record
// is an extreme all the same. One that starts below the clamp keeps both.
//
// RUN: %check_answer | FileCheck %s
// CHECK: kernel ran vector instructions
// CHECK: position of an extreme

#include "check.h"

static int max(int a, int b) { return a > b ? a : b; }

__attribute__((noinline))
int kernel(int n, const int32_t *restrict gain, int32_t *restrict score)
{
    int best = 0, at = -1;
    for (int i = 0; i < n; i++) {
        score[i] = max(gain[i] - 3, 0);
        if (score[i] > best) {
            best = score[i];
            at = i;
        }
    }
    return 1000 * at + best;
}

__attribute__((noinline))
int from_below(int n, const int32_t *gain)
{
    int best = -50, at = -1;
    for (int i = 0; i < n; i++)
        if (gain[i] > best) {
            best = max(gain[i], 0);
            at = i;
        }
    return 1000 * at + best;
}

int main(void)
{
    FOR_SIZES(n) {
        report("best", kernel(n, new_i32(n, -20, 20), new_i32(n, 0, 9)));
        report("from below", from_below(n, new_i32(n, -40, -1)));
    }
    return 0;
}
