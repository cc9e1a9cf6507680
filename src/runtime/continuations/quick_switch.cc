#include "runtime/continuations/quick_switch.h"

#include <optional>

#include "base/options.h"
#include "gc/plain_access.h"
#include "runtime/continuations/mounted_frames.h"
#include "runtime/continuations/packing.h"
#include "runtime/continuations/unpacking.h"
#include "runtime/continuations/verifier.h"
#include "runtime/stepping.h"
#include "threads/agent_events.h"

namespace bromo {

using namespace frame_layout;

namespace {

struct Extent {
  uint32_t frames = 0;
  uint32_t words = 1;  // The TopRecord.
  uint32_t references = 0;
};

// Null if the quick ways are closed to all of this carrier's continuations.
Packer* packer_for_quick_switch() {
  bool is_open = agent_events == nullptr && may_overwrite_references_plainly() &&
                 !options().stress_continuations;
  return is_open ? Packer::existing() : nullptr;
}

bool holds_nothing(const Thread& thread) {
  return thread.pin_count == 0 && thread.lock_count == thread.mount->lock_count &&
         thread.jni_locks.empty();
}

// Of the frames on the stack once they are frozen. Nothing if the site of one is not known.
std::optional<Extent> measure_frames(const Thread& thread, const KnownSites& sites) {
  Extent extent;
  for (MountedFrames frames(thread); !frames.done(); frames.next()) {
    const KnownSite* site = sites.find(frames.record().return_address);
    if (site == nullptr) return std::nullopt;
    extent.frames++;
    extent.words += site->word_count;
    extent.references += site->reference_count;
  }
  return extent;
}

// Rebuilds at most `count` frames, from the caller of `fp` outwards, and returns the last one's fp.
Address unpack_known_frames(FrozenReader& reader, const uint64_t* end, const KnownSites& sites,
                            Address fp, uint32_t count) {
  for (; count > 0 && reader.word != end; count--) {
    if (sites.find(reader.peek_word<FrameRecord>().return_address) == nullptr) break;
    auto record = reader.read_word<FrameRecord>();
    reader.read_reference();  // The keeper.
    auto* slots = pointer_at<uint64_t>(fp + kCallerSp);
    if (record.slot_count != 0) reader.read_group(slots, record.slot_count);
    link_frame(fp, address_of(slots + record.slot_count), record.return_address);
    fp = address_of(slots + record.slot_count);
  }
  return fp;
}

}  // namespace

bool try_quick_freeze(Thread& thread) {
  Packer* packer = packer_for_quick_switch();
  StackChunk tail = StackChunk::tail_of(thread.mount->continuation);
  if (packer == nullptr || !tail || !holds_nothing(thread)) return false;
  KnownSites sites = packer->known_sites();
  std::optional<Extent> extent = measure_frames(thread, sites);
  if (!extent || !tail.is_good_fit(extent->words, extent->references)) return false;

  FrozenWriter out = tail.extend(extent->words, extent->references);
  std::span references(out.reference, extent->references);
  out.write_word(packer->top_record(thread, Suspension::kYield, extent->frames));
  for (MountedFrames frames(thread); !frames.done(); frames.next()) {
    frames.write(out, sites.at(frames.record().return_address));
  }
  note_plain_stores(references);
  if (options().verify_continuations) [[unlikely]]
    verify_frozen_frames(thread);
  return true;
}

bool try_quick_thaw(Thread& thread) {
  Packer* packer = packer_for_quick_switch();
  if (packer == nullptr || is_traced(thread) || thread.is_suspended) return false;
  Mount& mount = *thread.mount;
  StackChunk tail = StackChunk::tail_of(mount.continuation);
  FrozenReader reader = tail.reader();
  auto top = reader.read_word<TopRecord>();
  if (top.lock_count != 0 || top.suspension != to_number(Suspension::kYield)) return false;

  const Address last_fp = address_of(&mount) - kCallerSp;
  const Address exit_frame = last_fp - size_t{top.stack_slots} * kSlotSize;
  Address fp = unpack_known_frames(reader, std::to_address(tail.contents().words.end()),
                                   packer->known_sites(), exit_frame, top.frames_to_thaw);
  if (fp == exit_frame) return false;
  tail.pop_plainly_to(reader);
  mount.frozen_size = last_fp - fp;
  mount.frames_per_thaw = 1;
  if (options().verify_continuations) [[unlikely]]
    poison_gap(mount);
  link_frame(fp, mount.fp(), stubs.return_to_mount);
  if (mount.is_virtual_thread) mount.virtual_thread = thread.current_thread_object;
  thread.exit_frame = exit_frame;
  return true;
}

}  // namespace bromo
