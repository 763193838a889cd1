// How the threads of a block work together: shared memory, shuffles, and the
// merging of totals.
//
// A type of totals has a method `merge`, which is associative and commutative.

#ifndef VMCC_BLOCK_CUH
#define VMCC_BLOCK_CUH

#ifndef __CUDACC__
#include "emulator.cuh"
#endif
#include "launch.cuh"

// For loops over arrays that must stay in registers. It would only slow the
// emulator's builds.
#ifdef __CUDACC__
#define VMCC_UNROLL _Pragma("unroll")
#else
#define VMCC_UNROLL
#endif

namespace vmcc {

constexpr unsigned WarpsInBlock = MaxBlockSize / WarpSize;
constexpr long MaxGridDepth = 65535;

template <bool IsFirst, typename First, typename Second> struct Choose {
  using Type = First;
};
template <typename First, typename Second> struct Choose<false, First, Second> {
  using Type = Second;
};

/// For the kernels of these headers, whose launches nobody rewrites for the
/// emulator.
template <typename... Parameters>
void launchKernel(void (*Kernel)(Parameters...), const Shape &Over,
                  Parameters... Arguments) {
#ifdef __CUDACC__
  Kernel<<<Over.Grid, Over.Block>>>(Arguments...);
#else
  emulator::launch(Kernel, Over.Grid, Over.Block)(Arguments...);
#endif
}

__device__ inline unsigned blockSize() {
  return blockDim.x * blockDim.y * blockDim.z;
}
__device__ inline unsigned threadInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline unsigned blockInGrid() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

template <typename To, typename From>
__host__ __device__ inline To bitCast(From Value) {
  static_assert(sizeof(To) == sizeof(From), "a bit cast keeps the size");
  To Result;
  __builtin_memcpy(&Result, &Value, sizeof Result);
  return Result;
}

// Accesses that the type of the array does not describe.
template <typename T> __device__ inline T load(const void *Address) {
  T Value;
  __builtin_memcpy(&Value, __builtin_assume_aligned(Address, sizeof(T)),
                   sizeof(T));
  return Value;
}
template <typename T> __device__ inline void store(void *Address, T Value) {
  __builtin_memcpy(__builtin_assume_aligned(Address, sizeof(T)), &Value,
                   sizeof(T));
}

template <typename T> __host__ __device__ inline T min(T A, T B) {
  return B < A ? B : A;
}
template <typename T> __host__ __device__ inline T max(T A, T B) {
  return A < B ? B : A;
}

__host__ __device__ inline long divideUp(long Count, long Size) {
  return (Count + Size - 1) / Size;
}

/// The iterations of an inner loop, from Begin up to but not including End.
struct Steps {
  __device__ bool contains(long Step) const {
    return Begin <= Step && Step < End;
  }

  long Begin = 0, End = 0;
};

/// Calls \p Do for each number below \p Count that \p Holds for. If that is all
/// of them, no branch parts the calls, so that their loads overlap.
template <int Count, typename Predicate, typename Function>
__device__ inline void forEachWhere(Predicate Holds, Function Do) {
  bool IsAll = true;
  VMCC_UNROLL
  for (int Index = 0; Index < Count; ++Index)
    IsAll &= Holds(Index);
  if (IsAll) {
    VMCC_UNROLL
    for (int Index = 0; Index < Count; ++Index)
      Do(Index);
    return;
  }
  VMCC_UNROLL
  for (int Index = 0; Index < Count; ++Index)
    if (Holds(Index))
      Do(Index);
}

/// A value as 32-bit words, which is what shuffles move.
template <typename T> struct Words {
  static constexpr unsigned Count = sizeof(T) / 4;
  static_assert(sizeof(T) % 4 == 0, "pad the type to whole words");
  unsigned Word[Count];
};

/// Copies a struct to or from device memory.
template <typename T> __device__ inline void copy(T *To, const T *From) {
#ifdef __CUDACC__
  *To = *From;
#else
  // The emulator would not see the accesses of an assignment.
  for (unsigned I = 0; I < Words<T>::Count; ++I)
    store((unsigned *)To + I, load<unsigned>((const unsigned *)From + I));
#endif
}

/// An array for shared memory, where no constructor may run.
template <typename T, unsigned Count> struct alignas(16) SharedArray {
  __device__ T get(unsigned Index) const {
    T Value;
    copy(&Value, (const T *)Bytes + Index);
    return Value;
  }
  __device__ void set(unsigned Index, T Value) {
    copy((T *)Bytes + Index, &Value);
  }

  char Bytes[Count * sizeof(T)];
};

/// The value of the lane \p Distance further on, or back if that is negative.
/// A lane with no such neighbour keeps its own. The whole warp must call it.
template <typename T> __device__ inline T shuffle(T Mine, int Distance) {
  auto Other = bitCast<Words<T>>(Mine);
  for (unsigned &Word : Other.Word)
    Word = Distance < 0 ? __shfl_up_sync(0xffffffff, Word, -Distance)
                        : __shfl_down_sync(0xffffffff, Word, Distance);
  return bitCast<T>(Other);
}

/// Merges the values of each \p Lanes lanes of a warp into the first of them.
template <typename Totals>
__device__ inline void reduceWarp(Totals &Mine, unsigned Lanes) {
  for (unsigned Distance = Lanes / 2; Distance; Distance /= 2)
    Mine.merge(shuffle(Mine, Distance));
}

/// Merges the totals of a block's threads, always in the same order, into its
/// first. Every thread must call it, and pass a barrier before the next call.
template <typename Totals> __device__ inline void reduceBlock(Totals &Mine) {
  __shared__ SharedArray<Totals, WarpsInBlock> OfWarp;
  unsigned Warp = threadInBlock() / WarpSize, Lane = threadInBlock() % WarpSize;
  unsigned Warps = blockSize() / WarpSize;

  reduceWarp(Mine, WarpSize);
  if (Lane == 0)
    OfWarp.set(Warp, Mine);
  __syncthreads();
  if (Warp != 0)
    return;
  Mine = OfWarp.get(Lane % Warps);
  reduceWarp(Mine, Warps);
}

/// The same, but every thread gets the result.
template <typename Totals> __device__ inline Totals reduceForAll(Totals Mine) {
  __shared__ SharedArray<Totals, 1> Result;
  reduceBlock(Mine);
  if (threadInBlock() == 0)
    Result.set(0, Mine);
  __syncthreads();
  return Result.get(0);
}

/// The same, into the block's element of \p Partials.
template <typename Totals>
__device__ inline void reduceBlock(Totals Mine, Totals *Partials) {
  reduceBlock(Mine);
  if (threadInBlock() == 0)
    copy(&Partials[blockInGrid()], &Mine);
}

} // namespace vmcc

#endif
