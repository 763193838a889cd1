// Flags that makefiles pass for the host's sake do no harm on VMIPS.
// RUN: vmcc --run %s -Werror -O3 -march=native -mtune=native -mavx2 -m64 -fPIC -pthread \
// RUN:   -fopenmp -flto -pipe -fstack-protector-strong -D_FORTIFY_SOURCE=2 -ggdb3 \
// RUN:   -funroll-loops -Wl,--as-needed -static -rdynamic -s -lm -lpthread 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning
// RUN: vmcc --run %s -fipa-pta -fno-tree-pre -fvect-cost-model=cheap -floop-nest-optimize | FileCheck %s
// RUN: vmcc --run %s -Os | FileCheck %s
// RUN: vmcc --run %s -Og -std=c99 -pedantic | FileCheck %s
// CHECK: 4950
#include <stdio.h>

int main(void) {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 100; i++)
        sum += i;
    printf("%d\n", sum);
}
