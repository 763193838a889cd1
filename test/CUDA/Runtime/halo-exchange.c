// MPI gets just the rows that it is passed, so a grid stays on the device. The
// change is reduced in a kernel, although MPI has seen its address.
//
// REQUIRES: mpirun
// DEFINE: %{ranks} = mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n 2
// RUN: env OMPI_CC=gcc mpicc %s -o %t.host -lm && %{ranks} %t.host > %t.expected
// RUN: env OMPI_CC=vmcc mpicc --target=cuda --cuda-emulate %s -o %t
// RUN: env VMCC_OFFLOAD=always %{ranks} \
// RUN:   sh -c 'VMCC_STATS=%t.$OMPI_COMM_WORLD_RANK.json exec %t' | diff %t.expected -
// RUN: FileCheck %s < %t.0.json
// RUN: FileCheck %s < %t.1.json
//
// A grid has 32 KB. After the first two steps only rows travel.
// CHECK: "bytes_to_device": {{[0-9][0-9][0-9][0-9][0-9]}},
// CHECK: "bytes_to_host": {{[1-5]?[0-9][0-9][0-9][0-9]}},
// CHECK: "launches": 10
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 126, N = 32 };

int main(int argc, char **argv) {
  struct { int rank; double *old, *new; } *s = malloc(sizeof *s);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &s->rank);
  int up = s->rank ? 0 : MPI_PROC_NULL, down = s->rank ? MPI_PROC_NULL : 1;
  s->old = calloc((ROWS + 2) * N, sizeof(double));
  s->new = calloc((ROWS + 2) * N, sizeof(double));
  s->old[(s->rank ? 2 : ROWS - 1) * N + 7 + s->rank] = 100;
  double change;
  for (int step = 0; step < 10; step++) {
    double *a = s->old, *b = s->new;
    MPI_Sendrecv(a + N, N, MPI_DOUBLE, up, 0, a + (ROWS + 1) * N, N, MPI_DOUBLE,
                 down, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Request requests[2];
    MPI_Irecv(a, N, MPI_DOUBLE, up, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Barrier(MPI_COMM_WORLD);
    // This range takes in the row that is on its way, but must not undo it.
    for (int i = 0; i < (ROWS + 1) * N; i++)
      if (i % N == 9 && i > N)
        a[i] += 0.125;
    MPI_Isend(a + ROWS * N, N, MPI_DOUBLE, down, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    change = 0;
    for (int i = N + 1; i < (ROWS + 1) * N - 1; i++) {
      b[i] = (a[i - 1] + a[i + 1] + a[i - N] + a[i + N]) / 4;
      change = fmax(change, fabs(b[i] - a[i]));
    }
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (s->rank == 0)
      printf("%a\n", change);
    s->old = b;
    s->new = a;
  }
  MPI_Finalize();
}
