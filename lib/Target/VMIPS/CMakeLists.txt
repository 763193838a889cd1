add_subdirectory(Instructions)

set(generated)
foreach(part IN ITEMS
    AsmWriter:asm-writer DAGISel:dag-isel InstrInfo:instr-info
    PseudoLowering:pseudo-lowering SDNodeInfo:sd-node-info
    SubtargetInfo:subtarget Tables:searchable-tables)
  string(REPLACE ":" ";" part "${part}")
  list(GET part 0 name)
  list(GET part 1 action)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/VMIPSGen${name}.inc")
  vmcc_tablegen("${output}" VMIPS.td -gen-${action})
  list(APPEND generated "${output}")
endforeach()
set(registers "${CMAKE_CURRENT_BINARY_DIR}/VMIPSGenRegisterInfo")
vmcc_tablegen("${registers}.inc" VMIPS.td -gen-register-info
  "${registers}Enums.inc" "${registers}Header.inc" "${registers}MCDesc.inc"
  "${registers}TargetDesc.inc")

vmcc_add_precompiled_header(CodeGen
  llvm/CodeGen/AsmPrinter.h
  llvm/CodeGen/BasicTTIImpl.h
  llvm/CodeGen/CallingConvLower.h
  llvm/CodeGen/CodeGenTargetMachineImpl.h
  llvm/CodeGen/MachineDominators.h
  llvm/CodeGen/MachineFrameInfo.h
  llvm/CodeGen/MachineLoopInfo.h
  llvm/CodeGen/SelectionDAGISel.h
  llvm/CodeGen/TargetFrameLowering.h
  llvm/CodeGen/TargetInstrInfo.h
  llvm/CodeGen/TargetLowering.h
  llvm/CodeGen/TargetPassConfig.h
  llvm/IR/DebugInfoMetadata.h
  llvm/IR/IRBuilder.h
  llvm/IR/PatternMatch.h
  llvm/MC/MCStreamer.h
  llvm/MC/TargetRegistry.h)

vmcc_add_library(vmccVMIPSCodeGen
  CodeGen.cpp
  MC/VMIPSInstPrinter.cpp
  MC/VMIPSMCTargetDesc.cpp
  MC/VMIPSStreamer.cpp
  VMIPSAsmPrinter.cpp
  VMIPSBalanceUnits.cpp
  VMIPSCheckVectors.cpp
  VMIPSConvoyOrder.cpp
  VMIPSDefineOldValues.cpp
  VMIPSFoldVectors.cpp
  VMIPSFrameLowering.cpp
  VMIPSISelDAGToDAG.cpp
  VMIPSISelLowering.cpp
  VMIPSInstrInfo.cpp
  VMIPSKeepMasksInVM.cpp
  VMIPSLoopComments.cpp
  VMIPSLowerCalls.cpp
  VMIPSLowerVectors.cpp
  VMIPSNarrowCopies.cpp
  VMIPSNarrowVectors.cpp
  VMIPSPrepareModule.cpp
  VMIPSRegisterInfo.cpp
  VMIPSRewriteVectors.cpp
  VMIPSScalarOrder.cpp
  VMIPSScheduler.cpp
  VMIPSSubtarget.cpp
  VMIPSTargetMachine.cpp
  VMIPSTargetTransformInfo.cpp
  VMIPSVectorInstr.cpp
  VMIPSWriteControls.cpp
  ${generated} "${registers}.inc"
  PCH CodeGen
  LINK vmccAssembler vmccMachine vmccReport vmccVMIPSInstructions)
target_include_directories(vmccVMIPSCodeGen
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(vmccVMIPSCodeGen SYSTEM
  PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
add_subdirectory(Assembler)

# The layout of LLVM's scheduler classes depends on NDEBUG, so the one file that
# uses them must be compiled as the library was.
if(NOT LLVM_ENABLE_ASSERTIONS)
  set_source_files_properties(VMIPSScheduler.cpp PROPERTIES
    COMPILE_DEFINITIONS NDEBUG SKIP_PRECOMPILE_HEADERS ON)
endif()
