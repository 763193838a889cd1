// Points with some accesses that are adjacent down the grid, while the rest are
// adjacent across it. A block takes a tile. Its warps first run down the tile
// and load into shared memory, then run across it, and perhaps down it again to
// store.

#ifndef VMCC_TRANSPOSITION_CUH
#define VMCC_TRANSPOSITION_CUH

#include "block.cuh"

namespace vmcc {

/// A grid for \p Z layers of \p X by \p Y points.
template <typename Operands> struct Transposition {
  /// A tile takes 32 KiB. It is wide, since a store that fills only part of a
  /// sector costs more than such a load.
  static constexpr int Height = sizeof(Operands) > 8 ? 32 : 64;
  static constexpr int Width = sizeof(Operands) > 16  ? 32
                               : sizeof(Operands) > 4 ? 64
                                                      : 128;

  Transposition(long X, long Y, long Z) {
    if (X < MinSide || Y < MinSide || Z < 1)
      return;
    double Count = double(divideUp(X, Width)) * divideUp(Y, Height);
    Pays = Count <= INT32_MAX && Count * Z >= MinTiles;
    if (Pays)
      Grid = dim3(Count, 1, min(Z, MaxGridDepth));
  }

  /// If not, a thread for each point is better.
  bool Pays = false;
  dim3 Grid, Block{MaxBlockSize};

private:
  static constexpr long MinSide = IsEmulated ? 8 : 32;
  static constexpr int MinTiles = IsEmulated ? 1 : 128;
};

/// Runs this block's tile of \p X by \p Y points. \p Fetch(x, y, operands)
/// makes a point's loads, \p Deliver its stores if it is there, and \p Finish
/// is the rest of it.
template <typename Operands, typename FetchOperands, typename FinishPoint,
          typename... DeliverOperands>
__device__ inline void transpose(long X, long Y, FetchOperands Fetch,
                                 FinishPoint Finish,
                                 DeliverOperands... Deliver) {
  constexpr int Width = Transposition<Operands>::Width;
  constexpr int Height = Transposition<Operands>::Height;
  constexpr int Shares = Width * Height / MaxBlockSize;
  // The padding spreads a row over the banks.
  constexpr int Pitch = Height + 1;
  __shared__ SharedArray<Operands, Width * Pitch> Tile;
  unsigned Across = divideUp(X, Width);
  long Left = long(blockIdx.x % Across) * Width;
  long Top = long(blockIdx.x / Across) * Height;
  unsigned Columns = min<long>(X - Left, Width);
  unsigned Rows = min<long>(Y - Top, Height);

  Operands Fetched[Shares] = {};
  unsigned Row = threadIdx.x % Height;
  auto ColumnOf = [](int Share) {
    return threadIdx.x / Height + Share * (MaxBlockSize / Height);
  };
  auto IsInGrid = [&](int Share) {
    return ColumnOf(Share) < Columns && Row < Rows;
  };
  forEachWhere<Shares>(IsInGrid, [&](int Share) {
    Fetch(Left + ColumnOf(Share), Top + Row, Fetched[Share]);
  });
  // The block may have had another layer before.
  __syncthreads();
  VMCC_UNROLL
  for (int Share = 0; Share < Shares; ++Share)
    Tile.set(ColumnOf(Share) * Pitch + Row, Fetched[Share]);
  __syncthreads();

  constexpr bool Delivers = sizeof...(Deliver) > 0;
  if (unsigned Column = threadIdx.x % Width; Column < Columns) {
#pragma unroll 8
    for (unsigned At = threadIdx.x / Width; At < Rows;
         At += MaxBlockSize / Width) {
      Operands Own = Tile.get(Column * Pitch + At);
      Finish(Left + Column, Top + At, Own);
      if (Delivers)
        Tile.set(Column * Pitch + At, Own);
    }
  }
  if constexpr (Delivers) {
    __syncthreads();
    forEachWhere<Shares>(IsInGrid, [&](int Share) {
      Operands Own = Tile.get(ColumnOf(Share) * Pitch + Row);
      (Deliver(Left + ColumnOf(Share), Top + Row, Own), ...);
    });
  }
}

} // namespace vmcc

#endif
