// Takes each input as far as the command line asks:
//
//   -E, -fsyntax-only   the front end alone
//   -S, -c              one output for each input
//   otherwise           one program from all inputs, which --run then runs
//
// The tool chain does whatever depends on the target.

#include "vmcc/Driver/Driver.h"

#include "Reports.h"
#include "vmcc/Config.h"
#include "vmcc/Driver/ToolChain.h"
#include "vmcc/Frontend/Frontend.h"
#include "vmcc/Target/VMIPS/Assembler/AssemblyError.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace vmcc;

namespace {
class Driver {
public:
  Driver(Options Parsed, StringRef Executable);

  /// Returns the exit status.
  Expected<int> run();

private:
  void printVersion(raw_ostream &OS) const;
  Error checkInputs() const;
  bool isUsed(const Input &In) const;
  std::string getOutputName(const Input &In) const;
  std::vector<std::string> getFrontendCommand(const Input &In,
                                              ArrayRef<std::string> Mode) const;

  Error runFrontendOn(const Input &In, ArrayRef<std::string> Mode,
                      std::optional<StringRef> Output = {}) const;
  std::vector<std::string> nameDependencies() const;
  Expected<std::unique_ptr<Module>> translate(const Input &In);
  Expected<std::string> expandMacros(const Input &In);
  Expected<std::string> emitIR(Module &M);
  Expected<std::string> compile(const Input &In);
  Error buildSeparately(const Input &In);
  Expected<LinkInput> prepareForLink(const Input &In);
  Expected<int> buildProgram();
  Expected<int> runProgram(const std::string &Program);
  Error writeOutput(StringRef Path, Expected<std::string> Contents) const;

  Session S;
  const Options &Opts = S.Opts;
  std::unique_ptr<ToolChain> Tools;
};
} // namespace

static std::unique_ptr<ToolChain> createToolChain(Session &S) {
  return S.Opts.Target == TargetKind::CUDA ? createCUDAToolChain(S)
                                           : createVMIPSToolChain(S);
}

Driver::Driver(Options Parsed, StringRef Executable)
    : S(std::move(Parsed), Executable), Tools(createToolChain(S)) {}

void Driver::printVersion(raw_ostream &OS) const {
  OS << "vmcc version " VMCC_VERSION " (LLVM " LLVM_VERSION_STRING ")\n"
     << "Target: " << Tools->getTriple() << '\n';
}

/// Whether the goal leaves anything to do for \p In.
bool Driver::isUsed(const Input &In) const {
  switch (In.Type) {
  case Input::Source:
    return true;
  case Input::AssemblyWithMacros:
    return Opts.Until == Goal::Preprocess || Opts.Until >= Goal::Object;
  case Input::Assembly:
    return Opts.Until >= Goal::Object;
  default:
    return Opts.Until == Goal::Program;
  }
}

Error Driver::checkInputs() const {
  auto Files = make_filter_range(Opts.Inputs, std::mem_fn(&Input::isFile));
  if (Files.empty())
    return createStringError("no input files");
  std::vector<std::string> Outputs = Opts.Report.Files;
  Outputs.push_back(Opts.Report.RecordFile.value_or(""));
  for (const Input &In : Files) {
    bool HasOutput =
        Opts.Output || (isUsed(In) && Opts.Until > Goal::CheckSyntax);
    auto IsInput = [&](StringRef Output) {
      return sys::fs::equivalent(In.Name, Output);
    };
    if (In.Name != "-" && !sys::fs::exists(In.Name))
      return createStringError("no such file or directory: '" + In.Name + "'");
    if (sys::fs::is_directory(In.Name))
      return createStringError("'" + In.Name + "' is a directory");
    if (sys::fs::is_regular_file(In.Name) &&
        (any_of(Outputs, IsInput) || (HasOutput && IsInput(getOutputName(In)))))
      return createStringError("the output would overwrite the input '" +
                               In.Name + "'");
    if (!isUsed(In))
      WithColor::warning(errs(), "vmcc")
          << "'" << In.Name << "' is unused, because nothing is linked\n";
  }
  if (Opts.Output && Opts.Until != Goal::Program &&
      count_if(Files, [&](const Input &In) { return isUsed(In); }) > 1)
    return createStringError(
        "-o names one file, but there are several outputs");
  return Error::success();
}

