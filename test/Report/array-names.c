// An array that has no variable of its own goes by the macro that reaches it.
//
// RUN: vmcc --target=cuda -S -o /dev/null --report %s 2>&1 | FileCheck %s
#include <stdlib.h>

struct grid { double *cells; int size; };
#define CELL(i) g->cells[i]

// One macro for several arrays would not tell them apart.
// CHECK-DAG: copy: `AT(f->old, i)`: in
// CHECK-DAG: copy: `AT(f->new, i)`: out
struct fields { double *old, *new; };
#define AT(field, i) (field)[i]
void twice(struct fields *f, int n) {
  for (int i = 0; i < n; i++)
    AT(f->new, i) = 2 * AT(f->old, i);
}

// CHECK: copy: `CELL`: out
int main(int argc, char **argv) {
  struct grid *g = malloc(sizeof *g);
  g->cells = malloc(1000 * sizeof(double));
  for (int i = 0; i < 1000; i++)
    CELL(i) = i;
  return CELL(argc);
}
