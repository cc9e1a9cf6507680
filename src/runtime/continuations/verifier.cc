#include "runtime/continuations/verifier.h"

#include <algorithm>
#include <cstring>

#include "model/class.h"
#include "runtime/continuations/keepers.h"
#include "runtime/continuations/thread_view.h"
#include "threads/frame.h"

namespace bromo {
namespace {

constexpr int kPoison = 0xdb;

void require(bool holds, std::string_view what, const Frame& frame) {
  if (!holds) fatal("a frozen frame at {:#x} has {}", frame.pc(), what);
}

std::vector<Object*> references_of(const Frame& frame) {
  std::vector<Object*> references;
  frame.for_each_reference([&](Object** slot) { references.push_back(*slot); });
  return references;
}

// The height of the lock stack, in an interpreted frame's last word, leaves out the carrier's part.
void compare(const Frame& original, const Frame& copy, uint32_t carrier_lock_count) {
  require(copy.return_address_slot() == original.return_address_slot(), "another pc", original);
  size_t size = original.fp() - original.sp();
  require(copy.fp() - copy.sp() == size, "another size", original);
  if (copy.kind() != CodeKind::kCompiled) {
    copy.at<uint32_t>(frame_layout::kLockCountAtEntry) += carrier_lock_count;
  }
  require(std::memcmp(pointer_at<void>(copy.sp()), pointer_at<void>(original.sp()), size) == 0,
          "other values", original);
  require(references_of(copy) == references_of(original), "other references", original);
}

void check_alone(const Frame& frame) {
  require(frame.kind() != CodeKind::kCompiled || keeper_of(frame.compiled()) != nullptr,
          "code without a keeper", frame);
  for (Object* object : references_of(frame)) {
    require(object == nullptr || object->cls()->mirror()->mirrored() == object->cls(),
            "a reference to no object", frame);
  }
}

}  // namespace

void verify_frozen_frames(const Thread& thread) {
  Mount& mount = *thread.mount;
  ThreadView view(Handle<>(&mount.continuation), nullptr);
  const Thread& frozen = view.thread();
  BROMO_CHECK(
      std::ranges::equal(std::span(frozen.locks, frozen.lock_count),
                         std::span(thread.locks, thread.lock_count).subspan(mount.lock_count)));
  Frame original = Frame::top(thread);
  for (Frame copy = Frame::top(frozen); copy.kind() != CodeKind::kEntry; copy = copy.caller()) {
    check_alone(copy);
    if (original.mount() != nullptr) continue;
    compare(original, copy, mount.lock_count);
    original = original.caller();
  }
  BROMO_CHECK(original.mount() == &mount);
}

void poison_gap(const Mount& mount) {
  std::memset(pointer_at<void>(mount.gap_start()), kPoison, mount.frozen_size);
}

}  // namespace bromo
