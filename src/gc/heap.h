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

inline size_t size_of(Object* object) {
  const Class& cls = *object->cls();
  if (cls.is_array()) return Array::size_for(cls.basic_type, static_cast<Array*>(object)->length());
  if (cls.kind == ObjectKind::kMirror) return static_cast<Mirror*>(object)->size();
  return cls.instance_size;
}

enum class GcCause : uint8_t {
  kAllocationFailure,
  kSystemGc,
  kMetadataThreshold,
  kInspection,
  kStress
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
void on_thread_attached(Thread& thread);
void on_thread_detaching(Thread& thread);

// The slow path of allocation, which may collect. Returns a zeroed object with its header, and with
// `length` at Array::kLengthOffset if it is an array or a mirror. Null if the heap is exhausted.
Object* allocate(Thread& thread, Class& cls, size_t size, int32_t length);

// A full collection.
void collect(Thread& thread, GcCause cause);

// Objects do not move between these calls, which nest. Entering may reach a safepoint.
void enter_critical(Thread& thread);
void exit_critical(Thread& thread);

// The references that collections have cleared, chained through `discovered`.
bool has_pending_references();
Object* take_pending_references();
void wait_for_pending_references(Thread& thread);

MemoryUsage usage();
int64_t millis_since_full_collection();
void for_each_object(const WorldStopped& pause, FunctionRef<void(Object*)> visit);

}  // namespace heap
}  // namespace bromo
