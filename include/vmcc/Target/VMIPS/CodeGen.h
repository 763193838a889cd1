// The way into the VMIPS code generator. Library: vmccVMIPSCodeGen.

#ifndef VMCC_TARGET_VMIPS_CODEGEN_H
#define VMCC_TARGET_VMIPS_CODEGEN_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CodeGen.h"

#include <memory>

namespace llvm {
class Module;
class TargetMachine;
class raw_pwrite_stream;
} // namespace llvm

namespace vmcc {
class LoopReport;
struct Machine;
} // namespace vmcc

namespace vmcc::vmips {

/// The triple that modules carry: types and calls are those of MIPS n64.
inline constexpr llvm::StringLiteral TargetTriple =
    "mips64el-unknown-linux-gnuabi64";

/// Makes the target known to LLVM as `-march=vmips`. May be called again.
void registerTarget();

/// A code generator for \p Description. Give it to the PassBuilder too, for its
/// cost model.
std::unique_ptr<llvm::TargetMachine>
createTargetMachine(const Machine &Description, llvm::CodeGenOptLevel Level);

struct EmitOptions {
  /// Receives the chimes of each vector loop, if it is not null.
  LoopReport *Report = nullptr;
  /// Whether to write `.file` and `.loc`. Leave the module's debug info in
  /// place either way: errors and the loop comments take their lines from it.
  bool LineDirectives = false;
};

/// Writes \p M as assembly. \p Target comes from createTargetMachine. The
/// module's context gets an error for each construct that VMIPS cannot run;
/// what was written to \p Out is then of no use.
void emitAssembly(llvm::Module &M, llvm::TargetMachine &Target,
                  llvm::raw_pwrite_stream &Out,
                  const EmitOptions &Options = {});

} // namespace vmcc::vmips

#endif
