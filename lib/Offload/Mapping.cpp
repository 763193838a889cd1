// Maps a nest to kernels:
//
//   1. A loop can join the grid if it contains all stores, can be counted, and
//      no dependence crosses from one of its iterations to another, whatever
//      the other loops do. Serial loops, above it or below, stay in the thread.
//   2. If the stores stand in different inner loops, the nest is distributed
//      where that gives a grid more loops.
//   3. The loop along which accesses are most nearly adjacent gets threadIdx.x.
//
//   for (i ...) {                      kernel 1, grid (i, j):
//     for (j ...) C[i][j] *= b;          C[i][j] *= b;
//     for (k ...)                =>    kernel 2, grid (i, j):
//       for (j ...) C[i][j] += ...;      for (k ...) C[i][j] += ...;
//   }

#include "Mapping.h"

#include "Bailouts.h"
#include "DeviceCode.h"
#include "Estimate.h"
#include "SimpleNest.h"
#include "vmcc/Plan/Parallelism.h"
#include "vmcc/Plan/SourceNames.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr size_t MaxGridLoops = 3;

namespace {
using Kernels = std::vector<KernelPlan>;

class Mapper {
public:
  Mapper(NestPlan &Plan, const SourceNames &Names)
      : Plan(Plan), Nest(*Plan.Nest), Root(Nest.root()), Names(Names),
        Results(Plan.Results) {}

  Error run();

private:
  std::optional<int64_t> getKnownCount(const Loop &L) const;
  Error checkCountable(const Loop &L) const;
  Error checkMemory(const Loop &L, const KernelPlan &Kernel) const;
  bool hasFixedStep(PHINode &Phi) const;
  bool onlyMovesOn(PHINode &Last, const Loop &L) const;
  bool carriesOnlyTotals(const Loop &L, const KernelPlan &Kernel,
                         bool WithParent) const;
  Error findGrid(KernelPlan &Kernel, Loop &Innermost) const;
  uint64_t costOfWarpAlong(const Loop &L, const Slice &Part) const;
  void assignDimensions(KernelPlan &Kernel) const;
  Expected<KernelPlan> mapTogether(ArrayRef<Instruction *> Stores) const;
  bool mayRunInTurn(const Kernels &Parts) const;
  std::optional<Kernels> mapApart(ArrayRef<Instruction *> Stores) const;
  Expected<Kernels> map(ArrayRef<Instruction *> Stores) const;
  void addIndexChecks();
  Error allowForBailouts();

  NestPlan &Plan;
  const NestModel &Nest;
  Loop &Root;
  const SourceNames &Names;
  ArrayRef<PHINode *> Results;
};
} // namespace

static void findResults(NestPlan &Plan) {
  Loop &Root = Plan.Nest->root();
  ScalarEvolution &SE = Plan.Nest->analyses().SE;
  for (PHINode &Phi : Root.getExitBlock()->phis()) {
    Value *Last = Phi.getIncomingValue(0);
    if (Phi.use_empty() || Root.isLoopInvariant(Last))
      continue;
    const SCEV *Formula = SE.isSCEVable(Last->getType())
                              ? SE.getSCEVAtScope(Last, Root.getParentLoop())
                              : nullptr;
    if (Formula && SE.isLoopInvariant(Formula, &Root) &&
        SCEVExpander(SE, "last")
            .isSafeToExpandAt(Formula,
                              Root.getLoopPreheader()->getTerminator()))
      Plan.Formulas.emplace_back(&Phi, Formula);
    else
      Plan.Results.push_back(&Phi);
  }
}

/// A bound on the iterations of \p L, if it is a small constant.
std::optional<int64_t> Mapper::getKnownCount(const Loop &L) const {
  const SymbolTable &Symbols = Nest.symbols();
  std::optional<int64_t> Last = Symbols[Symbols.counterOf(L)].Range.Max;
  if (Last && *Last < MinThreads)
    return *Last + 1;
  return std::nullopt;
}

Error Mapper::checkCountable(const Loop &L) const {
  if (getBooleanLoopAttribute(&L, loop_attribute::NoVector))
    return refuse("a pragma asks that it be left alone");
  const LoopBound *Bound = Nest.space().boundOf(L);
  if (!Bound || !Nest.space().extremesOf(Bound->Span))
    return refuse("its iterations cannot be counted before it starts");
  if (L.getExitingBlock() != L.getLoopLatch())
    return refuse("it can end early");
  return Error::success();
}

