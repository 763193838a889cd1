// A run from top to bottom: load the program, configure the machine, set up
// memory and the library, run with whatever listens, and report.

#include "vmcc/Simulator/Simulator.h"

#include "Library/GuestCode.h"
#include "Library/ServedFunctions.h"
#include "Processor.h"
#include "Reports/Inspection.h"
#include "Reports/PerfettoTrace.h"
#include "Reports/Statistics.h"
#include "Reports/Timeline.h"
#include "Startup.h"

#include "vmcc/Machine/MachineKeys.h"
#include "vmcc/Target/VMIPS/Assembler/AssemblyError.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/Support/WithColor.h"

#include <cfenv>
#include <deque>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::sim;

static constexpr StringLiteral ToolName = "vmips-sim";

bool sim::isLibrarySymbol(StringRef Name) {
  return ServedFunctions::get().lookup(Name) || Process::findVariable(Name) ||
         isDefinedByGuestCode(Name);
}

static Expected<Machine> chooseMachine(const vmips::Image &Image,
                                       const RunOptions &Options) {
  Expected<Machine> M = configureMachine(Image.Target, Options.MachineFile,
                                         Options.MachineSettings);
  if (M && Image.RequiresMVL && M->MVL != Image.Target.MVL)
    return createStringError(
        formatv("the program was compiled for mvl={0} and cannot run at "
                "mvl={1}; compile it with --set mvl={1}",
                Image.Target.MVL, M->MVL));
  return M;
}

static Expected<std::string> resolveDirectory(StringRef Path) {
  if (Path.empty())
    return "";
  SmallString<256> Real;
  if (std::error_code Failure = sys::fs::real_path(Path, Real))
    return createFileError(Path, Failure);
  if (!sys::fs::is_directory(Real))
    return createFileError(Path, make_error_code(std::errc::not_a_directory));
  return std::string(Real);
}

static Error checkWindow(const Program &Code, const std::optional<Window> &W) {
  auto IsNamed = [&](const vmips::Function &F) {
    return F.Name == W->Function;
  };
  if (!W || W->Function.empty() || any_of(Code.functions(), IsNamed))
    return Error::success();
  return createStringError("the window '" + W->Function +
                           "' is neither BEGIN:END nor a function");
}

namespace {
/// All that the options ask to be told. It is set up before the run, so that a
/// bad request costs no time.
class Reports {
public:
  Reports(const Program &Code, const State &CPU, const RunOptions &Options)
      : Code(Code), CPU(CPU), Options(Options) {}

  Error attach(Processor &Core);
  Error finish(const Profile &Counters);

private:
  using File = std::optional<ToolOutputFile>;
  static Error open(File &Output, StringRef Path);
  static Error close(File &Output);

  const Program &Code;
  const State &CPU;
  const RunOptions &Options;
  std::deque<File> StatisticsFiles;
  File PerfettoFile;
  std::vector<Dump> Dumps;
  std::optional<InstructionTrace> Trace;
  std::optional<Timeline> Chart;
  std::optional<PerfettoTrace> Perfetto;
};
} // namespace

