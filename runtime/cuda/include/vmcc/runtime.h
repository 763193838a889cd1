// The C interface of the CUDA runtime: what compiled programs call.
//
// The runtime knows the objects that kernels can reach, which of their bytes
// have a copy on the device, and which side is current. The compiler tells it
// of each object's birth and death, asks for bytes back before host code
// touches them, and brackets each launch. Every function may be called from any
// thread, and leaves errno alone unless it is an allocator.

#ifndef VMCC_RUNTIME_H
#define VMCC_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Grows when the interface does. Later runtimes accept earlier versions.
#define VMCC_RUNTIME_VERSION 3

/// Reads the environment. Called once, before the program's constructors.
void vmccStart(uint32_t Version);

/// Waits for all kernels, so that the program's own clocks include them.
void vmccWait(void);

/// Whether the processor is an x86-64 with AVX2. Set by vmccStart.
extern uint32_t VmccHasWideVectors;

//===-- Objects -----------------------------------------------------------===//

enum {
  /// Code that the compiler did not see can reach the group's objects.
  VMCC_GROUP_ESCAPED = 1,
  /// Several threads can. The objects are copied in and out at each launch.
  VMCC_GROUP_CONCURRENT = 2,
  /// The group's heap objects are allocated as managed memory.
  VMCC_GROUP_MANAGED = 4,
  /// The device never changes a pointer in these objects, so the host can read
  /// one while the device has newer bytes around it.
  VMCC_GROUP_KEEPS_POINTERS = 8,
};

/// Objects that the compiler cannot tell apart. Host code reads the counters
/// in line, and calls the runtime only when they are not zero.
typedef struct VmccGroup {
  uint32_t Flags;
  /// Objects with bytes on the device: a host write must be announced.
  uint32_t Resident;
  /// Objects with bytes that are newer there: so must a host read.
  uint32_t Dirty;
} VmccGroup;

// No object may begin where another ends, or a pointer past the one would be
// taken for a pointer to the other. The compiler pads them.
void vmccAddGlobal(void *Address, size_t Size, VmccGroup *Group);

/// The number of stack objects that this thread has announced and not popped.
size_t vmccStackDepth(void);
void vmccPushStackObject(void *Address, size_t Size, VmccGroup *Group);
/// Forgets this thread's stack objects beyond \p Depth.
void vmccPopStackObjects(size_t Depth);
/// Forgets this thread's stack objects that lie below \p StackPointer.
void vmccRestoreStack(void *StackPointer);

/// Tells of a pointer \p To that has been made by subtracting from \p From. It
/// may lie before its object, as that of a one-based array does.
void vmccStepBack(const void *From, const void *To);

// The C library's allocators, for objects that kernels can reach.
void *vmccMalloc(size_t Size, VmccGroup *Group);
void *vmccCalloc(size_t Count, size_t Size, VmccGroup *Group);
void *vmccRealloc(void *Address, size_t Size, VmccGroup *Group);
void *vmccAlignedAlloc(size_t Alignment, size_t Size, VmccGroup *Group);
void *vmccMemalign(size_t Alignment, size_t Size, VmccGroup *Group);
int vmccPosixMemalign(void **Result, size_t Alignment, size_t Size,
                      VmccGroup *Group);
void vmccFree(void *Address);

// What `free` and `realloc` are linked to when a heap object escapes, so that
// the runtime hears of its death wherever that happens.
__attribute__((visibility("default"))) void vmccForeignFree(void *Address);
__attribute__((visibility("default"))) void *vmccForeignRealloc(void *Address,
                                                                size_t Size);

//===-- Hand-overs to the host --------------------------------------------===//

// Each makes memory current on the host. If the host is about to write, the
// device's copy is dropped too.

void vmccHostRange(const void *Begin, const void *End, int Writes);
/// The object that \p Pointer points into, or if it points into none, \p Group.
void vmccHostObject(const void *Pointer, VmccGroup *Group, int Writes);
void vmccHostGroup(VmccGroup *Group, int Writes);

/// Tells of bytes that foreign code may write at any time, for as long as their
/// object lives. SIZE_MAX stands for all of the object.
void vmccLend(const void *Begin, size_t Size);
/// Hands those bytes of \p Group's objects over, to be written.
void vmccHostLoans(VmccGroup *Group);

// memcpy and memset, if the data is on the device. They return 0 if the caller
// must do it.
int vmccCopyOnDevice(void *To, const void *From, size_t Size);
int vmccFillOnDevice(void *To, int Byte, size_t Size);

//===-- Launches ----------------------------------------------------------===//

/// Below this many operations a loop is not worth a call of vmccBeginLaunch,
/// unless its data is on the device already.
extern double VmccMinimumWork;