Error Mapper::checkMemory(const Loop &L, const KernelPlan &Kernel) const {
  unsigned Level = L.getLoopDepth() - Root.getLoopDepth();
  bool TrustsPragma =
      !getOptionalIntLoopAttribute(&L, loop_attribute::SafeLength);
  std::vector<Obstacle> Obstacles;
  for (const AccessPair &Pair : Plan.Arrays.conflicts()) {
    if (!Kernel.Part.contains(Pair.First->I) ||
        !Kernel.Part.contains(Pair.Second->I) || Kernel.Scans.settles(Pair))
      continue;
    bool IsInside = L.contains(Pair.First->L) && L.contains(Pair.Second->L);
    const auto *Crossing = find_if(Pair.Dependences, [&](const Dependence &D) {
      return !IsInside || (D.Distances[Level] != Interval::of(0) &&
                           !(TrustsPragma && isVouchedFor(L, Pair, D)));
    });
    if (Crossing == Pair.Dependences.end())
      continue;
    Obstacles.push_back(Names.dependence(Pair, *Crossing));
    if (Plan.Arrays.needsReassociation(*Pair.First->I))
      Obstacles.back().Advice = "allow atomic sums in any order with "
                                "-fassociative-math or -ffast-math";
    else if (Kernel.Scans.needsReassociation(Pair))
      Obstacles.back().Advice = "allow a parallel scan with "
                                "-fassociative-math or -ffast-math";
  }
  return refuse(std::move(Obstacles));
}

bool Mapper::hasFixedStep(PHINode &Phi) const {
  std::optional<Induction> Steps = Nest.space().inductionOf(Phi);
  return Steps && Nest.symbols().isInvariant(Steps->Step);
}

/// Whether \p Last, which leaves \p L, only becomes the next value of an
/// induction of the loop around it, as in `*out++` over rows and columns. The
/// grid computes that for itself if it has both loops.
bool Mapper::onlyMovesOn(PHINode &Last, const Loop &L) const {
  if (&L == &Root)
    return false;
  SmallSetVector<Instruction *, 4> Uses;
  Uses.insert(&Last);
  for (size_t Next = 0; Next < Uses.size(); ++Next) {
    Instruction *I = Uses[Next];
    auto *Phi = dyn_cast<PHINode>(I);
    if (Phi && Phi->getParent() == L.getParentLoop()->getHeader()) {
      if (!hasFixedStep(*Phi))
        return false;
    } else if (L.getParentLoop()->contains(I)) {
      if (!isa<PHINode, GetElementPtrInst, BinaryOperator>(I) ||
          I->isIntDivRem())
        return false;
      for (User *U : I->users())
        Uses.insert(cast<Instruction>(U));
    } else if (is_contained(Results, Phi)) {
      return false;
    }
  }
  return true;
}

/// Whether nothing but inductions and the kernel's totals passes from one
/// iteration of \p L to the next, or out of it to the rest of the nest.
/// \p WithParent says that the grid has the loop around \p L too.
bool Mapper::carriesOnlyTotals(const Loop &L, const KernelPlan &Kernel,
                               bool WithParent) const {
  auto IsHarmless = [&](PHINode &Phi) {
    return !Kernel.Part.contains(&Phi) || Kernel.Scans.carries(Phi) ||
           any_of(Kernel.Totals, [&](const PlannedTotal &T) {
             return T.Update.Value.Current == &Phi ||
                    is_contained(T.Carriers, &Phi);
           });
  };
  return all_of(L.getExitBlock()->phis(),
                [&](PHINode &Phi) {
                  return IsHarmless(Phi) || (WithParent && onlyMovesOn(Phi, L));
                }) &&
         all_of(L.getHeader()->phis(), [&](PHINode &Phi) {
           return IsHarmless(Phi) || hasFixedStep(Phi);
         });
}

