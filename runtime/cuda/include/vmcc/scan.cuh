// Scans, such as prefix sums, in one pass. A block takes the next tile of the
// iterations, and:
//
//   1. adds up what they contribute, and posts that on a board;
//   2. gathers from the board what all earlier tiles contribute;
//   3. runs each iteration with the value that all earlier ones leave.
//
// The board is a tree. The last of 32 tiles also posts their sum, the last of
// 32 such runs posts theirs, and so on. So no wait is a chain through all
// tiles, and the order of a sum is the same in every run.
//
// `Sums` is a type of totals that starts as the identity.

#ifndef VMCC_SCAN_CUH
#define VMCC_SCAN_CUH

#include "block.cuh"

namespace vmcc {

/// Zero until it is posted. Then it has 32 bits of a sum, and a flag above
/// them, so that no fence is needed.
using Notice = unsigned long long;

static __global__ void clearNotices(Notice *Board, long Count) {
  for (long I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x)
    Board[I] = 0;
}

/// A grid for \p Count iterations, of which a thread takes \p Wanted at a time.
template <typename Sums, int Wanted> struct Scan : Shape {
  static constexpr int PerThread = IsEmulated ? 2 : Wanted;
  /// A node of the tree has 2 to this power children.
  static constexpr int LevelBits = IsEmulated ? 1 : 5;

  explicit Scan(long Count)
      : Shape(Count), Count(Count),
        Tiles(divideUp(max(Count, 1L), PerThread * MaxBlockSize)) {
    Grid = dim3(Tiles);
    Block = dim3(MaxBlockSize);
  }

  Scan withFewBlocks() const {
    Scan Few = *this;
    Few.Grid.x = min(Grid.x, IsEmulated ? 3 : FewBlocks);
    return Few;
  }

  /// The first counts the tiles that have been taken.
  long countNotices() const { return 1 + 2 * Tiles * Words<Sums>::Count; }
  void clear(Notice *Board) const {
    launchKernel(clearNotices, Shape(countNotices()), Board, countNotices());
  }

  long Count, Tiles;
};

template <typename Sums, int LevelBits> class NoticeBoard {
public:
  __device__ NoticeBoard(Notice *Notices, long Tiles)
      : Notices(Notices), Tiles(Tiles) {}

  /// A tile waits only for tiles that were taken before, and so are running.
  /// Every thread must call it, and pass a barrier before the next call.
  __device__ long takeTile() const {
    __shared__ SharedArray<long, 1> Taken;
    if (threadIdx.x == 0)
      Taken.set(0, atomicAdd(Notices, Notice(1)));
    __syncthreads();
    return Taken.get(0);
  }

  /// A whole warp must call these two. The first lane has the sums.
  __device__ void post(long Tile, Sums OfTile) const {
    for (int Level = 0;; ++Level) {
      long Node = Tile >> Level * LevelBits;
      auto Posted = bitCast<Words<Sums>>(OfTile);
      for (unsigned I = 0; I < Posted.Count && lane() == 0; ++I)
        write(find(Level, Node) + I, IsPosted | Posted.Word[I]);
      if (Node % Children != Children - 1)
        return;
      OfTile.merge(gather(Tile, Level));
    }
  }
  /// What the elder siblings of the node above \p Tile at \p Level contribute.
  __device__ Sums gather(long Tile, int Level) const {
    long Node = Tile >> Level * LevelBits;
    Sums Mine;
    if (lane() < Node % Children)
      Mine = await(find(Level, Node - Node % Children + lane()));
    reduceWarp(Mine, Children);
    return Mine;
  }

private:
  static constexpr unsigned Children = 1 << LevelBits;
  static constexpr Notice IsPosted = Notice(1) << 32;

  __device__ static unsigned lane() { return threadIdx.x % WarpSize; }

  /// Each level has room for half as many nodes as the one below.
  __device__ Notice *find(int Level, long Node) const {
    return Notices + 1 +
           (2 * Tiles - (2 * Tiles >> Level) + Node) * Words<Sums>::Count;
  }

#ifdef __CUDACC__
  __device__ static void write(volatile Notice *At, Notice Value) {
    *At = Value;
  }
  __device__ static Notice read(volatile Notice *At) { return *At; }
#else
  static void write(Notice *At, Notice Value) { atomicOr(At, Value); }
  static Notice read(Notice *At) { return atomicOr(At, Notice(0)); }
#endif

  __device__ static Sums await(Notice *At) {
    Words<Sums> Found;
    for (Notice All = 0; !All;) {
      All = IsPosted;
      for (unsigned I = 0; I < Found.Count; ++I) {
        Notice Seen = read(At + I);
        Found.Word[I] = Seen;
        All &= Seen;
      }
    }
    return bitCast<Sums>(Found);
  }

  Notice *Notices;
  long Tiles;
};

/// Returns \p Carry merged with the values of the lanes before this one. In the
/// last lane, merges those of all lanes into \p Carry too.
template <typename Sums>
__device__ inline Sums scanWarp(Sums Mine, Sums &Carry) {
  int Lane = threadIdx.x % WarpSize;
  // The first lane takes over what the last one has gathered.
  Sums Before = shuffle(Carry, WarpSize - 1);
  if (Lane == 0)
    Mine.merge(Before);
  for (int Distance = 1; Distance < int(WarpSize); Distance *= 2)
    if (Sums Other = shuffle(Mine, -Distance); Lane >= Distance)
      Mine.merge(Other);
  Carry = Mine;
  Mine = shuffle(Mine, -1);
  return Lane == 0 ? Before : Mine;
}

/// Runs the next tile. False if there is none. \p Add(iteration, sums) merges
/// one iteration's part into the sums, and \p Run(iteration, sums) is the whole
/// iteration, given the sums before it.
template <typename Sums, int Wanted, typename AddPart, typename RunIteration>
__device__ inline bool scanTile(const Scan<Sums, Wanted> &Grid, Notice *Notices,
                                Sums Initial, AddPart Add, RunIteration Run) {
  constexpr int PerThread = Scan<Sums, Wanted>::PerThread;
  constexpr int LevelBits = Scan<Sums, Wanted>::LevelBits;
  __shared__ SharedArray<Sums, WarpsInBlock> OfWarps, Gathered;
  NoticeBoard<Sums, LevelBits> Board(Notices, Grid.Tiles);
  long Tile = Board.takeTile();
  if (Tile >= Grid.Tiles)
    return false;
  unsigned Warp = threadIdx.x / WarpSize, Lane = threadIdx.x % WarpSize;
  long First = (Tile * WarpsInBlock + Warp) * PerThread * WarpSize + Lane;
  auto ForMine = [&](auto Do) {
    auto At = [&](int Own) { return First + Own * WarpSize; };
    forEachWhere<PerThread>([&](int Own) { return At(Own) < Grid.Count; },
                            [&](int Own) { Do(At(Own), Own); });
  };

  // Other tiles wait for this one's sums, so those come before its own scan.
  Sums Mine[PerThread], OfWarp, OfTile, Before = Initial;
  ForMine([&](long I, int Own) { Add(I, Mine[Own]); });
  VMCC_UNROLL
  for (const Sums &Part : Mine)
    OfWarp.merge(Part);
  reduceWarp(OfWarp, WarpSize);
  if (Lane == 0)
    OfWarps.set(Warp, OfWarp);
  __syncthreads();
  VMCC_UNROLL
  for (unsigned Other = 0; Other < WarpsInBlock; ++Other) {
    if (Other == Warp)
      Before.merge(OfTile);
    OfTile.merge(OfWarps.get(Other));
  }
  if (Warp == WarpsInBlock - 1)
    Board.post(Tile, OfTile);
  Sums Carry, OfEarlier;
  VMCC_UNROLL
  for (Sums &Part : Mine)
    Part = scanWarp(Part, Carry);

  for (int Level = Warp; Tile >> min(Level * LevelBits, 63);
       Level += WarpsInBlock)
    OfEarlier.merge(Board.gather(Tile, Level));
  if (Lane == 0)
    Gathered.set(Warp, OfEarlier);
  __syncthreads();
  VMCC_UNROLL
  for (unsigned Other = 0; Other < WarpsInBlock; ++Other)
    Before.merge(Gathered.get(Other));
  ForMine([&](long I, int Own) {
    Mine[Own].merge(Before);
    Run(I, Mine[Own]);
  });
  return true;
}

} // namespace vmcc

#endif
