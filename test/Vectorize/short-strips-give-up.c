// Where the data cuts strips too short to pay, the original loop takes over.
//
// RUN: vmcc %s -o %t.vector
// RUN: vmcc %s -fno-vectorize -o %t.scalar
// RUN: vmips-sim %t.scalar | vmips-sim %t.vector compare | FileCheck %s
// CHECK: period 3: even
// CHECK: period 8: even
// CHECK: period 16: even
// CHECK: period 100: faster
#include <stdio.h>
#include <time.h>

enum { N = 8000 };
double out[N], wave[N];

__attribute__((noinline)) void modulate(int n, int period)
{
    for (int i = 0, phase = 0; i < n; i++) {
        out[i] *= wave[phase];
        if (++phase == period)
            phase = 0;
    }
}

int main(int argc, char **argv)
{
    static const int periods[] = {3, 8, 16, 100};
    for (int i = 0; i < 4; i++) {
        clock_t start = clock();
        modulate(N, periods[i]);
        double taken = clock() - start, scalar;
        if (argc == 1)
            printf("%f\n", taken);
        else if (scanf("%lf", &scalar) == 1)
            printf("period %d: %s\n", periods[i],
                   taken < 0.7 * scalar ? "faster" : taken < 1.1 * scalar ? "even" : "slower");
    }
}
