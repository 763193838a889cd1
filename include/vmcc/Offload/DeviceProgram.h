// The device's half of an offloaded program: what the offloader makes, and what
// the CUDA printer reads.

#ifndef VMCC_OFFLOAD_DEVICEPROGRAM_H
#define VMCC_OFFLOAD_DEVICEPROGRAM_H

#include "vmcc/Offload/KernelShapes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class DIType;
} // namespace llvm

namespace vmcc::offload {

/// The types that the source gives to what a pointer points at. Inlining can
/// give it several.
using SourceTypes = llvm::SmallVector<llvm::DIType *, 1>;

/// What the kernels of a loop do with the memory behind a pointer.
struct ArrayUse {
  /// Whether the device needs what the host has.
  bool In = true;
  bool Out = false;
  /// Whether the loop is certain to touch both ends of the range.
  bool IsExact = false;
  /// If not zero, the range holds pointers this many bytes apart, and In and
  /// Out describe the rows that they point to.
  int64_t RowStride = 0;
  /// If not zero, those rows hold pointers in their turn, this far apart.
  int64_t InnerStride = 0;
  /// Whether the kernels may touch parts of the ranges that the loop would not
  /// have reached, so that all must lie in known objects.
  bool MustFit = false;
};

/// Scratch memory that starts as a copy of an array.
struct ArrayCopies {
  /// The array's parameter.
  unsigned Of;
  int64_t ElementSize;
  /// The parameter with the number of copies, of which the last ends as the
  /// array. Without it there is one, which is only read.
  std::optional<unsigned> Count = {};
  /// Whether the array has one element, which is dead after the nest.
  bool IsOfScalar = false;
};

/// A value that a launcher has for its kernels.
struct Parameter {
  /// As in the source. Not unique.
  std::string Name;
  llvm::Type *Type;
  std::optional<ArrayUse> Array = {};
  SourceTypes Pointees = {};
  std::optional<ArrayCopies> Copies = {};
  /// Whether the launcher's steps set it anew for each launch.
  bool IsLocal = false;

  bool comesFromHost() const { return !Copies && !IsLocal; }
};

/// One dimension of a grid.
struct Axis {
  /// 'x', 'y' or 'z'.
  char Dimension;
  /// The parameter that holds the number of iterations, unless that is fixed.
  std::optional<unsigned> Count = {};
  int64_t FixedCount = 0;
  /// That of its loop.
  unsigned Line = 0;
};

/// Totals that one iteration sets together, as in `if (v > best) { best = v;
/// where = i; }`. The numbers are indices of totals.
struct Selection {
  /// The number of the iteration that set them, or -1 if none did.
  unsigned Position;
  llvm::SmallVector<unsigned, 2> Members;
  /// A later iteration wins if `its Key <Wins> the earlier Key`. Without a key
  /// it always does.
  std::optional<unsigned> Key = {};
  llvm::CmpInst::Predicate Wins = llvm::CmpInst::BAD_ICMP_PREDICATE;
};

struct Kernel {
  /// What one thread does at one point of the grid. Its arguments are the
  /// launcher's parameters, then a counter for each axis, then a pointer to the
  /// thread's own copy of each total. An `atomicrmw` updates a histogram, or
  /// claims an element: for itself with a 0, and to share with a 1.
  llvm::Function *Body;
  /// In the order of the source's loops.
  llvm::SmallVector<Axis, 3> Axes = {};
  std::vector<Total> Totals = {};
  std::vector<Selection> Selections = {};
  /// The points of the grid that one thread takes. The printer decides that.
  mutable unsigned TileRows = 1, TileColumns = 1;
  /// The line of the innermost loop of the grid.
  unsigned Line = 0;
  /// Whether it only claims the elements that a scatter will touch. Such
  /// kernels come first, and the others run only if no element was claimed
  /// twice.
  bool ChecksIndices = false;
  /// Whether it has two axes, and an access that is adjacent only along y.
  bool Transposes = false;
  /// If the launcher has steps: what they call to launch it, and the parameters
  /// that the call's arguments set.
  llvm::Function *Launch = nullptr;
  llvm::SmallVector<unsigned> Locals = {};
  KernelShapes Shapes = {};
  /// A total that says whether a NaN has reset an extreme. If so the totals are
  /// void, and the host must run the nest again.
  std::optional<unsigned> MetNaN = {};
  /// A total that a thread sets where the source would report an error or end
  /// early. The launch is then taken back, and the host runs the nest.
  std::optional<unsigned> GaveUp = {};

  unsigned axisAlong(char Dimension) const {
    auto IsIt = [&](const Axis &A) { return A.Dimension == Dimension; };
    return llvm::find_if(Axes, IsIt) - Axes.begin();
  }
  /// Whether the points update totals or histograms.
  bool hasSharedResults() const {
    return !Totals.empty() || llvm::any_of(llvm::instructions(*Body),
                                           llvm::IsaPred<llvm::AtomicRMWInst>);
  }
  /// The body and its pieces.
  llvm::SmallVector<llvm::Function *> functions() const {
    llvm::SmallVector<llvm::Function *> All = Shapes.pieces();
    All.insert(All.begin(), Body);
    return All;
  }
};

/// A host function that runs one loop nest on the device:
///
///   int Symbol(Parameters..., const VmccRange *ranges, double work,
///   Results...)
///
/// Each array has a range, and a table has one more for each level. There is a
/// result pointer for each total with an initial value. One that has steps
/// takes `double threads, double launches` in their place. It returns whether
/// the nest has run.
struct Launcher {
  /// Unique in the program.
  std::string Name;
  std::string File, Function;
  unsigned Line = 0;
  /// The text of that line.
  std::string Source = {};
  std::vector<Parameter> Parameters = {};
  /// In the order in which they run.
  std::vector<Kernel> Kernels = {};
  /// If set, this function of the parameters says which kernels run, and when.
  llvm::Function *Steps = nullptr;
  /// Whether one more kernel runs all the steps, where the grids are small.
  bool HasPersistentKernel = false;

  std::string symbol() const { return (SymbolPrefix + Name).str(); }
  static constexpr llvm::StringLiteral SymbolPrefix = "vmcc_run_";
};

struct DeviceProgram {
  /// The kernels' bodies and the functions that they call. A value's name, up
  /// to its first dot, is that of its source variable.
  std::unique_ptr<llvm::Module> Code;
  std::deque<Launcher> Launchers;
};

/// On a private array: metadata that holds the type of its elements.
constexpr llvm::StringLiteral ElementTypeMetadata = "vmcc.element.type";

/// The name of CUDA's function for \p Call, which must be an intrinsic or a
/// function of the C library; for floating point, the double version.
struct DeviceFunction {
  llvm::StringRef Name;
  /// Whether it gives the same bits as the host's.
  bool IsExact = true;
  /// Whether it takes its integers as unsigned.
  bool IsUnsigned = false;
  /// How many of the call's arguments it takes.
  unsigned Arguments = 1;
};
std::optional<DeviceFunction> findDeviceFunction(const llvm::CallBase &Call);

} // namespace vmcc::offload

#endif
