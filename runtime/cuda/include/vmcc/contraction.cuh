// Contractions: grids whose points run an inner loop on operands that a whole
// column, or a whole row, has in common, as in a product of matrices.
//
// A block takes a tile of the grid, and goes through the inner loop in slabs of
// a few steps. Its threads fetch each operand of a slab once, into shared
// memory, and each keeps the sums of a rectangle of points in registers. Every
// point takes its own steps in their order, so the results have the same bits.

#ifndef VMCC_CONTRACTION_CUH
#define VMCC_CONTRACTION_CUH

#include "block.cuh"

namespace vmcc {

/// A block's threads stand in a square.
constexpr int ThreadsAcross = 16;

/// Chooses the tiles for \p X by \p Y by \p Z points. A thread has 4 by 4
/// points of a small tile, and \p Rows by \p Columns of a large one, if there
/// are such.
struct Tiles {
  Tiles(long X, long Y, long Z, int Rows = 0, int Columns = 0) {
    auto Cover = [&](int Down, int Across) {
      long Count = divideUp(X, Across * ThreadsAcross) *
                   divideUp(Y, Down * ThreadsAcross);
      Grid = dim3(min<long>(Count, INT32_MAX), 1, min<long>(Z, MaxGridDepth));
      double Blocks = double(Count) * Z;
      double Filled = double(X) * Y / (Count * Down * Across * MaxBlockSize);
      return Count <= INT32_MAX && Filled >= MinFilled ? Blocks : 0;
    };
    if (X < 1 || Y < 1 || Z < 1)
      return;
    AreLarge = Rows && Cover(Rows, Columns) >= MinLarge;
    AreSmall = !AreLarge && Cover(4, 4) >= MinSmall;
  }

  /// With neither, a thread for each point is better.
  bool AreLarge = false, AreSmall = false;
  dim3 Grid, Block{MaxBlockSize};

private:
  /// Fewer blocks would leave too many multiprocessors idle.
  static constexpr int MinLarge = IsEmulated ? 4 : 240;
  static constexpr int MinSmall = IsEmulated ? 1 : 32;
  static constexpr double MinFilled = IsEmulated ? 0 : 0.25;
};

/// The steps that some points take.
struct Coverage {
  __device__ void add(Steps Range) {
    if (Range.Begin < Range.End)
      merge({Range, Range});
  }
  __device__ void merge(const Coverage &Other) {
    Some = {min(Some.Begin, Other.Some.Begin), max(Some.End, Other.Some.End)};
    All = {max(All.Begin, Other.All.Begin), min(All.End, Other.All.End)};
  }

