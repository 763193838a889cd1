// A count or an extreme behind a pointer becomes a variable. The place is
// touched only if the source would touch it.
//
// RUN: %check_answer | FileCheck %s
#include "check.h"

// CHECK-LABEL: kernel_largest ran vector
// CHECK-NEXT: vector: {{.*}}minimum or maximum{{.*}}scalar promotion
APART void kernel_largest(int n, const double *a, double *best, int *at)
{
    for (int i = 0; i < n; i++)
        if (a[i] > *best) {
            *best = a[i];
            *at = i;
        }
}

// CHECK-LABEL: kernel_count ran vector
// CHECK-NEXT: vector: {{.*}}reduction, scalar promotion
// CHECK-NEXT: because `*count` is a reduction
APART void kernel_count(int n, const int32_t *a, int limit, int32_t *count)
{
    for (int i = 0; i < n; i++)
        if (a[i] > limit)
            ++*count;
}

double total;

// CHECK-LABEL: kernel_global_sum ran vector
// CHECK-NEXT: vector: {{.*}}in-order reduction, scalar promotion
APART void kernel_global_sum(int n, const double *a)
{
    for (int i = 0; i < n; i++)
        if (a[i] > 0)
            total += a[i];
}

int32_t least[50];

// `restrict` says nothing of a place that the loop never gets to.
// CHECK-LABEL: kernel_never_reached ran vector
APART void kernel_never_reached(int32_t *restrict p, const int32_t *restrict a)
{
    for (int i = 0; i < 50; i++) {
        p[i] += a[i];
        if (a[i] < 0 && a[i] < least[7])
            least[7] = a[i];
    }
}

// Nothing shows that these places exist, so a search for their first use comes first.
// CHECK-LABEL: kernel_awaited_sum ran vector
// CHECK-NEXT: vector: {{.*}}in-order reduction, scalar promotion
APART void kernel_awaited_sum(int n, const double *a, double above, double *sum)
{
    for (int i = 0; i < n; i++)
        if (a[i] > above)
            *sum += a[i];
}

// The iteration that gets to the place cannot start again.
// CHECK-LABEL: kernel_store_before_sum ran vector
// CHECK-NEXT: vector: {{.*}}in-order reduction, scalar promotion
APART void kernel_store_before_sum(int n, double *a, double above, double *sum)
{
    for (int i = 0; i < n; i++) {
        a[i] *= 3;
        if (a[i] > above)
            *sum += a[i];
    }
}

// Only the search runs here.
// CHECK-LABEL: kernel_sum_of_none ran vector
APART void kernel_sum_of_none(int n, const double *a, double *sum)
{
    for (int i = 0; i < n; i++)
        if (a[i] > 1e9)
            *sum += a[i];
}

struct list {
    int count;
    double *items;
};

// CHECK-LABEL: kernel_append ran vector
// CHECK-NEXT: vector: {{.*}}prefix sum, scalar promotion
APART void kernel_append(int n, const double *a, double above, struct list *list)
{
    for (int i = 0; i < n; i++)
        if (a[i] > above)
            list->items[list->count++] = a[i];
}

// CHECK-LABEL: kernel_largest_before_exit ran vector
// CHECK-NEXT: vector: {{.*}}early exit{{.*}}scalar promotion
APART int kernel_largest_before_exit(int n, const double *a, double above, double *best)
{
    for (int i = 0; i < n; i++) {
        if (a[i] > above)
            return i;
        if (a[i] > *best)
            *best = a[i];
    }
    return -1;
}

int main(void)
{
    static const double unbeaten = INFINITY;
    FOR_SIZES(n) {
        double *a = new_special_f64(n), *best = new_f64(1);
        kernel_largest(n, a, best, new_i32(1, -1, -1));
        kernel_largest(n, a, a + n / 2, new_i32(1, -1, -1));
        kernel_largest(n, a, (double *)&unbeaten, NULL);
        int32_t *k = new_i32(n, -3, 3);
        kernel_count(n, k, 0, new_i32(1, 5, 9));
        kernel_count(n, k, 0, k + n / 2);
        kernel_count(n, k, INT32_MAX, NULL);
        kernel_global_sum(n, new_f64(n));
        kernel_global_sum(1, &total);
        mix_fp(total);
        kernel_never_reached(least, new_i32(50, 1, 9));
        mix_int(least[7]);
        double *b = new_f64(n);
        struct list list = {0, new_f64(n)}, in_place = {0, b};
        kernel_awaited_sum(n, b, 0, new_f64(1));
        kernel_awaited_sum(n, b, 0, b + n / 2);
        kernel_awaited_sum(n, b, INFINITY, NULL);
        kernel_store_before_sum(n, b, 0, new_f64(1));
        kernel_store_before_sum(n, b, INFINITY, NULL);
        kernel_sum_of_none(n, b, NULL);
        mix_int(kernel_largest_before_exit(n, b, INFINITY, new_f64(1)));
        mix_int(kernel_largest_before_exit(n, b, -INFINITY, NULL));
        kernel_append(n, b, 0, &list);
        kernel_append(n, b, 0, &in_place);
        kernel_append(n, b, INFINITY, NULL);
        mix_int(list.count), mix_int(in_place.count);
        report("n", n);
    }
}
