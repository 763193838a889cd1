// The host's side of keeping data on the device: which objects kernels can
// reach, and the code that keeps the runtime informed about them.

#ifndef VMCC_LIB_OFFLOAD_RESIDENCY_H
#define VMCC_LIB_OFFLOAD_RESIDENCY_H

#include "PointsTo.h"
#include "RuntimeCalls.h"
#include "vmcc/Offload/Offload.h"

#include "llvm/ADT/MapVector.h"

namespace vmcc::offload {

/// A call of a launcher.
struct LaunchSite {
  const Launcher *Target;
  llvm::CallInst *Call;
  /// Whether the loop is large enough to ask the runtime about.
  llvm::Instruction *IsLarge;
};

/// Memory that an instruction reads or writes on the host.
struct HostAccess {
  /// Null for all objects of the class.
  llvm::Value *Pointer;
  /// In units. Null for any part of the object.
  llvm::Value *Size;
  ObjectClass Class;
  bool Writes;
  uint64_t Unit = 1;
  /// Whether it takes only the bytes that have been lent to foreign code.
  bool IsOfLoans = false;
};

/// The classes of objects that kernels can reach. Each is a VmccGroup.
class DeviceGroups {
public:
  struct Group {
    GroupFlags Flags;
    llvm::GlobalVariable *Variable = nullptr;
  };

  DeviceGroups(llvm::Module &M, const llvm::TargetLibraryInfo &TLI,
               llvm::ArrayRef<LaunchSite> Sites, bool UsesManagedMemory);

  PointsTo &pointsTo() { return Objects; }
  /// Null if no kernel can reach \p Class.
  const Group *groupOf(ObjectClass Class) const;
  /// The same, and also null if the objects never stay on the device.
  llvm::GlobalVariable *stayingGroupOf(ObjectClass Class) const;
  /// The classes that the kernels of \p Site touch.
  llvm::SmallVector<ObjectClass> classesOf(const LaunchSite &Site,
                                           bool OnlyWritten = false);

  llvm::SmallVector<HostAccess, 2> accessesOf(llvm::Instruction &I);
  /// Whether \p I may put data on the device.
  bool mayLaunch(const llvm::Instruction &I);
  /// Whether the device may do \p I, a memcpy or a memset, in the host's place.
  bool isDeviceCopy(const llvm::Instruction &I) const {
    return DeviceCopies.contains(&I);
  }
  /// The buffers that foreign code keeps, each with the call that lends it.
  llvm::ArrayRef<std::pair<llvm::CallBase *, HostAccess>> loans() const {
    return Loans;
  }
  /// Takes \p Call, which does that, as a launch.
  void addDeviceCopy(const llvm::CallInst &Call) {
    Launchers.insert(Call.getCalledFunction());
  }

private:
  void addLibraryAccesses(llvm::CallBase &Call, const LibraryCall &Effect,
                          llvm::SmallVectorImpl<HostAccess> &Accesses);
  void addForeignAccesses(llvm::SmallVectorImpl<HostAccess> &Accesses);
  void findLoans(llvm::Module &M);
  void findDeviceCopies(llvm::Module &M);
  void findKeptPointers(llvm::ArrayRef<LaunchSite> Sites);
  void findLaunchingFunctions(llvm::Module &M);
  llvm::DenseSet<ObjectClass> findConcurrent(llvm::Module &M,
                                             llvm::ArrayRef<LaunchSite> Sites);

  llvm::DenseSet<const llvm::Function *> Launchers;
  PointsTo Objects;
  llvm::DenseSet<const llvm::Instruction *> DeviceCopies;
  llvm::DenseSet<const llvm::Function *> Launching;
  llvm::SmallVector<std::pair<llvm::CallBase *, HostAccess>> Loans;
  llvm::SmallSetVector<ObjectClass, 2> Lent;
  llvm::MapVector<ObjectClass, Group> Groups;
};

/// Lets the device do each large memcpy and memset whose data it has.
void copyOnDeviceWhenResident(llvm::Function &F, DeviceGroups &Groups,
                              llvm::FunctionAnalysisManager &FAM);

/// Makes host code ask for memory back before it touches it.
void insertHandOvers(llvm::Function &F, DeviceGroups &Groups,
                     llvm::FunctionAnalysisManager &FAM);

/// Tells the runtime how many steps the program's time loops have left. Must
/// follow insertHandOvers.
void announceSteps(llvm::Function &F, DeviceGroups &Groups,
                   llvm::FunctionAnalysisManager &FAM);

/// Tells the runtime of pointers that may lie before their object. Must follow
/// insertHandOvers.
void watchStepsBack(llvm::Function &F, DeviceGroups &Groups);
/// The same for the constant addresses that are made from \p Array.
void announceStepsBack(llvm::IRBuilderBase &B, llvm::GlobalVariable &Array);

/// Tells the runtime of the birth and death of every object in \p Groups, with
/// the globals before \p StartUp. Returns whether foreign code may free one.
/// This replaces values, so that \p Groups is of no more use afterwards.
bool trackObjects(llvm::Module &M, DeviceGroups &Groups,
                  llvm::Instruction &StartUp, bool CanWatchFree);

} // namespace vmcc::offload

#endif