/// Gives \p Kernel the largest grid that ends with \p Innermost.
Error Mapper::findGrid(KernelPlan &Kernel, Loop &Innermost) const {
  if (Error E = checkCountable(Innermost))
    return E;
  Kernel.Scans = LoopScans::find(Nest, Plan.Arrays, Kernel.Part, Innermost);
  Error Carried =
      findTotals(Nest, Kernel.Part, Kernel.Scans, Innermost, Results, Names)
          .moveInto(Kernel.Totals);
  if (Error E = joinErrors(checkMemory(Innermost, Kernel), std::move(Carried)))
    return E;

  SmallVector<Loop *> Around;
  for (Loop *L = &Innermost; L != &Root;)
    Around.insert(Around.begin(), L = L->getParentLoop());
  Kernel.Grid.clear();
  auto MayJoin = [&](Loop &L) {
    return carriesOnlyTotals(L, Kernel,
                             !Kernel.Grid.empty() &&
                                 Kernel.Grid.back().L == L.getParentLoop());
  };
  for (Loop *L : Around)
    if (!errorToBool(checkCountable(*L)) && MayJoin(*L) &&
        !errorToBool(checkMemory(*L, Kernel)))
      Kernel.Grid.push_back({L});
  if (!MayJoin(Innermost))
    return refuse("a value that it computes is needed later in the nest");
  Kernel.Grid.push_back({&Innermost});
  if (Kernel.Grid.size() > MaxGridLoops) {
    Kernel.Grid.erase(Kernel.Grid.begin() + 1, Kernel.Grid.end() - 2);
    if (!carriesOnlyTotals(*Kernel.Grid[1].L, Kernel, /*WithParent=*/false))
      return refuse("a value that it computes is needed later in the nest");
  }

  // The grid alone must put the iterations in order.
  if (Kernel.Grid.size() != Around.size() + 1 &&
      any_of(Kernel.Totals,
             [](auto &T) { return T.rule() == Merge::Selected; }))
    return refuse("the order of its iterations matters");
  int64_t Threads = 1;
  for (const GridLoop &Axis : Kernel.Grid)
    Threads *= getKnownCount(*Axis.L).value_or(MinThreads);
  // A short simple loop is worth a kernel if that keeps its data on the device.
  if (Threads < (Root.isInnermost() ? MinInnerIterations : MinThreads))
    return refuse("it has too few iterations to fill a warp");
  return Error::success();
}

uint64_t Mapper::costOfWarpAlong(const Loop &L, const Slice &Part) const {
  const SymbolTable &Symbols = Nest.symbols();
  uint64_t Cost = 0;
  for (const Access &A : Nest.accesses()) {
    if (!Part.contains(A.I) || A.PrivateTo || !L.contains(A.L))
      continue;
    std::optional<int64_t> Stride =
        A.Offset.coefficientOf(Symbols.counterOf(L)).asConstant();
    for (const Access *Slot = &A; (Slot = findRowLoad(*Slot, Nest));)
      if (Slot->Offset.mentions(Symbols.counterOf(L)))
        Stride.reset();
    // Rows whose starts we cannot solve, as in a packed triangle, lie apart.
    if (A.L != &L && A.Offset.mentions([&](SymbolID ID) {
          const Symbol &Start = Symbols[ID];
          return !Start.IsInvariant && Start.Kind == Symbol::Operand &&
                 Nest.loopOf(*Start.definition()) == &L;
        }))
      Stride.reset();
    Cost += costOfWarp(A, Stride, Nest);
  }
  return Cost;
}

void Mapper::assignDimensions(KernelPlan &Kernel) const {
  auto InnermostFirst = reverse(Kernel.Grid);
  const GridLoop *Adjacent =
      &*min_element(InnermostFirst, [&](const GridLoop &A, const GridLoop &B) {
        return costOfWarpAlong(*A.L, Kernel.Part) <
               costOfWarpAlong(*B.L, Kernel.Part);
      });
  char Next = 'y';
  for (GridLoop &Axis : InnermostFirst)
    Axis.Dimension = &Axis == Adjacent ? 'x' : Next++;
}

Expected<KernelPlan> Mapper::mapTogether(ArrayRef<Instruction *> Stores) const {
  SmallVector<Instruction *> Effects(Stores);
  append_range(Effects, Plan.Bailouts);
  for (PHINode *Result : Results)
    Effects.push_back(cast<Instruction>(Result->getIncomingValue(0)));
  KernelPlan Kernel{SmallVector<Instruction *>(Stores), Slice(Nest, Effects)};

  SmallVector<Loop *, 4> Loops = Root.getLoopsInPreorder();
  bool HasInnerGrid = any_of(reverse(drop_begin(Loops)), [&](Loop *L) {
    return Kernel.Part.contains(*L) &&
           getKnownCount(*L).value_or(MinThreads) >= MinInnerIterations &&
           all_of(Stores, [&](Instruction *I) { return L->contains(I); }) &&
           all_of(Plan.Bailouts,
                  [&](Instruction *I) {
                    return L->contains(I) || Nest.loopOf(*I)->contains(L);
                  }) &&
           !errorToBool(findGrid(Kernel, *L));
  });
  if (Error E = HasInnerGrid ? Error::success() : findGrid(Kernel, Root))
    return E;

  if (Error E = checkDeviceCode(
          Nest, Kernel.Part,
          to_vector(map_range(Kernel.Grid, std::mem_fn(&GridLoop::L)))))
    return E;
  return Kernel;
}

