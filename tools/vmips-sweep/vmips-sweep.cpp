// vmips-sweep: measures a program on many machines, and writes CSV. It runs the
// other tools as a user would, so C is compiled anew for each machine. See
// docs/machine.md.

#include "Grid.h"

#include "vmcc/Config.h"
#include "vmcc/Machine/MachineKeys.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace vmcc;

static cl::OptionCategory Options("vmips-sweep options");
static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("FILE... [-- ARGS]"),
                                    cl::cat(Options));
static cl::list<std::string> Axes("vary", cl::value_desc("KEY=V1,V2,A..B"),
                                  cl::desc("Try each value of a machine key"),
                                  cl::cat(Options));
static cl::opt<std::string>
    MachinePath("machine", cl::value_desc("FILE.yaml"),
                cl::desc("Read the other keys from a file"), cl::cat(Options));
static cl::list<std::string> Settings("set", cl::value_desc("KEY=VALUE"),
                                      cl::desc("Set a key at every point"),
                                      cl::cat(Options));
static cl::opt<bool> IsStatic(
    "static",
    cl::desc("Analyse with vmips-chimes, and run nothing; n may be varied too"),
    cl::cat(Options));
static cl::opt<std::string>
    FunctionName("function", cl::value_desc("NAME"),
                 cl::desc("Give the figures of this function alone"),
                 cl::cat(Options));
static cl::list<std::string> CompilerFlags("Xvmcc", cl::value_desc("FLAG"),
                                           cl::desc("Pass FLAG to vmcc"),
                                           cl::cat(Options));
static cl::list<std::string> SimulatorFlags("Xsim", cl::value_desc("FLAG"),
                                            cl::desc("Pass FLAG to vmips-sim"),
                                            cl::cat(Options));
static cl::opt<std::string>
    InputPath("stdin", cl::value_desc("FILE"),
              cl::desc("The program's standard input (default: empty)"),
              cl::cat(Options));
static cl::opt<std::string> OutputPath("o", cl::value_desc("FILE.csv"),
                                       cl::init("-"),
                                       cl::desc("Where to write the table"),
                                       cl::cat(Options));

static constexpr StringLiteral StaticColumns[] = {
    "line",         "chimes", "startup",          "cycles",     "t_n",
    "r_inf_mflops", "n_half", "predicted_cycles", "source_line"};
static constexpr StringLiteral RunColumns[] = {"cycles", "instructions"};

using Words = std::vector<std::string>;

namespace {

/// Measures one point at a time.
struct Runner {
  /// The folder of the other tools.
  std::string Tools;
  /// Temporary files: the compiled program, and the figures of one point.
  std::string Program;
  std::string Figures;
  Words ProgramArguments;

  /// The cells that follow the point's own, for each of its rows.
  Expected<std::vector<Words>> measure(Words MachineFlags, Words LengthFlags);

private:
  Expected<int> execute(StringRef Tool, const Words &Arguments,
                        StringRef Output) const;
  Expected<std::string> compile(Words Arguments) const;
  Expected<json::Object> readFigures(StringRef Tool) const;
  Expected<std::vector<Words>> analyse(Words Arguments) const;
  Expected<std::vector<Words>> simulate(Words Arguments) const;
};

} // namespace

/// An empty \p Output discards the tool's standard output.
Expected<int> Runner::execute(StringRef Tool, const Words &Arguments,
                              StringRef Output) const {
  std::string Path = (Tools + "/" + Tool).str();
  SmallVector<StringRef> Command = {Path};
  append_range(Command, Arguments);
  std::string Problem;
  int Status = sys::ExecuteAndWait(Path, Command, std::nullopt,
                                   {StringRef(InputPath), Output, std::nullopt},
                                   0, 0, &Problem);
  if (Status < 0)
    return createStringError(Tool + ": " + Problem);
  return Status;
}

