// Gathers the served functions, and does what every call of one needs.

#include "Library/ServedFunctions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <cerrno>
#include <dlfcn.h>

using namespace llvm;
using namespace vmcc::sim;

uint64_t ServedFunction::serve(Process &P, uint64_t Now) const {
  P.Now = Now;
  P.Cost =
      Cycles + Chimes * divideCeil(P.CPU.getLength(), P.CPU.Parameters.Lanes);
  errno = 0;
  Invoke(P, Body);
  if (errno != 0)
    P.setErrno(errno);
  return P.Cost;
}

ServedFunctions::ServedFunctions() {
  addCharacterFunctions(*this);
  addCompilerSupport(*this);
  addFloatEnvironmentFunctions(*this);
  addGetoptFunctions(*this);
  addMathFunctions(*this);
  addOpenMPFunctions(*this);
  addPrintFunctions(*this);
  addScanFunctions(*this);
  addStdioFunctions(*this);
  addStdlibFunctions(*this);
  addStringFunctions(*this);
  addTimeFunctions(*this);
}

const ServedFunctions &ServedFunctions::get() {
  static const ServedFunctions Table;
  return Table;
}

const ServedFunction *ServedFunctions::lookup(StringRef Name) const {
  auto It = Functions.find(Name);
  return It == Functions.end() ? nullptr : &It->second;
}

void ServedFunctions::add(StringRef Names, ServedFunction Function) {
  for (StringRef Name : split(Names, ' ')) {
    auto [Entry, IsNew] = Functions.try_emplace(Name, Function);
    assert(IsNew && "a function is served twice");
    Entry->second.Name = Entry->getKey();
  }
}

void *vmcc::sim::findHostSymbol(const Twine &Name) {
  void *Symbol = dlsym(RTLD_DEFAULT, Name.str().c_str());
  if (!Symbol)
    reportFatalUsageError("the host's C library has no " + Name);
  return Symbol;
}
