// Lines and words of source text.

#ifndef VMCC_SUPPORT_TEXT_H
#define VMCC_SUPPORT_TEXT_H

#include "llvm/ADT/StringExtras.h"

namespace vmcc {

/// Removes the first line of \p Text, and returns it without its ending, which
/// is LF, CR LF or CR.
inline llvm::StringRef takeLine(llvm::StringRef &Text) {
  const char *End = std::find_if(Text.begin(), Text.end(),
                                 [](char C) { return C == '\n' || C == '\r'; });
  llvm::StringRef Line = Text.take_front(End - Text.begin());
  Text = Text.drop_front(Line.size());
  Text = Text.substr(Text.starts_with("\r\n") ? 2 : 1);
  return Line;
}

/// \p Text with one space between its words, and none around them.
inline std::string collapseSpaces(llvm::StringRef Text) {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Text, Words);
  return llvm::join(Words, " ");
}

} // namespace vmcc

#endif
