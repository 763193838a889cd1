// The workloads that memory bounds.
#include "measure.h"

APART void daxpy(int n, double a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}

static void run_daxpy(void) {
  double *x = doubles(STREAM, 1), *y = doubles(STREAM, 2);
  TIME(RUNS, daxpy(length, 0.3, x, y));
  ON_HOST for (long i = 0; i < STREAM; i += SAMPLE) {
    double wanted = element(i, 2);
    for (int run = 0; run <= RUNS; run++)
      wanted = 0.3 * element(i, 1) + wanted;
    expect(y[i], wanted, TOLERANCE(double));
  }
}

APART void triad(int n, double s, double *a, const double *b, const double *c) {
  for (int i = 0; i < n; i++)
    a[i] = b[i] + s * c[i];
}

static void run_triad(void) {
  double *a = doubles(STREAM, 1), *b = doubles(STREAM, 2);
  double *c = doubles(STREAM, 3);
  TIME(RUNS, triad(length, 0.3, a, b, c));
  ON_HOST for (long i = 0; i < STREAM; i += SAMPLE)
    expect(a[i], element(i, 2) + 0.3 * element(i, 3), TOLERANCE(double));
}

#define DEFINE_MASKED(bits, type, filled)                                      \
  APART void masked##bits(int n, type *x, const type *y) {                     \
    for (int i = 0; i < n; i++)                                                \
      if (y[i] > (type)0.6)                                                    \
        x[i] = x[i] + y[i];                                                    \
  }                                                                            \
  static void run_masked##bits(void) {                                         \
    type *x = filled(STREAM, 1), *y = filled(STREAM, 2);                       \
    TIME(RUNS, masked##bits(length, x, y));                                    \
    ON_HOST for (long i = 0; i < STREAM; i += SAMPLE) {                        \
      type wanted = element(i, 1), added = element(i, 2);                      \
      for (int run = 0; run <= RUNS && added > (type)0.6; run++)               \
        wanted += added;                                                       \
      expect(x[i], wanted, TOLERANCE(type));                                   \
    }                                                                          \
  }
DEFINE_MASKED(64, double, doubles)
DEFINE_MASKED(32, float, floats)

APART void blend(int n, const unsigned char *a, const unsigned char *b,
                 unsigned char *c) {
  for (int i = 0; i < n; i++)
    c[i] = (3 * a[i] + b[i]) >> 2;
}

static void run_blend(void) {
  unsigned char *a = (void *)floats(STREAM, 1), *b = (void *)floats(STREAM, 2);
  unsigned char *c = (void *)floats(STREAM, 3);
  TIME(RUNS, blend(4 * length, a, b, c));
  ON_HOST for (long i = 0; i < 4 * STREAM; i += SAMPLE)
    expect(c[i], (3 * a[i] + b[i]) >> 2, 0);
}

APART void chain(int n, const double *x, double *y, double *z) {
  for (int i = 0; i < n; i++)
    y[i] = 2 * x[i];
  for (int i = 0; i < n; i++)
    z[i] = x[i] * y[i];
}

static void run_chain(void) {
  double *x = doubles(STREAM, 1), *y = doubles(STREAM, 2);
  double *z = doubles(STREAM, 3);
  TIME(RUNS, chain(length, x, y, z));
  ON_HOST for (long i = 0; i < STREAM; i += SAMPLE)
    expect(y[i] + z[i], 2 * x[i] + x[i] * (2 * x[i]), TOLERANCE(double));
}

