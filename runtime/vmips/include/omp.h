/* The part of OpenMP's library that the simulator has. There is one thread. */

#ifndef VMCC_RUNTIME_VMIPS_OMP_H
#define VMCC_RUNTIME_VMIPS_OMP_H

double omp_get_wtime(void);
double omp_get_wtick(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_num_procs(void);
int omp_get_thread_num(void);
int omp_in_parallel(void);
int omp_get_dynamic(void);
void omp_set_num_threads(int);
void omp_set_dynamic(int);

#endif
