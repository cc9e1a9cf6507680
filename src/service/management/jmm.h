// The numbers and structures that JDK 17's libmanagement shares with the VM.
#pragma once

#include <jni.h>

#include <cstdint>

namespace bromo::management {

inline constexpr jint kInterfaceVersion = 0x20030000;

enum class LongAttribute : int32_t {
  kClassesLoaded = 1,
  kClassesUnloaded = 2,
  kThreadsStarted = 3,
  kLiveThreads = 4,
  kPeakThreads = 5,
  kDaemonThreads = 6,
  kBootedMillis = 7,
  kCompilationMillis = 8,
  kCollectionMillis = 9,
  kCollections = 10,
  kUptimeMillis = 11,
  kFlagCount = 104,
  kVmThreadCount = 109,
  kProcessId = 201,
  kPhysicalMemory = 202,
  kCollectorAttributeCount = 401,
};

enum class BoolAttribute : int32_t {
  kVerboseGc = 21,
  kVerboseClass = 22,
  kThreadContention = 23,
  kThreadCpuTime = 24,
  kThreadAllocation = 25,
};

enum class Statistic : int32_t {
  kPeakThreads = 801,
  kContentionTime = 803,
  kPeakPoolUsage = 805,
};

enum class Threshold : int32_t {
  kUsageHigh = 901,
  kUsageLow = 902,
  kCollectionUsageHigh = 903,
  kCollectionUsageLow = 904,
};

struct FlagRecord {
  enum class Type : int32_t { kBoolean = 1, kString, kLong, kDouble };
  enum class Origin : int32_t { kDefault = 1, kCommandLine = 2, kManagement = 3, kErgonomic = 6 };

  jstring name;  // Null if there is no such flag.
  jvalue value;
  Type type;
  Origin origin;
  uint32_t is_writeable : 1;
  uint32_t is_external : 1;
  void* reserved[2];
};

struct CollectorAttribute {
  const char* name;
  char type;
  const char* description;
};

// The caller supplies the arrays.
struct LastCollection {
  jlong index;  // Zero if there has been no collection.
  jlong start_millis, end_millis;
  jobjectArray usage_before, usage_after;
  jint attribute_capacity;
  jvalue* attributes;
  jint attribute_count;
};

struct CommandRecord {
  const char *name, *description, *impact;
  const char *permission_class, *permission_name, *permission_action;
  int argument_count;
  jboolean is_enabled;
};

struct ArgumentRecord {
  const char *name, *description, *type, *default_value;
  jboolean is_mandatory, is_option, may_repeat;
  int position;
};

}  // namespace bromo::management
