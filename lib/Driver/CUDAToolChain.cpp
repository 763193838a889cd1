// --target=cuda. An object is native CPU code that also carries its IR, and the
// kernels are made when the program is linked:
//
//   1. Link as any compiler would, to learn which objects are in the program
//      and which of its symbols other code knows.
//   2. Join the IR of those objects, and hide all other symbols.
//   3. Offload its loops; compile the host's part and the kernels.
//   4. Link again, with those two in place of the objects.

#include "CUDAKernels.h"
#include "CUDAObjects.h"
#include "vmcc/Config.h"
#include "vmcc/Driver/Pipeline.h"
#include "vmcc/Driver/ToolChain.h"
#include "vmcc/Frontend/Canonicalize.h"
#include "vmcc/Offload/LaunchSketch.h"
#include "vmcc/Offload/Offload.h"
#include "vmcc/Target/CUDA/Origins.h"
#include "vmcc/Target/CUDA/Printer.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace vmcc;

namespace {
class CUDAToolChain : public ToolChain {
public:
  explicit CUDAToolChain(Session &S) : S(S) {}

  std::string getTriple() const override {
    return sys::getDefaultTargetTriple();
  }
  std::vector<std::string> getFrontendFlags() const override;
  StringRef getAssemblySuffix() const override { return "cu"; }

  Error optimize(Module &M) override;
  Expected<std::string> emitAssembly(Module &M) override;
  Expected<std::string> emitObject(Module &M) override;
  Expected<std::string> assemble(StringRef Path) override;
  Expected<std::string> link(std::vector<LinkInput> Inputs) override;
  std::vector<std::string> getLauncher() const override { return {}; }

private:
  TargetMachine &getTarget();
  bool hasLinkerFlag(function_ref<bool(StringRef)> Matches) const;
  OffloadResult offload(Module &M, bool IsLinking, bool CanWatchFree);
  OffloadResult offloadAlone(Module &M);
  std::string printKernels(OffloadResult &Result);
  std::string generateCode(Module &M, CodeGenOptLevel Level);
  Expected<std::string> runLinker(ArrayRef<std::string> Words);
  Expected<std::string> getLinkerWord(LinkInput &In, bool IsPartial);
  Expected<LinkSurvey> survey(std::vector<std::string> Words,
                              ArrayRef<LinkInput> Inputs);
  Expected<std::unique_ptr<Module>> join(std::vector<LinkInput> &Inputs,
                                         const LinkSurvey &Survey);

  Session &S;
  std::unique_ptr<TargetMachine> Target;
};
} // namespace

std::vector<std::string> CUDAToolChain::getFrontendFlags() const {
  std::vector<std::string> Flags = S.Opts.HostFlags;
  append_values(Flags, "--target=" + getTriple(), "-D__vmcc_cuda__");
  return Flags;
}

/// MachineLICM takes a block that leads to every exit of an outer loop as sure
/// to run in an inner one, and would hoist a load past its guard. The loads
/// that may move have done so in the IR.
static void keepLoadsUnderTheirGuards() {
  cl::Option *Hoists = cl::getRegisteredOptions().lookup("hoist-const-loads");
  if (!Hoists->getNumOccurrences())
    Hoists->addOccurrence(0, Hoists->ArgStr, "false");
}

TargetMachine &CUDAToolChain::getTarget() {
  if (Target)
    return *Target;
  keepLoadsUnderTheirGuards();
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  Triple Host(getTriple());
  std::string Fault;
  TargetOptions Options;
  Options.UseInitArray = true;
  // Each function names its own processor.
  Target.reset(TargetRegistry::lookupTarget(Host, Fault)
                   ->createTargetMachine(Host, "", "", Options, Reloc::PIC_));
  return *Target;
}

bool CUDAToolChain::hasLinkerFlag(function_ref<bool(StringRef)> Matches) const {
  return any_of(S.Opts.Inputs, [&](const Input &In) {
    return In.Type == Input::LinkerFlag && Matches(In.Name);
  });
}

