// java.lang.StackWalker. JVM_CallStackWalk fills the first batch of frames and calls back into
// Java, which consumes the stream from there, and asks JVM_MoreStackWalk for further batches. So
// the frames that are being walked stay on the stack, under the one that holds the walk's position.
#include <algorithm>
#include <vector>

#include "base/options.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/reflection/values.h"
#include "jdk/stack/frame_values.h"
#include "jdk/stack/trace_elements.h"
#include "objects/exceptions.h"
#include "runtime/member_name.h"

namespace bromo {
namespace {

// The bits of StackStreamFactory's mode.
constexpr int64_t kClassesOnly = 0x2;
constexpr int64_t kFindsCaller = 0x4;
constexpr int64_t kShowsHidden = 0x20;
constexpr int64_t kLiveFrames = 0x100;

// LiveStackFrameInfo.mode.
constexpr int32_t kInterpretedFrame = 1;
constexpr int32_t kCompiledFrame = 2;

constexpr std::string_view kTraversalClass = "java/lang/StackStreamFactory$AbstractStackWalker";
constinit BootClass walker_class{"java/lang/StackWalker"};
constinit BootClass traversal_class{kTraversalClass};
constinit JavaMethod do_stack_walk{kTraversalClass, "doStackWalk", "(JIIII)Ljava/lang/Object;"};

constinit JavaField<> info_member_name{"java/lang/StackFrameInfo", "memberName"};
constinit JavaField<int32_t> info_offset{"java/lang/StackFrameInfo", "bci"};

constexpr std::string_view kLiveInfoClass = "java/lang/LiveStackFrameInfo";
constinit JavaField<> live_locals{kLiveInfoClass, "locals"};
constinit JavaField<> live_operands{kLiveInfoClass, "operands"};
constinit JavaField<> live_monitors{kLiveInfoClass, "monitors"};
constinit JavaField<int32_t> live_mode{kLiveInfoClass, "mode"};
constinit JavaMethod as_primitive{kLiveInfoClass, "asPrimitive",
                                  "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;"};
constinit BootClass object_class{"java/lang/Object"};

using ValueList = std::vector<FrameValue> FrameValues::*;

// Each allocation may move the objects that the frame holds, so each value is read anew.
Result<Handle<Array>> box_values(Thread& thread, const JavaFrames& frames, ValueList list) {
  size_t index = 0;
  auto box_next = [&](FrameValue /*stale*/) -> Result<Handle<>> {
    FrameValue value = (read_frame_values(thread, frames).*list)[index++];
    if (value.is_reference) return thread.handle(value.object());
    if (list == &FrameValues::locks) return Handle<>();
    return as_primitive.call<Handle<>>(thread, from_bits<int64_t>(value.bits));
  };
  return map_to_array(thread, object_class, read_frame_values(thread, frames).*list, box_next);
}

Result<void> describe_values(Thread& thread, Handle<> info, const JavaFrames& frames) {
  live_locals.set(info, BROMO_TRY(box_values(thread, frames, &FrameValues::locals)));
  live_operands.set(info, BROMO_TRY(box_values(thread, frames, &FrameValues::operands)));
  live_monitors.set(info, BROMO_TRY(box_values(thread, frames, &FrameValues::locks)));
  bool is_compiled = frames.frame().kind() == CodeKind::kCompiled;
  live_mode.set(info, is_compiled ? kCompiledFrame : kInterpretedFrame);
  return {};
}

// A walk in progress. Its address is the anchor that Java passes back.
class StackWalk {
 public:
  StackWalk(Thread& thread, int64_t mode) : thread_(thread), mode_(mode), frames_(thread) {}

  // Null unless `anchor` is a walk that is open on this thread.
  static StackWalk* at(Thread& thread, int64_t anchor) {
    auto address = static_cast<Address>(anchor);
    if (!thread.is_on_stack(address)) return nullptr;
    auto* walk = pointer_at<StackWalk>(address);
    return walk->open_anchor_ == anchor ? walk : nullptr;
  }

  Result<Handle<>> run(Handle<> traversal, int32_t skip, int32_t count, int32_t start,
                       Handle<Array> buffer) {
    while (!frames_.done() && is_own_frame()) frames_.next();
    for (int32_t i = 0; i < skip && !frames_.done(); i++) frames_.next();
    BROMO_TRY(check_asker());
    int32_t end = BROMO_TRY(fill(buffer, start, count));
    open_anchor_ = static_cast<int64_t>(address_of(this));
    Result<Handle<>> result =
        do_stack_walk.call<Handle<>>(thread_, traversal, open_anchor_, skip, count, start, end);
    open_anchor_ = 0;
    return result;
  }