#define DEFINE_GRIDS(bits, type, filled)                                       \
  APART void stencil##bits(int n, const type *u, type *v) {                    \
    for (int i = 1; i < n - 1; i++)                                            \
      for (int j = 1; j < n - 1; j++)                                          \
        v[i * n + j] =                                                         \
            (type)0.2 * (u[i * n + j] + u[i * n + j - 1] + u[i * n + j + 1] +  \
                         u[(i - 1) * n + j] + u[(i + 1) * n + j]);             \
  }                                                                            \
  static void run_stencil##bits(void) {                                        \
    type *u = filled(SIDE * SIDE, 1), *v = filled(SIDE * SIDE, 2);             \
    TIME(RUNS, stencil##bits(side, u, v));                                     \
    ON_HOST for (long i = SIDE + 1; i < SIDE * (SIDE - 1); i += 7 * SIDE + 7)  \
      expect(v[i],                                                             \
             (type)0.2 *                                                       \
                 (u[i] + u[i - 1] + u[i + 1] + u[i - SIDE] + u[i + SIDE]),     \
             TOLERANCE(type));                                                 \
  }                                                                            \
  APART void transpose##bits(int n, const type *a, type *b) {                  \
    for (int i = 0; i < n; i++)                                                \
      for (int j = 0; j < n; j++)                                              \
        b[j * n + i] = a[i * n + j];                                           \
  }                                                                            \
  static void run_any_transpose##bits(int less) {                              \
    type *a = filled(SIDE * SIDE, 1), *b = filled(SIDE * SIDE, 2);             \
    TIME(RUNS, transpose##bits(side - less, a, b));                            \
    ON_HOST for (long i = 0, n = SIDE - less; i < n * n; i += SAMPLE)          \
      expect(b[i], (type)element(i % n * n + i / n, 1), 0);                    \
  }                                                                            \
  static void run_transpose##bits(void) { run_any_transpose##bits(0); }        \
  static void run_odd_transpose##bits(void) { run_any_transpose##bits(1); }
DEFINE_GRIDS(64, double, doubles)
DEFINE_GRIDS(32, float, floats)

#define AROUND(u, i, j, k)                                                     \
  (u[i][j][k] + u[i][j][k - 1] + u[i][j][k + 1] + u[i][j - 1][k] +             \
   u[i][j + 1][k] + u[i - 1][j][k] + u[i + 1][j][k])

APART void solid(int n, const double (*u)[n][n], double (*v)[n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        v[i][j][k] = 0.125 * AROUND(u, i, j, k);
}

static void run_solid(void) {
  double (*u)[EDGE][EDGE] = (void *)doubles(EDGE * EDGE * EDGE, 1);
  double (*v)[EDGE][EDGE] = (void *)doubles(EDGE * EDGE * EDGE, 2);
  TIME(RUNS, solid(edge, u, v));
  ON_HOST for (int i = 1; i < EDGE - 1; i++) {
    int j = EDGE - 1 - i, k = 1 + 7 * i % (EDGE - 2);
    expect(v[i][j][k], 0.125 * AROUND(u, i, j, k), TOLERANCE(double));
  }
}

APART double sum(int n, const double *x) {
  double total = 0;
  for (int i = 0; i < n; i++)
    total += x[i];
  return total;
}

APART double dot(int n, const double *x, const double *y) {
  double total = 0;
  for (int i = 0; i < n; i++)
    total += x[i] * y[i];
  return total;
}

APART double maximum(int n, const double *x) {
  double largest = 0;
  for (int i = 0; i < n; i++)
    largest = fmax(largest, x[i]);
  return largest;
}

static volatile double result;

static void run_sum(void) {
  double *x = doubles(STREAM, 1), wanted = 0;
  TIME(RUNS, result = sum(length, x));
  ON_HOST for (long i = 0; i < STREAM; i++) wanted += element(i, 1);
  expect(result, wanted, 1e-9);
}

static void run_dot(void) {
  double *x = doubles(STREAM, 1), *y = doubles(STREAM, 2), wanted = 0;
  TIME(RUNS, result = dot(length, x, y));
  ON_HOST for (long i = 0; i < STREAM; i++)
    wanted += element(i, 1) * element(i, 2);
  expect(result, wanted, 1e-9);
}

static void run_maximum(void) {
  double *x = doubles(STREAM, 1);
  x[STREAM / 3] = 7;
  TIME(RUNS, result = maximum(length, x));
  expect(result, 7, 0);
}

APART void csr(int rows, const int *start, const int *column,
               const double *value, const double *x, double *y) {
  for (int r = 0; r < rows; r++) {
    double total = 0;
    for (int k = start[r]; k < start[r + 1]; k++)
      total += value[k] * x[column[k]];
    y[r] = total;
  }
}

static void run_csr(int is_power_law) {
  int rows = count_rows(is_power_law);
  int *start = malloc((rows + 1) * sizeof *start);
  int *column = malloc(MAX_ENTRIES * sizeof *column);
  if (!start || !column)
    exit(1);
  make_pattern(is_power_law, start, column);
  double *value = doubles(start[rows], 1), *x = doubles(rows, 2);
  double *y = doubles(rows, 3);
  TIME(RUNS, csr(rows, start, column, value, x, y));
  ON_HOST for (int r = 0; r < rows; r += 1009) {
    double wanted = 0;
    ON_HOST for (int k = start[r]; k < start[r + 1]; k++)
      wanted += element(k, 1) * element(column[k], 2);
    expect(y[r], wanted, TOLERANCE(double));
  }
}

static void run_laplacian(void) { run_csr(0); }
static void run_power_law(void) { run_csr(1); }

APART void prefix(int n, const double *x, double *y) {
  double total = 0;
  for (int i = 0; i < n; i++)
    y[i] = total += x[i];
}

static void run_prefix(void) {
  double *x = doubles(STREAM, 1), *y = doubles(STREAM, 2), wanted = 0;
  TIME(RUNS, prefix(length, x, y));
  ON_HOST for (long i = 0; i < STREAM; i++) {
    wanted += element(i, 1);
    if (i % SAMPLE == 0)
      expect(y[i], wanted, 1e-9);
  }
}

APART void by_rows(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j] * x[j];
  }
}