static bool scatters(const KernelPlan &Kernel, const Array &A) {
  return A.isScattered() && any_of(A.Accesses, [&](const Access *Own) {
           return Kernel.Part.contains(Own->I);
         });
}

/// Whether each of \p Parts can run to its end before the next one starts.
bool Mapper::mayRunInTurn(const Kernels &Parts) const {
  for (auto [Index, Earlier] : enumerate(Parts))
    for (const KernelPlan &Later : drop_begin(Parts, Index + 1)) {
      // The indices are checked for one grid.
      for (const Array &A : Plan.Arrays.arrays())
        if (scatters(Earlier, A) && scatters(Later, A))
          return false;
      for (const AccessPair &Pair : Plan.Arrays.conflicts())
        for (const Dependence &D : Pair.Dependences)
          if (!D.Source->PrivateTo && Later.Part.contains(D.Source->I) &&
              Earlier.Part.contains(D.Sink->I))
            return false;
      // A loop that only feeds the stores would be run twice.
      for (const Loop *L : Root.getLoopsInPreorder())
        if (Earlier.Part.contains(*L) && Later.Part.contains(*L) &&
            !(L->contains(Earlier.Stores.back()) &&
              L->contains(Later.Stores.front())))
          return false;
    }
  return true;
}

static size_t countGridLoops(const Kernels &Parts) {
  size_t Most = 0;
  for (const KernelPlan &Kernel : Parts)
    Most = std::max(Most, Kernel.Grid.size());
  return Most;
}

/// Splits \p Stores by the inner loops of the innermost loop around them all.
std::optional<Kernels> Mapper::mapApart(ArrayRef<Instruction *> Stores) const {
  if (!Results.empty() || !Plan.Bailouts.empty())
    return std::nullopt;
  Loop *Around = Nest.accessOf(*Stores.front())->L;
  while (!Around->contains(Stores.back()))
    Around = Around->getParentLoop();
  auto InnerLoopOf = [&](Instruction *Store) {
    return find_if(*Around, [&](Loop *L) { return L->contains(Store); });
  };

  Kernels Parts;
  for (ArrayRef<Instruction *> Rest = Stores; !Rest.empty();) {
    ArrayRef<Instruction *> Run = Rest.take_while([&](Instruction *Store) {
      return InnerLoopOf(Store) == InnerLoopOf(Rest.front());
    });
    std::optional<Kernels> Mapped;
    if (Run.size() == Stores.size() || !(Mapped = expectedToOptional(map(Run))))
      return std::nullopt;
    append_range(Parts, *Mapped);
    Rest = Rest.drop_front(Run.size());
  }

  // Neighbours that lose nothing by sharing a kernel do so.
  for (size_t I = Parts.size() - 1; I > 0; --I) {
    SmallVector<Instruction *> Both(Parts[I - 1].Stores);
    append_range(Both, Parts[I].Stores);
    std::optional<KernelPlan> Joined = expectedToOptional(mapTogether(Both));
    if (Joined && Joined->Grid.size() >= std::max(Parts[I - 1].Grid.size(),
                                                  Parts[I].Grid.size())) {
      Parts[I - 1] = std::move(*Joined);
      Parts.erase(Parts.begin() + I);
    }
  }
  return mayRunInTurn(Parts) ? std::optional(std::move(Parts)) : std::nullopt;
}

Expected<Kernels> Mapper::map(ArrayRef<Instruction *> Stores) const {
  Expected<KernelPlan> Together = mapTogether(Stores);
  std::optional<Kernels> Apart = mapApart(Stores);
  if (Apart && (!Together || countGridLoops(*Apart) > Together->Grid.size())) {
    consumeError(Together.takeError());
    return std::move(*Apart);
  }
  if (!Together)
    return Together.takeError();
  return Kernels{std::move(*Together)};
}

