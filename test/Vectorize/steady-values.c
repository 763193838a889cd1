// Values that decide their own updates, and so seldom change. A strip takes them
// as they are, and ends with the first lane that changes one.
//
// RUN: %check_answer -mllvm -vmcc-ignore-cost | FileCheck %s
#include "check.h"

// CHECK-LABEL: kernel_first_match ran vector
// CHECK-NEXT: vector: {{.*}}steady value
APART int kernel_first_match(int n, const int32_t *a, int wanted)
{
    int at = -1;
    for (int i = 0; i < n; i++)
        if (at < 0 && a[i] == wanted)
            at = i;
    return at;
}

// Once `ok` is false, `a` is not read again, and may have ended.
// CHECK-LABEL: kernel_all_positive ran vector
// CHECK-NEXT: vector: {{.*}}first-fault load, steady value
APART _Bool kernel_all_positive(int n, const double *a)
{
    _Bool ok = 1;
    for (int i = 0; i < n; i++)
        ok = ok && a[i] > 0;
    return ok;
}

// `distance[-1]` is never read.
// CHECK-LABEL: kernel_nearest_unvisited ran vector
// CHECK-NEXT: vector: {{.*}}steady value
APART int kernel_nearest_unvisited(int n, const double *distance, const uint8_t *visited)
{
    int best = -1;
    for (int i = 0; i < n; i++)
        if (!(visited[i] & 1) && (best < 0 || distance[i] < distance[best]))
            best = i;
    return best;
}

// `least` has no value until `is_first` is cleared.
// CHECK-LABEL: kernel_least_positive ran vector
// CHECK-NEXT: vector: {{.*}}steady value
APART double kernel_least_positive(int n, const double *a)
{
    double least;
    int is_first = 1;
    for (int i = 0; i < n; i++)
        if (a[i] > 0 && (is_first || a[i] < least))
            least = a[i], is_first = 0;
    return is_first ? -1 : least;
}

// CHECK-LABEL: kernel_drawdown ran vector
// CHECK-NEXT: vector: {{.*}}steady value
APART double kernel_drawdown(int n, const double *price, double *peaks)
{
    double peak = -INFINITY, worst = 0;
    for (int i = 0; i < n; i++) {
        if (price[i] > peak)
            peak = price[i];
        peaks[i] = peak;
        if (peak - price[i] > worst)
            worst = peak - price[i];
    }
    return worst;
}

// CHECK-LABEL: kernel_two_best ran vector
// CHECK-NEXT: vector: {{.*}}steady value
APART void kernel_two_best(int n, const double *a)
{
    double best = -INFINITY, second = -INFINITY;
    for (int i = 0; i < n; i++)
        if (a[i] > best)
            second = best, best = a[i];
        else if (a[i] > second)
            second = a[i];
    mix_fp(best), mix_fp(second);
}

// CHECK-LABEL: kernel_tie_break ran vector
// CHECK-NEXT: vector: {{.*}}steady value
APART int kernel_tie_break(int n, const int32_t *score, const double *time)
{
    int best = 0;
    for (int i = 1; i < n; i++)
        if (score[i] > score[best] || (score[i] == score[best] && time[i] < time[best]))
            best = i;
    return best;
}

// The lanes after the change would divide by zero.
// CHECK-LABEL: kernel_divides_until_zero ran vector
// CHECK-NEXT: vector: {{.*}}steady value
APART int kernel_divides_until_zero(int n, const int32_t *a)
{
    int at = -1;
    for (int i = 0; i < n; i++)
        if (at < 0 && 1000 % a[i] == 0)
            at = i;
    return at;
}

// The exit is seen only by lanes that know the latest record.
// CHECK-LABEL: kernel_until_fall ran vector
// CHECK-NEXT: vector: {{.*}}early exit{{.*}}steady value
APART int kernel_until_fall(int n, const int32_t *a)
{
    int peak = -1000;
    for (int i = 0; i < n; i++) {
        if (peak - a[i] > 1990)
            return i;
        if (a[i] > peak)
            peak = a[i];
    }
    return -1;
}

// CHECK-LABEL: kernel_nearest_point ran vector
// CHECK-NEXT: vector: {{.*}}outer-loop vectorization{{.*}}steady value
APART int kernel_nearest_point(int n, const double *points, const double *to)
{
    int best = -1;
    double least = 0;
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = 0; k < 3; k++)
            sum += fabs(points[i * 3 + k] - to[k]);
        if (best < 0 || sum < least)
            best = i, least = sum;
    }
    return best;
}

// CHECK-LABEL: kernel_ring ran vector
// CHECK-NEXT: vector: {{.*}}wrap-around counter
APART int kernel_ring(int n, double *restrict out, const double *wave, int period, int phase)
{
    for (int i = 0; i < n; i++) {
        out[i] *= wave[phase];
        if (++phase == period)
            phase = 0;
    }
    return phase;
}

// CHECK-LABEL: kernel_ring_by_remainder ran vector
// CHECK-NEXT: vector: {{.*}}wrap-around counter
APART int kernel_ring_by_remainder(int n, double *ring, const double *in, int size, int head)
{
    for (int i = 0; i < n; i++) {
        ring[head] = in[i];
        head = (head + 1) % size;
    }
    return head;
}

// This one changes with every word.
// CHECK-LABEL: kernel_words
// CHECK-NOT: steady value
APART int kernel_words(int n, const uint8_t *text)
{
    int words = 0, is_inside = 0;
    for (int i = 0; i < n; i++)
        if (text[i] < 50)
            is_inside = 0;
        else if (!is_inside)
            is_inside = 1, words++;
    return words;
}

int main(void)
{
    FOR_SIZES(n) {
        int32_t *k = new_i32(n, -1000, 1000);
        uint8_t *bytes = new_u8(n);
        for (int shape = 0; shape < 3; shape++) {
            double *a = exact_block(n * sizeof *a);
            // Rising values change in every lane, and are left to scalar code.
            for (int i = 0; i < n; i++)
                a[i] = shape == 0 ? rnd_f64() : shape == 1 ? rnd_special(0x1p-1060) : i;
            mix_int(kernel_nearest_unvisited(n, a, bytes));
            mix_fp(kernel_least_positive(n, a));
            mix_fp(kernel_drawdown(n, a, new_f64(n)));
            kernel_two_best(n, a);
            mix_int(kernel_tie_break(n, k, a));
            mix_int(kernel_nearest_point(n / 3, a, new_f64(3)));
            int period = shape == 0 ? 150 : shape == 1 ? 40 : 2;
            mix_int(kernel_ring(n, new_f64(n), new_f64(period), period, 1));
            mix_int(kernel_ring_by_remainder(n, new_f64(period), a, period, 1));
            free(a);
        }
        mix_int(kernel_first_match(n, k, k[n / 2]));
        mix_int(kernel_until_fall(n, k));
        mix_int(kernel_words(n, bytes));

        double *few = exact_block((n + 1) * sizeof *few);
        for (int i = 0; i <= n; i++)
            few[i] = n - i, k[i] = 7;
        mix_int(kernel_all_positive(n + 100, few));
        k[n] = 5, k[n + 1] = 0;
        mix_int(kernel_divides_until_zero(n + 2, k));
        free(few);
        report("n", n);
    }
}
