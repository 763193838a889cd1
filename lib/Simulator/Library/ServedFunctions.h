// The table of library functions that the host serves.

#ifndef VMCC_LIB_SIMULATOR_LIBRARY_SERVEDFUNCTIONS_H
#define VMCC_LIB_SIMULATOR_LIBRARY_SERVEDFUNCTIONS_H

#include "Library/Call.h"
#include "Library/ServedFunction.h"

#include "llvm/ADT/StringMap.h"

namespace vmcc::sim {

class ServedFunctions {
public:
  static const ServedFunctions &get();

  const ServedFunction *lookup(llvm::StringRef Name) const;

  /// Serves \p Body, a function or a lambda without captures, under each of
  /// the space-separated \p Names. Call.h lists the types that it may use.
  template <typename Function>
  void add(llvm::StringRef Names, unsigned Cycles, Function Body) {
    addPointer(Names, Cycles, +Body);
  }
  void add(llvm::StringRef Names, ServedFunction Function);

private:
  ServedFunctions();

  template <typename Result, typename... Parameters>
  void addPointer(llvm::StringRef Names, unsigned Cycles,
                  Result (*Body)(Parameters...)) {
    auto Invoke = [](Process &P, ServedFunction::Erased Erased) {
      Call(P).invoke(reinterpret_cast<Result (*)(Parameters...)>(Erased));
    };
    add(Names,
        {Invoke, reinterpret_cast<ServedFunction::Erased>(Body), Cycles});
  }

  llvm::StringMap<ServedFunction> Functions;
};

void addCharacterFunctions(ServedFunctions &Table);
void addCompilerSupport(ServedFunctions &Table);
void addFloatEnvironmentFunctions(ServedFunctions &Table);
void addGetoptFunctions(ServedFunctions &Table);
void addMathFunctions(ServedFunctions &Table);
void addOpenMPFunctions(ServedFunctions &Table);
void addPrintFunctions(ServedFunctions &Table);
void addScanFunctions(ServedFunctions &Table);
void addStdioFunctions(ServedFunctions &Table);
void addStdlibFunctions(ServedFunctions &Table);
void addStringFunctions(ServedFunctions &Table);
void addTimeFunctions(ServedFunctions &Table);

/// The host C library's own \p Name, which has the type \p Function. C++
/// headers overload many of them, and hide the complex and binary128 ones.
void *findHostSymbol(const llvm::Twine &Name);
template <typename Function>
Function *getHostFunction(const llvm::Twine &Name) {
  return reinterpret_cast<Function *>(findHostSymbol(Name));
}

} // namespace vmcc::sim

#endif
