vmcc_add_library(vmccVectorize
  BodyEmitter.cpp
  Candidates.cpp
  CostModel.cpp
  Cuts.cpp
  Explain.cpp
  InnerLoops.cpp
  LaneCalls.cpp
  LaneLoops.cpp
  Operations.cpp
  Overlaps.cpp
  Predicates.cpp
  Prepare.cpp
  Progress.cpp
  Recurrences.cpp
  ScalarCost.cpp
  Scans.cpp
  SparseBlocks.cpp
  SteadyValues.cpp
  StripEmitter.cpp
  VectorBuilder.cpp
  Vectorize.cpp
  Verdicts.cpp
  PCH IR
  LINK vmccAnalysis vmccMachine vmccPlan vmccReport vmccScalar)
