// Finds better ways to run kernels than with one thread for each point:
//
//   - A body that reads running sums must be a scan.
//   - One with an inner loop may be a contraction, and if so a product of
//     matrices. If not, teams of threads may share its reductions, or
//     failing that, compute its terms.
//   - A short one may transpose through shared memory, move its elements 16
//     bytes at a time, or at least give each thread several points.

#include "ChooseShapes.h"

#include "InnerLoop.h"
#include "ShortBody.h"
#include "vmcc/Plan/Decisions.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

SmallVector<Function *> KernelShapes::pieces() const {
  SmallVector<Function *> All;
  if (AsScan)
    All.push_back(AsScan->Add);
  if (AsTeams)
    append_values(All, AsTeams->Find, AsTeams->Sum, AsTeams->Finish);
  if (const auto &R = AsRelay)
    append_values(All, R->Find, R->Start, R->Compute, R->Advance, R->Finish);
  if (const auto &C = AsContraction)
    append_values(All, C->Find, C->Start, C->Columns.Load, C->Rows.Load,
                  C->Advance, C->Finish);
  if (const auto &P = AsProduct)
    append_values(All, P->Find, P->Columns.Locate, P->Rows.Locate,
                  P->Columns.Load, P->Rows.Load, P->Finish);
  if (AsTransposition)
    append_values(All, AsTransposition->Fetch, AsTransposition->Finish,
                  AsTransposition->Deliver);
  if (AsPacks) {
    append_values(All, AsPacks->Run, AsPacks->Probe);
    for (const Packs::Stream &S : AsPacks->Streams)
      All.push_back(S.Locate);
  }
  erase(All, nullptr);
  return All;
}

/// Leaves the updates of the sums to Add, and all other effects to the body.
static void splitScan(Function &Body, Scan &Shape,
                      FunctionAnalysisManager &FAM) {
  size_t First = Body.arg_size() - Shape.Sums.size();
  auto TouchesSum = [&](const Instruction &I) {
    const auto *Home =
        dyn_cast_or_null<Argument>(getLoadStorePointerOperand(&I));
    return Home && Home->getArgNo() >= First;
  };
  Piece Add(Body, {}, FAM);
  Add.eraseEffects(TouchesSum);
  for (Instruction &I : instructions(Add.code()))
    if (TouchesSum(I))
      Piece::allowOverflow(I);
  Add.simplify();
  Shape.Add = Add.release();
  for (Instruction &I : make_early_inc_range(instructions(Body)))
    if (isa<StoreInst>(I) && TouchesSum(I))
      I.eraseFromParent();

  // While a block waits for earlier ones, the others must keep memory busy.
  simplifyKernel(Body, FAM);
  uint64_t Size = 0;
  for (const Total &Sum : Shape.Sums)
    Size += Sum.Type->getScalarSizeInBits() / 8;
  Shape.PerThread = !ShortBody::isShort(Body, FAM) || Size > 8 ? 4
                    : Size > 4                                 ? 12
                                                               : 16;
}

namespace {
/// What one point asks of memory.
struct Traffic {
  /// The size of the largest access.
  unsigned Widest = 1;
  /// The bytes that it is sure to load, with one element for each array.
  unsigned Loaded = 0;
};
} // namespace

static Traffic measureTraffic(const ShortBody &Body) {
  SmallPtrSet<const Value *, 4> Arrays;
  Traffic Found;
  for (Instruction *I : Body.Accesses) {
    unsigned Size = getLoadStoreType(I)->getScalarSizeInBits() / 8;
    Found.Widest = std::max(Found.Widest, Size);
    if (isa<LoadInst>(I) && Body.alwaysRuns(*I) &&
        Arrays.insert(getUnderlyingObject(I->getOperand(0))).second)
      Found.Loaded += Size;
  }
  return Found;
}

// The counts below were the fastest on an H100, whose memory is busy once each
// thread has this many bytes in flight.
static constexpr unsigned InFlight = 16;

/// The outermost axis that may be long.
static std::optional<unsigned> findLongAxis(const Kernel &K) {
  for (char Dimension : reverse(StringRef("xyz").take_front(K.Axes.size())))
    if (unsigned Index = K.axisAlong(Dimension);
        K.Axes[Index].Count || K.Axes[Index].FixedCount >= InFlight)
      return Index;
  return std::nullopt;
}

static std::optional<SeveralPoints> choosePoints(const ShortBody &Body) {
  constexpr unsigned Rows = 4;
  const Kernel &K = Body.K;
  std::optional<unsigned> Axis = findLongAxis(K);
  if (!Axis || K.hasSharedResults() || !Body.isStraight())
    return std::nullopt;
  if (K.Axes[*Axis].Dimension != 'x')
    return SeveralPoints{*Axis, Rows};
  if (auto [Widest, Loaded] = measureTraffic(Body);
      K.Axes.size() == 1 && Loaded < InFlight)
    return SeveralPoints{*Axis, InFlight / Widest};
  return std::nullopt;
}

