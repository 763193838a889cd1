vmcc_add_library(vmccCUDAPrinter
  Addresses.cpp
  Body.cpp
  CountedLoop.cpp
  Expression.cpp
  Format.cpp
  KernelShapes.cpp
  Kernels.cpp
  Names.cpp
  Origins.cpp
  PointShapes.cpp
  Prepare.cpp
  Printer.cpp
  Products.cpp
  Signs.cpp
  Statement.cpp
  Steps.cpp
  Tiles.cpp
  Totals.cpp
  Types.cpp
  ValuePrinter.cpp
  Variables.cpp
  PCH IR
  LINK vmccOffload clang-cpp)
