// The host gets current bytes by whatever road a pointer has come to it.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "add", {{.*}} "launches": 8
// The last is fused with the loop after it.
// CHECK: "main", {{.*}} "launches": 1
#include "check.h"

#include <stdarg.h>
#include <stddef.h>

#define APART __attribute__((noinline))
enum { N = 40 };
struct pair { long key; double *first, *second; };
struct node { double *data; struct link { struct link *next; } link; };

// A copy of its own for each road, so that their arrays are told apart.
__attribute__((always_inline)) static inline double *add(void) {
  double *x = checked(calloc(N, sizeof *x));
  for (int i = 0; i < N; i++)
    x[i] += i * i;
  return x;
}

static double global[N];
static struct pair table[] = {{0, NULL, NULL}, {1, NULL, global}};

APART static void copy(void *to, const void *from, size_t n) { memcpy(to, from, n); }

APART static void copy_bytes(char *to, const char *from, size_t n) {
  while (n--)
    *to++ = *from++;
}

APART static double second_of(struct pair *p, int i) { return p[i].second[5]; }
APART static double slot(double **p, int i) { return p[i][5]; }
APART static struct pair make(double *x) { return (struct pair){1, NULL, x}; }

APART static double around(struct link *l) {
  return ((struct node *)((char *)l - offsetof(struct node, link)))->data[5];
}

APART static double last(int n, ...) {
  va_list list;
  va_start(list, n);
  return va_arg(list, double *)[5];
}

static int by_key(const void *a, const void *b) {
  return ((const struct pair *)a)->key - ((const struct pair *)b)->key;
}

int main(int argc, char **argv) {
  struct pair from[2] = {{0}, {0, NULL, add()}}, to[3];
  copy(&to[1], from, argc * sizeof from);
  printf("%g\n", to[2].second[5]);

  struct pair source = {0, add(), NULL}, target;
  copy_bytes((char *)&target, (char *)&source, argc * sizeof source);
  printf("%g\n", target.first[5]);

  double *shifted[4] = {add()};
  memmove(shifted + 1, shifted, argc * 3 * sizeof *shifted);
  printf("%g\n", shifted[1][5]);

  struct pair unsorted[2] = {{9, add(), NULL}, {1}};
  qsort(unsorted, 2, sizeof *unsorted, by_key);
  printf("%g\n", unsorted[1].first[5]);

  struct pair fields = make(add());
  printf("%g\n", slot(&fields.first, argc));

  struct node n = {add(), {NULL}};
  printf("%g\n", around(&n.link));
  printf("%g\n", last(1, add()));

  volatile uintptr_t hidden = (uintptr_t)add() + 8;
  printf("%g\n", ((double *)hidden)[4]);

  double *x = add();
  for (int i = 0; i < N; i++)
    global[i] = x[i];
  printf("%g\n", second_of(table, argc));
}
