// What a program asks of <omp.h>, for a team of one thread.

#include "Library/ServedFunctions.h"

using namespace llvm;
using namespace vmcc::sim;

static double getSecondsPerCycle(Process &P) {
  return 1e-6 / P.CPU.Parameters.ClockMHz;
}

void vmcc::sim::addOpenMPFunctions(ServedFunctions &Table) {
  Table.add("omp_get_wtick", cost::Short, getSecondsPerCycle);
  Table.add("omp_get_wtime", cost::Short, [](Process &P) {
    return static_cast<double>(P.Now) * getSecondsPerCycle(P);
  });
  Table.add("omp_get_num_threads omp_get_max_threads omp_get_num_procs",
            cost::Trivial, [] { return 1; });
  Table.add("omp_get_thread_num omp_in_parallel omp_get_dynamic", cost::Trivial,
            [] { return 0; });
  Table.add("omp_set_num_threads omp_set_dynamic", cost::Trivial, [] {});
}
