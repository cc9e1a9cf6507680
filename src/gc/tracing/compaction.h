// Slides the marked objects towards low addresses, in one pass over them and with no forwarding
// pointer: an object's new address is its block's entry in a table, plus the marked words before it
// in that block. Paper: Kermany and Petrank, "The Compressor" (2006).
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/function_ref.h"
#include "gc/memory/range.h"
#include "threads/safepoint.h"

namespace bromo::gc {

class SlotRecorder;

class Compaction {
 public:
  // Chooses where `size` bytes of objects go that are now at `source` and above. It is asked in
  // ascending order, and its answer is never above `source`.
  using Placer = FunctionRef<Address(Address source, size_t size)>;

  Compaction();

  // Plans for the marked objects in one range. Ranges come in ascending order, start at a
  // megabyte, and together hold every object. Their cards and slots are forgotten.
  void plan(Range range, Placer place);

  // Moves the objects and updates every reference. The roles must be those of the new layout.
  // Rebuilds the slot map and the cards, and clears the mark map.
  void move(const WorldStopped& pause, uint32_t worker_count);

 private:
  // The objects that start in one stripe of the mark map, or in a few. They stay together.
  struct Unit {
    Range source;
    Address destination;
    size_t size;
  };

  struct MovingSlot {
    CompressedRef* now;
    Address destination;
  };

  void add_unit(const Unit& unit);
  Object* new_address(Object* object) const;
  void update(MovingSlot slot) const;
  void update_references(const Unit& unit, SlotRecorder& slots) const;
  void slide(const Unit& unit) const;

  std::vector<Unit> units_;
  Address first_moved_ = kHeapEnd;  // Nothing below it moves.
};

}  // namespace bromo::gc
