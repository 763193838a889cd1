// A recurrence with constant coefficients jumps ahead by tables of their powers, and needs none
// of a scan's rounds.
//
// RUN: %check_answer | FileCheck %s
// RUN: vmcc -S -I%S/Inputs -o - %s | FileCheck %s --check-prefix=CODE
// CODE-LABEL: {{^}}kernel_uniform:
// CODE-NOT: SLIDE
// CODE: {{^}}main:
#include "check.h"

static uint32_t seed = 1;

static double uniform(void)
{
    seed = seed * 1664525u + 1013904223u;
    return (seed >> 8) / 16777216.0;
}

// CHECK-LABEL: kernel_uniform ran vector
// CHECK-NEXT: vector: {{.*}}linear recurrence
APART void kernel_uniform(int n, double *a)
{
    for (int i = 0; i < n; i++)
        a[i] = uniform();
}

// Two draws in each iteration.
// CHECK-LABEL: kernel_darts ran vector
// CHECK-NEXT: vector: {{.*}}linear recurrence
APART int kernel_darts(int n, uint64_t *state)
{
    uint64_t s = *state;
    int hits = 0;
    for (int i = 0; i < n; i++) {
        s = s * 6364136223846793005u + 1442695040888963407u;
        double x = (s >> 11) * 0x1p-53;
        s = s * 6364136223846793005u + 1442695040888963407u;
        double y = (s >> 11) * 0x1p-53;
        hits += x * x + y * y < 1;
    }
    *state = s;
    return hits;
}

// CHECK-LABEL: kernel_powers ran vector
// CHECK-NEXT: vector: {{.*}}linear recurrence
APART void kernel_powers(int n, uint16_t *a, uint16_t power)
{
    for (int i = 0; i < n; i++, power *= 3)
        a[i] = power;
}

int main(void)
{
    FOR_SIZES(n) {
        kernel_uniform(n, new_f64(n));
        mix_int(seed);
        mix_int(kernel_darts(n, new_u64(1)));
        kernel_powers(n, new_u16(n), 7);
        report("n", n);
    }
}
