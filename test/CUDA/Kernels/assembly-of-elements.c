// An inner sum into an indirect element becomes one atomic update. Reals need a
// flag for that, which the report names.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
// CHECK: "counts", {{.*}} "launches": 1,
// RUN: %emulate %s -S -o /dev/null --report 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: %emulate -ffast-math %s -o %t && %offloaded %t | diff %t.expected -
// RUN: FileCheck %s --check-prefix=FAST < %t.json
// FAST: "forces", {{.*}} "launches": 1,
#include "check.h"

#define APART __attribute__((noinline))

enum { N = 90 };
int node[N][3], weight[N][3], count[N + 2];
double stiffness[N][3][3], force[N + 2];

APART void counts(void) {
  for (int e = 0; e < N; e++)
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        count[node[e][i]] -= weight[e][j];
}

APART void forces(void) {
  for (int e = 0; e < N; e++)
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        force[node[e][i]] += stiffness[e][i][j] * weight[e][j];
}

// STRICT: check: no index of `force[node[e][i]]` repeats; with -fassociative-math
APART void masses(void) {
  for (int e = 0; e < N; e++)
    for (int i = 0; i < 3; i++)
      force[node[e][i]] += weight[e][i];
}

typedef double Pair __attribute__((vector_size(16)));
Pair pull[N + 2];

APART void pairs(void) {
  for (int e = 0; e < N; e++)
    for (int j = 0; j < 3; j++)
      pull[node[e][0]] += (Pair){stiffness[e][j][0], stiffness[e][j][1]};
}

int main(void) {
  // Whole numbers add up exactly in any order.
  for (int e = 0; e < N; e++)
    for (int i = 0; i < 3; i++) {
      node[e][i] = e + i;
      count[e] = force[e] = weight[e][i] = rnd_in(1, 9);
      stiffness[e][i][rnd_in(0, 2)] = rnd_in(1, 9);
    }
  counts();
  forces();
  masses();
  pairs();
  mix_fp(pull[N / 2][1]);
  mix_i32(count, N + 2);
  mix_f64(force, N + 2);
  report("all");
}
