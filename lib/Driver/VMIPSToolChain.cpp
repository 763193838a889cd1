// Builds programs for vmips-sim. Assembly, objects and executables are all
// text, so no step needs another program.

#include "vmcc/Config.h"
#include "vmcc/Driver/Pipeline.h"
#include "vmcc/Driver/ToolChain.h"
#include "vmcc/Simulator/Simulator.h"
#include "vmcc/Target/VMIPS/Assembler/Linker.h"
#include "vmcc/Target/VMIPS/CodeGen.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/Support/Path.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace vmcc;

namespace {
class VMIPSToolChain : public ToolChain {
public:
  explicit VMIPSToolChain(Session &S) : S(S) {}

  std::string getTriple() const override { return vmips::TargetTriple.str(); }
  std::vector<std::string> getFrontendFlags() const override;
  StringRef getAssemblySuffix() const override { return "s"; }

  Error optimize(Module &M) override;
  Expected<std::string> emitAssembly(Module &M) override;
  Expected<std::string> emitObject(Module &M) override;
  Expected<std::string> assemble(StringRef Path) override;
  Expected<std::string> link(std::vector<LinkInput> Inputs) override;
  std::vector<std::string> getLauncher() const override;

private:
  TargetMachine &getTarget();
  std::string getSimulator() const {
    return S.getInstalledPath("bin/vmips-sim");
  }
  Expected<std::optional<std::string>> findLibrary(StringRef Name) const;
  Error resolveLibraries(std::vector<LinkInput> &Inputs) const;

  Session &S;
  std::unique_ptr<TargetMachine> Target;
};
} // namespace

std::vector<std::string> VMIPSToolChain::getFrontendFlags() const {
  std::string Headers = VMCC_VMIPS_SYSROOT "/include";
  return {"--target=" + getTriple(), "-fno-pic", "-mno-abicalls",
          // In the older encoding, NAN is a signalling NaN to the host.
          "-mnan=2008",
          // An access through a null pointer has to reach the simulator.
          "-fno-delete-null-pointer-checks",
          // Distributions' flags ask for checking variants of the library.
          "-U_FORTIFY_SOURCE", "-D__vmips__",
          "-D__vmips_mvl__=" + std::to_string(S.Opts.VMIPS.MVL), "-nostdlibinc",
          "-idirafter", Headers, "-idirafter",
          S.getInstalledPath("lib/vmcc/vmips/include")};
}

TargetMachine &VMIPSToolChain::getTarget() {
  if (!Target)
    Target = vmips::createTargetMachine(S.Opts.VMIPS,
                                        *CodeGenOpt::getLevel(S.Opts.OptLevel));
  return *Target;
}

Error VMIPSToolChain::optimize(Module &M) {
  optimizeForVMIPS(M, getTarget(), S);
  if (!S.Opts.DebugInfo && S.Opts.LastStage == Stage::CleanUp)
    StripDebugInfo(M);
  return Error::success();
}

/// An object has its source lines even without -g, since the simulator names
/// them in faults and statistics.
Expected<std::string> VMIPSToolChain::emitObject(Module &M) {
  optimizeForVMIPS(M, getTarget(), S);
  SmallString<0> Text;
  raw_svector_ostream OS(Text);
  vmips::emitAssembly(M, getTarget(), OS,
                      {.Report = &S.Report, .LineDirectives = true});
  if (Error E = S.checkDiagnostics())
    return E;
  S.noteGeneratedCode((sys::path::stem(M.getSourceFileName()) + ".s").str(),
                      Text);
  return Text.str().str();
}

std::string vmcc::removeLineDirectives(StringRef Assembly) {
  auto IsKept = [](StringRef Line) {
    StringRef Directive = getToken(Line).first;
    return Directive != ".loc" && Directive != ".file";
  };
  SmallVector<StringRef> Lines;
  copy_if(split(Assembly, '\n'), std::back_inserter(Lines), IsKept);
  return join(Lines, "\n");
}

Expected<std::string> VMIPSToolChain::emitAssembly(Module &M) {
  Expected<std::string> Object = emitObject(M);
  if (!Object || S.Opts.DebugInfo)
    return Object;
  return removeLineDirectives(*Object);
}

Expected<std::string> VMIPSToolChain::assemble(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text;
  if (Error E = vmips::checkObject(MemoryBufferRef(*Text, Path)))
    return E;
  return Text;
}

/// The archive that `-lNAME` means, or nothing for a part of the C library,
/// which the simulator supplies.
Expected<std::optional<std::string>>
VMIPSToolChain::findLibrary(StringRef Name) const {
  std::string File = Name.starts_with(":") ? Name.substr(1).str()
                                           : ("lib" + Name + ".a").str();
  for (const std::string &Folder : S.Opts.LibraryPaths)
    if (std::string Path = Folder + "/" + File; sys::fs::exists(Path))
      return Path;
  static constexpr StringLiteral PartsOfLibC[] = {
      "c", "m", "rt", "dl", "gcc", "pthread", "gomp", "omp"};
  if (is_contained(PartsOfLibC, Name))
    return std::nullopt;
  return createStringError("cannot find -l" + Name + ": no " + File +
                           " in a folder given with -L");
}

/// Leaves only files in \p Inputs.
Error VMIPSToolChain::resolveLibraries(std::vector<LinkInput> &Inputs) const {
  for (LinkInput &In : Inputs) {
    if (In.Given.Type != Input::Library)
      continue;
    std::optional<std::string> Archive;
    if (Error E = findLibrary(In.Given.Name).moveInto(Archive))
      return E;
    if (Archive)
      In.Given = {Input::Object, *Archive};
  }
  llvm::erase_if(Inputs,
                 [](const LinkInput &In) { return !In.Given.isFile(); });
  return Error::success();
}

Expected<std::string> VMIPSToolChain::link(std::vector<LinkInput> Inputs) {
  if (any_of(Inputs, [](const LinkInput &In) {
        return In.Given.Type == Input::LinkerFlag &&
               (In.Given.Name == "-shared" || In.Given.Name == "-r");
      }))
    return createStringError("VMIPS has no shared libraries or partial links; "
                             "put the objects in an archive with ar");
  if (Error E = resolveLibraries(Inputs))
    return E;

  std::vector<std::string> Texts(Inputs.size());
  std::vector<MemoryBufferRef> Objects;
  for (auto [In, Text] : zip_equal(Inputs, Texts)) {
    if (Error E = (In.IR ? emitObject(*In.IR) : readFile(In.Given.Name))
                      .moveInto(Text))
      return E;
    In.IR.reset();
    Objects.emplace_back(Text, In.Given.Name);
  }
  return vmips::linkExecutable(Objects, getSimulator(), sim::isLibrarySymbol);
}

std::vector<std::string> VMIPSToolChain::getLauncher() const {
  std::vector<std::string> Words = {getSimulator()};
  append_range(Words, S.Opts.SimulatorFlags);
  return Words;
}

std::unique_ptr<ToolChain> vmcc::createVMIPSToolChain(Session &S) {
  return std::make_unique<VMIPSToolChain>(S);
}
