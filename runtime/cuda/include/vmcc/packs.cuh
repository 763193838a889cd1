// Groups of adjacent points, for which a thread loads and stores 16 bytes at a
// time. The points then run on registers.
//
// Each row's groups begin where the first stream is aligned. Another stream
// that is not aligned there moves element by element. The points at the ends of
// a row run one by one, on memory.

#ifndef VMCC_PACKS_CUH
#define VMCC_PACKS_CUH

#include "block.cuh"

namespace vmcc {

constexpr int PackBytes = 16;

__host__ __device__ constexpr int findCommonDivisor(int A, int B) {
  return B ? findCommonDivisor(B, A % B) : A;
}

struct Point {
  __device__ Point plus(long Across) const { return {X + Across, Y, Z}; }
  __device__ bool isWithin(Point Size) const {
    return X < Size.X && Y < Size.Y && Z < Size.Z;
  }

  long X = 0, Y = 0, Z = 0;
};

/// Calls \p Do with the first \p Axes coordinates of \p At, and then \p More.
template <int Axes, typename Function, typename... Arguments>
__device__ inline void callAt(Function Do, Point At, Arguments &&...More) {
  if constexpr (Axes == 1)
    Do(At.X, More...);
  else if constexpr (Axes == 2)
    Do(At.X, At.Y, More...);
  else
    Do(At.X, At.Y, At.Z, More...);
}

/// A grid for \p X by \p Y by \p Z points in groups of \p Points. A thread
/// takes \p Groups of those along \p Dimension.
template <int Points, char Dimension, int Groups> struct Packs : Shape {
  explicit Packs(long X, long Y = 1, long Z = 1)
      : Shape(X, Y, Z), Size{max(X, 0L), max(Y, 0L), max(Z, 0L)},
        Pays(X >= MinAcross * Points && Y > 0 &&
             Threads >= Enough * Points * Groups) {
    Point Busy = Size;
    if (Pays) {
      // A row may begin up to two groups early.
      Busy.X = divideUp(X, Points) + 2;
      if (Dimension == 'x')
        Busy.X = divideUp(Busy.X, WarpSize * Groups) * WarpSize;
      else if (Dimension == 'y')
        Busy.Y = divideUp(Busy.Y, Groups);
      else
        Busy.Z = divideUp(Busy.Z, Groups);
    }
    Shape Fewer(Busy.X, Busy.Y, Busy.Z);
    Grid = Fewer.Grid;
    Block = Fewer.Block;
    Blocks = {divideUp(max(Busy.X, 1L), Block.x),
              divideUp(max(Busy.Y, 1L), Block.y),
              divideUp(max(Busy.Z, 1L), Block.z)};
    if (Blocks.X > Grid.x || Blocks.Y > Grid.y || Blocks.Z > Grid.z)
      *this = withFewBlocks();
  }

  Packs withFewBlocks() const {
    Packs Few = *this;
    Few.TakesTurns = true;
    Few.Grid = dim3(min(Blocks.X * Blocks.Y * Blocks.Z, FewTakingTurns));
    return Few;
  }

  /// In points, and in the blocks that would cover them.
  Point Size, Blocks;
  /// If not, a thread takes one point.
  bool Pays;
  /// Whether the grid is a line of fewer blocks, which stand in for those.
  bool TakesTurns = false;

private:
  /// A prime, so that the slow ends of the rows fall to all blocks alike.
  static constexpr long FewTakingTurns = IsEmulated ? 3 : 1021;
  static_assert(FewTakingTurns <= FewBlocks);
  /// In groups: a row that most of a warp can share, and a grid that fills the
  /// GPU.
  static constexpr long MinAcross = IsEmulated ? 2 : 24;
  static constexpr double Enough =
      IsEmulated ? 8 : FewBlocks / 2 * MaxBlockSize;
};

enum StreamUse {
  Read,
  /// Every point sets all of its own elements, without looking at them.
  Write,
  Update,
  /// A point may leave them as they are.
  MayUpdate,
};

/// The accesses to an array that move by \p Step elements from one point to the
/// next. A point may also read \p Before elements before its own, and \p After
/// after them. One that \p IsLazy is loaded only if a point wants it.
template <typename T, StreamUse Use, bool IsLazy = false, int Step = 1,
          int Before = 0, int After = 0>
struct Stream {
  /// \p Locate(point..., address) finds a point's own elements. \p Range is
  /// what the device has of the array at \p Base.
  template <typename LocatePoint> struct Located {
    using Kind = Stream;
    const char *Base;
    VmccRange Range;
    LocatePoint Locate;
  };
  template <typename LocatePoint>
  __device__ static Located<LocatePoint> at(const void *Base, VmccRange Range,
                                            LocatePoint Locate) {
    return {(const char *)Base, Range, Locate};
  }