/// Gives internal linkage to all that only \p M itself can refer to.
static void hideSymbols(Module &M, function_ref<bool(StringRef)> IsForeign) {
  std::string Assembly = M.getModuleInlineAsm();
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
        Assembly += cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
  // The optimizer may add calls of the C library, which the program may define.
  TargetLibraryInfoImpl Library(M.getTargetTriple());
  internalizeModule(M, [&](const GlobalValue &Symbol) {
    StringRef Name = GlobalValue::dropLLVMManglingEscape(Symbol.getName());
    LibFunc Known{};
    return Name == "main" || IsForeign(Name) ||
           StringRef(Assembly).contains(Name) ||
           (isa<Function>(Symbol) && Library.getLibFunc(Name, Known));
  });
}

OffloadResult CUDAToolChain::offload(Module &M, bool IsLinking,
                                     bool CanWatchFree) {
  OffloadResult Result;
  OffloadOptions Options{S.Opts.Memory == CUDAMemory::Managed, CanWatchFree};
  if (!S.Opts.Vectorize)
    addRuntimeStartUp(M);
  optimizeForHost(M, getTarget(), S, [&](ModulePassManager &Passes) {
    Passes.addPass(OffloadPass(Options, canonicalizeLoops(RowLoads::Keep),
                               S.Report, Result));
    Passes.addPass(createModuleToFunctionPassAdaptor(ReorderExtremesPass()));
    if (IsLinking)
      Passes.addPass(CloneForWideVectorsPass(Result.Device));
  });
  return Result;
}

/// Outside a link, each function may be called from anywhere, and all of its
/// loops are shown.
OffloadResult CUDAToolChain::offloadAlone(Module &M) {
  if (Function *Main = M.getFunction("main"); Main && !Main->isDeclaration())
    hideSymbols(M, [&](StringRef Name) {
      return M.getNamedValue(Name) && M.getNamedValue(Name)->use_empty();
    });
  return offload(M, /*IsLinking=*/false, /*CanWatchFree=*/true);
}

std::string CUDAToolChain::printKernels(OffloadResult &Result) {
  std::string Text = cuda::format(cuda::printProgram(Result.Device));
  offload::sketchLaunches(Result.Device, S.Report);
  S.noteGeneratedCode(
      Result.Device.Launchers.empty()
          ? "kernels.cu"
          : sys::path::stem(Result.Device.Launchers.front().File).str() + ".cu",
      Text);
  return cuda::removeOrigins(Text);
}

Error CUDAToolChain::optimize(Module &M) {
  offloadAlone(M);
  return Error::success();
}

Expected<std::string> CUDAToolChain::emitAssembly(Module &M) {
  OffloadResult Result = offloadAlone(M);
  return printKernels(Result);
}

std::string CUDAToolChain::generateCode(Module &M, CodeGenOptLevel Level) {
  SmallString<0> Object;
  raw_svector_ostream OS(Object);
  legacy::PassManager Passes;
  getTarget().setOptLevel(Level);
  // A run at -O0 switches it on for good, and its code is far slower.
  getTarget().setFastISel(false);
  getTarget().addPassesToEmitFile(Passes, OS, nullptr,
                                  CodeGenFileType::ObjectFile);
  Passes.run(M);
  return std::string(Object);
}

Expected<std::string> CUDAToolChain::emitObject(Module &M) {
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  recordHostOptions(M, S.Opts);
  WriteBitcodeToFile(M, OS);
  optimizeForHost(M, getTarget(), S);
  if (S.Opts.Vectorize)
    embedBitcode(M, Bitcode);
  return generateCode(M, *CodeGenOpt::getLevel(S.Opts.OptLevel));
}

