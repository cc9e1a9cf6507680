// A pause in which a collector may work, and the JNI critical sections that hold one off.
#pragma once

#include <cstdint>
#include <optional>

#include "threads/safepoint.h"

namespace bromo::gc {

// Stops the world, and takes back every thread's buffers.
class CollectionPause {
 public:
  enum class Moves : uint8_t {
    kIfPossible,  // Does not wait for critical sections.
    kPreferably,  // Waits for them, but not for one that stays open for long.
    kNecessarily,
  };

  // A thread that is in a critical section itself never waits.
  CollectionPause(Thread& thread, Moves moves);

  const WorldStopped& world() const { return *world_; }
  bool may_move_objects() const { return may_move_objects_; }

 private:
  std::optional<WorldStopped> world_;
  bool may_move_objects_ = false;
};

bool is_collection_held_off();

// For a thread that ends with one open.
void abandon_critical_section(Thread& thread);

}  // namespace bromo::gc