  template <int Points> class Window;
  static constexpr int Stride = Step * sizeof(T);
};

/// What one instruction moves.
template <int Bytes> struct alignas(Bytes) Pack {
  __device__ void assign(const Pack &Other) {
#ifdef __CUDACC__
    *this = Other;
#else
    // So the emulator sees one access, and checks its alignment.
    using Whole [[gnu::may_alias, gnu::vector_size(Bytes)]] = char;
    *(Whole *)this = *(const Whole *)&Other;
#endif
  }
  __device__ bool differsFrom(const Pack &Other) const {
    bool Differs = false;
    VMCC_UNROLL
    for (int I = 0; I < Count; ++I)
      Differs |= Word[I] != Other.Word[I];
    return Differs;
  }

  static constexpr int Count = Bytes < 4 ? Bytes : Bytes / 4;
  typename Choose<(Bytes < 4), unsigned char, unsigned>::Type Word[Count];
};

/// The registers that hold a stream for one group.
template <typename T, StreamUse Use, bool IsLazy, int Step, int Before,
          int After>
template <int Points>
class Stream<T, Use, IsLazy, Step, Before, After>::Window {
  static constexpr int Count = Points * Step;
  static constexpr int Unit = findCommonDivisor(PackBytes, Points *Stride);
  static constexpr int Units = Points * Stride / Unit;
  static constexpr int Grain = findCommonDivisor(2 * Unit, Stride);

public:
  /// How many points before that at \p Address the stream is aligned. It is so
  /// to two packs, which saves a warp from sharing a sector with the next.
  __device__ static int countEarlier(const char *Address) {
    // Modulo 32, the seventh power of an odd number is its inverse.
    constexpr unsigned Odd = Stride / Grain, Cube = Odd * Odd * Odd;
    return unsigned((unsigned long)Address) / Grain * (Cube * Cube * Odd) %
           (2 * Unit / Grain);
  }

  /// False if the group cannot have the elements at \p Address.
  __device__ bool open(const char *Base, VmccRange Range, const char *Address) {
    long Size = sizeof(T), Offset = Address - Base;
    Memory = (T *)Address;
    // Beyond 4 GiB, a subscript could wrap around within the group.
    return Range.End - Range.Begin < UINT32_MAX - 1024 &&
           Offset - Before * Size >= Range.Begin &&
           Offset + (Count + After) * Size <= Range.End;
  }

  /// Only starts the loads, so that those of all streams overlap.
  template <bool OfLazy> __device__ void load() {
    if (Use == Write || IsLazy != OfLazy)
      return;
    if (isAligned()) {
      VMCC_UNROLL
      for (int I = 0; I < Units; ++I)
        Loaded[I].assign(((const Pack<Unit> *)Memory)[I]);
    } else {
      T Each[Count];
      VMCC_UNROLL
      for (int I = 0; I < Count; ++I)
        Each[I] = Memory[I];
      __builtin_memcpy(Loaded, Each, sizeof Each);
    }
    VMCC_UNROLL
    for (int I = -Before; I < Count + After; ++I)
      if (I < 0 || I >= Count)
        Values[Before + I] = Memory[I];
  }
  template <bool OfLazy> __device__ void unpack() {
    if (IsLazy == OfLazy)
      __builtin_memcpy(of(0), Loaded, sizeof Loaded);
  }

  __device__ T *of(int Point) { return Values + Before + Point * Step; }

  __device__ void store() {
    if (Use == Read)
      return;
    Pack<Unit> Made[Units];
    __builtin_memcpy(Made, of(0), sizeof Made);
    constexpr int InUnit = Count / Units;
    VMCC_UNROLL
    for (int I = 0; I < Units; ++I) {
      if (Use == MayUpdate && !Made[I].differsFrom(Loaded[I]))
        continue;
      if (isAligned()) {
        ((Pack<Unit> *)Memory)[I].assign(Made[I]);
        continue;
      }
      VMCC_UNROLL
      for (int Each = I * InUnit; Each < (I + 1) * InUnit; ++Each)
        Memory[Each] = of(0)[Each];
    }
  }

private:
  __device__ bool isAligned() const {
    return (unsigned long)Memory % Unit == 0;
  }

