vmcc_add_library(vmccFrontend
  Canonicalize.cpp
  ExpandSmallCopies.cpp
  HoistGuardedLoads.cpp
  KeepZeroDivisors.cpp
  UntangleRecurrences.cpp
  PCH IR)

# Apart, so that the pass plugin does not load Clang.
vmcc_add_library(vmccClang
  Frontend.cpp
  LoopPragmas.cpp
  SourceSurvey.cpp
  LINK clang-cpp vmccReport)
