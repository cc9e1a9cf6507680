// When survivors are promoted, and how much room they need until then.
//
// The threshold is the age at which the survivors, summed from the youngest, pass
// -XX:TargetSurvivorRatio. An adaptive collector also watches how many of them survive again. If
// few do, waiting pays, and they get more room. If nearly all do and they overflow anyway, the copy
// to survivor space is wasted, and for a while they go straight to the old generation.
// Paper: Ungar and Jackson, "An Adaptive Tenuring Policy for Generation Scavengers" (1992).
#pragma once

#include <cstddef>
#include <cstdint>

#include "gc/collectors/policy.h"
#include "gc/tracing/evacuation.h"

namespace bromo::gc {

class Tenuring {
 public:
  // The survivor space around one collection, in bytes.
  struct Room {
    size_t used_before;  // Zero if the collection says nothing about those that were there.
    size_t capacity;
  };

  // A flag that sets the threshold, the survivors' room or the young size turns adapting off.
  Tenuring(const Options& options, bool may_adapt);

  bool is_adaptive() const { return is_adaptive_; }
  // Objects of this age or more are promoted.
  uint32_t threshold() const { return threshold_; }
  // Of the survivors, those that do not live to the next collection.
  double share_dying() const { return 1 - share_surviving_again_.value(); }
  // For each survivor space. Zero if there is no reason for more than -XX:SurvivorRatio gives.
  size_t wanted_room() const;

  void record(const EvacuationResult& result, Room room, uint32_t gc_id);
  void promote_all_next_time() { threshold_ = 0; }

 private:
  void adapt(const EvacuationResult& result, Room room);

  const bool is_adaptive_;
  uint32_t threshold_;
  MovingAverage survived_bytes_, share_surviving_again_;
  uint32_t direct_promotions_left_ = 0;
};

}  // namespace bromo::gc
