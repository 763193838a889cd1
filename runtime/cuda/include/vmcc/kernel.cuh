// What a generated .cu includes: helpers for its kernels, and for its launches.
// Compiles with nvcc, and with a C++ compiler for the emulator.

#ifndef VMCC_KERNEL_CUH
#define VMCC_KERNEL_CUH

#include "block.cuh"
#include "contraction.cuh"
#include "copies.cuh"
#include "packs.cuh"
#include "points.cuh"
#include "product.cuh"
#include "relay.cuh"
#include "scan.cuh"
#include "teams.cuh"
#include "tile.cuh"
#include "transposition.cuh"

#include <math.h>

namespace vmcc {

//===-- Values ------------------------------------------------------------===//

template <typename T> __device__ inline int compare(T A, T B) {
  return (A > B) - (A < B);
}
template <typename T> __device__ inline T power(T Base, int Exponent) {
  return T(pow(double(Base), double(Exponent)));
}
/// The most negative value stays as it is.
template <typename T> __device__ inline T abs(T A) {
  return A < 0 ? T(0 - (unsigned long)A) : A;
}

/// \p Value, at no cost. This keeps nvcc from turning `x < 0 ? x : 0` into
/// `min(x, 0)`, which is -0 if x is.
template <typename T> __device__ inline T opaque(T Value) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == sizeof(float))
    asm("" : "+f"(Value));
  else
    asm("" : "+d"(Value));
#endif
  return Value;
}

/// Whether \p Value is of one of the classes in \p Mask, whose bits stand for:
/// signalling NaN, quiet NaN, then infinite, normal, subnormal and zero if
/// negative, and the same in reverse if positive.
template <typename T> __device__ inline bool isOfClass(T Value, int Mask) {
  if (Value != Value)
    return Mask & 3;
  double Size = fabs(double(Value));
  double Smallest = sizeof(T) == 4 ? 0x1p-126 : 0x1p-1022;
  int Rank = (Size > 0) + (Size >= Smallest) + (Size == INFINITY);
  return Mask >> (copysign(1.0, double(Value)) < 0 ? 5 - Rank : 6 + Rank) & 1;
}

// The rest take unsigned types.
template <typename T> __device__ inline T addSaturating(T A, T B) {
  return T(A + B) < A ? T(-1) : T(A + B);
}
template <typename T> __device__ inline T subtractSaturating(T A, T B) {
  return A < B ? 0 : T(A - B);
}
/// The upper half of High:Low shifted left; with High == Low, a rotation.
template <typename T> __device__ inline T shiftPairLeft(T High, T Low, T By) {
  By %= 8 * sizeof(T);
  return By ? T(High << By | Low >> (8 * sizeof(T) - By)) : High;
}
template <typename T> __device__ inline T shiftPairRight(T High, T Low, T By) {
  By %= 8 * sizeof(T);
  return By ? T(Low >> By | High << (8 * sizeof(T) - By)) : Low;
}
template <typename T> __device__ inline T countOnes(T A) { return __popcll(A); }
template <typename T> __device__ inline T countLeadingZeros(T A) {
  return __clzll(A) - (64 - 8 * sizeof(T));
}
template <typename T> __device__ inline T countTrailingZeros(T A) {
  return A ? __ffsll(A) - 1 : 8 * sizeof(T);
}
template <typename T> __device__ inline T swapBytes(T A) {
  T Result = 0;
  for (unsigned I = 0; I < sizeof(T); ++I)
    Result = T(Result << 8 | (A >> 8 * I & 0xff));
  return Result;
}

//===-- Histograms --------------------------------------------------------===//

__device__ inline void addAtomically(float *Bin, float V) { atomicAdd(Bin, V); }
__device__ inline void addAtomically(double *Bin, double V) {
  atomicAdd(Bin, V);
}
__device__ inline void addAtomically(int *Bin, int V) { atomicAdd(Bin, V); }
__device__ inline void addAtomically(unsigned *Bin, unsigned V) {
  atomicAdd(Bin, V);
}
__device__ inline void addAtomically(unsigned long *Bin, unsigned long V) {
  atomicAdd((unsigned long long *)Bin, (unsigned long long)V);
}
__device__ inline void addAtomically(long *Bin, long V) {
  addAtomically((unsigned long *)Bin, (unsigned long)V);
}

/// Bins that any thread may add to. Atomics on one address take turns, so if
/// the bins are few, each block adds to copies in shared memory, one for each
/// lane if there is room, and adds those to the real bins at the end. Every
/// thread must construct it and call flush. \p ID tells a kernel's histograms
/// apart.
template <typename T, unsigned ID> class Histogram {
public:
  __device__ Histogram(const void *Base, VmccRange Bytes)
      : Bins((T *)((const char *)Base + Bytes.Begin)) {
    long Size = (Bytes.End - Bytes.Begin) / long(sizeof(T));
    if (Size <= 0 || Size > Room || (unsigned long)Bins % sizeof(T))
      return;
    Count = Size;
    for (Copies = WarpSize; Count * Copies > Room;)
      Copies /= 2;
    for (unsigned I = threadInBlock(); I < Count * Copies; I += blockSize())
      shared()[I] = 0;
    __syncthreads();
  }

  __device__ void add(T *Bin, T Value) {
    if (Count)
      addAtomically(
          &shared()[(Bin - Bins) * Copies + (threadInBlock() & (Copies - 1))],
          Value);
    else
      addAtomically(Bin, Value);
  }

  __device__ void flush() {
    __syncthreads();
    for (unsigned I = threadInBlock(); I < Count; I += blockSize()) {
      T Sum = 0;
      for (unsigned Copy = 0; Copy < Copies; ++Copy)
        Sum = plus(Sum, shared()[I * Copies + Copy]);
      // The range may also hold things that are not bins.
      if (Sum != 0)
        addAtomically(&Bins[I], Sum);
    }
  }

private:
  static constexpr unsigned Room = 8192 / sizeof(T);

  __device__ static T *shared() {
    __shared__ T Storage[Room];
    return Storage;
  }
  /// Integers wrap around, as they do in the atomics.
  __device__ static T plus(T A, T B) {
    return T(0.5) != 0 ? A + B : T((unsigned long)A + (unsigned long)B);
  }

  T *Bins;
  unsigned Count = 0, Copies = 0;
};

} // namespace vmcc

#endif
