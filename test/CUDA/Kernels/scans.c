// Running sums in variables and in memory, and stores at a running count, over
// several blocks and several rounds of each.
//
// RUN: %same_as_host
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: %emulate -S %s -o - --report=%t.txt | FileCheck %s
// RUN: FileCheck %s --check-prefix=REPORT < %t.txt
// RUN: %emulate -ffast-math %s -o %t && %offloaded %t | diff %t.expected -
// RUN: FileCheck %s --check-prefix=FAST < %t.json
#include "check.h"

#define APART __attribute__((noinline))

// CHECK-LABEL: in prefix:
// CHECK: vmcc::scanTile(
// REPORT: in prefix: {{.*}}share only running sums
// STATS: "prefix", {{.*}} "launches": 2
APART long prefix(int n, const int *a, long *b, long sum) {
  for (int i = 0; i < n; i++) {
    b[i] = sum;
    sum += a[i];
  }
  return sum;
}

// STATS: "starts", {{.*}} "launches": 2
APART void starts(int n, const int *count, int *start) {
  for (int i = 0; i < n; i++)
    start[i + 1] = start[i] + (count[i] & 7);
}

// STATS: "suffix_in_place", {{.*}} "launches": 2
APART void suffix_in_place(int n, unsigned *a) {
  for (int i = n - 1; i > 0; i--)
    a[i - 1] ^= a[i];
}

// Two scans, and a reduction of what they give.
// STATS: "deepest_fall", {{.*}} "launches": 2
APART int deepest_fall(int n, const int *a, uint8_t *ups) {
  int peak = a[0], fall = 0;
  unsigned count = 200;
  for (int i = 0; i < n; i++) {
    peak = a[i] > peak ? a[i] : peak;
    fall = peak - a[i] > fall ? peak - a[i] : fall;
    count += a[i] > 0;
    ups[i] = count;
  }
  return fall;
}

// STATS: "keep_pairs", {{.*}} "launches": 2
APART int keep_pairs(int n, const int *a, int *kept) {
  int k = 0;
  for (int i = 0; i < n; i++)
    if (a[i] % 3 == 0) {
      kept[k++] = i;
      kept[k++] = a[i];
    }
  return k;
}

// STATS: "to_sparse", {{.*}} "launches": 2
APART void to_sparse(int n, int m, const int *a, int *start, int *column) {
  int k = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      if (a[i * m + j] > 500)
        column[k++] = j;
    start[i] = k;
  }
}

// An element that the next iteration may overwrite.
// REPORT: in overwrites: stays on the host
APART void overwrites(int n, const int *a, int *b) {
  int k = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > 0) {
      b[k + 1] = i;
      b[k++] = a[i];
    }
}

// REPORT: in sum_of_sums: stays on the host
APART void sum_of_sums(int n, const int *a, long *b) {
  long sum = 0, twice = 0;
  for (int i = 0; i < n; i++)
    b[i] = twice += sum += a[i];
}

// REPORT: in cumulate: stays on the host
// REPORT: allow a parallel scan with -fassociative-math
// FAST: "cumulate", {{.*}} "launches": 2
APART void cumulate(int n, const int *a, double *c) {
  for (int i = 1; i < n; i++)
    c[i] = c[i - 1] + a[i];
}

enum { N = 3500 };
volatile int lengths[] = {N, 33}, width = 5;

int main(void) {
  int *a = random_i32(N, -1000, 1000), *b = random_i32(2 * N, 0, 9);
  int *column = random_i32(N, 0, 9);
  long *wide = checked(calloc(N, sizeof *wide));
  double *c = checked(calloc(N, sizeof *c));
  uint8_t *bytes = random_u8(N);
  for (int run = 0; run < 2; run++) {
    int n = lengths[run];
    mix_int(prefix(n, a, wide, n));
    mix_u64((uint64_t *)wide, N);
    starts(n, a, b);
    suffix_in_place(n, (unsigned *)b);
    mix_i32(b, 2 * N);
    mix_int(deepest_fall(n, a, bytes));
    mix_u8(bytes, N);
    mix_int(keep_pairs(n, a, b));
    mix_i32(b, 2 * N);
    to_sparse(n / 5, width, a, b, column);
    mix_i32(column, N);
    mix_i32(b, 2 * N);
    overwrites(n, a, b);
    mix_i32(b, 2 * N);
    sum_of_sums(n, a, wide);
    mix_u64((uint64_t *)wide, N);
    c[0] = 0.5 + run;
    cumulate(n, a, c);
    mix_f64(c, N);
    report("scans");
  }
}
