// Gathers from the syntax tree what the report and the loop pragmas need.

#ifndef VMCC_LIB_FRONTEND_SOURCESURVEY_H
#define VMCC_LIB_FRONTEND_SOURCESURVEY_H

#include "LoopPragmas.h"

namespace clang {
class ASTContext;
class CodeGenOptions;
} // namespace clang

namespace vmcc {

/// What the syntax tree knows and the IR does not, by debug location.
struct SourceSurvey {
  SourceNotes Notes;
  std::map<SourcePosition, LoopHints> Hints;
};

SourceSurvey surveySource(clang::ASTContext &AST,
                          const clang::CodeGenOptions &Options,
                          const LoopHintTable &Pragmas);

} // namespace vmcc

#endif