  T *Memory;
  Pack<Unit> Loaded[Units] = {};
  T Values[Before + Count + After] = {};
};

/// A stream, with its registers for \p Groups groups.
template <typename Located, int Points, int Groups> struct Windows : Located {
  using Window = typename Located::Kind::template Window<Points>;

  template <int Axes> __device__ const char *locate(Point At) const {
    const void *Address = nullptr;
    callAt<Axes>(this->Locate, At, Address);
    return (const char *)Address;
  }
  /// The first point of the group with the number \p At.X in its row.
  template <int Axes> __device__ Point findFirst(Point At) const {
    const char *Row = locate<Axes>({0, At.Y, At.Z});
    return {At.X * Points - Window::countEarlier(Row), At.Y, At.Z};
  }
  template <int Axes> __device__ bool open(int Group, Point First) {
    return Of[Group].open(this->Base, this->Range, locate<Axes>(First));
  }

  Window Of[Groups];
};

/// Stands for the probe of a kernel that has no lazy stream.
struct NoProbe {
  template <typename... Any> __device__ void operator()(Any...) const {}
};

/// Runs the groups of the thread at \p Thread.
template <int Axes, int Points, char Dimension, int Groups, typename RunAlone,
          typename ProbePoint, typename RunPoint, typename Lead,
          typename... Others>
__device__ inline void runGroups(const Packs<Points, Dimension, Groups> &Grid,
                                 Point Thread, RunAlone Alone, ProbePoint Probe,
                                 RunPoint Run, Lead First, Others... Rest) {
  auto FindStart = [&](int Group) {
    Point At = Thread;
    if (Dimension == 'x')
      At.X = ((At.X / WarpSize) * Groups + Group) * WarpSize + At.X % WarpSize;
    else if (Dimension == 'y')
      At.Y = At.Y * Groups + Group;
    else
      At.Z = At.Z * Groups + Group;
    return At.Y < Grid.Size.Y && At.Z < Grid.Size.Z
               ? First.template findFirst<Axes>(At)
               : Point{Grid.Size.X};
  };
  auto ForWindows = [&](auto Do) {
    VMCC_UNROLL
    for (int Group = 0; Group < Groups; ++Group)
      Do(First.Of[Group]), (Do(Rest.Of[Group]), ...);
  };
  Point Starts[Groups];
  auto ForPoints = [&](auto Do, auto &...More) {
    VMCC_UNROLL
    for (int Each = 0; Each < Groups * Points; ++Each) {
      int Group = Each / Points, Own = Each % Points;
      callAt<Axes>(Do, Starts[Group].plus(Own), First.Of[Group].of(Own),
                   Rest.Of[Group].of(Own)..., More...);
    }
  };

  bool AreWhole = true;
  VMCC_UNROLL
  for (int Group = 0; Group < Groups; ++Group) {
    Point At = Starts[Group] = FindStart(Group);
    AreWhole = AreWhole && At.X >= 0 && At.X + Points <= Grid.Size.X &&
               (First.template open<Axes>(Group, At) & ... &
                Rest.template open<Axes>(Group, At));
  }
  if (!AreWhole) {
#pragma unroll 1
    for (int Group = 0; Group < Groups; ++Group) {
      Point At = FindStart(Group);
      long End = min(At.X + Points, Grid.Size.X);
#pragma unroll 1
      for (At.X = max(At.X, 0L); At.X < End; ++At.X)
        callAt<Axes>(Alone, At);
    }
    return;
  }

  ForWindows([](auto &Window) { Window.template load<false>(); });
  ForWindows([](auto &Window) { Window.template unpack<false>(); });
  bool IsWanted = false;
  ForPoints(Probe, IsWanted);
  if (IsWanted)
    ForWindows([](auto &Window) { Window.template load<true>(); });
  ForWindows([](auto &Window) { Window.template unpack<true>(); });
  ForPoints(Run);
  ForWindows([](auto &Window) { Window.store(); });
}

/// Runs this thread's share of a grid with \p Axes dimensions, given:
///
///   Alone(point...)                       a point's work, on memory
///   Probe(point..., pointers..., wanted)  whether it touches a lazy stream
///   Run(point..., pointers...)            its work, on registers
///
/// There is a pointer to the point's own elements for each of \p Streams.
template <int Axes, int Points, char Dimension, int Groups, typename RunAlone,
          typename ProbePoint, typename RunPoint, typename... Located>
__device__ inline void forPacks(const Packs<Points, Dimension, Groups> &Grid,
                                RunAlone Alone, ProbePoint Probe, RunPoint Run,
                                Located... Streams) {
  long Turn = blockIdx.x;
  do {
    Point Block{blockIdx.x, blockIdx.y, blockIdx.z};
    if (Grid.TakesTurns) {
      if (Turn >= Grid.Blocks.X * Grid.Blocks.Y * Grid.Blocks.Z)
        return;
      long Row = Axes < 2 ? 0 : Turn / Grid.Blocks.X;
      long Layer = Axes < 3 ? 0 : Row / Grid.Blocks.Y;
      Block = {Turn - Row * Grid.Blocks.X, Row - Layer * Grid.Blocks.Y, Layer};
      Turn += gridDim.x;
    }
    Point Thread{Block.X * blockDim.x + threadIdx.x,
                 Axes < 2 ? 0 : Block.Y * blockDim.y + threadIdx.y,
                 Axes < 3 ? 0 : Block.Z * blockDim.z + threadIdx.z};
    if (Grid.Pays)
      runGroups<Axes>(Grid, Thread, Alone, Probe, Run,
                      Windows<Located, Points, Groups>{Streams}...);
    else if (Thread.isWithin(Grid.Size))
      callAt<Axes>(Alone, Thread);
  } while (Grid.TakesTurns);
}

} // namespace vmcc

#endif
