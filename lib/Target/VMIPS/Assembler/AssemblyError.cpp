// Lays out an error under its line, with the caret in the right column also
// after tabs and double-width characters.

#include "vmcc/Target/VMIPS/Assembler/AssemblyError.h"

#include "vmcc/Support/UTF8.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace vmcc::vmips;

char AssemblyError::ID;

/// How much of a long line is shown on each side of the caret.
static constexpr size_t ContextBytes = 100;

/// \p Text as valid UTF-8 with no character that controls a terminal.
static std::string makePrintable(StringRef Text) {
  std::string Result = vmcc::toUTF8(Text);
  for (char &C : Result)
    if (static_cast<unsigned char>(C) < ' ' || C == '\x7f')
      C = ' ';
  return Result;
}

AssemblyError::AssemblyError(StringRef File, unsigned Line, StringRef Before,
                             StringRef After, std::string Message) {
  std::string Left = makePrintable(Before.take_back(ContextBytes));
  int Width = sys::unicode::columnWidthUTF8(Left);
  Text = formatv("{0}:{1}:{2}: error: {3}\n{4}{5}\n{6}^", File, Line,
                 Before.size() + 1, makePrintable(Message), Left,
                 makePrintable(After.take_front(ContextBytes)),
                 std::string(Width < 0 ? Left.size() : Width, ' '));
}

void AssemblyError::log(raw_ostream &OS) const { OS << Text; }

std::error_code AssemblyError::convertToErrorCode() const {
  return std::make_error_code(std::errc::invalid_argument);
}

void vmcc::vmips::printErrors(Error E, StringRef Tool) {
  handleAllErrors(
      std::move(E),
      [](const AssemblyError &Error) { errs() << Error.message() << '\n'; },
      [&](const ErrorInfoBase &Error) {
        WithColor::error(errs(), Tool) << Error.message() << '\n';
      });
}
