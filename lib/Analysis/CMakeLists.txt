vmcc_add_library(vmccAnalysis
  ControlFlow.cpp
  Delinearize.cpp
  Dependence.cpp
  ExactSolver.cpp
  Extremes.cpp
  IntegerSets.cpp
  IterationSpace.cpp
  Linearizer.cpp
  LoopBounds.cpp
  NestModel.cpp
  Overlap.cpp
  Polynomial.cpp
  PrintDependences.cpp
  PrivateArrays.cpp
  Recurrence.cpp
  Refusal.cpp
  SteadyValues.cpp
  Symbols.cpp
  TextbookTests.cpp
  PCH IR)

# libLLVM exports Polly's copy of isl. Any other copy's headers would clash.
find_path(VMCC_ISL_INCLUDE_DIR isl/ctx.h REQUIRED
  PATHS ${LLVM_INCLUDE_DIRS} PATH_SUFFIXES polly NO_DEFAULT_PATH)
target_include_directories(vmccAnalysis SYSTEM PUBLIC "${VMCC_ISL_INCLUDE_DIR}")