Error Reports::open(File &Output, StringRef Path) {
  std::error_code Failure;
  if (!Path.empty())
    Output.emplace(Path, Failure, sys::fs::OF_Text);
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Error Reports::close(File &Output) {
  if (!Output)
    return Error::success();
  Output->os().flush();
  if (std::error_code Failure = Output->os().error()) {
    Output->os().clear_error();
    return createFileError(Output->getFilename(), Failure);
  }
  Output->keep();
  return Error::success();
}

Error Reports::attach(Processor &Core) {
  for (const std::string &Request : Options.Dumps)
    if (Error E = Dump::parse(Code, Request).moveInto(Dumps.emplace_back()))
      return E;
  for (const std::optional<Window> &W :
       {Options.Trace, Options.Timeline, std::optional(Options.PerfettoWindow)})
    if (Error E = checkWindow(Code, W))
      return E;
  for (const std::string &Path : Options.StatisticsFiles)
    if (Error E = open(StatisticsFiles.emplace_back(), Path))
      return E;
  if (Error E = open(PerfettoFile, Options.PerfettoFile))
    return E;

  if (Options.Trace)
    Core.addListener(Trace.emplace(errs(), Code, CPU, *Options.Trace));
  if (Options.Timeline)
    Core.addListener(Chart.emplace(Code, *Options.Timeline));
  if (PerfettoFile)
    Core.addListener(Perfetto.emplace(PerfettoFile->os(), Code, CPU.Parameters,
                                      Options.PerfettoWindow));
  return Error::success();
}

Error Reports::finish(const Profile &Counters) {
  buffer_ostream OS(errs());
  for (const Dump &Request : Dumps)
    Request.print(OS, CPU);
  if (Chart)
    Chart->print(OS);
  if (Perfetto)
    Perfetto->finish();
  if (Options.PrintStatistics || !StatisticsFiles.empty()) {
    Statistics Sums(Code, Counters, CPU.Parameters);
    if (Options.PrintStatistics)
      Sums.print(OS);
    for (File &Output : StatisticsFiles)
      Sums.printJSON(Output->os());
  }
  Error Faults = close(PerfettoFile);
  for (File &Output : StatisticsFiles)
    Faults = joinErrors(std::move(Faults), close(Output));
  return Faults;
}

static void reportFault(const Program &Code, const Outcome &End,
                        ArrayRef<uint32_t> Backtrace) {
  constexpr size_t MaxFrames = 8;
  if (Backtrace.size() > 1 &&
      Code.getFunctionName(Backtrace.back()) == "_start")
    Backtrace = Backtrace.drop_back();
  WithColor::error(errs(), ToolName) << End.getCause() << '\n';
  for (uint32_t Index : Backtrace.take_front(MaxFrames)) {
    errs() << "  in " << Code.getFunctionName(Index);
    if (!Code.isInLibrary(Index))
      errs() << " at " << Code.formatLocation(Code.getLocation(Index)) << ": "
             << Code.getText(Index);
    errs() << '\n';
  }
  if (Backtrace.size() > MaxFrames)
    errs() << "  and " << Backtrace.size() - MaxFrames << " more calls\n";
}

/// A program that fails for want of a file or of memory seldom says why.
static void explainRefusals(const Process &Library) {
  if (const std::string &Path = Library.Files.getRefusedPath(); !Path.empty())
    WithColor::note(errs(), ToolName)
        << "the program was refused the file '" << Path
        << "'; it may use only files under --dir\n";
  if (Library.RefusedSize)
    WithColor::note(errs(), ToolName)
        << "the program was refused " << *Library.RefusedSize
        << " bytes of memory; see --memory-limit\n";
}

static Expected<int> run(const Program &Code, const Machine &M,
                         ArrayRef<std::string> Argv,
                         const RunOptions &Options) {
  Expected<std::string> Directory = resolveDirectory(Options.Directory);
  if (!Directory)
    return Directory.takeError();
  State CPU(M, Code.constants(), Options.CheckMemory);
  if (Error E = setUpMemory(CPU.Mem, Code.image(), Argv, Options))
    return E;
  Process Library(CPU, *Directory, Options.Environment);
  Expected<uint32_t> Entry = prepareEntry(Library, Code, Argv);
  if (!Entry)
    return Entry.takeError();
  for (const std::string &Setting : Options.Registers)
    if (Error E = setRegister(CPU, Code, Setting))
      return E;

  Processor Core(Code, CPU, Library);
  Reports Wanted(Code, CPU, Options);
  if (Error E = Wanted.attach(Core))
    return E;
  if (Options.PrintStatistics || !Options.StatisticsFiles.empty() ||
      !Options.PerfettoFile.empty())
    Processor::stopAtInterrupt();
  // The guest shares the host's floating-point environment.
  std::fesetenv(FE_DFL_ENV);
  Core.run(*Entry, Options.MaxCycles);
  std::fesetenv(FE_DFL_ENV);
  Library.Files.flushAll();

  if (CPU.End.hasFailed())
    reportFault(Code, CPU.End, Core.getBacktrace());
  if (CPU.End.getStatus() != 0)
    explainRefusals(Library);
  if (Error E = Wanted.finish(Core.profile()))
    return E;
  return CPU.End.getStatus();
}

static Expected<int> loadAndRun(StringRef Path, ArrayRef<std::string> Arguments,
                                const RunOptions &Options) {
  if (Path.ends_with(".c"))
    return createStringError("this runs assembly; try: vmcc --run " + Path);
  auto Text = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  std::vector<std::string> Presets;
  for (StringRef Setting : Options.Registers)
    Presets.push_back(Setting.split('=').first.trim().ltrim('$').str());
  Expected<Program> Code = Program::load(**Text, Presets);
  if (!Code)
    return Code.takeError();
  Expected<Machine> M = chooseMachine(Code->image(), Options);
  if (!M)
    return M.takeError();
  Code->decode(*M);

  std::vector<std::string> Argv = {Path.str()};
  append_range(Argv, Arguments);
  return run(*Code, *M, Argv, Options);
}

int sim::runProgram(StringRef Path, ArrayRef<std::string> Arguments,
                    const RunOptions &Options) {
  Expected<int> Status = loadAndRun(Path, Arguments, Options);
  if (Status)
    return *Status;
  vmips::printErrors(Status.takeError(), ToolName);
  return EXIT_FAILURE;
}
