// The heap, as the rest of the VM sees it, whichever collector runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "base/options.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

class WorldStopped;

// Does not read the header, which a collector may have overwritten.
inline size_t size_of(Object* object, const Class& cls) {
  if (cls.is_array()) return Array::size_for(cls.basic_type, static_cast<Array*>(object)->length());
  if (cls.kind == ObjectKind::kMirror) return static_cast<Mirror*>(object)->size();
  return cls.instance_size;
}
inline size_t size_of(Object* object) { return size_of(object, *object->cls()); }

enum class GcCause : uint8_t {
  kAllocationFailure,
  kSystemGc,
  kMetadataThreshold,
  kInspection,
  kStress,
  kMetadataExhausted,  // The last attempt before OutOfMemoryError, so soft references go too.
  kDiagnosticCommand,
  kIdle,
  kRemark,
  kCompaction,
  kHumongousAllocation,
};

struct MemoryUsage {
  uint64_t initial = 0, used = 0, committed = 0, max = 0;
};

// Where java.lang.ref keeps what the collector needs. Known once those classes are loaded.
struct ReferenceLayout {
  uint32_t referent, discovered, next, soft_timestamp;
  Class* soft_reference_class;
  uint32_t soft_clock;  // A static field.
};

namespace heap {

// Returns an error for the user, or nothing. Runs before any thread attaches.
std::string initialize(const Options& options);
void set_reference_layout(const ReferenceLayout& layout);
// `unload` frees the class storages that are not live. Until it is set, all of them are roots.
void set_class_unloader(void (*unload)());
void on_thread_attached(Thread& thread);
void on_thread_detaching(Thread& thread);

// The slow path of allocation, which may collect. Returns a zeroed object with its header, and with
// `length` at Array::kLengthOffset if it is an array or a mirror. Null if the heap is exhausted.
Object* allocate(Thread& thread, Class& cls, size_t size, int32_t length);

// Whether the calling thread's last allocation failed because of -XX:+UseGCOverheadLimit.
bool exceeded_overhead_limit();

// A full collection, or for some causes and collectors a concurrent cycle.
void collect(Thread& thread, GcCause cause);

// Objects do not move between these calls, which nest. Entering may reach a safepoint.
void enter_critical(Thread& thread);
void exit_critical(Thread& thread);

// The references that collections have cleared, chained through `discovered`.
bool has_pending_references();
Object* take_pending_references();
void wait_for_pending_references(Thread& thread);

// Logs the pools, for a VM that is ending.
void log_at_exit();

MemoryUsage usage();
int64_t millis_since_full_collection();
// Visits the objects that are reachable, through references of any strength.
void for_each_object(const WorldStopped& pause, FunctionRef<void(Object*)> visit);

}  // namespace heap
}  // namespace bromo