Expected<std::string> CUDAToolChain::assemble(StringRef Path) {
  Expected<std::string> Object = S.createTemporary("o");
  if (!Object)
    return Object;
  if (Error E = S.runTool(
          {VMCC_CLANG_PATH, "-c", "-xassembler", Path.str(), "-o", *Object}))
    return E;
  return readFile(*Object);
}

/// Returns the path of the output.
Expected<std::string> CUDAToolChain::runLinker(ArrayRef<std::string> Words) {
  Expected<std::string> Output = S.createTemporary("out");
  if (!Output)
    return Output;
  std::vector<std::string> Command = {VMCC_CLANG_PATH, "-o", *Output};
  for (const std::string &Folder : S.Opts.LibraryPaths)
    Command.push_back("-L" + Folder);
  append_range(Command, Words);
  Command.emplace_back("-lm");
  if (Error E = S.checkDiagnostics())
    return E;
  if (Error E = S.runTool(Command))
    return E;
  return Output;
}

/// Empties the functions of \p M, but keeps its references to other files.
static void reduceToSymbols(Module &M) {
  SmallVector<Constant *> Needed;
  for (GlobalObject &Symbol : M.global_objects())
    if (Symbol.isDeclarationForLinker() && !Symbol.use_empty() &&
        !Symbol.getName().starts_with("llvm.") && !Symbol.isThreadLocal())
      Needed.push_back(&Symbol);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    GlobalValue::LinkageTypes Linkage = F.getLinkage();
    F.deleteBody();
    F.setLinkage(Linkage);
    new UnreachableInst(M.getContext(),
                        BasicBlock::Create(M.getContext(), "", &F));
  }
  Constant *Table = ConstantStruct::getAnon(M.getContext(), Needed);
  appendToUsed(M, new GlobalVariable(M, Table->getType(), /*isConstant=*/false,
                                     GlobalValue::PrivateLinkage, Table));
}

/// What stands for \p In on the linker's command line. Unless the link is
/// partial, a source's object is only there for its symbols.
Expected<std::string> CUDAToolChain::getLinkerWord(LinkInput &In,
                                                   bool IsPartial) {
  if (In.Given.Type == Input::Library)
    return "-l" + In.Given.Name;
  if (In.Given.Type == Input::Object || In.Given.Type == Input::LinkerFlag)
    return In.Given.Name;
  if (In.IR && !IsPartial) {
    std::unique_ptr<Module> Copy = CloneModule(*In.IR);
    StripDebugInfo(*Copy);
    reduceToSymbols(*Copy);
    return S.createTemporary("o", generateCode(*Copy, CodeGenOptLevel::None));
  }
  Expected<std::string> Object =
      In.IR ? emitObject(*In.IR) : assemble(In.Given.Name);
  return Object ? S.createTemporary("o", *Object) : std::move(Object);
}

Expected<LinkSurvey> CUDAToolChain::survey(std::vector<std::string> Words,
                                           ArrayRef<LinkInput> Inputs) {
  StringSet<> Sources, Objects;
  for (auto [In, Word] : zip(Inputs, Words))
    if (In.IR || In.Given.Type == Input::Object)
      (In.IR ? Sources : Objects).insert(Word);
  std::string Listing, Program, Text;
  if (Error E = S.createTemporary("d").moveInto(Listing))
    return E;
  // The real link reports what is missing once optimization has had its say.
  append_values(Words, "-Xlinker", "--dependency-file=" + Listing,
                "-Wl,--unresolved-symbols=ignore-all");
  if (Error E = runLinker(Words).moveInto(Program))
    return E;
  if (Error E = readFile(Listing).moveInto(Text))
    return E;
  std::vector<std::string> Files = parseLinkDependencies(Text);
  erase_if(Files, [&](StringRef File) { return Sources.contains(File); });

  // The linker must still see the calls that it wraps, and would take the
  // members of a whole archive a second time.
  auto Mentions = [&](StringRef Word) {
    return hasLinkerFlag([&](StringRef Flag) { return Flag.contains(Word); });
  };
  return surveyLink(Program, Files, [&](StringRef File, bool IsArchive) {
    return S.Opts.Vectorize && !Mentions("-wrap") &&
           (IsArchive ? !Mentions("-whole-archive") : Objects.contains(File));
  });
}