std::string Driver::getOutputName(const Input &In) const {
  if (Opts.Output)
    return *Opts.Output;
  if (Opts.Until == Goal::Program)
    return "a.out";
  bool IsText = Opts.Until == Goal::Assembly;
  if (Opts.Until == Goal::Preprocess || (IsText && In.Name == "-"))
    return "-";
  StringRef Suffix = Opts.EmitLLVM ? (IsText ? "ll" : "bc")
                     : IsText      ? Tools->getAssemblySuffix()
                                   : "o";
  return (sys::path::stem(In.Name) + "." + Suffix).str();
}

std::vector<std::string>
Driver::getFrontendCommand(const Input &In, ArrayRef<std::string> Mode) const {
  // The same bits as unoptimized code gives, unless the user's flags differ.
  std::vector<std::string> Command = {"-O2",
                                      "-ffp-contract=off",
                                      "-fno-math-errno",
                                      "-Wno-overriding-option",
                                      "-Wno-deprecated-ofast",
                                      "-D__vmcc__"};
  append_range(Command, Opts.FrontendFlags);
  append_range(Command, Tools->getFrontendFlags());
  append_range(Command, Mode);
  append_values(Command, "-x", In.Language, In.Name);
  if (Opts.Verbose)
    Command.push_back("-v");
  return Command;
}

Error Driver::runFrontendOn(const Input &In, ArrayRef<std::string> Mode,
                            std::optional<StringRef> Output) const {
  if (!runFrontend(getFrontendCommand(In, Mode), Output))
    return make_error<ReportedError>();
  return Error::success();
}

/// Clang names the dependency file and its target after the output.
std::vector<std::string> Driver::nameDependencies() const {
  if (Opts.WritesDependencies && Opts.Output)
    return {"-o", *Opts.Output};
  return {};
}

Expected<std::unique_ptr<Module>> Driver::translate(const Input &In) {
  if (auto M =
          translateToIR(getFrontendCommand(In, nameDependencies()), S.Context))
    return M;
  return make_error<ReportedError>();
}

/// The path of a plain assembly file for \p In.
Expected<std::string> Driver::expandMacros(const Input &In) {
  if (In.Type != Input::AssemblyWithMacros)
    return In.Name;
  Expected<std::string> Path = S.createTemporary("s");
  if (!Path)
    return Path;
  std::vector<std::string> Mode = nameDependencies();
  Mode.emplace_back("-E");
  if (Error E = runFrontendOn(In, Mode, *Path))
    return E;
  return Path;
}

Expected<std::string> Driver::emitIR(Module &M) {
  if (Opts.LastStage != Stage::Frontend)
    if (Error E = Tools->optimize(M))
      return E;
  std::string Contents;
  raw_string_ostream OS(Contents);
  if (Opts.Until == Goal::Assembly)
    OS << M;
  else
    WriteBitcodeToFile(M, OS);
  return Contents;
}

/// The output of -S or -c for \p In.
Expected<std::string> Driver::compile(const Input &In) {
  if (In.Type != Input::Source) {
    Expected<std::string> Path = expandMacros(In);
    return Path ? Tools->assemble(*Path) : std::move(Path);
  }
  std::unique_ptr<Module> M;
  if (Error E = translate(In).moveInto(M))
    return E;
  if (Opts.EmitLLVM)
    return emitIR(*M);
  return Opts.Until == Goal::Assembly ? Tools->emitAssembly(*M)
                                      : Tools->emitObject(*M);
}

Error Driver::writeOutput(StringRef Path,
                          Expected<std::string> Contents) const {
  if (!Contents)
    return Contents.takeError();
  if (Error E = S.checkDiagnostics())
    return E;
  return writeFile(Path, *Contents, Opts.Until == Goal::Program);
}

Error Driver::buildSeparately(const Input &In) {
  if (Opts.Until == Goal::CheckSyntax)
    return runFrontendOn(In, {});
  if (Opts.Until != Goal::Preprocess)
    return writeOutput(getOutputName(In), compile(In));
  if (Opts.Output)
    return runFrontendOn(In, {"-E", "-o", *Opts.Output});
  return runFrontendOn(In, {"-E"});
}

Expected<LinkInput> Driver::prepareForLink(const Input &In) {
  LinkInput Prepared = {In};
  if (In.Type == Input::Source) {
    if (Error E = translate(In).moveInto(Prepared.IR))
      return E;
  } else if (In.Type == Input::AssemblyWithMacros) {
    Prepared.Given.Type = Input::Assembly;
    if (Error E = expandMacros(In).moveInto(Prepared.Given.Name))
      return E;
  }
  return Prepared;
}