/// The path of something that the analysis and the simulator can read.
Expected<std::string> Runner::compile(Words Arguments) const {
  if (Inputs.size() == 1 && sys::path::extension(Inputs.front()) != ".c")
    return Inputs.front();
  append_range(Arguments, CompilerFlags);
  append_range(Arguments, Inputs);
  // One file can be analysed without a `main`.
  if (IsStatic && Inputs.size() == 1)
    Arguments.emplace_back("-c");
  append_values(Arguments, "-o", Program);
  Expected<int> Status = execute("vmcc", Arguments, "");
  if (!Status)
    return Status.takeError();
  if (*Status != 0)
    return createStringError("vmcc failed");
  return Program;
}

Expected<json::Object> Runner::readFigures(StringRef Tool) const {
  if (auto Text = MemoryBuffer::getFile(Figures))
    if (auto Value = expectedToOptional(json::parse((*Text)->getBuffer())))
      if (json::Object *Object = Value->getAsObject())
        return std::move(*Object);
  return createStringError(Tool + " failed");
}

/// Only numbers go into cells, so nothing needs quoting.
static Words getCells(const json::Object &From, ArrayRef<StringLiteral> Keys) {
  Words Cells;
  for (StringRef Key : Keys)
    if (std::optional<int64_t> Integer = From.getInteger(Key))
      Cells.push_back(itostr(*Integer));
    else if (std::optional<double> Number = From.getNumber(Key))
      Cells.push_back(formatv("{0:f2}", *Number));
    else
      Cells.emplace_back();
  return Cells;
}

Expected<std::vector<Words>> Runner::analyse(Words Arguments) const {
  Arguments.emplace_back("--json");
  if (Error E = execute("vmips-chimes", Arguments, Figures).takeError())
    return E;
  Expected<json::Object> Result = readFigures("vmips-chimes");
  if (!Result)
    return Result.takeError();
  std::vector<Words> Rows;
  for (const json::Value &Loop : *Result->getArray("loops"))
    if (FunctionName.empty() ||
        Loop.getAsObject()->getString("function") == FunctionName)
      Rows.push_back(getCells(*Loop.getAsObject(), StaticColumns));
  if (Rows.empty())
    return createStringError("no vector instructions");
  return Rows;
}

Expected<std::vector<Words>> Runner::simulate(Words Arguments) const {
  Arguments.insert(Arguments.begin(), "--stats=" + Figures);
  Arguments.insert(Arguments.begin(), SimulatorFlags.begin(),
                   SimulatorFlags.end());
  append_range(Arguments, ProgramArguments);
  Expected<int> Status = execute("vmips-sim", Arguments, "");
  if (!Status)
    return Status.takeError();
  Expected<json::Object> Result = readFigures("vmips-sim");
  if (!Result)
    return Result.takeError();
  const json::Object *Counts = &*Result;
  if (!FunctionName.empty())
    Counts = Result->getObject("functions")->getObject(FunctionName);
  if (!Counts)
    return createStringError("no function '" + FunctionName +
                             "' ran; was it inlined?");
  Words Cells = getCells(*Counts, RunColumns);
  Cells.push_back(itostr(*Status));
  return std::vector<Words>{Cells};
}

Expected<std::vector<Words>> Runner::measure(Words MachineFlags,
                                             Words LengthFlags) {
  // A tool that fails must not leave the last point's figures to be read.
  std::error_code EC;
  if (raw_fd_ostream Emptied(Figures, EC); EC)
    return createFileError(Figures, EC);
  Expected<std::string> Path = compile(MachineFlags);
  if (!Path)
    return Path.takeError();
  Words Arguments = std::move(MachineFlags);
  append_range(Arguments, LengthFlags);
  Arguments.push_back(*Path);
  return IsStatic ? analyse(Arguments) : simulate(Arguments);
}

