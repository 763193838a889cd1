// The values that a nest's kernels take from the host, with their source names.

#ifndef VMCC_LIB_OFFLOAD_PARAMETERS_H
#define VMCC_LIB_OFFLOAD_PARAMETERS_H

#include "Mapping.h"

namespace vmcc::offload {

struct ArrayCopy;

/// Finds the source's names and types for the values of one nest.
class Namer {
public:
  Namer(const llvm::Loop &Root, const SourceNames &Names);

  /// The variable that holds \p V, or nothing.
  std::string variableOf(llvm::Value &V) const;
  /// The same, or else the text of what \p V was loaded from.
  std::string describe(llvm::Value &V) const;
  /// What \p Nest calls \p A, whose base is \p Base.
  std::string describe(const Array &A, llvm::Value &Base,
                       const NestModel &Nest) const;
  static SourceTypes pointeesOf(llvm::Value &Pointer);

private:
  llvm::StringRef localVariableOf(llvm::Value &V) const;
  std::string describeMember(llvm::Value &V) const;

  const llvm::DILocation *Start;
  const SourceNames &Names;
};

/// A launcher's parameters, and what the host passes for each.
class ParameterList {
public:
  ParameterList(Launcher &Target, const Namer &Names)
      : Target(Target), Names(Names) {}

  /// The index of the parameter for \p V, which is made if there is none.
  unsigned get(llvm::Value *V, llvm::StringRef FallbackName = "");
  bool contains(llvm::Value *V) const { return Indices.contains(V); }
  /// A table gets a parameter of its own, since the device's copy differs.
  unsigned addArray(const Array &A, llvm::Value *Base, ArrayUse Use,
                    const NestModel &Nest);

  /// Scratch memory for \p Count copies, or if that is null for one.
  unsigned addCopies(const ArrayCopy &Copy, int64_t ElementSize,
                     llvm::Value *Count);
  /// The index of the launcher's own variable \p Name.
  unsigned getLocal(llvm::StringRef Name, llvm::Type *T);

  /// Null for what the host does not pass.
  llvm::ArrayRef<llvm::Value *> values() const { return Values; }

private:
  unsigned add(llvm::Value *V, llvm::StringRef FallbackName);

  Launcher &Target;
  const Namer &Names;
  llvm::SmallVector<llvm::Value *> Values;
  llvm::DenseMap<llvm::Value *, unsigned> Indices;
};

} // namespace vmcc::offload

#endif
