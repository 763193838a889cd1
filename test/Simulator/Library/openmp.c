// OpenMP's queries describe one thread, and its clock reads simulated time.
// RUN: vmcc -fopenmp %s -lgomp --run | FileCheck %s
// RUN: vmcc -fsyntax-only -std=c89 -pedantic -Werror -x c %root/runtime/vmips/include/omp.h
// CHECK: 1 1 0
// CHECK-NEXT: 2.000 2e-09
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
  omp_set_num_threads(4);
  printf("%d %d %d\n", omp_get_max_threads(), omp_get_num_threads(), omp_get_thread_num());
  double start = omp_get_wtime();
  sleep(2);
  printf("%.3f %g\n", omp_get_wtime() - start, omp_get_wtick());
}
