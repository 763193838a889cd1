// The ways to run a kernel other than with one thread for each point.
//
// Each takes the kernel's body apart into pieces, which the runtime's headers
// put together again. A piece is a function with the body's arguments, and then
// those that are listed for it. A list of variables stands for a pointer to
// each, and a step is an i64 that numbers an iteration of the inner loop.

#ifndef VMCC_OFFLOAD_KERNELSHAPES_H
#define VMCC_OFFLOAD_KERNELSHAPES_H

#include "llvm/IR/Function.h"

#include <optional>
#include <string>
#include <vector>

namespace vmcc::offload {

/// How the values that two sets of iterations leave in a variable combine.
enum class Merge : uint8_t {
  Add,
  Multiply,
  And,
  Or,
  Xor,
  SignedMin,
  SignedMax,
  UnsignedMin,
  UnsignedMax,
  FloatMin,
  FloatMax,
  /// As its Selection says.
  Selected,
};

/// A variable that all iterations of a loop update.
struct Total {
  std::string Name;
  llvm::Type *Type;
  Merge Rule = Merge::Selected;
  /// The parameter with its value before the loop. A position has none, nor has
  /// a flag.
  std::optional<unsigned> Initial = {};
};
using VariableList = std::vector<Total>;

/// Each iteration reads sums of what the earlier ones add. See scan.cuh.
struct Scan {
  /// The body's last arguments point to their values before the iteration.
  VariableList Sums;
  /// Merges the iteration's part into them, and does nothing else.
  llvm::Function *Add = nullptr;
  /// The iterations that a thread takes at a time.
  unsigned PerThread = 1;
};

/// Several threads share the reduction inside a point. See teams.cuh.
struct Teams {
  VariableList Sums;
  /// (pointers to the first step and to the end, which it may leave alone)
  llvm::Function *Find;
  /// (first step, end, stride, Sums)
  llvm::Function *Sum;
  /// (Sums)
  llvm::Function *Finish;
  bool IsAlongRows;
};

/// A block computes the terms for the ordered inner loops of several points.
/// See relay.cuh.
struct Relay {
  VariableList Sums, Terms;
  /// As in Teams. It can run on the host.
  llvm::Function *Find;
  /// (Sums)
  llvm::Function *Start, *Finish;
  /// (step, Terms)
  llvm::Function *Compute;
  /// (step, Terms, Sums)
  llvm::Function *Advance;
  bool IsAlongRows;
};

/// Points have operands in common along two axes. See contraction.cuh.
struct Contraction {
  struct Side {
    unsigned Axis;
    VariableList Operands = {};
    /// (step, Operands)
    llvm::Function *Load = nullptr;
    bool IsAlongSteps = false;
  };

  Side Columns, Rows;
  VariableList Sums = {};
  /// As in Teams.
  llvm::Function *Find = nullptr;
  /// (Sums)
  llvm::Function *Start = nullptr, *Finish = nullptr;
  /// (step, the columns' Operands, the rows' Operands, Sums)
  llvm::Function *Advance = nullptr;
  bool IsRagged = false;
  /// A thread's points in a small tile, and in a large one.
  static constexpr unsigned SmallSide = 4;
  unsigned LargeRows = SmallSide, LargeColumns = SmallSide;

  bool hasLargeTiles() const { return LargeRows > SmallSide; }
};

/// The inner loop is a product of two matrices, which cuBLAS can compute
/// beforehand. See product.cuh.
struct Product {
  struct Matrix {
    unsigned Axis;
    /// The array that it lies in.
    unsigned Parameter = 0;
    /// (step, a pointer to the element's offset in bytes)
    llvm::Function *Locate = nullptr;
    /// In its place, if the factors must be gathered: (step, a pointer to one)
    llvm::Function *Load = nullptr;
    bool IsAlongSteps = false;
  };

  Matrix Columns, Rows;
  llvm::Type *Element = nullptr;
  /// As in Teams. It and both Locate can run on the host.
  llvm::Function *Find = nullptr;
  /// (the point's element of the product)
  llvm::Function *Finish = nullptr;
};

/// A thread takes several points along one axis, so that their loads are in
/// flight together. See points.cuh.
struct SeveralPoints {
  unsigned Axis;
  unsigned Count;
};

/// A thread takes groups of adjacent points along x, and moves their elements
/// 16 bytes at a time. See packs.cuh.
struct Packs {
  /// Accesses to one array that lie a few elements apart.
  struct Stream {
    unsigned Parameter;
    llvm::Type *Element;
    /// In elements: a point's own, and what it reads on either side of them.
    unsigned Step, Before, After;
    enum : uint8_t { Read, Write, Update, MayUpdate } Use;
    /// Whether it is loaded only for a group that Probe picks.
    bool IsLazy = false;
    /// (a pointer to the address of the point's own elements)
    llvm::Function *Locate;
  };

  /// Those of a group, and what its streams take of the registers.
  unsigned Points, HeldBytes = 0;
  SeveralPoints Groups = {};
  std::vector<Stream> Streams = {};
  /// (a pointer to the point's own elements for each stream)
  llvm::Function *Run = nullptr;
  /// (the same, and one to a flag that it sets if it needs a lazy stream)
  llvm::Function *Probe = nullptr;
};

/// Some accesses are adjacent along another axis than the rest, and pass
/// through shared memory. See transposition.cuh.
struct Transposition {
  /// The axis along which the others are adjacent, and theirs.
  unsigned Across, Down;
  /// What they load, and then what they store.
  VariableList Operands = {};
  /// (Operands). Deliver makes the stores, and is null if there are none.
  llvm::Function *Fetch = nullptr, *Finish = nullptr, *Deliver = nullptr;
};

/// A product may come with a contraction, and teams with a relay. Otherwise
/// there is one at most.
struct KernelShapes {
  std::optional<Scan> AsScan;
  std::optional<Teams> AsTeams;
  std::optional<Relay> AsRelay;
  std::optional<Contraction> AsContraction;
  std::optional<Product> AsProduct;
  std::optional<SeveralPoints> AsSeveral;
  std::optional<Packs> AsPacks;
  std::optional<Transposition> AsTransposition;

  llvm::SmallVector<llvm::Function *> pieces() const;
};

} // namespace vmcc::offload

#endif
