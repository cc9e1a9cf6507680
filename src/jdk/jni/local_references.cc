#include "jdk/jni/local_references.h"

#include "model/root_table.h"
#include "threads/frame.h"

namespace bromo {
namespace {

Object** slot_of(jobject reference) { return reinterpret_cast<Object**>(reference); }

// Whether the native method that pushed the frame has returned without popping it.
bool is_abandoned(const Thread& thread, const Thread::LocalFrame& frame) {
  if (frame.start >= thread.handle_top) return true;
  if (frame.exit_frame == 0) return false;
  return thread.exit_frame == 0 || frame.exit_frame < thread.exit_frame;
}

// The innermost frame that the current native method has pushed, or null.
const Thread::LocalFrame* pushed_frame(Thread& thread) {
  std::vector<Thread::LocalFrame>& frames = thread.local_frames;
  while (!frames.empty() && is_abandoned(thread, frames.back())) frames.pop_back();
  if (frames.empty() || frames.back().exit_frame != thread.exit_frame) return nullptr;
  return &frames.back();
}

// Whether one of the thread's handles belongs to the innermost frame, pushed or a native method's.
bool is_in_current_frame(Thread& thread, Object** slot) {
  if (const Thread::LocalFrame* frame = pushed_frame(thread)) return slot > frame->start;
  const Frame caller = Frame::top(thread);
  if (!caller.is_valid()) return true;
  return caller.kind() == CodeKind::kNative &&
         slot >= caller.at<Object**>(frame_layout::kHandleTopAtEntry);
}

// A slot of the current frame whose reference was deleted, or null.
Object** take_deleted_slot(Thread& thread) {
  std::vector<Object**>& deleted = thread.deleted_locals;
  while (!deleted.empty()) {
    Object** slot = deleted.back();
    const bool is_still_free = thread.owns_handle(slot) && *slot == nullptr;
    if (is_still_free && !is_in_current_frame(thread, slot)) return nullptr;
    deleted.pop_back();
    if (is_still_free) return slot;
  }
  return nullptr;
}

}  // namespace

jobject new_local_reference(Thread& thread, Object* object) {
  if (object == nullptr) return nullptr;
  Object** slot = take_deleted_slot(thread);
  if (slot == nullptr) return reinterpret_cast<jobject>(thread.handle(object).slot());
  *slot = object;
  return reinterpret_cast<jobject>(slot);
}

void delete_local_reference(Thread& thread, jobject reference) {
  Object** slot = slot_of(reference);
  // An argument stays, since a synchronized method needs its receiver.
  if (!thread.owns_handle(slot) || *slot == nullptr) return;
  *slot = nullptr;
  if (!is_in_current_frame(thread, slot)) return;
  if (slot + 1 == thread.handle_top) {
    thread.handle_top = slot;
  } else {
    thread.deleted_locals.push_back(slot);
  }
}

jobjectRefType kind_of_reference(const Thread& thread, jobject reference) {
  const Address address = address_of(reference) & ~kWeakReferenceTag;
  if (address == 0 || address % sizeof(Object*) != 0) return JNIInvalidRefType;
  Object** slot = pointer_at<Object*>(address);
  if (address != address_of(reference)) {
    return weak_roots().contains(slot) ? JNIWeakGlobalRefType : JNIInvalidRefType;
  }
  if (thread.owns_handle(slot) || thread.is_on_stack(address)) return JNILocalRefType;
  return global_roots().contains(slot) ? JNIGlobalRefType : JNIInvalidRefType;
}

// A frame starts with an unused handle, so that even an empty one is seen to be abandoned.
void push_local_frame(Thread& thread) {
  pushed_frame(thread);
  thread.local_frames.push_back({thread.handle<Object>(nullptr).slot(), thread.exit_frame});
}

void pop_local_frame(Thread& thread) {
  const Thread::LocalFrame* frame = pushed_frame(thread);
  if (frame == nullptr) return;
  thread.handle_top = frame->start;
  thread.local_frames.pop_back();
}

}  // namespace bromo
