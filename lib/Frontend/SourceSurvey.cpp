// Walks the user's functions, and notes each loop and the text of each access
// under the debug location that Clang gives its instructions.

#include "SourceSurvey.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/CodeGenOptions.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace vmcc;

namespace {
class Surveyor {
public:
  Surveyor(ASTContext &AST, const CodeGenOptions &Options,
           const LoopHintTable &Pragmas)
      : AST(AST), Sources(AST.getSourceManager()), Options(Options),
        Pragmas(Pragmas) {}

  void visitFunction(const FunctionDecl &Function);
  SourceSurvey finish();

private:
  void visit(const Stmt &S, const FunctionDecl &Function);
  void noteRenumberedFile(FileID File);
  void noteFile(SourceLocation Location);
  void noteLoop(const Stmt &Loop, const FunctionDecl &Function);
  void withdrawPromises(SourceLocation Location);
  void noteAccess(SourceLocation Location, const Expr &LValue);
  SourcePosition getPosition(SourceLocation Location) const;
  std::string getText(const Expr &E) const;

  ASTContext &AST;
  const SourceManager &Sources;
  const CodeGenOptions &Options;
  const LoopHintTable &Pragmas;
  /// Finding where a long expression begins is slow, and seldom needed.
  const bool WatchesStatements = llvm::any_of(
      Pragmas, [](const auto &Entry) { return Entry.second.IsSerial; });

  SourceSurvey Survey;
  llvm::DenseSet<FileID> SeenFiles;
  llvm::DenseSet<SourceLocation> SeenAccesses;
  /// Empty where a macro puts different accesses at one position.
  std::map<SourcePosition, std::string> AccessTexts;
};
} // namespace

SourcePosition Surveyor::getPosition(SourceLocation Location) const {
  PresumedLoc Place = Sources.getPresumedLoc(Sources.getFileLoc(Location));
  if (Place.isInvalid())
    return {};
  SmallString<128> File(Place.getFilename());
  for (const auto &[From, To] : llvm::reverse(Options.DebugPrefixMap))
    if (llvm::sys::path::replace_path_prefix(File, From, To))
      break;
  return {File.str().str(), Place.getLine(), Place.getColumn()};
}

/// \p E as it was typed, on one line, or as a macro expanded it.
std::string Surveyor::getText(const Expr &E) const {
  StringRef Typed =
      Lexer::getSourceText(CharSourceRange::getTokenRange(E.getSourceRange()),
                           Sources, AST.getLangOpts());
  if (!Typed.empty() && !Typed.contains('\n'))
    return Typed.str();
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  E.printPretty(OS, nullptr, AST.getPrintingPolicy(), 0, " ");
  return Text;
}

/// After `#line`, and in preprocessed C, positions name other files. This puts
/// each line of \p File where it claims to be.
void Surveyor::noteRenumberedFile(FileID File) {
  constexpr unsigned MaxLine = 1'000'000;
  const llvm::Regex Directive("^[ \t]*#[ \t]*(line|[0-9])");
  std::map<std::string, std::vector<StringRef>> Claimed;
  StringRef Text = Sources.getBufferData(File);
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (Line.empty() || Directive.match(Line))
      continue;
    SourceLocation Start =
        Sources.getComposedLoc(File, Line.begin() - Text.begin());
    SourcePosition Place = getPosition(Start);
    if (Sources.isInSystemHeader(Start) || !Place.Line || Place.Line > MaxLine)
      continue;
    std::vector<StringRef> &Lines = Claimed[Place.File];
    Lines.resize(std::max<size_t>(Lines.size(), Place.Line));
    Lines[Place.Line - 1] = Line;
  }
  for (const auto &[Name, Lines] : Claimed)
    Survey.Notes.Files.push_back({Name, llvm::join(Lines, "\n")});
}

void Surveyor::noteFile(SourceLocation Location) {
  FileID File = Sources.getFileID(Sources.getFileLoc(Location));
  if (!SeenFiles.insert(File).second)
    return;
  if (Sources.getSLocEntry(File).getFile().hasLineDirectives())
    return noteRenumberedFile(File);
  Survey.Notes.Files.push_back(
      {getPosition(Location).File, Sources.getBufferData(File).str()});
}

