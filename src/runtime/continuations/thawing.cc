#include "runtime/continuations/thawing.h"

#include <algorithm>

#include "base/options.h"
#include "code/compiled_method.h"
#include "gc/stress.h"
#include "runtime/continuations/verifier.h"
#include "runtime/stepping.h"

namespace bromo {

using namespace frame_layout;

namespace {

constexpr uint16_t kMostFramesPerThaw = 48;
constexpr uint64_t kThawsPerStressDeoptimization = 16;

// Frames that fitted on one carrier must fit on another that was a little deeper when it took them.
constexpr size_t kLentFromReserve = kStackReserve / 4;

bool must_deoptimize(const Mount& mount, const CompiledMethod& code) {
  if (code.state == CompiledMethod::State::kInvalid || is_traced(*mount.carrier)) return true;
  return options().stress_continuations &&
         gc::stress::random_below(kThawsPerStressDeoptimization) == 0;
}

void adapt_to_carrier(const Mount& mount, const Frame& frame) {
  if (frame.kind() == CodeKind::kNative) frame.at<Object**>(kHandleTopAtEntry) = mount.handle_top;
  if (frame.kind() == CodeKind::kCompiled && must_deoptimize(mount, frame.compiled())) {
    mark_for_deoptimization(frame);
  }
}

[[gnu::always_inline]] inline void thaw_frames(Mount& mount, StackChunk chunk, FrozenReader reader,
                                               uint32_t count) {
  const Address last_fp = address_of(&mount) - kCallerSp;
  Address fp = mount.gap_start() - kCallerSp;
  if (options().stress_continuations) count = 1;
  for (; count > 0 && fp != last_fp; count--) {
    while (chunk.is_at_end(reader)) {
      chunk = chunk.parent();
      chunk.become_tail_of(mount.continuation);
      reader = chunk.reader();
    }
    Frame frame = unpack_frame(reader, fp, mount.lock_count);
    adapt_to_carrier(mount, frame);
    fp = frame.fp();
  }
  chunk.pop_to(reader);
  link_frame(fp, mount.fp(), stubs.return_to_mount);
  mount.frozen_size = last_fp - fp;
}

}  // namespace

size_t room_to_resume(const Mount& mount) {
  FrozenReader reader = StackChunk::tail_of(mount.continuation).reader();
  size_t room = read_top(reader).stack_size + kRoomBelowFrames;
  return address_of(&mount) > mount.carrier->stack_limit - kLentFromReserve + room ? room : 0;
}

FrozenTop thaw_top(Mount& mount) {
  StackChunk chunk = StackChunk::tail_of(mount.continuation);
  FrozenReader reader = chunk.reader();
  FrozenTop top = read_top(reader);
  BROMO_CHECK(top.stack_size != 0);
  mount.frozen_size = top.stack_size;
  mount.frames_per_thaw = 1;
  if (options().verify_continuations) [[unlikely]]
    poison_gap(mount);

  Thread& thread = *mount.carrier;
  thread.exit_frame = mount.gap_start() - kCallerSp;
  unpack_locks_and_registers(reader, top, thread, thread.exit_frame);
  thaw_frames(mount, chunk, reader, top.frames_to_thaw);
  return top;
}

void thaw_more(Mount& mount) {
  StackChunk chunk = StackChunk::tail_of(mount.continuation);
  thaw_frames(mount, chunk, chunk.reader(), mount.frames_per_thaw);
  mount.frames_per_thaw = std::min<uint16_t>(2 * mount.frames_per_thaw, kMostFramesPerThaw);
}

}  // namespace bromo
