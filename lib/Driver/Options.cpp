// Reads the command line. Each argument is looked up in our own table, and then
// in Clang's, which knows gcc's flags. Of those, the driver takes the ones that
// concern it and sorts the rest into flags for the front end and for the link.

#include "vmcc/Driver/Options.h"

#include "GCCFlags.h"
#include "vmcc/Machine/MachineKeys.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::opt;
using namespace vmcc;
namespace gcc = clang::options;

namespace {
enum OwnOption : uint8_t {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_STR_TABLE_CODE

constexpr OptTable::Info OwnOptions[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

struct OwnTable : GenericOptTable {
  OwnTable()
      : GenericOptTable(OptionStrTable, OptionPrefixesTable, OwnOptions) {}
};

class OptionParser {
public:
  explicit OptionParser(ArrayRef<const char *> Arguments)
      : Arguments(Arguments.begin(), Arguments.end()) {}

  Expected<Options> parse();

private:
  Error parseNext(unsigned &Index);
  Error takeOwn(const Arg &A);
  Error takeGCC(const Arg &A);
  void forward(const Arg &A);
  Error refuseUnknown(StringRef Flag) const;
  Error checkCombination() const;
  void stopAt(Goal G) { Opts.Until = std::min(Opts.Until, G); }

  OwnTable Own;
  InputArgList Arguments;
  Options Opts;
  std::string Language;
  bool Reassociate = false;
  std::string MachineFile;
  std::vector<std::string> MachineSettings;
};
} // namespace

static const Visibility DriverFlags(gcc::ClangOption);

static Error refuse(const Twine &Message) { return createStringError(Message); }

/// Sets \p Result to the choice that the value of \p A names.
template <typename T>
static Error choose(const Arg &A, T &Result,
                    std::initializer_list<std::pair<StringRef, T>> Choices) {
  for (const auto &[Name, Choice] : Choices)
    if (Name == A.getValue()) {
      Result = Choice;
      return Error::success();
    }
  return refuse("invalid value '" + Twine(A.getValue()) + "' for '" +
                A.getSpelling().rtrim('=') +
                "'; use one of: " + join(make_first_range(Choices), ", "));
}

Error OptionParser::takeOwn(const Arg &A) {
  switch (A.getOption().getID()) {
  case OPT_target:
    return choose(A, Opts.Target,
                  {{"vmips", TargetKind::VMIPS}, {"cuda", TargetKind::CUDA}});
  case OPT_stop_after:
    return choose(A, Opts.LastStage,
                  {{"frontend", Stage::Frontend},
                   {"canonicalize", Stage::Canonicalize},
                   {"vectorize", Stage::Vectorize}});
  case OPT_cuda_memory:
    return choose(
        A, Opts.Memory,
        {{"copy", CUDAMemory::Copy}, {"managed", CUDAMemory::Managed}});
  case OPT_cuda_gpu_arch:
    Opts.GPUArch = A.getValue();
    break;
  case OPT_cuda_emulate:
    Opts.Emulate = true;
    break;
  case OPT_run:
    Opts.Run = true;
    break;
  case OPT_Xsim:
    Opts.SimulatorFlags.push_back(A.getValue());
    break;
  case OPT_report:
    Opts.Report.Print = true;
    break;
  case OPT_report_file:
    Opts.Report.Files.push_back(A.getValue());
    break;
  case OPT_machine:
    MachineFile = A.getValue();
    break;
  case OPT_set:
    MachineSettings.push_back(A.getValue());
    break;
  case OPT_help:
    stopAt(Goal::Help);
    break;
  case OPT_version:
    stopAt(Goal::Version);
    break;
  }
  return Error::success();
}

/// Passes on a flag that the driver itself has no use for.
void OptionParser::forward(const Arg &A) {
  ArgStringList Words;
  A.render(Arguments, Words);
  FlagUse Use = classifyFlag(A.getOption());
  for (const char *Word : Words) {
    if (Use.ForFrontend)
      (Use.IsHostOnly ? Opts.HostFlags : Opts.FrontendFlags).push_back(Word);
    if (Use.ForLink)
      Opts.Inputs.push_back({Input::LinkerFlag, Word});
  }
}

Error OptionParser::takeGCC(const Arg &A) {
  const Option &O = A.getOption();
  if (std::optional<StringRef> Substitute = findSubstitute(O))
    return refuse("'" + A.getAsString(Arguments) + "' is not supported; " +
                  *Substitute);
  if (takeRemarkFlag(A, Opts.Report))
    return Error::success();
  // The front end is always asked for debug information.
  if (O.matches(gcc::OPT_g_Group)) {
    Opts.DebugInfo = !O.matches(gcc::OPT_g0) && !O.matches(gcc::OPT_ggdb0);
    return Error::success();
  }
  if (O.matches(gcc::OPT_O_Group))
    Opts.OptLevel = getOptLevel(A);

  switch (O.getID()) {
  case gcc::OPT_INPUT:
    return classifyInput(A.getValue(), Language)
        .moveInto(Opts.Inputs.emplace_back());
  case gcc::OPT_UNKNOWN:
    if (!takeFlagOfGCCAlone(A.getSpelling(), Opts.Report))
      return refuseUnknown(A.getSpelling());
    break;
  case gcc::OPT__DASH_DASH:
    append_range(Opts.ProgramArguments, A.getValues());
    break;
  case gcc::OPT_x:
    Language = StringRef(A.getValue()) == "none" ? "" : A.getValue();
    break;
  case gcc::OPT_o:
    Opts.Output = A.getValue();
    break;
  case gcc::OPT_l:
    Opts.Inputs.push_back({Input::Library, A.getValue()});
    break;
  case gcc::OPT_L:
    Opts.LibraryPaths.push_back(A.getValue());
    break;
  case gcc::OPT_dumpversion:
    stopAt(Goal::DumpVersion);
    break;
  case gcc::OPT_dumpmachine:
    stopAt(Goal::DumpMachine);
    break;
  case gcc::OPT_M:
  case gcc::OPT_MM:
    forward(A);
    [[fallthrough]];
  case gcc::OPT_E:
    stopAt(Goal::Preprocess);
    break;
  case gcc::OPT_fsyntax_only:
    stopAt(Goal::CheckSyntax);
    break;
  case gcc::OPT_S:
    stopAt(Goal::Assembly);
    break;
  case gcc::OPT_c:
    stopAt(Goal::Object);
    break;
  case gcc::OPT_emit_llvm:
    Opts.EmitLLVM = true;
    break;
  case gcc::OPT_fvectorize:
  case gcc::OPT_fno_vectorize:
    Opts.Vectorize = O.matches(gcc::OPT_fvectorize);
    break;
  case gcc::OPT_funroll_loops:
  case gcc::OPT_fno_unroll_loops:
    Opts.Unroll = O.matches(gcc::OPT_funroll_loops);
    break;
  case gcc::OPT_fassociative_math:
  case gcc::OPT_fno_associative_math:
  case gcc::OPT_fno_fast_math:
    Reassociate = O.matches(gcc::OPT_fassociative_math);
    forward(A);
    break;
  case gcc::OPT_fcolor_diagnostics:
  case gcc::OPT_fno_color_diagnostics:
  case gcc::OPT_fdiagnostics_color_EQ:
    Opts.Color =
        !O.matches(gcc::OPT_fno_color_diagnostics) && !A.containsValue("never");
    forward(A);
    break;
  case gcc::OPT_mllvm:
    Opts.LLVMFlags.push_back(A.getValue());
    break;
  case gcc::OPT_flto_EQ:
    break;
  case gcc::OPT_v:
    Opts.Verbose = true;
    break;
  case gcc::OPT_MD:
  case gcc::OPT_MMD:
    Opts.WritesDependencies = true;
    [[fallthrough]];
  default:
    forward(A);
  }
  return Error::success();
}

Error OptionParser::refuseUnknown(StringRef Flag) const {
  static constexpr unsigned MaxTypos = 2;
  std::string Nearest;
  if (Own.findNearest(Flag, Nearest) > MaxTypos &&
      clang::getDriverOptTable().findNearest(Flag, Nearest, DriverFlags) >
          MaxTypos)
    return refuse("unknown argument '" + Flag + "'");
  return refuse("unknown argument '" + Flag + "'; did you mean '" + Nearest +
                "'?");
}

Error OptionParser::parseNext(unsigned &Index) {
  unsigned First = Index;
  std::unique_ptr<Arg> A = Own.ParseOneArg(Arguments, Index);
  if (A && !A->getOption().matches(OPT_UNKNOWN) &&
      !A->getOption().matches(OPT_INPUT))
    return takeOwn(*A);
  if (A) {
    Index = First;
    A = clang::getDriverOptTable().ParseOneArg(Arguments, Index, DriverFlags);
  }
  if (!A)
    return refuse("'" + Twine(Arguments.getArgString(First)) +
                  "' needs a value");
  return takeGCC(*A);
}

Error OptionParser::checkCombination() const {
  if (Opts.EmitLLVM && Opts.Until == Goal::Program)
    return refuse("-emit-llvm needs -S or -c");
  if (Opts.LastStage != Stage::CleanUp && !Opts.EmitLLVM)
    return refuse("--stop-after needs -emit-llvm");
  if (Opts.Run && Opts.Until != Goal::Program)
    return refuse("--run needs a whole program, so no -c, -S or -E");
  if (!Opts.Run && !Opts.ProgramArguments.empty())
    return refuse("the arguments after -- need --run");
  if (Opts.Target != TargetKind::CUDA &&
      (Opts.Emulate || !Opts.GPUArch.empty() ||
       Opts.Memory != CUDAMemory::Copy))
    return refuse("the --cuda flags need --target=cuda");
  for (const std::string &Pattern :
       {Opts.Report.Passed, Opts.Report.Missed, Opts.Report.Analysis})
    if (std::string Fault; !Pattern.empty() && !Regex(Pattern).isValid(Fault))
      return refuse("in the -Rpass pattern '" + Pattern + "': " + Fault);
  return Error::success();
}

Expected<Options> OptionParser::parse() {
  Opts.Color = sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  for (unsigned Index = 0; Index < Arguments.getNumInputArgStrings();) {
    if (*Arguments.getArgString(Index) == '\0')
      ++Index;
    else if (Error E = parseNext(Index))
      return E;
  }
  if (Opts.Until < Goal::Preprocess)
    return std::move(Opts);
  if (Error E = checkCombination())
    return E;
  if (Error E = configureMachine({}, MachineFile, MachineSettings)
                    .moveInto(Opts.VMIPS))
    return E;
  // Clang's driver ignores -fassociative-math without -fno-signed-zeros.
  if (Reassociate)
    append_values(Opts.FrontendFlags, "-Xclang", "-mreassociate");
  Opts.Vectorize &= Opts.OptLevel > 0;
  return std::move(Opts);
}

bool ReportOptions::wantsPage() const {
  return any_of(Files, [](StringRef File) {
    return File.ends_with_insensitive(".html");
  });
}

Expected<Options> vmcc::parseOptions(ArrayRef<const char *> Arguments) {
  BumpPtrAllocator Strings;
  SmallVector<const char *> Expanded(Arguments);
  if (Error E = cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Expanded))
    return E;
  return OptionParser(Expanded).parse();
}

void vmcc::printHelp(raw_ostream &OS) {
  OwnTable().printHelp(OS, "vmcc [options] FILE... [-- ARGUMENT...]",
                       "Compiles C loops to vector VMIPS or to CUDA");
  OS << R"(
gcc's usual flags work too. The defaults are -O2 -ffp-contract=off.
  -c, -S, -E, -o FILE     Stop at an object, assembly or .cu, or preprocessed C
  -emit-llvm              With -S or -c, write the IR after our passes
  -O0, -fno-vectorize     No optimization; optimized scalar code
  -ffast-math, -fassociative-math, -fapprox-func, -ffp-contract=fast
                          Allow other rounding
  -Rpass=REGEX, -Rpass-missed=REGEX, -fsave-optimization-record
                          The verdicts as LLVM remarks

The environment of a program built with --target=cuda:
  VMCC_OFFLOAD=auto|always|never  Whether loops run on the GPU
  VMCC_INIT=lazy|eager            Whether CUDA starts before main
  VMCC_STATS=FILE.json            Where to write launches, times and copies

The keys of the VMIPS machine:
)";
  printMachineKeys(OS);
}
