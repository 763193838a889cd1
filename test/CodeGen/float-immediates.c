// A constant is printed as people write it, and read back with the same bits.
// RUN: vmcc -S %s -o - | FileCheck %s --check-prefix=ASM
// RUN: vmcc %s --run | FileCheck %s
#include <math.h>
#include <stdio.h>

volatile double d;
volatile float f;
#define SHOW(variable, value) (variable = value, printf("%a\n", variable))

double scale(double x) { return x * 0.3; }

int main(void) {
  // ASM: LI.D F{{[0-9]+}},#0.3
  // CHECK: 0x1.3333333333333p-2
  SHOW(d, 0.3);
  // CHECK-NEXT: -0x0p+0
  SHOW(d, -0.0);
  // CHECK-NEXT: 0x0.0000000000001p-1022
  SHOW(d, 5e-324);
  // CHECK-NEXT: -inf
  SHOW(d, -INFINITY);
  // Its shortest decimal, if read as a double first, would give the next float.
  // CHECK-NEXT: 0x1.5c87fap-84
  SHOW(f, 0x1.5c87fap-84f);
}
