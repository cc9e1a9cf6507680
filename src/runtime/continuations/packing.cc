#include "runtime/continuations/packing.h"

#include <algorithm>

#include "runtime/continuations/keepers.h"
#include "runtime/continuations/mounted_frames.h"
#include "threads/monitor.h"

namespace bromo {

using namespace frame_layout;

namespace {

constexpr size_t kRegisterWords = sizeof(SavedRegisters) / kSlotSize;

template <typename T>
void grow(std::vector<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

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
  top = std::bit_cast<uint64_t>(top_record(thread, suspension, *frame_count));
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
  const KnownSites sites = known_sites();
  for (MountedFrames frames(thread); !frames.done(); frames.next(), count++) {
    if (const KnownSite* site = sites.find(frames.record().return_address)) [[likely]] {
      frames.write(out_, *site);
      continue;
    }
    out_.write_word(frames.record());
    Frame frame = frames.frame();
    if (frame.kind() == CodeKind::kCompiled) {
      pack_compiled_frame(frame);
    } else if (frame.kind() == CodeKind::kInterpreter || frame.kind() == CodeKind::kNative) {
      pack_interpreted_frame(frame, thread.mount->lock_count);
    } else {
      return std::nullopt;
    }
  }
  return count;
}

// A frame of invalid code is marked, so that its site does not become known.
void Packer::pack_compiled_frame(const Frame& frame) {
  Object* keeper = keeper_of(frame.compiled());
  if (keeper == nullptr) code_without_keeper_.push_back(&frame.compiled());
  const FrozenWriter start{out_.word - 1, out_.reference};  // With its record.
  out_.write_reference(keeper);
  pack_slots(frame, frame.sp(), frame.fp());
  if (keeper == nullptr || masks_.size() > 1 || frame.is_marked_for_deoptimization()) return;
  known_sites().add(static_cast<uint32_t>(frame.pc()),
                    {.mask = masks_.empty() ? 0 : masks_[0],
                     .keeper = compress(keeper),
                     .word_count = static_cast<uint16_t>(out_.word - start.word),
                     .reference_count = static_cast<uint16_t>(out_.reference - start.reference)});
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
