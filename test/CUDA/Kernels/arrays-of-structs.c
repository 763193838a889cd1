// Structs that are copied, passed by value, or hold the loop's pointers.
//
// RUN: %same_as_host
// RUN: FileCheck %s < %t.json
#include "check.h"

#define APART __attribute__((noinline))

typedef struct {
  uint8_t red, green, blue;
} Pixel;

static Pixel tint(Pixel p) { return (Pixel){p.blue, p.red / 2, p.green + 9}; }

// CHECK: "tint_all", {{.*}} "launches": 1,
APART void tint_all(int n, Pixel *image) {
  for (int i = 0; i < n; i++)
    image[i] = tint(image[i]);
}

typedef struct {
  int inputs, outputs;
  double *weights, *y;
} Layer;

// CHECK: "forward", {{.*}} "launches": 1,
APART void forward(int layers, const Layer *l, int samples, const double *x) {
  for (int k = 0; k < layers; k++)
    for (int s = 0; s < samples; s++)
      for (int o = 0; o < l[k].outputs; o++) {
        double sum = 0;
        for (int i = 0; i < l[k].inputs; i++)
          sum += l[k].weights[o * l[k].inputs + i] * x[s * l[k].inputs + i];
        l[k].y[s * l[k].outputs + o] = sum;
      }
}

typedef struct {
  double x, y;
} Vector;
typedef struct {
  Vector place, force;
} Atom;
static Atom *atoms;
long close_pairs;

// Clearing a force cannot reach the count, although a memset has no type.
// CHECK: "push", {{.*}} "launches": 1,
APART void push(int n) {
  for (int i = 0; i < n; i++) {
    atoms[i].force = (Vector){0, 0};
    for (int j = 0; j < n; j++) {
      double gap = atoms[i].place.x - atoms[j].place.x;
      atoms[i].force.x += gap;
      close_pairs += gap * gap < 9;
    }
  }
}

int main(void) {
  int n = rnd_in(40, 40);
  uint8_t *image = random_u8(3 * n);
  tint_all(n, (Pixel *)image);
  mix_u8(image, 3 * n);

  Layer layers[2];
  for (int k = 0; k < 2; k++) {
    layers[k] = (Layer){n, n - k, random_f64(n * n)};
    layers[k].y = random_f64(n * n);
  }
  double *x = random_f64(n * n);
  forward(rnd_in(2, 2), layers, n, x);
  mix_f64(layers[0].y, n * n);
  mix_f64(layers[1].y, n * n);

  atoms = (Atom *)random_f64(4 * n);
  push(n);
  mix_f64((double *)atoms, 4 * n);
  mix_int(close_pairs);
  report("structs");
}
