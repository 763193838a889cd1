// Moves the parallel loop nests of a whole program to the GPU:
//
//   1. From the outside in, find the nests that can be kernels, as they are
//      (Mapping.cpp), in a new order (Scheduler.cpp), in a simpler form
//      (Attempts.cpp), or under more checks (LastResort.cpp).
//   2. Outline their kernels, and call a launcher in front of each nest, which
//      stays as the fallback (Outline.cpp, LaunchCode.cpp).
//   3. Find the objects that the kernels can reach (DeviceGroups.cpp).
//   4. Make host code ask for them back (InsertHandOvers.cpp), and tell the
//      runtime of their lives (TrackObjects.cpp).

#include "vmcc/Offload/Offload.h"

#include "Attempts.h"
#include "ChooseShapes.h"
#include "Estimate.h"
#include "ExposeLoops.h"
#include "FixedRows.h"
#include "LastResort.h"
#include "LaunchCode.h"
#include "Scheduler.h"
#include "Verdicts.h"
#include "vmcc/Plan/SourceNames.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

#include <cmath>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

namespace {
class NestOffloader {
public:
  NestOffloader(DeviceProgram &Device, LoopReport &Report)
      : Device(Device), Report(Report), Names(Report) {}

  void prepare(Function &F, FunctionAnalysisManager &FAM,
               FunctionPassManager &Canonicalizer);
  void run(Function &F, FunctionAnalysisManager &FAM);
  ArrayRef<LaunchSite> sites() const { return Sites; }

private:
  Launcher &createLauncher(const Loop &L);
  void visit(Loop &L, FunctionAnalyses &Analyses,
             std::vector<PendingLaunch> &Launches);

  DeviceProgram &Device;
  LoopReport &Report;
  SourceNames Names;
  StringSet<> TakenNames;
  std::vector<LaunchSite> Sites;
  /// Of the current function.
  SmallVector<Attempt> Attempts;
};
} // namespace

Launcher &NestOffloader::createLauncher(const Loop &L) {
  Launcher &New = Device.Launchers.emplace_back();
  New.Function = L.getHeader()->getParent()->getName();
  if (DebugLoc Start = L.getStartLoc()) {
    const LoopRecord &Record = Report.get(*Start);
    New.File = Record.File;
    New.Function = Record.Function;
    New.Line = Record.Line;
    New.Source = Report.getSourceLine(Record.File, Record.Line);
  }
  std::string Stem = New.Function + "_" + utostr(New.Line);
  std::replace_if(Stem.begin(), Stem.end(), std::not_fn(isAlnum), '_');
  New.Name = Stem;
  for (unsigned Copy = 2; !TakenNames.insert(New.Name).second; ++Copy)
    New.Name = Stem + "_copy" + utostr(Copy);
  return New;
}

/// In the order of the source, as far as the blocks still have it.
template <typename Loops> static SmallVector<Loop *> sortLoops(Loops &&All) {
  SmallVector<Loop *> Sorted(All.begin(), All.end());
  sort(Sorted, [](const Loop *A, const Loop *B) {
    return A->getHeader()->getNumber() < B->getHeader()->getNumber();
  });
  return Sorted;
}

/// A schedule has no such limit, and so is better at any speed.
static bool limitsLengths(const NestPlan &Plan) {
  return any_of(Plan.Checks.all(), [](const Assumption &A) {
    return A.Kind == Assumption::FitsInThread;
  });
}

