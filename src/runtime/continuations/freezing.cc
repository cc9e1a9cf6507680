#include "runtime/continuations/freezing.h"

#include "base/options.h"
#include "runtime/continuations/keepers.h"
#include "runtime/continuations/verifier.h"
#include "threads/agent_events.h"
#include "threads/safepoint.h"

namespace bromo {

Result<Pin> Freezer::prepare() {
  if (Pin pin = pin_by_state(thread_); pin != Pin::kNone) return pin;
  HandleScope scope(thread_);
  do {
    if (!packer_.pack(thread_, suspension_, waiter_)) return Pin::kNativeFrame;
  } while (!find_room() && !BROMO_TRY(allocate()));
  return Pin::kNone;
}

bool Freezer::find_room() {
  tail_ = StackChunk::tail_of(thread_.mount->continuation);
  return packer_.code_without_keeper().empty() && tail_ && tail_.suits(packer_.data());
}

// Makes what is missing, and says whether what was packed is still good.
Result<bool> Freezer::allocate() {
  if (!packer_.code_without_keeper().empty()) {
    for (CompiledMethod* code : packer_.code_without_keeper())
      BROMO_TRY(make_keeper(thread_, *code));
    return false;
  }
  uint32_t pauses = pause_count();
  BROMO_TRY(add_chunk(thread_, Handle<>(&thread_.mount->continuation), packer_.data()));
  return pause_count() == pauses && find_room();
}

void Freezer::commit() {
  const Mount& mount = *thread_.mount;
  tail_.push(packer_.data());
  if (options().verify_continuations) [[unlikely]]
    verify_frozen_frames(thread_);
  thread_.lock_count = mount.lock_count;
  if (agent_events != nullptr && mount.virtual_thread != nullptr) agent_events->unmounting(thread_);
}

}  // namespace bromo
