// Diagnostics, and the files that a run reads and writes.

#include "vmcc/Driver/Session.h"

#include "vmcc/Report/Printers.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace vmcc;

char ReportedError::ID;

void ReportedError::log(raw_ostream &OS) const { OS << "compilation failed"; }

std::error_code ReportedError::convertToErrorCode() const {
  return inconvertibleErrorCode();
}

namespace {
/// Prints what the passes and the back end have to say as Clang would.
class DiagnosticReporter : public DiagnosticHandler {
public:
  explicit DiagnosticReporter(const LoopReport &Report) : Report(Report) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error && Info.getSeverity() != DS_Warning)
      return true;
    bool IsError = Info.getSeverity() == DS_Error;
    const auto *Unsupported = dyn_cast<DiagnosticInfoUnsupported>(&Info);
    if (Unsupported && Unsupported->isLocationAvailable()) {
      DiagnosticLocation Place = Unsupported->getLocation();
      printAtSource(
          Report,
          {Place.getRelativePath().str(), Place.getLine(), Place.getColumn()},
          IsError ? SourceMgr::DK_Error : SourceMgr::DK_Warning,
          Unsupported->getMessage(), errs());
      return true;
    }
    std::string Message;
    raw_string_ostream Stream(Message);
    DiagnosticPrinterRawOStream Printer(Stream);
    Info.print(Printer);
    (IsError ? WithColor::error(errs(), "vmcc")
             : WithColor::warning(errs(), "vmcc"))
        << StringRef(Message).rtrim() << '\n';
    return true;
  }

private:
  const LoopReport &Report;
};
} // namespace

Session::Session(Options Opts, StringRef Executable)
    : Opts(std::move(Opts)),
      Prefix(sys::path::parent_path(sys::path::parent_path(Executable))) {
  Context.setDiagnosticHandler(std::make_unique<DiagnosticReporter>(Report));
  Report.WantsGraphs = this->Opts.Report.wantsPage();
  catchInterrupts();
}

Session::~Session() {
  for (const std::string &Path : Temporaries) {
    std::ignore = sys::fs::remove(Path);
    sys::DontRemoveFileOnSignal(Path);
  }
}

void Session::noteGeneratedCode(StringRef Name, StringRef Text) {
  if (Opts.Report.wantsPage())
    Generated.push_back({Name.str(), Text.str()});
}

Error Session::checkDiagnostics() const {
  if (Context.getDiagHandlerPtr()->HasErrors)
    return make_error<ReportedError>();
  return Error::success();
}

std::string Session::getInstalledPath(const Twine &Relative) const {
  return (Prefix + "/" + Relative).str();
}

Expected<std::string> Session::createTemporary(StringRef Suffix,
                                               StringRef Contents) {
  SmallString<128> Path;
  if (std::error_code Fault =
          sys::fs::createTemporaryFile("vmcc", Suffix, Path))
    return createStringError("cannot make a temporary file: " +
                             Fault.message());
  sys::RemoveFileOnSignal(Path);
  Temporaries.emplace_back(Path);
  if (Error E = writeFile(Path, Contents))
    return E;
  return Temporaries.back();
}

Expected<std::string> vmcc::readFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

static std::error_code write(raw_fd_ostream &OS, StringRef Contents) {
  (OS << Contents).flush();
  std::error_code Fault = OS.error();
  OS.clear_error();
  return Fault;
}

/// sys::fs::TempFile would take a `%` in \p Path for a place to vary.
static std::error_code replaceFile(StringRef Path, StringRef Contents,
                                   unsigned Mode) {
  std::string Partial =
      (Path + ".tmp" + Twine(sys::Process::GetRandomNumber())).str();
  int Descriptor = -1;
  sys::RemoveFileOnSignal(Partial);
  if (std::error_code Fault = sys::fs::openFileForWrite(
          Partial, Descriptor, sys::fs::CD_CreateNew, sys::fs::OF_None, Mode))
    return Fault;
  FileRemover Remove(Partial);
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  std::error_code Fault = write(OS, Contents);
  return Fault ? Fault : sys::fs::rename(Partial, Path);
}

Error vmcc::writeFile(StringRef Path, StringRef Contents, bool IsExecutable) {
  // A symbolic link or a device is written through, and not over.
  SmallString<128> Destination;
  if (Path == "-" || sys::fs::real_path(Path, Destination))
    Destination = Path;
  std::error_code Fault;
  if (Path == "-" ||
      (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))) {
    raw_fd_ostream OS(Path, Fault);
    Fault = Fault ? Fault : write(OS, Contents);
  } else {
    Fault = replaceFile(Destination, Contents,
                        IsExecutable ? sys::fs::all_all
                                     : sys::fs::all_read | sys::fs::all_write);
  }
  return Fault ? createFileError(Path, Fault) : Error::success();
}
