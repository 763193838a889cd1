// The column takes 384 cycles to load, and the sum as long. They overlap only if the next strip's
// load does not need the register that the sum is reading.
//
// RUN: vmcc -S -mllvm -vmcc-ignore-cost -o - %s | FileCheck %s
// CHECK: predicted: {{.*}}(4{{[0-9][0-9]}} cycles a strip)
// CHECK: {{^ *}}LVWS [[COLUMN:V[0-7]]],
// CHECK-NOT: RADDO.D {{F[0-9]+}},[[COLUMN]],
// CHECK: .size
double column_times_vector(double a[][256], const double *x)
{
    double sum = 0;
    for (int i = 0; i < 256; i++)
        sum += a[i][0] * x[i];
    return sum;
}
