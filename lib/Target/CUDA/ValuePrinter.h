// Writes the values of one function as C expressions.

#ifndef VMCC_LIB_TARGET_CUDA_VALUEPRINTER_H
#define VMCC_LIB_TARGET_CUDA_VALUEPRINTER_H

#include "Addresses.h"
#include "Expression.h"
#include "Variables.h"

namespace vmcc::cuda {

/// How the code around a function's body has declared one of its arguments.
struct Binding {
  std::string Name;
  const CType *Pointee = nullptr;
  bool IsConst = false;
  bool IsUnsigned = false;
  /// Whether Name is not the pointer, but what it points to.
  bool IsTotal = false;
  /// Whether it is a counter of the grid.
  bool IsCounter = false;
  /// The object that takes the array's atomic operations.
  std::string Atomic = {};
};

/// What surrounds a function's body.
struct Scope {
  TypeTable &Types;
  NameTable Names = {};
  /// For arguments, and for the functions that are called.
  llvm::DenseMap<const llvm::Value *, Binding> Bindings{0};
};

class ValuePrinter {
public:
  ValuePrinter(Scope &Around, const Variables &Vars)
      : Around(Around), Vars(Vars) {}

  Expression print(const llvm::Value &V);
  /// The truth value \p V, or its opposite.
  Expression printCondition(const llvm::Value &V, bool Holds);
  /// \p V as it can be assigned to \p Target.
  Expression printFor(Variable Target, const llvm::Value &V);
  /// The computation of \p I, even if a variable is to hold it.
  Expression printDefinition(const llvm::Instruction &I);
  /// A store or an atomic update, without the semicolon.
  std::string printEffect(const llvm::Instruction &I);

  const std::string &nameOf(Variable Var);
  /// As in `double sum`, but for \p Name.
  std::string declare(Variable Var, const std::string &Name);
  /// The variables that have been read since the last call.
  llvm::SmallVector<Variable> takeReads() { return std::exchange(Reads, {}); }

private:
  struct LValue {
    std::string Text;
    const CType *Type;
  };

  const CType &pointeeOf(const llvm::Value &Base);
  const CType *findLoadedPointee(const llvm::LoadInst &Load);
  Expression printOffset(const Offset &Sum, bool IsSmall);
  std::string printPath(const llvm::Value &Base, const Path &Way);
  std::optional<LValue> printLValue(const llvm::Value &Pointer,
                                    const llvm::Type &Accessed);
  Expression printBytePointer(const llvm::Value &Pointer);
  Expression printAddress(const llvm::Value &Pointer);
  Expression printPointer(const llvm::Value &Pointer, const CType &Pointee);

  Expression printLoad(const llvm::LoadInst &Load);
  Expression printComparison(const llvm::CmpInst &Compare, bool Holds);
  Expression printSelect(const llvm::SelectInst &Select);
  Expression printCall(const llvm::CallInst &Call);

  Scope &Around;
  const Variables &Vars;
  std::map<Variable, std::string> Names;
  llvm::DenseMap<const llvm::Value *, const CType *> Pointees;
  llvm::SmallVector<Variable> Reads;
};

} // namespace vmcc::cuda

#endif
