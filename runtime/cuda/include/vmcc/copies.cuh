// Copies of an array in scratch memory: one that keeps the old values while
// kernels overwrite them, or one for each iteration of a loop that reuses it.

#ifndef VMCC_COPIES_CUH
#define VMCC_COPIES_CUH

#include "block.cuh"

namespace vmcc {

template <unsigned Size> struct alignas(Size) Element {
  char Bytes[Size];
};

template <typename T>
static __global__ void copyElements(T *To, const T *From, long Count) {
  for (long I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x)
    To[I] = From[I];
}

template <typename T>
static __global__ void repeatElement(T *To, const T *From, long Count) {
  for (long I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x)
    To[I] = *From;
}

/// Copies, one after another, of the range of an array whose elements have
/// \p Size bytes. Converts to what stands for the array's pointer in the first.
template <typename T, unsigned Size> class Copies {
public:
  template <typename Launch, typename Of>
  Copies(Launch &Run, DevicePointer<Of> Original, long Count = 1)
      : Array(Original.Array), Begin(Original.range().Begin),
        Pitch(Original.range().End > Begin ? Original.range().End - Begin : 0),
        Last(Count - 1), Scratch(Run.template scratch<char>(Count * Pitch)) {}

  operator T *() const { return (T *)((char *)Scratch - Begin); }

  /// Once Launch::begin has succeeded: makes the last copy equal the array.
  void fillLast() const { copy(last(), original()); }
  /// The same for all copies of a scalar, which a kernel may load ahead of the
  /// step that first sets it.
  void fillAll() const {
    using E = Element<Size>;
    if (Array->Range.End > Array->Range.Begin)
      launchKernel(repeatElement<E>, Shape(Last + 1), (E *)(char *)Scratch,
                   (const E *)original(), Last + 1);
  }
  /// The reverse of fillLast.
  void keepLast() const { copy(original(), last()); }

private:
  char *original() const { return (char *)Array->Device; }
  char *last() const { return (char *)Scratch - Begin + Last * Pitch; }

  void copy(char *To, const char *From) const {
    // The runtime has clipped the range to the object by now.
    auto [First, End] = Array->Range;
    long Count = (End - First) / long(Size);
    using E = Element<Size>;
    launchKernel(copyElements<E>, Shape(Count), (E *)(To + First),
                 (const E *)(From + First), Count);
  }

  const VmccArray *Array;
  long Begin, Pitch, Last;
  DevicePointer<char> Scratch;
};

} // namespace vmcc

#endif
