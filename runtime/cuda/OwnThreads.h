// The threads that the runtime and CUDA add to a program, which it must not
// notice.

#ifndef VMCC_RUNTIME_OWNTHREADS_H
#define VMCC_RUNTIME_OWNTHREADS_H

#include <csignal>

namespace vmcc::runtime {

/// Threads that start while this lives are ours. They inherit a mask that keeps
/// the program's signals away, and a name by which we know them.
class OwnThreadScope {
public:
  OwnThreadScope();
  ~OwnThreadScope();
  OwnThreadScope(const OwnThreadScope &) = delete;
  OwnThreadScope &operator=(const OwnThreadScope &) = delete;

private:
  sigset_t SavedMask = {};
  char SavedName[16] = {};
};

/// How many the process may use. A rank is often bound to one.
unsigned countCores();

/// Runs \p Body on a detached thread, if one can be had.
void startOwnThread(void *(*Body)(void *), void *Argument);

/// A process whose `main` calls pthread_exit ends with its last thread, and
/// CUDA's threads never end. This makes it end with the last of the program's.
/// Then, or when this thread calls exit, \p BeforeHandlers runs ahead of every
/// exit handler.
void watchForExit(void (*BeforeHandlers)());

} // namespace vmcc::runtime

#endif