/// Several points a thread do as well on 8-byte elements and on simple runs of
/// 4-byte ones, and better in three dimensions, where they share more loads.
static bool gainsByPacks(const ShortBody &Body) {
  const Kernel &K = Body.K;
  unsigned Widest = measureTraffic(Body).Widest;
  if (Widest < 4 ||
      !all_of(
          Body.Accesses,
          [&](const Instruction *I) { return Body.alwaysRuns(*I); }))
    return true;
  if (K.hasSharedResults())
    return Widest == 4 || K.Axes.size() > 1;
  return Widest == 4 && K.Axes.size() == 2;
}

static std::optional<Packs> choosePacks(const ShortBody &Body) {
  constexpr unsigned MaxHeldTwice = 96;
  const Kernel &K = Body.K;
  unsigned X = K.axisAlong('x');
  // A thread must come to its points in the order of the source's loops.
  bool IsInOrder = K.Selections.empty() || X == K.Axes.size() - 1;
  std::optional<Packs> Found =
      IsInOrder && gainsByPacks(Body) ? splitForPacks(Body) : std::nullopt;
  if (!Found)
    return std::nullopt;
  // Adjacent rows share loads. Totals leave few blocks, and so few threads.
  unsigned Axis = K.Selections.empty() ? findLongAxis(K).value_or(X) : X;
  bool TakesTwo =
      (Axis != X || K.hasSharedResults()) && Found->HeldBytes <= MaxHeldTwice;
  Found->Groups = {Axis, TakesTwo ? 2u : 1u};
  return Found;
}

static void chooseForShortBody(const ShortBody &Body, KernelShapes &Shapes) {
  if (!(Shapes.AsTransposition = splitTransposition(Body)) &&
      !(Shapes.AsPacks = choosePacks(Body)))
    Shapes.AsSeveral = choosePoints(Body);
}

static void chooseForLoop(const InnerLoop &Inner, KernelShapes &Shapes) {
  if ((Shapes.AsContraction = splitContraction(Inner))) {
    Shapes.AsProduct = splitProduct(Inner);
    return;
  }
  // Down columns, teams read in short runs. They suit only a few columns.
  Shapes.AsTeams = splitForTeams(Inner);
  if (!Shapes.AsTeams || !Shapes.AsTeams->IsAlongRows)
    Shapes.AsRelay = splitRelay(Inner);
}

static bool transposes(const Launcher &Owner, const Kernel &K) {
  Subscripts Addresses;
  MutableArrayRef Counters(K.Body->getArg(Owner.Parameters.size()),
                           K.Axes.size());
  return K.Axes.size() == 2 &&
         any_of(instructions(*K.Body), [&](Instruction &I) {
           return isa<LoadInst, StoreInst>(I) &&
                  findTransposedAxis(I, Counters, K.axisAlong('x'), Addresses);
         });
}

static void chooseShape(const Launcher &Owner, Kernel &K,
                        FunctionAnalysisManager &FAM) {
  if (K.Shapes.AsScan)
    return splitScan(*K.Body, *K.Shapes.AsScan, FAM);
  if (K.ChecksIndices)
    return;
  simplifyKernel(*K.Body, FAM);
  K.Transposes = transposes(Owner, K);
  if (ShortBody::isShort(*K.Body, FAM))
    chooseForShortBody(ShortBody(Owner, K, FAM), K.Shapes);
  else if (std::unique_ptr<InnerLoop> Inner = InnerLoop::find(Owner, K, FAM))
    chooseForLoop(*Inner, K.Shapes);
}

void offload::chooseShapes(DeviceProgram &Program) {
  DeviceAnalyses Analyses;
  for (Launcher &Owner : Program.Launchers)
    for (Kernel &K : Owner.Kernels)
      chooseShape(Owner, K, Analyses.Functions);
}

void offload::describeShapes(const Kernel &K, Decision &D) {
  auto Add = [&](StringRef Transformation, std::string Launch) {
    addOnce(D.Transformations, Transformation.str());
    D.Launch.push_back(std::move(Launch));
  };
  const KernelShapes &Shapes = K.Shapes;
  if (Shapes.AsScan)
    Add("scan", "each block starts from the sums that earlier ones post");
  if (Shapes.AsTeams)
    Add("shared inner reduction",
        "one thread, 8 lanes, a warp or a block run each inner loop, as its "
        "length suggests");
  if (Shapes.AsRelay)
    Add("relayed terms",
        "if the inner loops are long, a block computes their terms, "
        "and one thread for each takes them in order");
  if (Shapes.AsContraction)
    Add("shared-memory tiles",
        "a block loads what its rows and columns have in common once");
  if (Shapes.AsProduct)
    Add("cuBLAS", "cuBLAS multiplies the matrices, if it is there and pays");
  if (Shapes.AsTransposition)
    Add("shared-memory transpose",
        "a block loads down a tile what it then needs across it");
  if (Shapes.AsPacks)
    Add("16-byte accesses",
        formatv("on a large grid, each thread takes {0} adjacent iterations at "
                "a time, whose elements move together",
                Shapes.AsPacks->Points));
  if (const auto &Several = Shapes.AsSeveral)
    Add("several points a thread",
        formatv("on a large grid, each thread takes {0} iterations along {1}",
                Several->Count, K.Axes[Several->Axis].Dimension));
}