Expected<int> Driver::buildProgram() {
  std::vector<LinkInput> Inputs;
  Error Faults = Error::success();
  for (const Input &In : Opts.Inputs)
    Faults = joinErrors(std::move(Faults),
                        prepareForLink(In).moveInto(Inputs.emplace_back()));
  if (Faults)
    return Faults;

  std::string Program = getOutputName(Opts.Inputs.front());
  std::string RecordName = Program;
  if (Opts.Run && !Opts.Output)
    if (Error E = S.createTemporary("out").moveInto(Program))
      return E;
  if (Error E = writeOutput(Program, Tools->link(std::move(Inputs))))
    return E;
  if (Error E = writeReports(S, Product{RecordName, S.Report.records().size()}))
    return E;
  if (Error E = writePages(S))
    return E;
  return Opts.Run ? runProgram(Program) : 0;
}

/// Runs \p Program, and adds what it measures to the HTML report.
Expected<int> Driver::runProgram(const std::string &Program) {
  std::vector<std::string> Command = Tools->getLauncher();
  std::string StatisticsFile, AlsoWanted;
  if (Opts.Report.wantsPage()) {
    if (Error E = S.createTemporary("json").moveInto(StatisticsFile))
      return E;
    if (Opts.Target == TargetKind::VMIPS) {
      Command.push_back("--stats=" + StatisticsFile);
    } else {
      AlsoWanted = sys::Process::GetEnv("VMCC_STATS").value_or("");
      setenv("VMCC_STATS", StatisticsFile.c_str(), /*overwrite=*/1);
    }
  }
  Command.push_back(sys::path::is_absolute(Program) ? Program : "./" + Program);
  append_range(Command, Opts.ProgramArguments);
  Expected<int> Status = S.execute(Command);
  if (!Status || StatisticsFile.empty())
    return Status;

  Expected<std::string> Statistics = readFile(StatisticsFile);
  if (!Statistics)
    return Statistics.takeError();
  if (!AlsoWanted.empty() && !Statistics->empty())
    if (Error E = writeFile(AlsoWanted, *Statistics))
      return E;
  if (Error E = writePages(S, *Statistics))
    return E;
  return Status;
}

static Error passFlagsToLLVM(ArrayRef<std::string> Flags) {
  std::vector<const char *> Words = {"vmcc -mllvm"};
  for (const std::string &Flag : Flags)
    Words.push_back(Flag.c_str());
  if (!Flags.empty() &&
      !cl::ParseCommandLineOptions(Words.size(), Words.data(), "", &errs()))
    return make_error<ReportedError>();
  return Error::success();
}

Expected<int> Driver::run() {
  switch (Opts.Until) {
  case Goal::Help:
    printHelp(outs());
    return 0;
  case Goal::Version:
    printVersion(outs());
    return 0;
  case Goal::DumpVersion:
    outs() << VMCC_VERSION "\n";
    return 0;
  case Goal::DumpMachine:
    outs() << Tools->getTriple() << '\n';
    return 0;
  default:
    break;
  }
  errs().enable_colors(Opts.Color);
  if (Opts.Verbose) {
    printVersion(errs());
    if (Opts.Inputs.empty())
      return 0;
  }
  if (Error E = joinErrors(checkInputs(), checkReportOptions(Opts.Report)))
    return E;
  if (Error E = passFlagsToLLVM(Opts.LLVMFlags))
    return E;
  if (Opts.Until == Goal::Program)
    return buildProgram();

  // As in gcc, one bad file does not keep the others from being compiled.
  Error Faults = Error::success();
  std::vector<Product> Products;
  for (const Input &In : Opts.Inputs)
    if (isUsed(In)) {
      Faults = joinErrors(std::move(Faults), buildSeparately(In));
      Products.push_back(
          {getOutputName(In) == "-" ? In.Name : getOutputName(In),
           S.Report.records().size()});
    }
  if (Faults)
    return Faults;
  if (Error E = writeReports(S, Products))
    return E;
  if (Error E = writePages(S))
    return E;
  return 0;
}

static Expected<int> parseAndRun(StringRef Executable,
                                 ArrayRef<const char *> Arguments) {
  Expected<Options> Parsed = parseOptions(Arguments);
  if (!Parsed)
    return Parsed.takeError();
  return Driver(std::move(*Parsed), Executable).run();
}

int vmcc::runDriver(StringRef Executable, ArrayRef<const char *> Arguments) {
  Expected<int> Status = parseAndRun(Executable, Arguments);
  if (Status)
    return *Status;
  vmips::printErrors(
      handleErrors(Status.takeError(), [](const ReportedError &) {}), "vmcc");
  return 1;
}
