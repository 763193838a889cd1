// A loop that stays on the host says why, in the source's names.
//
// RUN: vmcc --target=cuda -S %s -o %t.cu --report=%t.txt
// RUN: FileCheck %s < %t.txt
// RUN: not grep __global__ %t.cu

// CHECK: in chain: stays on the host, because `a[i]` written on line [[@LINE+3]] is read as `a[i - 1]` one iteration later
void chain(int n, double *a) {
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] * a[i - 1];
}

// CHECK: in search: stays on the host, because it can end early
int search(int n, const int *a) {
  int i = 0;
  while (i < n && a[a[i]])
    i++;
  return i;
}

// CHECK: in wide: stays on the host, because it uses a type that CUDA lacks
void wide(int n, long double *a) {
  for (int i = 0; i < n; i++)
    a[i] *= 3;
}

// CHECK: in link: stays on the host, because it stores, compares or converts a pointer
void link(int n, double **rows, double *block) {
  for (int i = 0; i < n; i++)
    rows[i] = block + i * n;
}

// CHECK: in deep: stays on the host, because the pointer in `t[i][i][i][0]`
void deep(int n, double ****t) {
  for (int i = 0; i < n; i++)
    t[i][i][i][0] = 1;
}

// CHECK: in tiny: stays on the host, because it has too few iterations
void tiny(double *a) {
  for (int i = 0; i < 3; i++)
    a[i] += 1;
}
