// Joins a loop's last plan with what was done to it before.

#include "Verdicts.h"

#include "Explain.h"
#include "Operations.h"
#include "vmcc/Plan/Sketch.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;

LoopRecord *Verdicts::recordOf(const Loop &L) {
  DebugLoc Start = L.getStartLoc();
  if (!Start || getBooleanLoopAttribute(&L, loop_attribute::Fallback))
    return nullptr;
  return &Report.get(*Start);
}

void Verdicts::noteRewriting(const Loop &L, StringRef Transformation,
                             const RuntimeChecks &Checks) {
  History &Past = Histories[recordOf(L)];
  Past.Transformations.emplace_back(Transformation);
  append_range(Past.Checks, Checks.describe(Names));
}

void Verdicts::noteCollapse(LoopRecord *Outer, const Loop &Inner) {
  noteRewriting(Inner, "collapsing");
  if (Outer)
    Histories[recordOf(Inner)].Collapsed.push_back(Outer);
}

void Verdicts::enter(const Loop &L, const Candidates &Plans, Decision D) {
  LoopRecord *Record = recordOf(L);
  if (!Record)
    return;
  if (const Candidate &C = Plans[L]; Report.WantsGraphs && C.Nest)
    D.Graph = sketchDependences(*C.Nest, C.Pairs, C.Plan.get(), Names);
  const History &Past = Histories[Record];
  if (D.Outcome != Verdict::Scalar) {
    for (const std::string &Name : Past.Transformations)
      addOnce(D.Transformations, Name);
    for (const std::string &Clause : Past.Checks)
      addOnce(D.Checks, Clause);
  }
  for (LoopRecord *Outer : Past.Collapsed)
    Outer->decide(
        {D.Outcome,
         formatv("it is collapsed into the loop on line {0}", Record->Line)});
  Record->decide(std::move(D));
}

Decision Verdicts::explainScalar(const Candidate &C,
                                 const Candidates &Plans) const {
  if (!C.Plan)
    return explainRefusal(C.Obstacles);
  if (any_of(C.Nest->innerLoops(),
             [&](Loop *Inner) { return Plans[*Inner].isChosen(); }))
    return {Verdict::Scalar, "a loop inside it makes the faster vector loop"};
  if (std::vector<Obstacle> Serial = findSerialWork(*C.Plan); !Serial.empty())
    return explainRefusal(Serial);
  Decision D{
      Verdict::Scalar,
      formatv("vector code would {0}: about {1:f0} cycles against "
              "{2:f0} for {3:f0} iterations",
              C.VectorCycles > C.OtherCycles ? "be slower" : "gain too little",
              C.VectorCycles, C.OtherCycles, C.Iterations)};
  if (C.Plan->has(Recurrence::OrderedReduction))
    D.Advice.emplace_back(ReassociationAdvice);
  return D;
}

static bool hasVectorLoop(const Loop &Nest, const Candidates &Plans) {
  return any_of(Nest.getLoopsInPreorder(),
                [&](const Loop *L) { return Plans[*L].isWhollyVector(); });
}

void Verdicts::decide(Loop &L, const Candidates &Plans) {
  const Candidate &C = Plans[L];
  if (!C.isChosen()) {
    Decision D = explainScalar(C, Plans);
    // Following it would seldom beat the vector loop that the nest already has.
    if (any_of(L, [&](Loop *Inner) { return hasVectorLoop(*Inner, Plans); }))
      D.Advice.clear();
    return enter(L, Plans, std::move(D));
  }
  enter(L, Plans, explainPlan(*C.Plan, Names));
  for (const Step &S : C.Plan->Steps) {
    auto *Top = S.Kind == Step::Parallel
                    ? dyn_cast<Loop *>(S.Operations.front())
                    : nullptr;
    if (!Top)
      continue;
    for (Loop *Inner : Top->getLoopsInPreorder())
      enter(*Inner, Plans,
            {Verdict::Vector,
             formatv("it runs on vectors across the loop on line {0}",
                     L.getStartLoc() ? L.getStartLoc().getLine() : 0)});
  }
}

/// The jammed loops are told of as they are in the source, before their copies
/// can be.
void Verdicts::jammed(const JamPlan &Jam, const Candidates &Plans) {
  noteRewriting(Jam.inner(), "unroll-and-jam", Jam.Checks);
  decide(Jam.inner(), Plans);
  enter(Jam.Nest.root(), Plans,
        {Verdict::Scalar,
         formatv("a loop inside it makes the faster vector loop, and runs {0} "
                 "of its iterations at once",
                 Jam.Copies)});
}

void Verdicts::leftInSerialPart(Loop &L, const Candidates &Plans) {
  for (Loop *Nested : L.getLoopsInPreorder())
    enter(*Nested, Plans,
          {Verdict::Scalar, "it is in the serial part of a loop around it"});
}
