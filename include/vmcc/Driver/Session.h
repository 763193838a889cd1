// The state that one run of vmcc shares among its steps.

#ifndef VMCC_DRIVER_SESSION_H
#define VMCC_DRIVER_SESSION_H

#include "vmcc/Driver/Options.h"
#include "vmcc/Report/LoopReport.h"

#include "llvm/IR/LLVMContext.h"

namespace vmcc {

/// A failure whose message the user has already been given.
class ReportedError : public llvm::ErrorInfo<ReportedError> {
public:
  static char ID;
  void log(llvm::raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override;
};

class Session {
public:
  /// \p Executable is the real path of vmcc.
  Session(Options Opts, llvm::StringRef Executable);
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;
  ~Session();

  const Options Opts;
  LoopReport Report;
  /// Errors sent to it are printed with their source line, and fail the run.
  llvm::LLVMContext Context;

  /// Keeps \p Text, which is assembly or CUDA, for the HTML report to show.
  void noteGeneratedCode(llvm::StringRef Name, llvm::StringRef Text);
  struct GeneratedCode {
    std::string Name, Text;
  };
  llvm::ArrayRef<GeneratedCode> getGeneratedCode() const { return Generated; }

  /// A ReportedError if Context has been sent an error.
  llvm::Error checkDiagnostics() const;

  /// The path of \p Relative, such as "bin/vmips-sim", in the build tree or
  /// the installation that holds vmcc.
  std::string getInstalledPath(const llvm::Twine &Relative) const;

  /// Makes a file that holds \p Contents, and is removed when vmcc ends or is
  /// interrupted. \p Suffix has no dot.
  llvm::Expected<std::string> createTemporary(llvm::StringRef Suffix,
                                              llvm::StringRef Contents = "");

  /// Runs \p Command with no shell, and returns its exit status. Its first word
  /// is a path, or a name to look up in PATH. -v prints it. Its standard error
  /// goes to the file \p Log, if there is one.
  llvm::Expected<int> execute(llvm::ArrayRef<std::string> Command,
                              std::optional<llvm::StringRef> Log = {}) const;
  /// The same for a tool that has to succeed. Its temporary files are removed.
  llvm::Error runTool(llvm::ArrayRef<std::string> Command) const;

private:
  static void catchInterrupts();

  std::string Prefix;
  std::vector<std::string> Temporaries;
  std::vector<GeneratedCode> Generated;
};

llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// Replaces \p Path in one step, so that no partial file is ever seen. "-" is
/// standard output.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents,
                      bool IsExecutable = false);

} // namespace vmcc

#endif