  // Describes up to `count` more frames, from `start` on. Returns the index after the last.
  Result<int32_t> fill(Handle<Array> buffer, int32_t start, int32_t count) {
    if (buffer.is_null()) return raise(thread_, Throwable::kNullPointer, "frames is null");
    if (start < 0 || count < 0 || count > buffer->length() - start) {
      return raise(thread_, Throwable::kIllegalArgument, "not enough space in buffers");
    }
    int32_t end = start;
    for (skip_hidden(); !frames_.done() && end < start + count; skip_hidden()) {
      BROMO_TRY(describe(buffer, end++));
      frames_.next();
    }
    return end;
  }

 private:
  bool has(int64_t bit) const { return (mode_ & bit) != 0; }

  bool is_own_frame() const {
    const Class& holder = *frames_.method().holder;
    return walker_class.is(holder) || traversal_class.is_superclass_of(holder);
  }

  void skip_hidden() {
    if (has(kShowsHidden) || options().show_hidden_frames) return;
    while (!frames_.done() && is_hidden_frame(frames_.method())) frames_.next();
  }

  // The library binds a method handle's caller for Reflection.getCallerClass only, so a
  // caller-sensitive method must not ask this way.
  Result<void> check_asker() {
    if (!has(kFindsCaller)) return {};
    skip_hidden();
    if (frames_.done() || !frames_.method().has(VmAnnotation::kCallerSensitive)) return {};
    return raise(thread_, Throwable::kUnsupportedOperation,
                 "StackWalker::getCallerClass called from @CallerSensitive '{}' method",
                 frames_.method().source_name());
  }

  Result<void> describe(Handle<Array> buffer, int32_t index) {
    Method& method = frames_.method();
    if (has(kClassesOnly)) {
      set_element(buffer, index, mirror_of(*method.holder));
      return {};
    }
    HandleScope scope(thread_);
    Handle<> info = thread_.handle(load_element(buffer.get(), index));
    member_name::set_method(info_member_name.get(info), method, *method.holder);
    info_offset.set(info, static_cast<int32_t>(method.shape->original_offset(frames_.bci())));
    if (has(kLiveFrames)) return describe_values(thread_, info, frames_);
    return {};
  }

  Thread& thread_;
  int64_t mode_;
  JavaFrames frames_;
  volatile int64_t open_anchor_ = 0;
};

// The inverse of MethodShape::original_offset. Copies of a subroutine share their line numbers.
Bci bci_of(const MethodShape& method, int32_t offset) {
  const RelativeSpan<uint16_t>& offsets = method.original_offsets;
  if (offsets.empty()) return static_cast<Bci>(offset);
  return static_cast<Bci>(std::find(offsets.begin(), offsets.end(), offset) - offsets.begin());
}

}  // namespace

BROMO_EXPORT jobject JVM_CallStackWalk(JNIEnv* env, jobject traversal, jlong mode, jint skip,
                                       jint count, jint start, jobjectArray buffer) {
  VmEntry vm(env);
  StackWalk walk(vm.thread, mode);
  return vm.local(walk.run(to_handle(traversal), skip, count, start, to_handle<Array>(buffer)));
}

BROMO_EXPORT jint JVM_MoreStackWalk(JNIEnv* env, jobject traversal, jlong mode, jlong anchor,
                                    jint count, jint start, jobjectArray buffer) {
  VmEntry vm(env);
  StackWalk* walk = StackWalk::at(vm.thread, anchor);
  if (walk == nullptr) {
    vm.finish(raise(vm.thread, Throwable::kInternalError, "The stack walk is not open"));
    return 0;
  }
  return walk->fill(to_handle<Array>(buffer), start, count).value_or(0);
}

BROMO_EXPORT void JVM_InitStackTraceElement(JNIEnv* env, jobject element, jobject frame_info) {
  VmEntry vm(env);
  Handle<> info = to_handle(frame_info);
  Method* method = member_name::method(info_member_name.get(info));
  TraceEntry entry{method, bci_of(*method->shape, info_offset.get(info))};
  vm.finish(describe_frame(vm.thread, to_handle(element), entry));
}

}  // namespace bromo
