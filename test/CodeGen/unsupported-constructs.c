// What VMIPS cannot run gets an error at its source line, and no output.
// RUN: rm -f %t.s
// RUN: not vmcc -S %s -o %t.s 2>&1 | FileCheck %s
// RUN: not vmcc -O0 -S %s -o %t.s 2>&1 | FileCheck %s
// RUN: not test -e %t.s

long accumulator(long x) {
  // CHECK: constructs.c:[[@LINE+1]]:3: error: VMIPS does not support the constraint 'l' of inline assembly
  __asm__("" : "+l"(x));
  // CHECK-NEXT: __asm__("" : "+l"(x));
  // CHECK-NEXT: {{^}}  ^
  return x;
}

int jump(void) {
  // CHECK: constructs.c:[[@LINE+1]]:3: error: VMIPS does not support 'asm goto'
  __asm__ goto("J %l0" :: ::out);
  return 0;
out:
  return 1;
}

void *thread(void) {
  // CHECK: constructs.c:[[@LINE+1]]:10: error: VMIPS does not support the built-in operation 'llvm.thread.pointer
  return __builtin_thread_pointer();
}

float in_integer_register(void) {
  float f;
  // CHECK: constructs.c:[[@LINE+1]]:3: error: VMIPS does not support an operand of this type for the constraint 'r'
  __asm__("" : "=r"(f));
  return f;
}

void not_constant(int x) {
  // CHECK: constructs.c:[[@LINE+1]]:3: error: VMIPS does not support a variable as an immediate
  __asm__("" ::"i"(x));
}
