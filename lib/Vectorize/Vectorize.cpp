// The pass has five phases:
//
//   1. Reroll and collapse what loops it can, which never loses.
//   2. Plan every loop as the vector loop of its nest, and choose by cost.
//   3. Where the plans show a need, promote scalars or unroll and jam, and then
//      plan once more.
//   4. Emit the chosen plans. Where one falls back on the original loop, the
//      plans for the loops inside that are emitted too.
//   5. Plan and emit the loops that have ended up in a serial part.
//
// A round plans all its loops before it changes any, so that one set of
// analyses serves it.

#include "vmcc/Vectorize/Vectorize.h"

#include "Candidates.h"
#include "Prepare.h"
#include "StripEmitter.h"
#include "Verdicts.h"
#include "vmcc/Plan/Collapse.h"
#include "vmcc/Plan/Promotion.h"
#include "vmcc/Plan/Reroll.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace vmcc;

namespace {

class Vectorizer {
public:
  Vectorizer(Function &F, FunctionAnalysisManager &FAM, const Machine &Target,
             LoopReport &Report)
      : F(F), FAM(FAM), Target(Target), Names(Report), Decided(Report, Names) {}
  void run();

private:
  void analyze();
  void planAllNests();
  void planLoopsInSerialParts();
  void lengthenLoops();
  void findRestructurings(Loop &L);
  bool restructure();
  void select(Loop &L, SmallVectorImpl<const StripPlan *> &Selected);
  bool emit();

  Function &F;
  FunctionAnalysisManager &FAM;
  const Machine &Target;
  SourceNames Names;
  Verdicts Decided;
  std::optional<FunctionAnalyses> Analyses;
  /// The outermost loops that are being worked on.
  SmallVector<Loop *> Nests;
  std::optional<Candidates> Plans;
  std::vector<PromotionPlan> Promotions;
  SmallVector<const JamPlan *> Jams;
};

} // namespace

void Vectorizer::analyze() {
  Analyses.emplace(F, FAM);
  for (Loop *L : to_vector(Analyses->LI))
    simplifyLoop(L, &Analyses->DT, &Analyses->LI, &Analyses->SE, nullptr,
                 nullptr, /*PreserveLCSSA=*/false);
  for (Loop *L : Analyses->LI) {
    prepareNest(*L);
    Analyses->SE.forgetLoop(L);
    formLCSSARecursively(*L, Analyses->DT, &Analyses->LI, &Analyses->SE);
  }
}

void Vectorizer::planAllNests() {
  Nests.assign(Analyses->LI.rbegin(), Analyses->LI.rend());
  Plans.emplace(Nests, *Analyses, Target, Names);
}

void Vectorizer::planLoopsInSerialParts() {
  Nests.clear();
  for (Loop *L : Analyses->LI.getLoopsInPreorder()) {
    if (!getBooleanLoopAttribute(L, loop_attribute::InSerialPart) ||
        getBooleanLoopAttribute(L->getParentLoop(),
                                loop_attribute::InSerialPart))
      continue;
    Nests.push_back(L);
    // A lane's values are taken from their vectors where they are first used.
    bool Changed = false;
    for (BasicBlock *BB : L->blocks())
      for (Instruction &I : make_early_inc_range(*BB))
        if (isa<ExtractElementInst>(I))
          L->makeLoopInvariant(&I, Changed);
  }
  Plans.emplace(Nests, *Analyses, Target, Names);
}

/// A pragma speaks of the loop as it is written.
static bool hasPragma(const Loop &L) {
  return getBooleanLoopAttribute(&L, loop_attribute::NoVector) ||
         getBooleanLoopAttribute(&L, loop_attribute::IVDep);
}

/// From the inside out, so that a whole nest can become one loop.
void Vectorizer::lengthenLoops() {
  SmallVector<Loop *, 4> Loops = Analyses->LI.getLoopsInPreorder();
  for (Loop *L : reverse(Loops)) {
    if (hasPragma(*L))
      continue;
    if (reroll(*L, *Analyses))
      Decided.noteRewriting(*L, "rerolling");
    if (L->getSubLoops().size() != 1 || hasPragma(*L->getSubLoops().front()))
      continue;
    Loop &Inner = *L->getSubLoops().front();
    LoopRecord *Outer = Decided.recordOf(*L);
    if (collapse(*L, *Analyses))
      Decided.noteCollapse(Outer, Inner);
  }
}

