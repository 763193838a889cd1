# What programs built with --target=cuda are compiled and linked with. None of
# it needs LLVM or the CUDA toolkit. The driver finds it in lib/vmcc/cuda.
set(home "${PROJECT_BINARY_DIR}/lib/vmcc/cuda")

find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS headers)
find_library(VMCC_BOOST_CONTEXT libboost_context.a REQUIRED)

add_library(vmccRuntime STATIC
  Births.cpp
  CopyTeam.cpp
  Device.cpp
  Heap.cpp
  Host.cpp
  Launch.cpp
  Memory.cpp
  OwnThreads.cpp
  Placement.cpp
  Policy.cpp
  Pool.cpp
  Precedent.cpp
  Prefaulter.cpp
  Product.cpp
  Rectangles.cpp
  Runtime.cpp
  Staging.cpp
  Statistics.cpp
  WarmUp.cpp)

add_library(vmccEmulator STATIC
  emulator/API.cpp
  emulator/BLAS.cpp
  emulator/Checker.cpp
  emulator/Threads.cpp)
target_link_libraries(vmccEmulator PRIVATE Boost::headers)

foreach(library vmccRuntime vmccEmulator)
  target_include_directories(${library} PRIVATE include)
  # They become part of users' programs, so they are optimized in every build.
  target_compile_options(${library} PRIVATE -O2 -g0)
  # A shared library made by vmcc keeps its own runtime to itself.
  set_target_properties(${library} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY "${home}" CXX_VISIBILITY_PRESET hidden)
endforeach()

configure_file("${VMCC_BOOST_CONTEXT}" "${home}/libboost_context.a" COPYONLY)
file(GLOB headers CONFIGURE_DEPENDS include/vmcc/*)
foreach(header ${headers})
  cmake_path(GET header FILENAME name)
  configure_file("${header}" "${home}/include/vmcc/${name}" COPYONLY)
endforeach()
