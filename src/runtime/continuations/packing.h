// Copies the frames of the innermost continuation from the stack into their frozen form.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/continuations/stack_chunk.h"
#include "threads/frame.h"
#include "threads/mount.h"

namespace bromo {

struct Waiter;

// Each carrier has one, and nothing in it reaches a safepoint.
class Packer {
 public:
  static Packer& of_current_thread();

  // False if a native frame is in the way. It changes neither the stack nor the heap.
  bool pack(const Thread& thread, Suspension suspension, Waiter* waiter);

  // Good until the next safepoint, and only if no code lacks a keeper.
  FrozenData data() const {
    return {{words_.data(), out_.word}, {references_.data(), out_.reference}};
  }
  const std::vector<CompiledMethod*>& code_without_keeper() const { return code_without_keeper_; }

 private:
  // All that packing needs to know about a place in compiled code, which spares decoding its
  // record.
  struct KnownSite {
    uint64_t key = 0;  // The return address and the pause count, since a pause outdates the rest.
    uint64_t mask = 0;
    Object* keeper = nullptr;
  };

  void start(size_t stack_slots, size_t lock_count);
  uint32_t frames_to_thaw_after(uint32_t frozen_count);
  void pack_locks(std::span<const Address> entries);
  void pack_registers(const Frame& frame);
  std::optional<uint32_t> pack_frames(const Thread& thread);
  void pack_compiled_frame(const Frame& frame, KnownSite& site, uint64_t key);
  void pack_interpreted_frame(const Frame& frame, uint32_t carrier_lock_count);
  void pack_slots(const Frame& frame, Address low, Address high);

  std::vector<uint64_t> words_;
  std::vector<CompressedRef> references_;
  FrozenWriter out_{};
  uint32_t pack_count_ = 0;
  std::vector<uint64_t> masks_;  // Of the slots that were packed last.
  std::vector<CompiledMethod*> code_without_keeper_;
  std::array<KnownSite, 1024> known_sites_;
};

}  // namespace bromo
