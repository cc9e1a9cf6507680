// Finds what is reachable, and notes it in the mark map and in the class storages. One Marking is
// one trace: within a pause for a full collection, or across several for CMS and G1.
//
// An object is grey from when it is listed here until a worker marks and scans it. While the
// program runs, only old objects are ever grey, so young collections may go on in between.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/function_ref.h"
#include "gc/memory/card_table.h"
#include "gc/tracing/references.h"
#include "threads/safepoint.h"

namespace bromo::gc {

// Frees the class storages that are not live. Null until the VM can do that.
inline constinit void (*class_unloader)() = nullptr;

class Marking {
 public:
  // Which objects a step of the trace goes through.
  enum class Extent : uint8_t {
    kWholeHeap,
    kYoung,  // The old objects that it meets stay grey, and every reference is strong.
    kOld,    // Young objects count as live, and are not followed.
  };

  struct Settings {
    SoftPolicy soft_policy;
    uint32_t worker_count;  // The most that any step uses.
    bool may_unload_classes = true;
  };

  // In a pause, with a clear mark map.
  static std::unique_ptr<Marking> start(const Settings& settings);
  virtual ~Marking() = default;

  // Makes an old object grey. Thread-safe.
  virtual void shade(std::span<Object* const> objects) = 0;

  // Traces from the roots, from what is grey, and from the slots on `cards` that are in marked
  // objects or refer to young ones.
  virtual void trace_in_pause(const WorldStopped& pause, Extent extent,
                              std::span<const Card> cards = {}) = 0;
  // Traces the old objects from what is grey and from `cards`, while the program runs. Returns
  // false, and loses nothing, if `thread` is asked to stop before that is done.
  virtual bool trace_concurrently(const Thread& thread, uint32_t worker_count,
                                  std::span<const Card> cards = {}) = 0;

  // After the last trace, in its pause: processes references and unloads classes.
  virtual void finish() = 0;
  virtual bool has_kept_soft_reference() = 0;
};

}  // namespace bromo::gc