static void run_by_rows(void) {
  double *a = doubles(SIDE * SIDE, 1), *x = doubles(SIDE, 2);
  double *y = doubles(SIDE, 3);
  TIME(RUNS, by_rows(side, a, x, y));
  ON_HOST for (int i = 0; i < SIDE; i += 101) {
    double wanted = 0;
    ON_HOST for (int j = 0; j < SIDE; j++)
      wanted += element(i * SIDE + j, 1) * element(j, 2);
    expect(y[i], wanted, TOLERANCE(double));
  }
}

APART void increment(int n, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += 1;
}

// The host's loop takes the whole array back, and changes it.
APART void round_trip(double *x) {
  increment(STREAM, x);
  ON_HOST for (volatile int once = 0; once < 1; once++) x[once] += 1;
}

static void run_copy(void) {
  double *x = doubles(STREAM, 1);
  TIME(3, round_trip(x));
  expect(x[STREAM - 1], element(STREAM - 1, 1) + 1 + 1 + 1 + 1, 1e-15);
}

int main(int argc, char **argv) {
  RUN_IF_NAMED(daxpy);
  RUN_IF_NAMED(triad);
  RUN_IF_NAMED(masked64);
  RUN_IF_NAMED(masked32);
  RUN_IF_NAMED(blend);
  RUN_IF_NAMED(chain);
  RUN_IF_NAMED(stencil64);
  RUN_IF_NAMED(stencil32);
  RUN_IF_NAMED(solid);
  RUN_IF_NAMED(transpose64);
  RUN_IF_NAMED(transpose32);
  RUN_IF_NAMED(odd_transpose64);
  RUN_IF_NAMED(odd_transpose32);
  RUN_IF_NAMED(sum);
  RUN_IF_NAMED(dot);
  RUN_IF_NAMED(maximum);
  RUN_IF_NAMED(laplacian);
  RUN_IF_NAMED(power_law);
  RUN_IF_NAMED(prefix);
  RUN_IF_NAMED(by_rows);
  RUN_IF_NAMED(copy);
  fprintf(stderr, "usage: streams NAME\n");
  return 2;
}
