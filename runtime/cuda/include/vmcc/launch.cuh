// The host side of a generated .cu: the shape of a grid, and the copies around
// a launch. A thin C++ face on runtime.h.

#ifndef VMCC_LAUNCH_CUH
#define VMCC_LAUNCH_CUH

#include "runtime.h"

namespace vmcc {

constexpr unsigned WarpSize = 32;
constexpr unsigned MaxBlockSize = 256;
/// Enough blocks to fill any GPU, for kernels in which a block has work of its
/// own to do at the end.
constexpr unsigned FewBlocks = 1024;

/// The emulator has one multiprocessor, which small grids fill already.
#ifdef __CUDACC__
constexpr bool IsEmulated = false;
#else
constexpr bool IsEmulated = true;
#endif

/// A grid for X * Y * Z iterations. Kernels stride over it, so it is right
/// whatever its size. A block is always whole warps.
struct Shape {
  explicit Shape(long X, long Y = 1, long Z = 1)
      : Threads(double(X) * double(Y) * double(Z)) {
    // Small blocks spread a small loop over more multiprocessors.
    unsigned Size = Threads < 128 * MaxBlockSize ? 2 * WarpSize : MaxBlockSize;
    Block.x = cover(X, 2 * WarpSize);
    Block.y = cover(Y, Size / Block.x);
    unsigned Rest = Size / (Block.x * Block.y);
    Block.z = cover(Z, Rest < MaxBlockDepth ? Rest : MaxBlockDepth);
    Block.x = Size / (Block.y * Block.z);
    Grid = dim3(count(X, Block.x, MaxGridWidth), count(Y, Block.y, MaxGridSide),
                count(Z, Block.z, MaxGridSide));
  }

  /// The same with at most FewBlocks blocks.
  Shape withFewBlocks() const {
    Shape Few = *this;
    Few.Grid.x = count(Grid.x, 1, FewBlocks);
    Few.Grid.y = count(Grid.y, 1, FewBlocks / Few.Grid.x);
    Few.Grid.z = count(Grid.z, 1, FewBlocks / (Few.Grid.x * Few.Grid.y));
    return Few;
  }

  /// For two dimensions, when some accesses are adjacent along each: square
  /// blocks.
  Shape withSquareBlocks(long X, long Y) const {
    constexpr unsigned Side = 16;
    Shape Square = *this;
    if (X < Side || Y < Side)
      return Square;
    Square.Block = dim3(Side, Side);
    Square.Grid =
        dim3(count(X, Side, MaxGridWidth), count(Y, Side, MaxGridSide));
    return Square;
  }

  /// With fewer threads along \p Dimension, if enough remain to fill the GPU.
  Shape withPointsPerThread(char Dimension, unsigned Points) const {
    constexpr double Enough = (IsEmulated ? 1 : FewBlocks / 2) * MaxBlockSize;
    Shape Fewer = *this;
    if (Threads < Enough * Points)
      return Fewer;
    if (Dimension == 'x') {
      Fewer.Block = dim3(MaxBlockSize);
      Fewer.Grid.x = count(long(Threads), MaxBlockSize * Points, MaxGridWidth);
    } else {
      unsigned &Blocks = Dimension == 'y' ? Fewer.Grid.y : Fewer.Grid.z;
      Blocks = count(Blocks, Points, MaxGridSide);
    }
    return Fewer;
  }

  dim3 Grid, Block;
  double Threads;

private:
  // CUDA allows a wider grid, but this keeps its thread numbers in an int.
  static constexpr unsigned MaxGridWidth = (1u << 31) / MaxBlockSize - 1;
  static constexpr unsigned MaxGridSide = 65535, MaxBlockDepth = 64;

  /// The least power of two that is at least \p N, but at most \p Limit.
  static unsigned cover(long N, unsigned Limit) {
    unsigned Size = 1;
    while (Size < N && Size < Limit)
      Size *= 2;
    return Size;
  }

  static unsigned count(long N, unsigned PerBlock, unsigned Limit) {
    long Blocks = N < 1 ? 1 : (N - 1) / PerBlock + 1;
    return Blocks < Limit ? unsigned(Blocks) : Limit;
  }
};

/// Converts to the device's pointer once Launch::begin has succeeded.
template <typename T> struct DevicePointer {
  const VmccArray *Array;
  operator T *() const { return static_cast<T *>(Array->Device); }
  /// The bytes around the pointer that the kernels may touch.
  VmccRange range() const { return Array->Range; }
};

/// Two bits for each element of an array, to find one that an iteration writes
/// and another touches.
struct Claims {
  unsigned *Words;
  const char *First;
  long ElementSize;

  /// For an element that no other access may touch.
  __device__ void claim(const void *Element) const {
    mark(Element, Written, Written | Read);
  }
  /// For one that others may read too.
  __device__ void share(const void *Element) const {
    mark(Element, Read, Written);
  }

private:
  enum : unsigned { Written = 1, Read = 2 };