void Surveyor::noteLoop(const Stmt &Loop, const FunctionDecl &Function) {
  // `do ... while (0)` is a block.
  if (const auto *Do = dyn_cast<DoStmt>(&Loop)) {
    bool Repeats = true;
    if (Do->getCond()->EvaluateAsBooleanCondition(Repeats, AST) && !Repeats)
      return;
  }
  SourcePosition Start = getPosition(Loop.getBeginLoc());
  noteFile(Loop.getBeginLoc());
  Survey.Notes.Loops.push_back(
      {Start, getPosition(Loop.getEndLoc()).Line, Function.getNameAsString()});

  // The loops of one macro share a position. A promise about one of them must
  // not reach the others.
  auto [Entry, IsFirst] =
      Survey.Hints.emplace(Start, Pragmas.lookup(Loop.getBeginLoc()));
  if (!IsFirst)
    Entry->second = {};
}

/// Of the loops around \p Location, which have been noted by now.
void Surveyor::withdrawPromises(SourceLocation Location) {
  SourcePosition Place = getPosition(Location);
  for (const SourceNotes::Loop &Loop : Survey.Notes.Loops)
    if (Loop.Start.File == Place.File && Loop.Start <= Place &&
        Place.Line <= Loop.EndLine)
      Survey.Hints[Loop.Start].IVDep = false;
}

void Surveyor::noteAccess(SourceLocation Location, const Expr &LValue) {
  const auto *Variable = dyn_cast<DeclRefExpr>(&LValue);
  if (Variable && Variable->getDecl()->getDeclContext()->isFunctionOrMethod())
    return;
  // `a[i][j]` and `a[i]` have one location, and the whole comes first.
  if (!SeenAccesses.insert(Location).second)
    return;
  std::string Text = getText(LValue);
  auto [Entry, IsFirst] = AccessTexts.emplace(getPosition(Location), Text);
  if (Entry->second != Text)
    Entry->second.clear();
}

void Surveyor::visit(const Stmt &S, const FunctionDecl &Function) {
  if (isa<ForStmt, WhileStmt, DoStmt>(S)) {
    noteLoop(S, Function);
  } else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S)) {
    const Expr &Loaded = *Cast->getSubExpr()->IgnoreParens();
    if (Cast->getCastKind() == CK_LValueToRValue)
      noteAccess(Loaded.getExprLoc(), Loaded);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(&S)) {
    if (Binary->isAssignmentOp())
      noteAccess(Binary->getExprLoc(), *Binary->getLHS()->IgnoreParens());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&S)) {
    if (Unary->isIncrementDecrementOp())
      noteAccess(Unary->getExprLoc(), *Unary->getSubExpr()->IgnoreParens());
  }
}

void Surveyor::visitFunction(const FunctionDecl &Function) {
  noteFile(Function.getLocation());
  // A long chain of operators is too deep to walk by recursion.
  SmallVector<const Stmt *> Pending = {Function.getBody()};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    visit(*S, Function);
    if (WatchesStatements && Pragmas.lookup(S->getBeginLoc()).IsSerial)
      withdrawPromises(S->getBeginLoc());
    size_t FirstChild = Pending.size();
    llvm::append_range(Pending, S->children());
    std::reverse(Pending.begin() + FirstChild, Pending.end());
  }
}

SourceSurvey Surveyor::finish() {
  for (auto &[Position, Text] : AccessTexts)
    if (!Text.empty())
      Survey.Notes.Accesses.push_back({Position, std::move(Text)});
  return std::move(Survey);
}

SourceSurvey vmcc::surveySource(ASTContext &AST, const CodeGenOptions &Options,
                                const LoopHintTable &Pragmas) {
  Surveyor Walker(AST, Options, Pragmas);
  for (const Decl *D : AST.getTranslationUnitDecl()->decls())
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      if (Function->doesThisDeclarationHaveABody() &&
          !AST.getSourceManager().isInSystemHeader(Function->getLocation()))
        Walker.visitFunction(*Function);
  return Walker.finish();
}
