// Copies the frames of the innermost continuation from the stack into their frozen form.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/per_thread.h"
#include "runtime/continuations/known_sites.h"
#include "runtime/continuations/stack_chunk.h"
#include "threads/frame.h"
#include "threads/mount.h"

namespace bromo {

struct Waiter;

// Each carrier has one, and nothing in it reaches a safepoint.
class Packer {
 public:
  static Packer& of_current_thread() { return PerThread<Packer>::get(); }
  // The same, or null if the thread has frozen nothing yet.
  static Packer* existing() { return PerThread<Packer>::existing(); }

  // False if a native frame is in the way. It changes neither the stack nor the heap.
  bool pack(const Thread& thread, Suspension suspension, Waiter* waiter);

  // Good until the next safepoint, and only if no code lacks a keeper.
  FrozenData data() const {
    return {{words_.data(), out_.word}, {references_.data(), out_.reference}};
  }
  const std::vector<CompiledMethod*>& code_without_keeper() const { return code_without_keeper_; }

  KnownSites known_sites() { return KnownSites(site_table_); }
  // For the innermost continuation, of which that many frames are on the stack.
  TopRecord top_record(const Thread& thread, Suspension suspension, uint32_t frame_count) {
    Address sp = thread.exit_frame + frame_layout::kCallerSp;
    size_t stack_slots = (address_of(thread.mount) - sp) / frame_layout::kSlotSize;
    return {.stack_slots = static_cast<uint32_t>(stack_slots),
            .is_top = 1,
            .lock_count = thread.lock_count - thread.mount->lock_count,
            .frames_to_thaw = frames_to_thaw_after(frame_count),
            .suspension = to_number(suspension)};
  }

 private:
  // A frame that is thawed for nothing must be frozen again, and one that is left costs a detour.
  // So a resumption thaws as many as were on the stack, and now and then tries one fewer.
  uint32_t frames_to_thaw_after(uint32_t frozen_count) {
    constexpr uint32_t kMost = 8;
    // Prime, so that threads that take turns all get theirs.
    constexpr uint32_t kPacksPerTrial = 31;
    uint32_t count = std::min(frozen_count, kMost);
    if (packs_until_trial_-- != 0) return count;
    packs_until_trial_ = kPacksPerTrial - 1;
    return std::max(count - 1, 1U);
  }

  void start(size_t stack_slots, size_t lock_count);
  void pack_locks(std::span<const Address> entries);
  void pack_registers(const Frame& frame);
  std::optional<uint32_t> pack_frames(const Thread& thread);
  void pack_compiled_frame(const Frame& frame);
  void pack_interpreted_frame(const Frame& frame, uint32_t carrier_lock_count);
  void pack_slots(const Frame& frame, Address low, Address high);

  std::vector<uint64_t> words_;
  std::vector<CompressedRef> references_;
  FrozenWriter out_{};
  uint32_t packs_until_trial_ = 0;
  std::vector<uint64_t> masks_;  // Of the slots that were packed last.
  std::vector<CompiledMethod*> code_without_keeper_;
  KnownSites::Table site_table_;
};

}  // namespace bromo
