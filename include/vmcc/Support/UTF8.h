// Makes users' text fit for JSON.

#ifndef VMCC_SUPPORT_UTF8_H
#define VMCC_SUPPORT_UTF8_H

#include "llvm/Support/JSON.h"

namespace vmcc {

/// File names and source text are any bytes, and JSON has to be UTF-8.
inline std::string toUTF8(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

} // namespace vmcc

#endif
