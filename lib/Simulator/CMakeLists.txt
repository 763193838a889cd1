# The guest's part of the C library is embedded, so a program needs no file but
# its own. start.s must come first.
set(guest_code "")
foreach(name start.s memory.s sort.s)
  set(path "${PROJECT_SOURCE_DIR}/runtime/vmips/${name}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" text)
  string(APPEND guest_code "{R\"asm(${text})asm\", \"${name}\"},\n")
endforeach()
file(CONFIGURE OUTPUT GuestCode.inc CONTENT "@guest_code@" @ONLY)

# What runs for each instruction is optimized in every build type, since most
# tests of the compiler wait for it.
set(hot_sources
  Arithmetic.cpp
  Memory.cpp
  Processor.cpp
  ScalarInstructions.cpp
  Timing.cpp
  VectorInstructions.cpp)
set_source_files_properties(${hot_sources} PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-math-errno"
  SKIP_PRECOMPILE_HEADERS ON)

vmcc_add_library(vmccSimulator
  ${hot_sources}
  Decode.cpp
  Program.cpp
  Progress.cpp
  Simulator.cpp
  Startup.cpp
  Library/Characters.cpp
  Library/CompilerSupport.cpp
  Library/Conversion.cpp
  Library/FloatEnvironment.cpp
  Library/Getopt.cpp
  Library/GuestCode.cpp
  Library/Heap.cpp
  Library/Math.cpp
  Library/OpenMP.cpp
  Library/Printf.cpp
  Library/Process.cpp
  Library/Scanf.cpp
  Library/ServedFunctions.cpp
  Library/Stdio.cpp
  Library/Stdlib.cpp
  Library/Streams.cpp
  Library/String.cpp
  Library/Time.cpp
  Reports/Inspection.cpp
  Reports/PerfettoTrace.cpp
  Reports/Statistics.cpp
  Reports/Timeline.cpp
  Reports/Values.cpp
  PCH Support
  LINK vmccAssembler vmccVMIPSInstructions vmccMachine ${CMAKE_DL_LIBS})
target_include_directories(vmccSimulator PRIVATE
  "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
