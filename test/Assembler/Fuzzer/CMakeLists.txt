# The libFuzzer target for the assembler and the linker; see docs/testing.md.
# It is built only when asked for, from its own instrumented copy of the code.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)

add_library(vmccInstrumentedAssembler OBJECT EXCLUDE_FROM_ALL)
foreach(library vmccAssembler vmccMachine)
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  list(TRANSFORM sources PREPEND "${folder}/")
  target_sources(vmccInstrumentedAssembler PRIVATE ${sources})
endforeach()
target_compile_options(vmccInstrumentedAssembler PUBLIC -O1 ${sanitizers})
target_link_options(vmccInstrumentedAssembler PUBLIC ${sanitizers})
target_link_libraries(vmccInstrumentedAssembler PUBLIC vmccVMIPSInstructions)
# Otherwise clang-tidy would check each of these files twice.
set_target_properties(vmccInstrumentedAssembler PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF)

add_executable(vmips-assembler-fuzzer EXCLUDE_FROM_ALL AssemblerFuzzer.cpp)
target_link_libraries(vmips-assembler-fuzzer PRIVATE vmccInstrumentedAssembler)
