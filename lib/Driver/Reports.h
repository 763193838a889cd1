// Writes the forms of the report that the command line asks for.

#ifndef VMCC_LIB_DRIVER_REPORTS_H
#define VMCC_LIB_DRIVER_REPORTS_H

#include "vmcc/Driver/Session.h"

namespace vmcc {

/// Refuses a report that could not be written, before any work is done.
llvm::Error checkReportOptions(const ReportOptions &Wanted);

/// A file that vmcc has made, after which an optimization record is named.
struct Product {
  std::string Name;
  /// Its loops are those up to this ID that no earlier product has.
  size_t LastLoop;
};

/// Writes each form of the report that was asked for, but for the page.
llvm::Error writeReports(Session &S, llvm::ArrayRef<Product> Products);

/// Writes the HTML page, if that was asked for. \p Statistics is the JSON of a
/// run of the program, or empty.
llvm::Error writePages(const Session &S, llvm::StringRef Statistics = "");

} // namespace vmcc

#endif
