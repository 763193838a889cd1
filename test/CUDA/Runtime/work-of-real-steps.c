// The work of a launch allows for an inner loop that counts in reals. With a
// guess for its length, a long single run would be left to the CPU.
//
// RUN: %emulate %s -S -emit-llvm -o - | FileCheck %s
// CHECK: call {{.*}} @vmcc_run_main_{{.*}}, double {{[1-9]\.[0-9]+}}e+07)
double area[1000];

int main(int argc, char **argv) {
  for (int i = 0; i < 1000; i++)
    for (double t = 0; t < 1024; t += 0.25)
      area[i] += t * i;
  return area[argc];
}
