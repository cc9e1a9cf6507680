// Copies what is reachable out of the memory whose role is kCollected: the young collection of
// every collector, and G1's mixed one.
//
// An object that finds no room stays where it is, and the trace goes on through it. So every
// reference is valid afterwards, whether or not the evacuation failed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gc/memory/allocator.h"
#include "gc/memory/card_table.h"
#include "gc/tracing/references.h"
#include "threads/safepoint.h"

namespace bromo::gc {

inline constexpr uint32_t kOldestAge = header::kAgeMask >> header::kAgeShift;
// The bytes that were copied to survivor space, by their new age.
using AgeTable = std::array<size_t, kOldestAge + 1>;

struct EvacuationPlan {
  Allocator& survivors;
  Allocator& old;
  uint32_t tenuring_threshold;  // Objects of this age or more are promoted.
  // Cleaned already. Their slots and the roots are all that refers into the collected memory.
  std::span<const Card> cards;
  SoftPolicy soft_policy;
  uint32_t worker_count;
  // Old regions of G1, which come sorted by address. Their objects stay old, whatever their age.
  std::span<const Range> old_ranges = {};
  bool lists_promoted_objects = false;
};

// A slot on `card` refers to `target`, whose role is kCandidate.
struct CandidateReference {
  Card card;
  CompressedRef target;
};

struct EvacuationResult {
  bool has_failed() const { return !stranded.empty(); }
  size_t survivor_bytes() const;

  AgeTable ages{};
  size_t promoted_bytes = 0;
  size_t bytes_surviving_again = 0;  // Of all that was copied, what had an age already.
  std::vector<Object*> stranded;     // Those that found no room.
  std::vector<Object*> promoted;
  std::vector<std::vector<CandidateReference>> candidate_references;  // By worker.
};

EvacuationResult evacuate(const WorldStopped& pause, const EvacuationPlan& plan);

}  // namespace bromo::gc