/// Tells of a loop around launches that the program runs only once. It has
/// \p Steps steps or, unless \p IsCertain, fewer. No steps tell of its end.
void vmccBeginSteps(uint64_t Steps, int IsCertain);
/// The program adds one as each of those steps begins.
extern uint64_t VmccStepsBegun;

/// A source loop that has kernels.
typedef struct VmccLoop {
  const char *File;
  const char *Function;
  uint32_t Line;
  /// How many kernels one launch of the loop runs, at most.
  uint32_t Kernels;
  /// The runtime's own. Starts as null.
  void *State;
} VmccLoop;

enum {
  /// The kernels need the bytes that the host has now.
  VMCC_ARRAY_IN = 1,
  /// They may write. Without VMCC_ARRAY_IN, they write every byte.
  VMCC_ARRAY_OUT = 2,
  /// The source loop is certain to touch the first and the last byte, so the
  /// range can be copied even if it lies in no known object.
  VMCC_ARRAY_EXACT = 4,
  /// The range holds pointers, Stride bytes apart, and the other flags describe
  /// the rows that these point to.
  VMCC_ARRAY_ROWS = 8,
  /// The kernels fill Range.End bytes, which vmccEndLaunch copies to Base.
  VMCC_ARRAY_RESULT = 16,
  /// Zeroed 32-bit words: one that is set if a claim fails, then two bits for
  /// each Stride bytes in the Range of the earlier array whose VmccArray Base
  /// points to.
  VMCC_ARRAY_CLAIMS = 32,
  /// Range.End bytes of device memory, which only this launch's kernels use.
  VMCC_ARRAY_SCRATCH = 64,
  /// With VMCC_ARRAY_ROWS: the rows hold pointers in their turn. The next
  /// array, whose Base is null, has their Stride, RowRange and flags.
  VMCC_ARRAY_TABLES = 128,
  /// The range, and that of each row, must lie wholly within a known object.
  VMCC_ARRAY_WITHIN = 256,
  /// With VMCC_ARRAY_RESULT: the results say whether the launch stands. The
  /// runtime saves what the kernels may overwrite, for vmccTakeBackLaunch.
  VMCC_ARRAY_VERDICT = 512,
};

/// Byte offsets from a pointer. INT64_MIN and INT64_MAX stand for "as far as
/// the object goes".
typedef struct VmccRange {
  int64_t Begin, End;
} VmccRange;

/// One pointer that the kernels of a loop receive.
typedef struct VmccArray {
  const void *Base;
  /// vmccBeginLaunch clips it to the object. For a table, it makes it span the
  /// device's copies of the rows.
  VmccRange Range;
  uint32_t Flags;
  int64_t Stride;
  VmccRange RowRange;
  /// Set by vmccBeginLaunch: Base, as the device must see it.
  void *Device;
} VmccArray;

/// Decides where the loop runs this time. If on the device: allocates, copies
/// in and returns 1; the caller launches, then calls vmccEndLaunch. Otherwise
/// returns 0; the caller runs the source loop and nothing else, then calls
/// vmccEndHostRun.
///
/// It also returns 0 when an array that is written overlaps another, or when a
/// range is neither exact nor in a known object. \p Work estimates the loop's
/// operations, and \p Threads how many iterations can run at once.
int vmccBeginLaunch(VmccLoop *Loop, VmccArray *Arrays, uint32_t Count,
                    double Work, double Threads);

/// The same for a launcher that repeats its kernels, and so launches \p Kernels
/// in all. \p Work is that of all, and \p Threads that of a typical one.
int vmccBeginRepeated(VmccLoop *Loop, VmccArray *Arrays, uint32_t Count,
                      double Work, double Threads, double Kernels);

/// Waits for the kernel that fills \p Claims. If a claim failed, this ends the
/// launch and returns 0, and the caller must run the source loop.
int vmccConfirmLaunch(const VmccArray *Claims);

/// Copies the results to the host ahead of vmccEndLaunch. If the kernels
/// failed, this ends the launch and returns 0, and the caller must run the
/// source loop.
int vmccFetchResults(void);

/// Ends a launch that has a VMCC_ARRAY_VERDICT, and leaves the program's data
/// as it was before. The caller must run the source loop.
void vmccTakeBackLaunch(void);

/// Returns 1 if the kernels took effect, and 0 if they failed and the program's
/// data is as before, so that the caller must run the source loop. Stops the
/// program if data was lost.
int vmccEndLaunch(void);

/// Tells the runtime that the loop which it last declined has finished.
void vmccEndHostRun(void);

#ifdef __cplusplus
} // extern "C"
#endif

#endif
