// An array that has no variable of its own goes by the macro that reaches it.
//
// RUN: vmcc --target=cuda -S -o /dev/null --report %s 2>&1 | FileCheck %s
// CHECK: copy: `CELL`: out
#include <stdlib.h>

struct grid { double *cells; int size; };
#define CELL(i) g->cells[i]

int main(int argc, char **argv) {
  struct grid *g = malloc(sizeof *g);
  g->cells = malloc(1000 * sizeof(double));
  for (int i = 0; i < 1000; i++)
    CELL(i) = i;
  return CELL(argc);
}
