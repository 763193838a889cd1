// Writes and removes the marks that Origins.h describes.

#include "vmcc/Target/CUDA/Origins.h"

#include "vmcc/Support/UTF8.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace vmcc;

static constexpr StringLiteral Mark = "//@ ";

void cuda::markOrigin(const DILocation *Origin, raw_ostream &OS) {
  if (Origin && Origin->getLine())
    OS << Mark << json::Value{Origin->getLine(), toUTF8(Origin->getFilename())}
       << '\n';
}

std::string cuda::removeOrigins(StringRef Source) {
  SmallVector<StringRef> Lines;
  copy_if(split(Source, '\n'), std::back_inserter(Lines),
          [](StringRef Line) { return !Line.ltrim().starts_with(Mark); });
  return join(Lines, "\n");
}