static Expected<NestPlan> findBestPlan(Loop &L, FunctionAnalyses &Analyses,
                                       const SourceNames &Names) {
  FixedRows Rejoined(L, Analyses, Names);
  Expected<NestPlan> Plan = planNest(L, Analyses, Names);
  // Such a plan changes the nest, and so cannot wait for the scheduler.
  std::optional<double> LastResortTime;
  if (auto Trial = Plan ? std::nullopt : planAsLastResort(L, Analyses, Names))
    LastResortTime = limitsLengths(*Trial) ? INFINITY : estimateTime(*Trial);
  std::optional<NestPlan> Better =
      scheduleNest(L, Plan ? &*Plan : nullptr,
                   LastResortTime.value_or(INFINITY), Analyses, Names);
  if (!Better && LastResortTime)
    Better = planAsLastResort(L, Analyses, Names);
  if (Better) {
    consumeError(Plan.takeError());
    Plan = std::move(*Better);
  }
  if (Plan)
    Rejoined.keep();
  return Plan;
}

void NestOffloader::visit(Loop &L, FunctionAnalyses &Analyses,
                          std::vector<PendingLaunch> &Launches) {
  if (any_of(Attempts,
             [&](const Attempt &A) { return is_contained(A.Sources, &L); }))
    return;
  const Attempt *Tried =
      find_if(Attempts, [&](const Attempt &A) { return A.Copy == &L; });
  bool IsCopy = Tried != Attempts.end();
  Expected<NestPlan> Plan = findBestPlan(L, Analyses, Names);
  if (!Plan) {
    reportRefused(L, Plan.takeError(), Report);
    if (!IsCopy)
      for (Loop *Inner : sortLoops(L))
        visit(*Inner, Analyses, Launches);
    return;
  }
  Launcher &Target = createLauncher(L);
  Launches.push_back(emitLaunch(*Plan, Target, *Device.Code, Names));
  if (IsCopy) {
    Launches.back().SourceEntry = &Tried->sourceEntry();
    Tried->Sources.back()->getUniqueExitBlocks(Launches.back().SourceExits);
  }
  reportOffloaded(*Plan, Target, Names, Report);
  if (IsCopy)
    reportRewritten(L, Tried->Sources, Target, Report);
}

void NestOffloader::prepare(Function &F, FunctionAnalysisManager &FAM,
                            FunctionPassManager &Canonicalizer) {
  auto Canonicalize = [&] {
    Canonicalizer.run(F, FAM);
    exposeLoops(F, FAM);
  };
  auto CanOffload = [&](Loop &L) {
    FunctionAnalyses Analyses(F, FAM);
    Expected<NestPlan> Plan = planNest(L, Analyses, Names);
    if (Plan || planAsLastResort(L, Analyses, Names)) {
      consumeError(Plan.takeError());
      return true;
    }
    reportRefused(L, Plan.takeError(), Report);
    return false;
  };
  makeAttempts(F, FAM, {Canonicalize, CanOffload});
}

void NestOffloader::run(Function &F, FunctionAnalysisManager &FAM) {
  if (FAM.getResult<LoopAnalysis>(F).empty())
    return;
  FunctionAnalyses Analyses(F, FAM);
  Attempts = findAttempts(F, Analyses.LI, Analyses.DT);
  std::vector<PendingLaunch> Launches;
  for (Loop *L : sortLoops(Analyses.LI))
    visit(*L, Analyses, Launches);
  for (const PendingLaunch &Launch : Launches) {
    connectLaunch(Launch);
    Sites.push_back(Launch.Site);
  }
  for (const Attempt &A : Attempts)
    settle(A, /*IsLaunched=*/A.sourceEntry().hasNPredecessorsOrMore(2));
  EliminateUnreachableBlocks(F, nullptr, /*KeepOneInputPHIs=*/true);
  FAM.invalidate(F, PreservedAnalyses::none());
}

/// A small loop is worth asking about too if its data is on the device.
static void askWhenResident(const LaunchSite &Site, DeviceGroups &Groups) {
  IRBuilder<> B(Site.IsLarge);
  SmallSetVector<GlobalVariable *, 4> Touched;
  for (ObjectClass Class : Groups.classesOf(Site))
    if (GlobalVariable *Group = Groups.stayingGroupOf(Class))
      Touched.insert(Group);
  for (GlobalVariable *Group : Touched)
    Site.IsLarge->setOperand(
        0, B.CreateOr(Site.IsLarge->getOperand(0),
                      isHandOverDue(B, *Group, /*Writes=*/true)));
}