Expected<std::unique_ptr<Module>>
CUDAToolChain::join(std::vector<LinkInput> &Inputs, const LinkSurvey &Survey) {
  auto Whole = std::make_unique<Module>("program", S.Context);
  Whole->setTargetTriple(getTarget().getTargetTriple());
  Whole->setDataLayout(getTarget().createDataLayout());
  Linker Joiner(*Whole);
  for (LinkInput &In : Inputs)
    if (In.IR && Joiner.linkInModule(std::move(In.IR)))
      return make_error<ReportedError>();
  for (const std::string &Bitcode : Survey.Modules) {
    Expected<std::unique_ptr<Module>> M =
        parseBitcodeFile(MemoryBufferRef(Bitcode, "object"), S.Context);
    if (!M)
      return M;
    if (Joiner.linkInModule(std::move(*M)))
      return make_error<ReportedError>();
  }
  hideSymbols(*Whole, [&](StringRef Name) {
    return Survey.Foreign.contains(Name) || Name.starts_with("__wrap_") ||
           hasLinkerFlag([&](StringRef Flag) {
             return Flag == Name || (Flag.consume_back(Name) &&
                                     StringRef(",=").contains(Flag.back()));
           });
  });
  return Whole;
}

Expected<std::string> CUDAToolChain::link(std::vector<LinkInput> Inputs) {
  auto HasFlag = [&](StringRef Word) {
    return hasLinkerFlag([&](StringRef Flag) { return Flag == Word; });
  };
  auto LinkAndRead = [&](ArrayRef<std::string> Words) {
    Expected<std::string> Output = runLinker(Words);
    return Output ? readFile(*Output) : std::move(Output);
  };
  std::vector<std::string> Words;
  for (LinkInput &In : Inputs)
    if (Error E =
            getLinkerWord(In, HasFlag("-r")).moveInto(Words.emplace_back()))
      return E;
  if (HasFlag("-r"))
    return LinkAndRead(Words);

  Expected<LinkSurvey> Survey = survey(Words, Inputs);
  if (!Survey)
    return Survey.takeError();
  std::vector<std::string> Others;
  for (auto [In, Word] : zip(Inputs, Words))
    if (!In.IR && !Survey->Absorbed.contains(Word))
      Others.push_back(Word);
  std::unique_ptr<Module> Whole;
  if (Error E = join(Inputs, *Survey).moveInto(Whole))
    return E;

  Function *Free = Whole->getFunction("free");
  OffloadResult Result =
      offload(*Whole, /*IsLinking=*/true,
              !Survey->HasOwnAllocator && !HasFlag("-shared") &&
                  (!Free || Free->isDeclaration()));
  Expected<KernelLinkage> Kernels = compileKernels(
      S, Result.Device.Launchers.empty() ? "" : printKernels(Result));
  if (!Kernels)
    return Kernels.takeError();

  Words = Kernels->Before;
  std::string Host =
      generateCode(*Whole, *CodeGenOpt::getLevel(S.Opts.OptLevel));
  if (Error E = S.createTemporary("o", Host).moveInto(Words.emplace_back()))
    return E;
  if (Result.MustWatchFree)
    append_values(Words, "-Wl,--defsym=free=vmccForeignFree",
                  "-Wl,--defsym=realloc=vmccForeignRealloc");
  append_range(Words, concat<std::string>(Others, Kernels->After));
  return LinkAndRead(Words);
}

std::unique_ptr<ToolChain> vmcc::createCUDAToolChain(Session &S) {
  return std::make_unique<CUDAToolChain>(S);
}