void Vectorizer::findRestructurings(Loop &L) {
  const Candidate &C = (*Plans)[L];
  if (C.isWhollyVector())
    return;
  if (C.Jam && !C.isChosen()) {
    Jams.push_back(&*C.Jam);
    return Decided.jammed(*C.Jam, *Plans);
  }

  auto IsHeldBack = [&](const Loop &Around) {
    for (const Loop *Next = &Around; Next != &L; Next = Next->getParentLoop())
      if ((*Plans)[*Next].isWhollyVector())
        return false;
    return !getBooleanLoopAttribute(&Around, loop_attribute::NoVector);
  };
  if (C.Nest)
    if (auto Promotion = planPromotion(*C.Nest, C.Pairs, IsHeldBack)) {
      for (Loop *Nested : C.Nest->loops())
        Decided.noteRewriting(*Nested, "scalar promotion", Promotion->Checks);
      Promotions.push_back(std::move(*Promotion));
      return;
    }
  for (Loop *Inner : L)
    findRestructurings(*Inner);
}

static void addExpander(std::deque<Expander> &Expanders,
                        const NestModel &Nest) {
  Expanders.emplace_back(Nest.space(),
                         *Nest.root().getLoopPreheader()->getTerminator());
}

bool Vectorizer::restructure() {
  for (Loop *L : Nests)
    findRestructurings(*L);
  std::deque<Expander> ForPromotions, ForJams;
  for (const PromotionPlan &Plan : Promotions)
    addExpander(ForPromotions, Plan.Nest);
  for (const JamPlan *Plan : Jams)
    addExpander(ForJams, Plan->Nest);
  for (auto [Plan, Expand] : zip(Promotions, ForPromotions))
    promote(Plan, Expand);
  for (auto [Plan, Expand] : zip(Jams, ForJams))
    jam(*Plan, Expand);
  if (Promotions.empty() && Jams.empty())
    return false;

  FAM.invalidate(F, PreservedAnalyses::none());
  if (!Promotions.empty()) {
    FunctionPassManager IntoRegisters;
    IntoRegisters.addPass(SROAPass(SROAOptions::PreserveCFG));
    IntoRegisters.addPass(EarlyCSEPass());
    IntoRegisters.addPass(SimplifyCFGPass());
    IntoRegisters.addPass(InstCombinePass());
    IntoRegisters.run(F, FAM);
  }
  return true;
}

/// Adds outer loops first.
void Vectorizer::select(Loop &L, SmallVectorImpl<const StripPlan *> &Selected) {
  const Candidate &C = (*Plans)[L];
  if (C.isChosen())
    Selected.push_back(C.Plan.get());
  Decided.decide(L, *Plans);
  for (Loop *Inner : L) {
    if (!C.isChosen() || keepsOriginalLoop(*C.Plan))
      select(*Inner, Selected);
    else
      Decided.leftInSerialPart(*Inner, *Plans);
  }
}

/// Returns whether it may have left a loop in a serial part.
bool Vectorizer::emit() {
  SmallVector<const StripPlan *> Selected;
  for (Loop *L : Nests)
    select(*L, Selected);
  std::deque<Expander> Invariants;
  SmallVector<unsigned> RecordIDs;
  for (const StripPlan *Plan : Selected) {
    addExpander(Invariants, Plan->Nest);
    LoopRecord *Record = Decided.recordOf(Plan->root());
    RecordIDs.push_back(Record ? Record->ID : 0);
  }
  bool HasSerialLoops = any_of(Selected, [](const StripPlan *Plan) {
    return Plan->has(Step::Serial) && !Plan->root().isInnermost();
  });
  for (auto [Plan, Expand, ID] : zip(Selected, Invariants, RecordIDs))
    emitStrips(*Plan, Expand, ID);

  // An original loop that no check can lead to goes now.
  FAM.invalidate(F, PreservedAnalyses::none());
  removeUnreachableBlocks(F);
  return HasSerialLoops;
}

void Vectorizer::run() {
  analyze();
  lengthenLoops();
  planAllNests();
  if (restructure()) {
    analyze();
    planAllNests();
  }
  if (!emit())
    return;
  analyze();
  planLoopsInSerialParts();
  emit();
}

PreservedAnalyses VectorizePass::run(Function &F,
                                     FunctionAnalysisManager &FAM) {
  if (FAM.getResult<LoopAnalysis>(F).empty())
    return PreservedAnalyses::all();
  Vectorizer(F, FAM, Target, Report).run();
  return PreservedAnalyses::none();
}