void Mapper::addIndexChecks() {
  Kernels Checks;
  for (const Array &A : Plan.Arrays.arrays())
    for (const KernelPlan &Kernel : Plan.Kernels)
      if (scatters(Kernel, A)) {
        auto All = to_vector(concat<Instruction *const>(A.Claims, A.Shares));
        Checks.push_back({{},
                          Slice::ofAddresses(Nest, All, Plan.Bailouts),
                          Kernel.Grid,
                          {},
                          &A});
      }
  Plan.Kernels.insert(Plan.Kernels.begin(), Checks.begin(), Checks.end());
}

Error Mapper::allowForBailouts() {
  if (Plan.Bailouts.empty())
    return Error::success();
  // The kernel that checks the indices must stop at the same ones.
  if (Plan.Kernels.size() > 1 &&
      Plan.Arrays.readsWritten(Slice(Nest, Plan.Bailouts)))
    return refuse("it checks for errors in the data that it scatters");
  // An empty inner loop leaves no thread for a bailout beside it.
  for (const GridLoop &Axis : drop_begin(
           Plan.Kernels.back().Grid, Plan.Kernels.back().Grid[0].L == &Root))
    if (const auto &Last = Nest.space().boundOf(*Axis.L)->Last;
        Last && Nest.symbols().isInvariant(*Last))
      Plan.Checks.add(Assumption{Assumption::NoWrap, {{*Last}}});
  return mayResume(Plan.Bailouts) ? checkSafeToRunAhead(Nest, Plan.Checks)
                                  : Error::success();
}

Error Mapper::run() {
  if (Error E = checkCountable(Root))
    return E;
  SmallVector<Instruction *> Stores;
  for (const Access &A : Nest.accesses())
    if (A.IsWrite && !A.PrivateTo)
      Stores.push_back(A.I);
  if (Stores.empty() && Results.empty() && Plan.Bailouts.empty())
    return refuse("its effect is known without running it");
  if (Error E = map(Stores).moveInto(Plan.Kernels))
    return E;

  for (KernelPlan &Kernel : Plan.Kernels)
    assignDimensions(Kernel);
  addIndexChecks();
  if (!keepsPromise(Plan))
    return refuse("its iterations meet once it is rewritten");
  if (Error E = allowForBailouts())
    return E;
  return addChecks(Plan);
}

/// Whether one thread makes all accesses to a copy of the array of \p A.
static bool staysInThread(const Access &A, const NestPlan &Plan) {
  return A.PrivateTo && !Plan.Kernels.empty() &&
         all_of(Plan.Kernels, [&](const KernelPlan &Kernel) {
           return Kernel.Grid.back().L->contains(A.PrivateTo);
         });
}

Error offload::addChecks(NestPlan &Plan) {
  Plan.Checks.add(Plan.Nest->assumptions());
  for (const AccessPair &Pair : Plan.Arrays.conflicts())
    if (!staysInThread(*Pair.First, Plan))
      Plan.Checks.add(Pair.Assumptions);
  if (Plan.Checks.all().size() > RuntimeChecks::MaxChecks)
    return refuse("it would need more than " + Twine(RuntimeChecks::MaxChecks) +
                  " run-time checks");
  return Error::success();
}

Expected<NestPlan> offload::describeNest(Loop &Root, FunctionAnalyses &Analyses,
                                         const SourceNames &Names,
                                         int64_t LargePrivateBytes) {
  std::unique_ptr<NestModel> Nest;
  SmallVector<Instruction *> Bailouts = findBailouts(Root);
  if (Error E =
          NestModel::analyze(Root, Analyses,
                             {.AssumeInvariantLoads = !mayResume(Bailouts),
                              .PrivatizeScratchArrays = true,
                              .LargePrivateBytes = LargePrivateBytes})
              .moveInto(Nest))
    return E;
  Expected<NestArrays> Arrays = NestArrays::find(*Nest, Names);
  if (!Arrays)
    return Arrays.takeError();
  // The root may stay serial, but must come back to one place.
  if (Root.getExitingBlock() != Root.getLoopLatch() || !Root.getExitBlock())
    return refuse("it can end early");
  NestPlan Plan{std::move(Nest), std::move(*Arrays)};
  Plan.Bailouts = std::move(Bailouts);
  findResults(Plan);
  return Plan;
}

Error offload::mapNest(NestPlan &Plan, const SourceNames &Names) {
  return Mapper(Plan, Names).run();
}

Expected<NestPlan> offload::planNest(Loop &Root, FunctionAnalyses &Analyses,
                                     const SourceNames &Names) {
  Expected<NestPlan> Plan = describeNest(Root, Analyses, Names);
  if (Plan)
    if (Error E = mapNest(*Plan, Names))
      return E;
  return Plan;
}
