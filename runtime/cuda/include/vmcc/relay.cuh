// Rows whose inner loop must keep its order, as a floating-point sum does by
// default. Most of such a loop is the same in any order: it loads and computes
// the terms. A whole block does that for a few rows, and hands the terms
// through shared memory to one more warp. That has a thread for each row, which
// takes them in their order while the block computes the next.

#ifndef VMCC_RELAY_CUH
#define VMCC_RELAY_CUH

#include "block.cuh"

namespace vmcc {

/// A grid for \p Rows rows. \p IsAlongRows is as for Teams.
struct Relay : Shape {
  /// \p Find(row, steps) gives the iterations of a row's inner loop.
  template <typename FindSteps>
  Relay(long Rows, bool IsAlongRows, FindSteps Find) : Shape(Rows), Rows(Rows) {
    // The rows of a triangle are longest at one end.
    Steps First, Last;
    if (Rows > 0) {
      Find(0, First);
      Find(Rows - 1, Last);
    }
    long Length = max(First.End - First.Begin, Last.End - Last.Begin);
    Pays = Length >= MinLength && (IsAlongRows || Rows < ManyRows) &&
           Rows < INT32_MAX;
    if (!Pays)
      return;
    RowBits = Rows < ManyRows / 16 ? 3 : Rows < ManyRows / 4 ? 4 : MaxRowBits;
    Grid = dim3(divideUp(Rows, 1 << RowBits));
    Block = dim3(MaxBlockSize + WarpSize);
    Threads = double(Grid.x) * MaxBlockSize;
  }

  /// For rows whose order is free. If those are few, teams use more threads.
  bool beatsTeams() const { return Pays && Rows >= ManyRows / 48; }

  /// A block has 2 to the power of RowBits rows.
  static constexpr unsigned MaxRowBits = 5;
  unsigned RowBits = MaxRowBits;
  long Rows;
  /// If not, this is a grid with one thread for each row.
  bool Pays;

private:
  static constexpr long MinLength = IsEmulated ? 8 : 64;
  /// So many keep the GPU busy with a thread each.
  static constexpr long ManyRows = IsEmulated ? 320 : 96 << 10;
};

/// Runs this block's rows, given the parts of a row's work:
///
///   Find(row, steps)                  the iterations of its inner loop, if any
///   Start(row, sums)                  what that loop begins with
///   Compute(row, step, terms)         what an iteration can do in any order
///   Advance(row, step, terms, sums)   the rest of the iteration
///   Finish(row, sums)                 all of it, with the loop left out
template <typename Sums, typename Terms, bool IsAlongRows, typename FindSteps,
          typename StartSums, typename ComputeTerms, typename AdvanceSums,
          typename FinishRow>
__device__ inline void relayRows(Relay Grid, FindSteps Find, StartSums Start,
                                 ComputeTerms Compute, AdvanceSums Advance,
                                 FinishRow Finish) {
  constexpr unsigned MaxRows = 1 << Relay::MaxRowBits;
  constexpr unsigned SlotBits = sizeof(Terms) > 16  ? 9
                                : sizeof(Terms) > 4 ? 10
                                                    : 11;
  constexpr int Shares = (1 << SlotBits) / MaxBlockSize;
  // One round is filled while the other is used. Each row has a slot of
  // padding, which spreads the rows over the banks.
  __shared__ SharedArray<Terms, (1 << SlotBits) + MaxRows> Rounds[2];
  __shared__ SharedArray<Steps, MaxRows> Ranges;
  unsigned StepBits = SlotBits - Grid.RowBits;
  unsigned Height = 1 << Grid.RowBits, Width = 1 << StepBits;
  unsigned Line = threadIdx.x - MaxBlockSize;
  long First = long(blockIdx.x) << Grid.RowBits, Row = First + Line;
  bool HasRow = Line < Height && Row < Grid.Rows;
  // Where in a round this thread's shares lie. A warp's are adjacent in memory.
  auto LineOf = [&](int Share) {
    return IsAlongRows ? (threadIdx.x + Share * MaxBlockSize) >> StepBits
                       : threadIdx.x & (Height - 1);
  };
  auto StepOf = [&](int Share) {
    return IsAlongRows ? threadIdx.x & (Width - 1)
                       : (threadIdx.x + Share * MaxBlockSize) >> Grid.RowBits;
  };

  Steps Range;
  Sums Mine = {};
  if (HasRow)
    Find(Row, Range);
  if (Range.Begin < Range.End)
    Start(Row, Mine);
  if (Line < Height)
    Ranges.set(Line, Range);

  auto Fill = [&](bool Round, long At) {
    Terms Made[Shares] = {};
    auto Exists = [&](int Share) {
      Steps Of = Ranges.get(LineOf(Share));
      return At + StepOf(Share) < Of.End - Of.Begin;
    };
    forEachWhere<Shares>(Exists, [&](int Share) {
      Compute(First + LineOf(Share),
              Ranges.get(LineOf(Share)).Begin + At + StepOf(Share),
              Made[Share]);
    });
    VMCC_UNROLL
    for (int Share = 0; Share < Shares; ++Share)
      Rounds[Round].set(LineOf(Share) * (Width + 1) + StepOf(Share),
                        Made[Share]);
  };
  long Length = Range.End - Range.Begin;
  bool Round = false, GoesOn = __syncthreads_or(Length > 0);
  for (long At = 0; GoesOn; At += Width, Round = !Round) {
    if (threadIdx.x < MaxBlockSize)
      Fill(Round, At);
    GoesOn = __syncthreads_or(At + Width < Length);

    int Count = max<long>(min<long>(Length - At, Width), 0);
#pragma unroll 8
    for (int Step = 0; Step < Count; ++Step)
      Advance(Row, Range.Begin + At + Step,
              Rounds[Round].get(Line * (Width + 1) + Step), Mine);
  }
  if (HasRow)
    Finish(Row, Mine);
}

} // namespace vmcc

#endif
