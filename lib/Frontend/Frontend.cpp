// Clang's driver turns a command into the compiler's settings, and the compiler
// then runs in this process.

#include "vmcc/Frontend/Frontend.h"

#include "SourceSurvey.h"
#include "vmcc/Config.h"

#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/FrontendTool/Utils.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace vmcc;

/// Sets up a compiler for \p Command and \p Extra, or returns null.
static std::unique_ptr<CompilerInstance>
createCompiler(ArrayRef<std::string> Command, ArrayRef<const char *> Extra) {
  std::vector<const char *> Arguments = {VMCC_CLANG_PATH, "--no-default-config",
                                         "-Qunused-arguments"};
  for (const std::string &Word : Command)
    Arguments.push_back(Word.c_str());
  llvm::append_range(Arguments, Extra);

  std::unique_ptr<DiagnosticOptions> Settings =
      CreateAndPopulateDiagOpts(Arguments);
  TextDiagnosticPrinter Printer(llvm::errs(), *Settings);
  Printer.setPrefix("vmcc");
  CreateInvocationOptions Options;
  Options.Diags = llvm::makeIntrusiveRefCnt<DiagnosticsEngine>(
      DiagnosticIDs::create(), *Settings, &Printer, /*ShouldOwnClient=*/false);
  // The compiler reports unknown -W flags, so its driver must not.
  ProcessWarningOptions(*Options.Diags, *Settings,
                        *llvm::vfs::getRealFileSystem(), /*ReportDiags=*/false);
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Arguments, Options);
  if (!Invocation || Options.Diags->hasErrorOccurred())
    return nullptr;

  // Clang counts on exiting after one file, and leaks it.
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getCodeGenOpts().DisableFree = false;

  auto Compiler = std::make_unique<CompilerInstance>(std::move(Invocation));
  Compiler->createVirtualFileSystem();
  Compiler->createDiagnostics();
  return Compiler;
}

namespace {
class SurveyConsumer : public ASTConsumer {
public:
  SurveyConsumer(CompilerInstance &Compiler, SourceSurvey &Result)
      : Options(Compiler.getCodeGenOpts()), Result(Result) {
    watchLoopPragmas(Compiler.getPreprocessor(), Pragmas);
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    if (!AST.getDiagnostics().hasErrorOccurred())
      Result = surveySource(AST, Options, Pragmas);
  }

private:
  const CodeGenOptions &Options;
  LoopHintTable Pragmas;
  SourceSurvey &Result;
};

/// Generates IR, and surveys the source on the way.
class TranslateAction : public EmitLLVMOnlyAction {
public:
  using EmitLLVMOnlyAction::EmitLLVMOnlyAction;
  SourceSurvey Survey;

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    // The code generator frees the syntax tree, so it goes last.
    Consumers.push_back(std::make_unique<SurveyConsumer>(Compiler, Survey));
    Consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(Compiler, File));
    if (!Consumers.back())
      return nullptr;
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }
};
} // namespace

std::unique_ptr<llvm::Module> vmcc::translateToIR(ArrayRef<std::string> Command,
                                                  llvm::LLVMContext &Context) {
  // Loop variables keep their names only through full debug information. With
  // "." as the directory, file names in it stay as the user gave them.
  std::unique_ptr<CompilerInstance> Compiler = createCompiler(
      Command, {"-g", "-gcolumn-info", "-gno-key-instructions",
                "-fdebug-compilation-dir=.", "-fno-discard-value-names",
                "-Xclang", "-disable-llvm-passes", "-Xclang",
                "-fexperimental-assignment-tracking=disabled"});
  if (!Compiler)
    return nullptr;

  // Clang resets this, which would undo -mllvm -time-passes.
  llvm::SaveAndRestore KeepTiming(llvm::TimePassesIsEnabled);
  TranslateAction Action(&Context);
  if (!Compiler->ExecuteAction(Action))
    return nullptr;
  std::unique_ptr<llvm::Module> M = Action.takeModule();
  if (M) {
    attachLoopHints(*M, Action.Survey.Hints);
    Action.Survey.Notes.attachTo(*M);
  }
  return M;
}

bool vmcc::runFrontend(ArrayRef<std::string> Command,
                       std::optional<StringRef> Output) {
  std::unique_ptr<CompilerInstance> Compiler = createCompiler(Command, {});
  if (Compiler && Output)
    Compiler->getFrontendOpts().OutputFile = *Output;
  return Compiler && ExecuteCompilerInvocation(Compiler.get());
}
