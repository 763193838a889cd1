// A plain mistake faults in optimized code too, at its source line.
// RUN: vmcc -w %s -o %t
#include <stdio.h>
#include <string.h>

#define CASE(name) if (!strcmp(argv[1], name))

// RUN: not vmips-sim %t argument 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// ARGUMENT: error: division by zero
// ARGUMENT: optimized.c:[[@LINE+1]]: {{D?}}DIV
static int divide(int a, int b) { return a / b; }

// RUN: not vmips-sim --stack-limit=64K %t stack 2>&1 | FileCheck %s --check-prefix=STACK
// STACK: error: stack overflow
// STACK-NEXT: in recurse at {{.*}}optimized.c:[[@LINE+1]]: SD
int recurse(int depth) {
  return recurse(depth + 1) / recurse(depth + 2);
}

int main(int argc, char **argv) {
  int *null = NULL, zero = 0;
  CASE("argument") printf("%d\n", divide(7, 0));
  CASE("stack") return recurse(0);

  // RUN: not vmips-sim %t null 2>&1 | FileCheck %s --check-prefix=NULL
  // NULL: error: null pointer: write of 4 bytes
  // NULL: optimized.c:[[@LINE+1]]: SW
  CASE("null") *null = 1;

  // RUN: not vmips-sim %t zero 2>&1 | FileCheck %s --check-prefix=ZERO
  // ZERO: error: division by zero
  // ZERO: optimized.c:[[@LINE+1]]: {{D?}}MOD
  CASE("zero") printf("%d\n", argc % zero);

  // A call that has returned is no part of the backtrace.
  // RUN: not vmips-sim %t array 2>&1 | FileCheck %s --check-prefix=ARRAY
  // ARRAY: error: stack overflow
  // ARRAY-NEXT: in main at {{.*}}optimized.c:[[@LINE+4]]: SB
  // ARRAY-NOT: JAL
  CASE("array") {
    volatile char huge[argc * 500000000];
    huge[0] = 1;
  }
}
