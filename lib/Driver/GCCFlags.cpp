// Sorts flags and file names by what Clang's tables say of them.

#include "GCCFlags.h"

#include "clang/Driver/Types.h"
#include "clang/Options/Options.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::opt;
using namespace vmcc;
namespace gcc = clang::options;
namespace types = clang::driver::types;

static bool isAnyOf(const Option &O, std::initializer_list<gcc::ID> IDs) {
  return any_of(IDs, [&](gcc::ID ID) { return O.matches(ID); });
}

FlagUse vmcc::classifyFlag(const Option &O) {
  if (O.hasFlag(gcc::LinkerInput) || O.hasFlag(gcc::LinkOption) ||
      O.matches(gcc::OPT_Link_Group))
    return {.ForFrontend = false, .ForLink = true};
  if (isAnyOf(O, {gcc::OPT_pthread, gcc::OPT_fopenmp, gcc::OPT_fopenmp_EQ}))
    return {.IsHostOnly = true, .ForLink = true};
  return {.IsHostOnly = isAnyOf(O, {gcc::OPT_m_Group, gcc::OPT_fopenmp_simd,
                                    gcc::OPT_fPIC, gcc::OPT_fpic, gcc::OPT_fPIE,
                                    gcc::OPT_fpie, gcc::OPT_fstack_protector,
                                    gcc::OPT_fstack_protector_all,
                                    gcc::OPT_fstack_protector_strong,
                                    gcc::OPT_fstack_clash_protection,
                                    gcc::OPT_fcf_protection_EQ})};
}

std::optional<StringRef> vmcc::findSubstitute(const Option &O) {
  if (O.matches(gcc::OPT_fsanitize_EQ))
    return "vmips-sim --check-memory finds bad accesses";
  if (isAnyOf(O,
              {gcc::OPT_pg, gcc::OPT_coverage, gcc::OPT_ftest_coverage,
               gcc::OPT_fprofile_arcs, gcc::OPT_fprofile_generate,
               gcc::OPT_fprofile_generate_EQ, gcc::OPT_fprofile_instr_generate,
               gcc::OPT_fprofile_instr_generate_EQ}))
    return "vmips-sim --stats and VMCC_STATS give a profile";
  if (isAnyOf(O, {gcc::OPT_save_temps_EQ, gcc::OPT__HASH_HASH_HASH}))
    return "-E, -S, -emit-llvm and -v show the steps";
  if (isAnyOf(O, {gcc::OPT_ftime_report, gcc::OPT_ftime_report_EQ}))
    return "-mllvm -time-passes times the passes";
  if (isAnyOf(O, {gcc::OPT_target, gcc::OPT_target_legacy_spelling}) ||
      O.getName().starts_with("print-"))
    return "see --help";
  return std::nullopt;
}

unsigned vmcc::getOptLevel(const Arg &A) {
  const Option &O = A.getOption();
  if (!O.matches(gcc::OPT_O))
    return O.matches(gcc::OPT_O0) ? 0 : 3;
  // Clang refuses what is neither a number nor one of its letters.
  StringRef Name = A.getValue();
  unsigned Level = 0;
  if (Name.getAsInteger(10, Level))
    return Name == "g" ? 1 : 2;
  return std::min(Level, 3U);
}

bool vmcc::takeRemarkFlag(const Arg &A, ReportOptions &Report) {
  switch (A.getOption().getID()) {
  case gcc::OPT_Rpass_EQ:
    Report.Passed = A.getValue();
    return true;
  case gcc::OPT_Rpass_missed_EQ:
    Report.Missed = A.getValue();
    return true;
  case gcc::OPT_Rpass_analysis_EQ:
    Report.Analysis = A.getValue();
    return true;
  case gcc::OPT_fsave_optimization_record_EQ:
    Report.RecordFormat = A.getValue();
    [[fallthrough]];
  case gcc::OPT_fsave_optimization_record:
    Report.RecordFile = Report.RecordFile.value_or("");
    return true;
  case gcc::OPT_foptimization_record_file_EQ:
    Report.RecordFile = A.getValue();
    return true;
  case gcc::OPT_fno_save_optimization_record:
    Report.RecordFile.reset();
    return true;
  }
  return false;
}

bool vmcc::takeFlagOfGCCAlone(StringRef Flag, ReportOptions &Report) {
  if (Flag.starts_with("-fopt-info") && !Flag.contains('=')) {
    bool WantsAll = Flag.contains("-all");
    bool WantsMissed = Flag.contains("-missed");
    bool WantsNotes = Flag.contains("-note");
    if (Flag.contains("-optimized") || !(WantsMissed || WantsNotes))
      Report.Passed = ".*";
    if (WantsAll || WantsMissed)
      Report.Missed = ".*";
    if (WantsAll || WantsNotes)
      Report.Analysis = ".*";
    return true;
  }
  static constexpr StringLiteral Families[] = {
      "graphite",       "ipa-",
      "loop-",          "predictive-commoning",
      "sched-",         "simd-cost-model",
      "split-loops",    "tree-",
      "vect-cost-model"};
  return (Flag.consume_front("-fno-") || Flag.consume_front("-f")) &&
         any_of(Families,
                [&](StringRef Name) { return Flag.starts_with(Name); });
}

static types::ID getFileType(StringRef Name, const std::string &Language) {
  if (!Language.empty())
    return types::lookupTypeForTypeSpecifier(Language.c_str());
  if (Name == "-")
    return types::TY_C;
  types::ID Type =
      types::lookupTypeForExtension(sys::path::extension(Name).substr(1));
  return Type == types::TY_INVALID ? types::TY_Object : Type;
}

Expected<Input> vmcc::classifyInput(StringRef Name,
                                    const std::string &Language) {
  types::ID Type = getFileType(Name, Language);
  auto Make = [&](Input::Kind Kind) {
    return Input{Kind, Name.str(), types::getTypeName(Type)};
  };
  if (Type == types::TY_C || Type == types::TY_PP_C ||
      Type == types::TY_CHeader || types::isLLVMIR(Type))
    return Make(Input::Source);
  if (Type == types::TY_PP_Asm)
    return Make(Input::Assembly);
  if (Type == types::TY_Asm)
    return Make(Input::AssemblyWithMacros);
  if (Type == types::TY_Object)
    return Make(Input::Object);
  return createStringError("'" + Name +
                           "' is not C or assembly, by its name or -x; if it "
                           "holds C, put -x c before it");
}
