// Kernels for a nest that is parallel only under further checks.

#include "LastResort.h"

#include "DeviceCode.h"
#include "Estimate.h"
#include "Fences.h"
#include "SimpleNest.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// A few long rows are better off with kernels for the loops inside. But the
/// estimate for those takes every loop to be long, so it has to win clearly.
static constexpr double MaxLoss = 8;

static void assumeThatArraysFit(NestPlan &Plan) {
  const NestModel &Nest = *Plan.Nest;
  for (const Access &A : Nest.accesses())
    if (auto *Array = dyn_cast<AllocaInst>(Nest.symbols()[A.Base].V);
        A.PrivateTo && !Array->isStaticAlloca()) {
      Polynomial Length =
          Polynomial::symbol(Nest.space().symbolFor(Array->getArraySize()));
      Plan.Checks.add(Assumption{Assumption::FitsInThread,
                                 {{-Length + getCapacity(*Array, Nest)}},
                                 A.I,
                                 A.I});
    }
}

/// Spares most nests a second analysis.
static bool hasAnythingToSuppose(const NestModel &Nest) {
  return any_of(Nest.accesses(),
                [](const Access &A) { return A.PrivateTo || !A.IsAffine; });
}

std::optional<NestPlan> offload::planAsLastResort(Loop &Root,
                                                  FunctionAnalyses &Analyses,
                                                  const SourceNames &Names) {
  if (!nameRewrite(Root).empty())
    return std::nullopt;
  std::optional<NestPlan> Plan =
      expectedToOptional(describeNest(Root, Analyses, Names, MaxPrivateBytes));
  if (!Plan || !hasAnythingToSuppose(*Plan->Nest))
    return std::nullopt;
  assumeThatArraysFit(*Plan);
  Plan->Fenced = std::make_shared<Fences>(*Plan);
  if (errorToBool(mapNest(*Plan, Names)) ||
      estimateTime(*Plan) >=
          MaxLoss * estimateTimeOfInnerLoops(*Plan->Nest, Names))
    return std::nullopt;
  return Plan;
}
