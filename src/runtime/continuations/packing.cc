#include "runtime/continuations/packing.h"

#include <algorithm>
#include <memory>

#include "runtime/continuations/keepers.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

namespace bromo {

using namespace frame_layout;

namespace {

constexpr size_t kRegisterWords = sizeof(SavedRegisters) / kSlotSize;

template <typename T>
void grow(std::vector<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

Packer& Packer::of_current_thread() {
  // The owner needs a test for its construction at each use, and the pointer does not.
  [[gnu::tls_model("initial-exec")]] static thread_local Packer* packer = nullptr;
  if (packer == nullptr) [[unlikely]] {
    static thread_local const std::unique_ptr<Packer> kOwner = std::make_unique<Packer>();
    packer = kOwner.get();
  }
  return *packer;
}

bool Packer::pack(const Thread& thread, Suspension suspension, Waiter* waiter) {
  const Mount& mount = *thread.mount;
  Address sp = thread.exit_frame + kCallerSp;
  std::span locks(thread.locks + mount.lock_count, thread.locks + thread.lock_count);
  start((mount.gap_start() - sp) / kSlotSize, locks.size());
  uint64_t& top = *out_.word++;
  if (suspension != Suspension::kYield) out_.write_word(waiter);
  pack_locks(locks);
  if (suspension == Suspension::kCompiledLock) pack_registers(Frame::top(thread));
  std::optional<uint32_t> frame_count = pack_frames(thread);
  if (!frame_count) return false;
  top = std::bit_cast<uint64_t>(
      TopRecord{.stack_slots = static_cast<uint32_t>((address_of(&mount) - sp) / kSlotSize),
                .is_top = 1,
                .lock_count = static_cast<uint32_t>(locks.size()),
                .frames_to_thaw = frames_to_thaw_after(*frame_count),
                .suspension = to_number(suspension)});
  return true;
}

// A frame's record, first mask and keeper take no more than its link to its caller did.
void Packer::start(size_t stack_slots, size_t lock_count) {
  size_t most = stack_slots + stack_slots / kSlotsPerMask + lock_count + 2 * kRegisterWords;
  grow(words_, most);
  grow(references_, most);
  out_ = {words_.data(), references_.data()};
  code_without_keeper_.clear();
}

// A frame that is thawed for nothing must be frozen again, and one that is left costs a detour. So
// a resumption thaws as many as were on the stack, and now and then tries one fewer.
uint32_t Packer::frames_to_thaw_after(uint32_t frozen_count) {
  constexpr uint32_t kMost = 8;
  constexpr uint32_t kPacksPerTrial = 7;  // Prime, so that threads that take turns all get theirs.
  uint32_t fewer = ++pack_count_ % kPacksPerTrial == 0 ? 1 : 0;
  return std::max(std::min(frozen_count, kMost) - fewer, 1U);
}

void Packer::pack_locks(std::span<const Address> entries) {
  for (Address entry : entries) {
    out_.write_word(entry & monitor::kReentered);
    out_.write_reference(monitor::locked_object(entry));
  }
}

void Packer::pack_registers(const Frame& frame) {
  pack_slots(frame, address_of(&SavedRegisters::below(frame.callee_fp())), frame.callee_fp());
}

// Returns how many there are, or nothing if one of them pins.
std::optional<uint32_t> Packer::pack_frames(const Thread& thread) {
  uint32_t count = 0;
  const Mount& mount = *thread.mount;
  const uint64_t key_of_pause = uint64_t{pause_count()} << 32;
  Address callee_fp = thread.exit_frame;
  for (Address fp = 0; (fp = *pointer_at<Address>(callee_fp)) != mount.fp(); callee_fp = fp) {
    count++;
    auto return_address = *pointer_at<uint32_t>(callee_fp + kReturnAddress);
    Address sp = callee_fp + kCallerSp;
    auto slot_count = static_cast<uint32_t>((fp - sp) / kSlotSize);
    out_.write_word(FrameRecord{return_address, slot_count});

    KnownSite& site = known_sites_[return_address % known_sites_.size()];
    uint64_t key = key_of_pause | return_address;
    if (site.key == key) [[likely]] {
      out_.write_reference(site.keeper);
      out_.write_slots(pointer_at<uint64_t>(sp), slot_count, site.mask);
      continue;
    }
    Frame frame = Frame::caller_of(callee_fp);
    if (frame.kind() == CodeKind::kCompiled) {
      pack_compiled_frame(frame, site, key);
    } else if (frame.kind() == CodeKind::kInterpreter || frame.kind() == CodeKind::kNative) {
      pack_interpreted_frame(frame, mount.lock_count);
    } else {
      return std::nullopt;
    }
  }
  return count;
}

void Packer::pack_compiled_frame(const Frame& frame, KnownSite& site, uint64_t key) {
  Object* keeper = keeper_of(frame.compiled());
  if (keeper == nullptr) code_without_keeper_.push_back(&frame.compiled());
  out_.write_reference(keeper);
  pack_slots(frame, frame.sp(), frame.fp());
  if (keeper != nullptr && masks_.size() == 1 && !frame.is_marked_for_deoptimization()) {
    site = {key, masks_[0], keeper};
  }
}

// The height of the lock stack is saved without the carrier's part.
void Packer::pack_interpreted_frame(const Frame& frame, uint32_t carrier_lock_count) {
  static_assert(kLockCountAtEntry == -4, "It is the upper half of the frame's last word");
  out_.write_reference(keeper_of(frame.method()));
  pack_slots(frame, frame.sp(), frame.fp());
  out_.word[-1] -= uint64_t{carrier_lock_count} << 32;
}

void Packer::pack_slots(const Frame& frame, Address low, Address high) {
  size_t count = (high - low) / kSlotSize;
  masks_.assign((count + kSlotsPerMask - 1) / kSlotsPerMask, 0);
  frame.for_each_reference([&](Object** slot) {
    size_t index = (address_of(slot) - low) / kSlotSize;
    if (index < count) masks_[index / kSlotsPerMask] |= uint64_t{1} << index % kSlotsPerMask;
  });
  for (size_t first = 0; first < count; first += kSlotsPerMask) {
    out_.write_slots(pointer_at<uint64_t>(low) + first, std::min(count - first, kSlotsPerMask),
                     masks_[first / kSlotsPerMask]);
  }
}

}  // namespace bromo
