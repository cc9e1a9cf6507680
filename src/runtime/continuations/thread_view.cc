#include "runtime/continuations/thread_view.h"

#include "code/stubs.h"
#include "objects/java_thread.h"
#include "objects/virtual_thread.h"
#include "runtime/continuations/unpacking.h"
#include "threads/wait_queues.h"

namespace bromo {

using namespace frame_layout;

namespace {

// An entry frame with nothing beyond it ends the copy.
constexpr size_t kEntryFrameSize = -kPreviousExitFrame;

FrozenTop top_of(Object* continuation) {
  StackChunk tail = StackChunk::tail_of(continuation);
  if (!tail || tail.is_at_end(tail.reader())) return {};
  FrozenReader reader = tail.reader();
  return read_top(reader);
}

Handle<> innermost_continuation_of(Handle<> virtual_thread) {
  Object* outermost = virtual_thread::continuation(virtual_thread.get());
  return Thread::current()->handle(continuation::innermost(outermost));
}

}  // namespace

ThreadView::ThreadView(const Mount& mount) {
  const Thread& carrier = *mount.carrier;
  thread_.exit_frame = mount.fp();
  thread_.mount = mount.outer;
  thread_.thread_object = carrier.thread_object;
  thread_.status = ThreadStatus::kWaiting;
  thread_.os_id = carrier.os_id;
  thread_.blocked_count = carrier.blocked_count;
  thread_.waited_count = carrier.waited_count;
  for (Address entry : std::span(carrier.locks, mount.lock_count)) {
    monitor::push_lock_entry(thread_, entry);
  }
}

ThreadView::ThreadView(Handle<> innermost, Handle<> scope) : innermost_(innermost), scope_(scope) {
  refresh();
}

ThreadView::ThreadView(Handle<> virtual_thread)
    : ThreadView(innermost_continuation_of(virtual_thread), nullptr) {
  thread_.thread_object = virtual_thread.get();
  thread_.status = virtual_thread::status(virtual_thread.get());
}

std::vector<Object*> ThreadView::continuations() const {
  std::vector<Object*> found;
  for (Object* each = innermost_.get(); each != nullptr && top_of(each).stack_size != 0;
       each = continuation::parent(each)) {
    found.push_back(each);
    if (scope_ && continuation::scope(each) == scope_.get()) break;
  }
  return found;
}

void ThreadView::refresh() {
  const std::vector<Object*> all = continuations();
  if (all.empty()) return;
  size_t size = kRoomBelowFrames + kEntryFrameSize;
  for (Object* each : all) size += top_of(each).stack_size;
  stack_.resize(size / kSlotSize);

  thread_.lock_count = 0;
  thread_.exit_frame = address_of(stack_.data()) + kRoomBelowFrames - kCallerSp;
  Address fp = thread_.exit_frame;
  // Only a virtual thread's own continuation, which is the outermost, can have locks.
  for (Object* each : all) {
    fp = copy_frames(each, fp, each == all.back() ? 0 : top_of(all.back()).lock_count);
  }
  link_frame(fp, address_of(stack_.data()) + size, stubs.call_java);
}

// Returns the frame pointer of the outermost frame.
Address ThreadView::copy_frames(Object* continuation, Address callee_fp,
                                uint32_t outer_lock_count) {
  StackChunk chunk = StackChunk::tail_of(continuation);
  FrozenReader reader = chunk.reader();
  const FrozenTop top = read_top(reader);
  if (top.waiter != nullptr) thread_.awaited_monitor = top.waiter->object.get();
  unpack_locks_and_registers(reader, top, thread_, callee_fp);
  const Address last_fp = callee_fp + top.stack_size;
  while (callee_fp != last_fp) {
    while (chunk.is_at_end(reader)) reader = (chunk = chunk.parent()).reader();
    callee_fp = unpack_frame(reader, callee_fp, outer_lock_count).fp();
  }
  return last_fp;
}

Thread* carrier_of(Object* virtual_thread) {
  Object* carrier_object = virtual_thread::carrier(virtual_thread);
  Thread* carrier = carrier_object != nullptr ? java_thread::thread_of(carrier_object) : nullptr;
  const Mount* mount = carrier != nullptr ? virtual_thread_mount(*carrier) : nullptr;
  bool is_mounted =
      mount != nullptr && mount->continuation == virtual_thread::continuation(virtual_thread);
  return is_mounted ? carrier : nullptr;
}

}  // namespace bromo
