vmcc_tablegen("${CMAKE_CURRENT_BINARY_DIR}/Options.inc" Options.td
  -gen-opt-parser-defs)

vmcc_add_library(vmccDriver
  ChildProcesses.cpp
  CUDAKernels.cpp
  CUDAObjects.cpp
  CUDAToolChain.cpp
  Driver.cpp
  GCCFlags.cpp
  Options.cpp
  Pipeline.cpp
  Reports.cpp
  Session.cpp
  VMIPSToolChain.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/Options.inc"
  PCH IR
  LINK vmccAssembler vmccClang vmccCUDAPrinter
       vmccFrontend vmccMachine vmccReport vmccScalar vmccSimulator
       vmccVectorize vmccVMIPSCodeGen)
target_include_directories(vmccDriver PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
