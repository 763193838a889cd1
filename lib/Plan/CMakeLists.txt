vmcc_add_library(vmccPlan
  Collapse.cpp
  Cuts.cpp
  Decisions.cpp
  Expander.cpp
  Jam.cpp
  Lanes.cpp
  MemoryOrder.cpp
  OperationGraph.cpp
  Parallelism.cpp
  PlanJam.cpp
  PlanStrips.cpp
  Promotion.cpp
  PromotionGuards.cpp
  Recount.cpp
  Reroll.cpp
  RuntimeChecks.cpp
  Sketch.cpp
  SharedAccesses.cpp
  SourceNames.cpp
  StripPlan.cpp
  Transformations.cpp
  Versioning.cpp
  PCH IR
  LINK vmccAnalysis vmccReport)
