// Reads the names off a finished plan's steps, accesses and recurrences.

#include "Transformations.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace vmcc;

using NameSet = SmallSetVector<StringRef, 8>;

static bool reordersAccesses(const StripPlan &Plan) {
  const Instruction *Latest = nullptr;
  for (const Step &S : Plan.Steps) {
    Instruction *I = S.instruction();
    if (!I || !Plan.Nest.accessOf(*I))
      continue;
    if (!Latest || Plan.Nest.flow().precedes(*Latest, *I))
      Latest = I;
    else if (isa<StoreInst>(I) || isa<StoreInst>(Latest))
      return true;
  }
  return false;
}

static void nameAccesses(const StripPlan &Plan, NameSet &Names) {
  for (const Access &A : Plan.Nest.accesses()) {
    if (!Plan.Live.contains(A.I) || !Plan.Varying.contains(A.I) ||
        Plan.isSerial(*A.I))
      continue;
    LaneShape Shape = Plan.shapeOf(A);
    if (A.PrivateTo)
      Names.insert("array expansion");
    if (Shape.IsIndexed)
      Names.insert(A.IsWrite ? "scatter" : "gather");
    else if (!(Shape.Stride == A.Size) && !Shape.Stride.isZero())
      Names.insert("strided access");
  }
}

static StringRef nameRecurrence(const Recurrence &R) {
  static constexpr StringLiteral Kinds[] = {"first-order recurrence",
                                            "reduction",
                                            "in-order reduction",
                                            "conditional last value",
                                            "minimum or maximum",
                                            "position of an extreme",
                                            "held value",
                                            "prefix sum",
                                            "distribution",
                                            "steady value"};
  if (R.Kind == Recurrence::Scan && R.Operation == RecurKind::Mul)
    return "linear recurrence";
  if (R.Kind == Recurrence::Steady && R.Step)
    return "wrap-around counter";
  return Kinds[R.Kind];
}

std::vector<std::string> vmcc::nameTransformations(const StripPlan &Plan) {
  NameSet Names;
  auto AddIf = [&](bool Condition, StringRef Name) {
    if (Condition)
      Names.insert(Name);
  };
  Names.insert("strip-mining");
  AddIf(any_of(Plan.root().blocks(),
               [&](BasicBlock *BB) { return Plan.isMasked(*BB); }),
        "if-conversion");
  nameAccesses(Plan, Names);
  AddIf(!Plan.root().isInnermost(), "outer-loop vectorization");
  for (Loop *Inner : Plan.Nest.innerLoops())
    AddIf(Plan.lockstepOf(*Inner) != Lockstep::Uniform &&
              !Plan.isSerial(Inner->getHeader()->front()),
          Plan.isWavefront(*Inner)     ? "skewing"
          : Plan.Skews.contains(Inner) ? "triangular interchange"
                                       : "inner loop under a mask");
  AddIf(reordersAccesses(Plan), "statement reordering");
  AddIf(!Plan.SharesWith.empty(), "shared access");
  AddIf(Plan.has(Step::Serial), "distribution");
  AddIf(Plan.has(Step::CutAtExit), "early exit");
  for (const Step &S : Plan.Steps)
    if (S.Kind == Step::CutAtConflict)
      Names.insert(Plan.findMeeting(*S.Pair) ? "index-set splitting"
                                             : "conflict detection");
  AddIf(Plan.has(Step::CutAtLongLoop), "long rows apart");
  AddIf(Plan.has(Step::CutAtOverlap), "overlap detection");
  AddIf(any_of(Plan.Speculated,
               [&](const Instruction *I) {
                 return isa<LoadInst>(I) && Plan.Varying.contains(I);
               }),
        "first-fault load");
  AddIf(!Plan.Leads.empty(), "run-time dependence distance");
  for (const Recurrence &R : Plan.Recurrences)
    AddIf(!Plan.mirrorsKey(R), nameRecurrence(R));
  return {Names.begin(), Names.end()};
}