  /// Those that any of them takes, and those that all do which take any.
  Steps Some{INT64_MAX, INT64_MIN}, All{INT64_MIN, INT64_MAX};
};

/// One side of a tile, as a thread sees it: a value of \p Operands for each of
/// its lines and each step of a slab. The thread has \p Own of the lines.
/// \p IsAlongSteps says that memory is adjacent along the inner loop.
template <typename Operands, int Own, int Depth, bool IsAlongSteps> class Side {
public:
  static constexpr int Lines = Own * ThreadsAcross;
  /// The padding spreads a line's steps over the banks.
  static constexpr int Pitch = Lines + (sizeof(Operands) > 4 ? 2 : 4);

  struct Shared {
    /// The steps that some point of each line takes. No others are fetched.
    SharedArray<Steps, Lines> Needed;
    /// One slab is fetched while the other is used.
    SharedArray<Operands, Depth * Pitch> Slabs[2];
  };

  /// \p Place is that of this thread along the side.
  __device__ Side(Shared &Memory, long Tile, long Count, int Place)
      : First(Tile * Lines), Filled(min<long>(Count - First, Lines)),
        Memory(Memory), Place(Place) {}

  /// Which of the tile's lines is this thread's line number \p Index.
  __device__ int line(int Index) const {
    return (Index / Run * ThreadsAcross + Place) * Run + Index % Run;
  }

  /// Finds what \p Line needs, from its first \p Points points.
  template <typename FindSteps>
  __device__ Coverage survey(unsigned Line, int Points, FindSteps Find) {
    Coverage OfLine;
    if (Line >= Lines)
      return OfLine;
    for (int Point = 0; Point < Points && Line < Filled; ++Point)
      OfLine.add(Find(Line, Point));
    Memory.Needed.set(Line, OfLine.Some);
    return OfLine;
  }
  /// After a barrier.
  __device__ void noteIdleLines() {
    VMCC_UNROLL
    for (int Share = 0; Share < Shares; ++Share) {
      Steps Needed = Memory.Needed.get(lineOf(Share));
      Idle |= unsigned(Needed.Begin >= Needed.End) << Share;
    }
  }

  /// Starts to load this thread's share of the slab at step \p Start.
  /// \p IsWhole says that each line needs all of it or none.
  template <bool IsWhole, typename LoadOperands>
  __device__ void fetch(long Start, LoadOperands Load) {
    VMCC_UNROLL
    for (int Share = 0; Share < Shares; ++Share) {
      long Step = Start + stepOf(Share);
      Fetched[Share] = {};
      if (IsWhole ? !(Idle >> Share & 1)
                  : Memory.Needed.get(lineOf(Share)).contains(Step))
        Load(First + lineOf(Share), Step, Fetched[Share]);
    }
  }
  __device__ void publish(bool Slab) {
    VMCC_UNROLL
    for (int Share = 0; Share < Shares; ++Share)
      Memory.Slabs[Slab].set(stepOf(Share) * Pitch + lineOf(Share),
                             Fetched[Share]);
  }
  __device__ Operands get(bool Slab, int Step, int Index) const {
    return Memory.Slabs[Slab].get(Step * Pitch + line(Index));
  }

  /// Where the lines begin in the grid, and how many lie within it.
  long First;
  unsigned Filled;

private:
  static constexpr int Shares = Lines * Depth / MaxBlockSize;
  /// So many of a thread's lines are adjacent, and read in one access.
  static constexpr int Run = sizeof(Operands) > 8 ? 1 : 16 / sizeof(Operands);

  __device__ static int lineOf(int Share) {
    return IsAlongSteps ? threadIdx.x / Depth + Share * (MaxBlockSize / Depth)
                        : threadIdx.x % Lines;
  }
  __device__ static int stepOf(int Share) {
    return IsAlongSteps ? threadIdx.x % Depth
                        : threadIdx.x / Lines + Share * (MaxBlockSize / Lines);
  }

  Shared &Memory;
  int Place;
  unsigned Idle = 0;
  Operands Fetched[Shares];
};

/// One block's tile, in which a thread has \p Rows by \p Columns points.
/// \p Form says what the contraction is made of:
///
///   Sums                what a point carries through the inner loop
///   OfColumn, OfRow     the operands of a step
///   IsColumnAlongSteps, IsRowAlongSteps   as for Side
///   IsRagged            whether points differ in their steps
template <typename Form, int Rows, int Columns> class Contraction {
public:
  /// For a grid of \p X by \p Y points.
  __device__ Contraction(long X, long Y)
      : Top(sharedMemory().OfTop, tile() % across(X), X,
            threadIdx.x % ThreadsAcross),
        Left(sharedMemory().OfLeft, tile() / across(X), Y,
             threadIdx.x / ThreadsAcross) {}

  /// Takes the parts of a point's work:
  ///
  ///   Find(x, y, steps)              the iterations of its inner loop, if any
  ///   Start(x, y, sums)              what that loop begins with
  ///   LoadColumn(x, step, operands), LoadRow(y, step, operands)
  ///   Advance(x, y, step, of column, of row, sums)    one iteration
  ///   Finish(x, y, sums)             all of it, with the loop left out
  ///
  /// Find and Advance must be harmless for any arguments.
  template <typename FindSteps, typename StartSums, typename LoadOfColumn,
            typename LoadOfRow, typename AdvanceSums, typename FinishPoint>
  __device__ void run(FindSteps Find, StartSums Start, LoadOfColumn LoadColumn,
                      LoadOfRow LoadRow, AdvanceSums Advance,
                      FinishPoint Finish) {
    auto StepsAt = [&](int Column, int Row) {
      Steps Range;
      Find(Top.First + Column, Left.First + Row, Range);
      return Range;
    };
    survey(StepsAt);
    forPoints([&](long X, long Y, int Column, int Row) {
      Mine[Row][Column] = {};
      if (Steps Range = StepsAt(Top.line(Column), Left.line(Row));
          isInGrid(Column, Row) && Range.Begin < Range.End)
        Start(X, Y, Mine[Row][Column]);
    });

    bool Slab = false;
    fetch(Taken.Some.Begin, LoadColumn, LoadRow);
    for (long At = Taken.Some.Begin; At < Taken.Some.End; At += Depth) {
      Top.publish(Slab);
      Left.publish(Slab);
      __syncthreads();
      fetch(At + Depth, LoadColumn, LoadRow);
      useSlab(Slab, At, StepsAt, Advance);
      Slab = !Slab;
    }

    forPoints([&](long X, long Y, int Column, int Row) {
      if (isInGrid(Column, Row))
        Finish(X, Y, Mine[Row][Column]);
    });
  }

private:
  using OfColumn = typename Form::OfColumn;
  using OfRow = typename Form::OfRow;
  static constexpr int Widest = sizeof(OfColumn) > sizeof(OfRow)
                                    ? sizeof(OfColumn)
                                    : sizeof(OfRow);
  /// As deep as the registers allow that hold a slab on its way.
  static constexpr int Depth = Widest > 8 ? 4 : Widest > 4 || Rows > 4 ? 8 : 16;
  using TopSide = Side<OfColumn, Columns, Depth, Form::IsColumnAlongSteps>;
  using LeftSide = Side<OfRow, Rows, Depth, Form::IsRowAlongSteps>;

  struct Shared {
    typename TopSide::Shared OfTop;
    typename LeftSide::Shared OfLeft;
  };
  __device__ static Shared &sharedMemory() {
    __shared__ Shared Memory;
    return Memory;
  }
  /// The last rows of a triangle tend to be the longest, so they go first.
  __device__ static unsigned tile() { return gridDim.x - 1 - blockIdx.x; }
  __device__ static unsigned across(long X) {
    return divideUp(X, TopSide::Lines);
  }

  template <typename Function> __device__ void forPoints(Function Do) {
    VMCC_UNROLL
    for (int Row = 0; Row < Rows; ++Row)
      VMCC_UNROLL
    for (int Column = 0; Column < Columns; ++Column)
      Do(Top.First + Top.line(Column), Left.First + Left.line(Row), Column,
         Row);
  }
  __device__ bool isInGrid(int Column, int Row) const {
    return Top.line(Column) < Top.Filled && Left.line(Row) < Left.Filled;
  }
  __device__ bool isWhole(long At) const {
    return Taken.All.Begin <= At && At + Depth <= Taken.All.End;
  }

  /// Half of the block looks at the columns, and half at the rows.
  template <typename FindSteps> __device__ void survey(FindSteps StepsAt) {
    // The block may have had another tile before.
    __syncthreads();
    Left.survey(threadIdx.x - MaxBlockSize / 2, Top.Filled,
                [&](int Row, int Column) { return StepsAt(Column, Row); });
    Taken = reduceForAll(Top.survey(threadIdx.x, Left.Filled, StepsAt));
    Top.noteIdleLines();
    Left.noteIdleLines();
  }

  template <typename LoadOfColumn, typename LoadOfRow>
  __device__ void fetch(long At, LoadOfColumn LoadColumn, LoadOfRow LoadRow) {
    if (At >= Taken.Some.End)
      return;
    if (isWhole(At)) {
      Top.template fetch<true>(At, LoadColumn);
      Left.template fetch<true>(At, LoadRow);
    } else {
      Top.template fetch<false>(At, LoadColumn);
      Left.template fetch<false>(At, LoadRow);
    }
  }

  /// A point that takes no steps may compute on anything, since it will not use
  /// its sums.
  template <typename FindSteps, typename AdvanceSums>
  __device__ void useSlab(bool Slab, long At, FindSteps StepsAt,
                          AdvanceSums Advance) {
    auto AdvanceAll = [&](int Step, bool AsksEach) {
      forPoints([&](long X, long Y, int Column, int Row) {
        if (!AsksEach ||
            StepsAt(Top.line(Column), Left.line(Row)).contains(At + Step))
          Advance(X, Y, At + Step, Top.get(Slab, Step, Column),
                  Left.get(Slab, Step, Row), Mine[Row][Column]);
      });
    };
    if (isWhole(At)) {
      VMCC_UNROLL
      for (int Step = 0; Step < Depth; ++Step)
        AdvanceAll(Step, false);
      return;
    }
#pragma unroll 1
    for (int Step = 0; Step < Depth && At + Step < Taken.Some.End; ++Step)
      AdvanceAll(Step, Form::IsRagged);
  }

  TopSide Top;
  LeftSide Left;
  Coverage Taken;
  typename Form::Sums Mine[Rows][Columns];
};

} // namespace vmcc

#endif