/// Writes the rows of one point. One that fails has empty cells.
static Error writePoint(raw_ostream &OS, Runner &Tools, const Words &Keys,
                        const Words &Point, size_t Columns) {
  Words MachineFlags;
  Words LengthFlags;
  Words Names;
  if (!MachinePath.empty())
    append_values(MachineFlags, "--machine", MachinePath);
  for (const std::string &Setting : Settings)
    append_values(MachineFlags, "--set", Setting);
  for (auto [Key, Value] : zip_equal(Keys, Point)) {
    Names.push_back(Key + "=" + Value);
    if (Key == LengthKey)
      append_values(LengthFlags, "-n", Value);
    else
      append_values(MachineFlags, "--set", Names.back());
  }

  Expected<std::vector<Words>> Rows = Tools.measure(MachineFlags, LengthFlags);
  for (const Words &Cells : Rows ? *Rows : std::vector<Words>{Words(Columns)})
    OS << join(Point, ",") << ',' << join(Cells, ",") << '\n';
  OS.flush();
  if (Rows)
    return Error::success();
  return createStringError("at " + join(Names, ", ") + ": " +
                           toString(Rows.takeError()));
}

static Expected<Grid> readGrid() {
  if (Axes.empty())
    return createStringError("nothing to sweep: give --vary KEY=V1,V2,...");
  if (Error E = configureMachine({}, MachinePath, Settings).takeError())
    return E;
  Grid Result;
  for (StringRef Axis : Axes)
    if (Error E = Result.addAxis(Axis))
      return E;
  if (!IsStatic && is_contained(Result.Keys, LengthKey))
    return createStringError("n can be varied only with --static");
  for (const std::string &Input : Inputs) {
    if (std::error_code EC = sys::fs::access(Input, sys::fs::AccessMode::Exist))
      return createFileError(Input, EC);
    if (sys::fs::equivalent(Input, OutputPath))
      return createStringError("the table would overwrite " + Input);
  }
  return Result;
}

static Error createTemporary(StringRef Suffix, std::string &Path,
                             FileRemover &Remover) {
  SmallString<128> Name;
  if (std::error_code EC =
          sys::fs::createTemporaryFile("vmips-sweep", Suffix, Name))
    return createStringError("cannot make a temporary file: " + EC.message());
  Path = Name.str();
  Remover.setFile(Path);
  sys::RemoveFileOnSignal(Path);
  return Error::success();
}

static Error sweep(Runner &Tools) {
  Expected<Grid> Sweep = readGrid();
  if (!Sweep)
    return Sweep.takeError();

  FileRemover Removers[2];
  if (Error E = createTemporary("s", Tools.Program, Removers[0]))
    return E;
  if (Error E = createTemporary("json", Tools.Figures, Removers[1]))
    return E;

  // Rows are written as they come, so an interrupted sweep keeps what it has.
  std::error_code EC;
  raw_fd_ostream OS(OutputPath, EC);
  if (EC)
    return createFileError(OutputPath, EC);
  SmallVector<StringRef> Columns(IsStatic ? ArrayRef(StaticColumns)
                                          : ArrayRef(RunColumns));
  if (!IsStatic)
    Columns.push_back("exit_status");
  OS << join(Sweep->Keys, ",") << ',' << join(Columns, ",") << '\n';

  Error Failures = Error::success();
  for (const Words &Point : Sweep->Points)
    Failures =
        joinErrors(std::move(Failures),
                   writePoint(OS, Tools, Sweep->Keys, Point, Columns.size()));
  if (OS.has_error())
    Failures = joinErrors(std::move(Failures),
                          createFileError(OutputPath, OS.error()));
  OS.clear_error();
  return Failures;
}

int main(int argc, char **argv) {
  InitLLVM Init(argc, argv);
  char **Dashes = std::find(argv, argv + argc, StringRef("--"));
  cl::HideUnrelatedOptions(Options);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "vmips-sweep " VMCC_VERSION "\n"; });
  cl::ParseCommandLineOptions(Dashes - argv, argv,
                              "Measures a program on many VMIPS machines\n");
  static int Anchor;
  Runner Tools;
  Tools.Tools =
      sys::path::parent_path(sys::fs::getMainExecutable(argv[0], &Anchor));
  Tools.ProgramArguments.assign(std::min(Dashes + 1, argv + argc), argv + argc);

  int Status = 0;
  handleAllErrors(sweep(Tools), [&](const ErrorInfoBase &Problem) {
    WithColor::error(errs(), "vmips-sweep") << Problem.message() << '\n';
    Status = 1;
  });
  return Status;
}
