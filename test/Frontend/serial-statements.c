// `omp simd` promises nothing about an atomic or ordered statement in its loop.
// RUN: vmcc -w --run %s | FileCheck %s
// CHECK: 34 33 33 | 34 33 33
#include <stdio.h>

int bin[100], atomic[3], ordered[3];

int main(void) {
  for (int i = 0; i < 100; i++)
    bin[i] = i % 3;
#pragma omp simd
  for (int i = 0; i < 100; i++) {
#pragma omp atomic
    atomic[bin[i]] += 1;
  }
#pragma omp simd
  for (int i = 0; i < 100; i++) {
#pragma omp ordered simd
    { ordered[bin[i]]++; }
  }
  printf("%d %d %d | %d %d %d\n", atomic[0], atomic[1], atomic[2], ordered[0], ordered[1], ordered[2]);
}