/// Any function may now call the runtime, which reads and writes the program's
/// memory. LLVM finds out again which of them do not.
static void forgetMemoryEffects(Function &F) {
  AttributeMask OfFunction, OfParameter;
  for (auto Kind : {Attribute::Memory, Attribute::NoSync, Attribute::NoFree,
                    Attribute::Speculatable})
    OfFunction.addAttribute(Kind);
  for (auto Kind :
       {Attribute::Captures, Attribute::ReadOnly, Attribute::ReadNone,
        Attribute::WriteOnly, Attribute::Initializes, Attribute::NoFree})
    OfParameter.addAttribute(Kind);

  F.removeFnAttrs(OfFunction);
  for (Argument &A : F.args())
    A.removeAttrs(OfParameter);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U);
        Call && Call->getCalledOperand() == &F) {
      Call->removeFnAttrs(OfFunction);
      for (unsigned Index = 0; Index < Call->arg_size(); ++Index)
        Call->removeParamAttrs(Index, OfParameter);
    }
}

static bool mayOffload(const Function *F) {
  return !F->hasOptNone() && !F->hasFnAttribute(Attribute::StrictFP) &&
         !F->isDeclarationForLinker() && !F->callsFunctionThatReturnsTwice();
}

void vmcc::addRuntimeStartUp(Module &M) { createStartUp(M); }

PreservedAnalyses OffloadPass::run(Module &M, ModuleAnalysisManager &MAM) {
  FunctionAnalysisManager &FAM =
      MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  Result.Device.Code = std::make_unique<Module>("device", M.getContext());
  Result.Device.Code->setDataLayout(M.getDataLayout());
  // Device code keeps its debug locations, whose units have to be listed.
  for (DICompileUnit *Unit : M.debug_compile_units())
    Result.Device.Code->getOrInsertNamedMetadata("llvm.dbg.cu")
        ->addOperand(Unit);
  SmallVector<Function *> Definitions;
  for (Function &F : M)
    if (!F.isDeclaration())
      Definitions.push_back(&F);

  SmallVector<Function *> Candidates(
      make_filter_range(Definitions, mayOffload));
  for (Function *F : Candidates)
    exposeLoops(*F, FAM);
  NestOffloader Nests(Result.Device, Report);
  for (Function *F : Candidates)
    Nests.prepare(*F, FAM, Canonicalizer);
  for (Function *F : Candidates)
    Nests.run(*F, FAM);
  forgetAttempts(M);
  for (Function *F : Candidates)
    if (Result.Device.Code->getFunction(F->getName()))
      reportDeviceFunction(FAM.getResult<LoopAnalysis>(*F), Report);
  chooseShapes(Result.Device);
  if (verifyModule(*Result.Device.Code, &errs()))
    reportFatalInternalError("a kernel is not valid IR");
  if (Nests.sites().empty()) {
    addRuntimeStartUp(M);
    return PreservedAnalyses::none();
  }

  TargetLibraryInfoImpl Library(M.getTargetTriple());
  TargetLibraryInfo TLI(Library);
  DeviceGroups Groups(M, TLI, Nests.sites(), Options.UsesManagedMemory);
  for (Function *F : Definitions) {
    copyOnDeviceWhenResident(*F, Groups, FAM);
    // Hand-overs move to the preheaders of loops.
    FAM.invalidate(*F, LoopSimplifyPass().run(*F, FAM));
    insertHandOvers(*F, Groups, FAM);
    announceSteps(*F, Groups, FAM);
  }
  for (const LaunchSite &Site : Nests.sites())
    askWhenResident(Site, Groups);
  Result.MustWatchFree =
      trackObjects(M, Groups, *createStartUp(M), Options.CanWatchFree);
  for (Function *F : Definitions)
    forgetMemoryEffects(*F);
  return PreservedAnalyses::none();
}
