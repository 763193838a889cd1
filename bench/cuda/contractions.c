// The workloads that arithmetic bounds.
#include "measure.h"

enum { FEW_RUNS = 5 };

// Each element of c combines `term` over the k below `end`, from `first` on.
#define DEFINE_CONTRACTION(name, type, filled, first, end, combine, term)      \
  APART void name(int n, const type *a, const type *b, type *c) {              \
    for (int i = 0; i < n; i++)                                                \
      for (int j = 0; j < n; j++) {                                            \
        type total = first;                                                    \
        for (int k = 0; k < end; k++)                                          \
          total = combine(total, term);                                        \
        c[i * n + j] = total;                                                  \
      }                                                                        \
  }                                                                            \
  static void check_##name(const type *a, const type *b, const type *c) {      \
    ON_HOST for (int at = 0, n = ORDER; at < n * n; at += SAMPLE) {            \
      int i = at / n, j = at % n;                                              \
      type wanted = first;                                                     \
      ON_HOST for (int k = 0; k < end; k++)                                    \
        wanted = combine(wanted, term);                                        \
      expect(c[at], wanted, TOLERANCE(type));                                  \
    }                                                                          \
  }                                                                            \
  static void run_##name(void) {                                               \
    type *a = filled(ORDER * ORDER, 1), *b = filled(ORDER * ORDER, 2);         \
    type *c = filled(ORDER * ORDER, 3);                                        \
    TIME(FEW_RUNS, name(order, a, b, c));                                      \
    check_##name(a, b, c);                                                     \
  }

#define PLUS(x, y) ((x) + (y))
#define A(i, k) a[(i) * n + (k)]
#define B(k, j) b[(k) * n + (j)]
DEFINE_CONTRACTION(product64, double, doubles, 0, n, PLUS, A(i, k) * B(k, j))
DEFINE_CONTRACTION(product32, float, floats, 0, n, PLUS, A(i, k) * B(k, j))
DEFINE_CONTRACTION(gram, double, doubles, 0, n, PLUS, A(i, k) * B(j, k))
DEFINE_CONTRACTION(triangle, double, doubles, 0, i + 1, PLUS, A(i, k) * B(k, j))
DEFINE_CONTRACTION(min_plus, float, floats, 9, n, fminf, A(i, k) + B(k, j))

enum { TILE = 64 };

APART void tiled(int n, const double *a, const double *b, double *c) {
  memset(c, 0, sizeof *c * n * n);
  for (int ii = 0; ii < n; ii += TILE)
    for (int kk = 0; kk < n; kk += TILE)
      for (int jj = 0; jj < n; jj += TILE)
        for (int i = ii; i < ii + TILE && i < n; i++)
          for (int k = kk; k < kk + TILE && k < n; k++)
            for (int j = jj; j < jj + TILE && j < n; j++)
              c[i * n + j] += A(i, k) * B(k, j);
}

static void run_tiled(void) {
  double *a = doubles(ORDER * ORDER, 1), *b = doubles(ORDER * ORDER, 2);
  double *c = doubles(ORDER * ORDER, 3);
  TIME(FEW_RUNS, tiled(order, a, b, c));
  check_product64(a, b, c);
}

APART void tables(int n, double **a, double **b, double **c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

static void run_tables(void) {
  double *a = doubles(ORDER * ORDER, 1), *b = doubles(ORDER * ORDER, 2);
  double *c = doubles(ORDER * ORDER, 3);
  static double *of_a[ORDER], *of_b[ORDER], *of_c[ORDER];
  for (int i = 0; i < ORDER; i++) {
    of_a[i] = a + i * ORDER;
    of_b[i] = b + i * ORDER;
    of_c[i] = c + i * ORDER;
  }
  TIME(FEW_RUNS, tables(order, of_a, of_b, of_c));
  check_product64(a, b, c);
}

struct Matrix {
  int width, height;
  float *elements;
};

static float get(const struct Matrix *m, int row, int column) {
  return m->elements[row * m->width + column];
}

static void set(struct Matrix *m, int row, int column, float value) {
  m->elements[row * m->width + column] = value;
}

APART void structs(const struct Matrix *a, const struct Matrix *b,
                   struct Matrix *c) {
  for (int row = 0; row < c->height; row++)
    for (int column = 0; column < c->width; column++) {
      float total = 0;
      for (int i = 0; i < a->width; i++)
        total += get(a, row, i) * get(b, i, column);
      set(c, row, column, total);
    }
}

static void run_structs(void) {
  struct Matrix a = {order, order, floats(ORDER * ORDER, 1)};
  struct Matrix b = {order, order, floats(ORDER * ORDER, 2)};
  struct Matrix c = {order, order, floats(ORDER * ORDER, 3)};
  TIME(FEW_RUNS, structs(&a, &b, &c));
  check_product32(a.elements, b.elements, c.elements);
}

int main(int argc, char **argv) {
  RUN_IF_NAMED(product64);
  RUN_IF_NAMED(product32);
  RUN_IF_NAMED(gram);
  RUN_IF_NAMED(triangle);
  RUN_IF_NAMED(min_plus);
  RUN_IF_NAMED(tiled);
  RUN_IF_NAMED(tables);
  RUN_IF_NAMED(structs);
  fprintf(stderr, "usage: contractions NAME\n");
  return 2;
}