  __device__ void mark(const void *Element, unsigned Use,
                       unsigned Excluded) const {
    long Index = (static_cast<const char *>(Element) - First) / ElementSize;
    unsigned Shift = Index % 16 * 2;
    if (atomicOr(&Words[1 + Index / 16], Use << Shift) >> Shift & Excluded)
      atomicOr(&Words[0], 1u);
  }
};

/// Converts to Claims once Launch::begin has succeeded.
struct DeviceClaims {
  const VmccArray *Array;
  operator Claims() const {
    const auto *Of = static_cast<const VmccArray *>(Array->Base);
    return {static_cast<unsigned *>(Array->Device),
            static_cast<const char *>(Of->Device) + Of->Range.Begin,
            Array->Stride};
  }
};

/// What each block of a kernel has reduced its iterations to.
template <typename Totals> class Partials {
public:
  explicit Partials(const Shape &S) : Count(S.Grid.x * S.Grid.y * S.Grid.z) {}

  /// Merges them in a fixed order, after Launch::end.
  Totals merge(Totals Initial) const {
    for (unsigned I = 0; I < Count; ++I)
      Initial.merge(Values[I]);
    return Initial;
  }

  Totals Values[FewBlocks];
  unsigned Count;
};

/// The copies for one run of a loop, whose kernels take \p Capacity pointers.
/// A copy in is skipped if the device has the bytes already, and a copy out is
/// put off until the host needs them.
template <unsigned Capacity> class Launch {
public:
  explicit Launch(VmccLoop &Loop) : Loop(Loop) {}

  template <typename T>
  DevicePointer<T> copyIn(T *Base, VmccRange Range, uint32_t Flags = 0) {
    return add(Base, Range, Flags | VMCC_ARRAY_IN);
  }
  template <typename T>
  DevicePointer<T> copyOut(T *Base, VmccRange Range, uint32_t Flags = 0) {
    return add(Base, Range, Flags | VMCC_ARRAY_OUT);
  }
  template <typename T>
  DevicePointer<T> copyInOut(T *Base, VmccRange Range, uint32_t Flags = 0) {
    return add(Base, Range, Flags | VMCC_ARRAY_IN | VMCC_ARRAY_OUT);
  }

  /// For the rows behind the pointers that lie \p Stride bytes apart in
  /// \p Slots.
  template <typename T>
  DevicePointer<T> copyRowsIn(T *Table, VmccRange Slots, int64_t Stride,
                              VmccRange Row, uint32_t Flags = 0) {
    return add(Table, Slots, Flags | VMCC_ARRAY_ROWS | VMCC_ARRAY_IN, Stride,
               Row);
  }
  template <typename T>
  DevicePointer<T> copyRowsInOut(T *Table, VmccRange Slots, int64_t Stride,
                                 VmccRange Row, uint32_t Flags = 0) {
    return copyRowsIn(Table, Slots, Stride, Row, Flags | VMCC_ARRAY_OUT);
  }

  /// Says that the rows of the table before are tables too, whose pointers lie
  /// \p Stride bytes apart.
  void followRows(int64_t Stride, VmccRange Row) {
    uint32_t &Outer = Arrays[Count - 1].Flags;
    add<void>(nullptr, {}, Outer, Stride, Row);
    Outer |= VMCC_ARRAY_TABLES;
  }

  template <typename Totals>
  DevicePointer<Totals> copyOut(Partials<Totals> &P, uint32_t Flags = 0) {
    return add(P.Values, {0, int64_t(P.Count * sizeof(Totals))},
               Flags | VMCC_ARRAY_RESULT);
  }

  template <typename T> DeviceClaims claims(DevicePointer<T> Of, int64_t Size) {
    return DeviceClaims{add(Of.Array, {}, VMCC_ARRAY_CLAIMS, Size).Array};
  }

  template <typename T> DevicePointer<T> scratch(long Count) {
    return add<T>(nullptr, {0, int64_t(Count * sizeof(T))}, VMCC_ARRAY_SCRATCH);
  }

  /// False if the loop is to run on the CPU this time.
  bool begin(double Work, double Threads) {
    return vmccBeginLaunch(&Loop, Arrays, Count, Work, Threads);
  }
  /// The same, if there will be \p Kernels launches in all.
  bool begin(double Work, double Threads, double Kernels) {
    return vmccBeginRepeated(&Loop, Arrays, Count, Work, Threads, Kernels);
  }
  /// False if an index repeats, and the loop must run on the CPU.
  bool confirm(DeviceClaims Checked) {
    return vmccConfirmLaunch(Checked.Array);
  }
  /// False if a thread has set \p GaveUp. The launch is then taken back, and
  /// the loop must run on the CPU.
  template <typename Totals>
  bool confirm(const Partials<Totals> &P, bool Totals::*GaveUp) {
    if (!vmccFetchResults())
      return false;
    for (unsigned I = 0; I < P.Count; ++I)
      if (P.Values[I].*GaveUp) {
        vmccTakeBackLaunch();
        return false;
      }
    return true;
  }
  /// False if the kernels failed, and the loop must run on the CPU after all.
  bool end() { return vmccEndLaunch(); }

private:
  template <typename T>
  DevicePointer<T> add(T *Base, VmccRange Range, uint32_t Flags,
                       int64_t Stride = 0, VmccRange Row = {}) {
    Arrays[Count] = {Base, Range, Flags, Stride, Row, nullptr};
    return {&Arrays[Count++]};
  }

  VmccLoop &Loop;
  VmccArray Arrays[Capacity];
  unsigned Count = 0;
};

} // namespace vmcc

#endif
