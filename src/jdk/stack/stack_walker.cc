// java.lang.StackWalker. JVM_CallStackWalk fills the first batch of frames and calls back into
// Java, which consumes the stream from there, and asks JVM_MoreStackWalk for further batches. So
// the frames that are being walked stay on the stack, under the one that holds the walk's position.
#include <optional>
#include <utility>
#include <vector>

#include "base/options.h"
#include "classfile/slot_types.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "jdk/reflection/values.h"
#include "jdk/stack/frame_info.h"
#include "jdk/stack/frame_values.h"
#include "objects/exceptions.h"
#include "objects/virtual_thread.h"
#include "runtime/continuations/thread_view.h"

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

constexpr std::string_view kLiveInfoClass = "java/lang/LiveStackFrameInfo";
constinit JavaField<> live_locals{kLiveInfoClass, "locals"};
constinit JavaField<> live_operands{kLiveInfoClass, "operands"};
constinit JavaField<> live_monitors{kLiveInfoClass, "monitors"};
constinit JavaField<int32_t> live_mode{kLiveInfoClass, "mode"};
constinit JavaMethod as_primitive{kLiveInfoClass, "asPrimitive",
                                  "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;"};
constinit BootClass object_class{"java/lang/Object"};

using ValueList = std::vector<FrameValue> FrameValues::*;

// LiveStackFrame shows a long or double in the second of its slots, and zero in the first.
void move_wide_values_up(std::span<FrameValue> values, const SlotTypes& types,
                         uint32_t first_slot) {
  for (uint32_t i = 0; i + 1 < values.size() && first_slot + i < types.size(); i++) {
    if (slot_count(types[first_slot + i]) == 2) values[i + 1] = std::exchange(values[i], {});
  }
}

FrameValues live_values(const Thread& thread, const JavaFrames& activation) {
  const Method& method = activation.method();
  FrameValues values = read_frame_values(thread, activation);
  if (method.shape->code.empty()) return values;
  SlotTypes types = slot_types(*method.holder->shape, *method.shape, activation.bci());
  move_wide_values_up(values.locals, types, 0);
  move_wide_values_up(values.operands, types, method.max_locals);
  return values;
}

// What a walk goes over: the caller's own stack, or a continuation that is not running.
class WalkedStack {
 public:
  // Either handle may be null. The walk ends with the continuation of `scope`.
  WalkedStack(Thread& thread, Handle<> scope, Handle<> continuation)
      : thread_(thread), last_(thread.mount) {
    if (continuation) frozen_.emplace(continuation, scope);
    while (last_ != nullptr && continuation::scope(last_->continuation) != scope.get()) {
      last_ = last_->outer;
    }
  }

  JavaFrames frames() {
    return frozen_ ? JavaFrames(frozen_->thread()) : JavaFrames(thread_, last_);
  }

  FrameValues values_of(const JavaFrames& activation) {
    if (frozen_) frozen_->refresh();
    return live_values(frozen_ ? frozen_->thread() : thread_, activation);
  }

 private:
  Thread& thread_;
  const Mount* last_;
  std::optional<ThreadView> frozen_;
};

// Each allocation may move the objects that the frame holds, so each value is read anew.
Result<Handle<Array>> box_values(Thread& thread, WalkedStack& stack, const JavaFrames& frames,
                                 ValueList list) {
  size_t index = 0;
  auto box_next = [&](FrameValue /*stale*/) -> Result<Handle<>> {
    FrameValue value = (stack.values_of(frames).*list)[index++];
    if (value.is_reference) return thread.handle(value.object());
    if (list == &FrameValues::locks) return Handle<>();
    return as_primitive.call<Handle<>>(thread, from_bits<int64_t>(value.bits));
  };
  return map_to_array(thread, object_class, stack.values_of(frames).*list, box_next);
}

Result<void> describe_values(Thread& thread, Handle<> info, WalkedStack& stack,
                             const JavaFrames& frames) {
  live_locals.set(info, BROMO_TRY(box_values(thread, stack, frames, &FrameValues::locals)));
  live_operands.set(info, BROMO_TRY(box_values(thread, stack, frames, &FrameValues::operands)));
  live_monitors.set(info, BROMO_TRY(box_values(thread, stack, frames, &FrameValues::locks)));
  bool is_compiled = frames.frame().kind() == CodeKind::kCompiled;
  live_mode.set(info, is_compiled ? kCompiledFrame : kInterpretedFrame);
  return {};
}

// A walk in progress. Its address is the anchor that Java passes back.
class StackWalk {
 public:
  StackWalk(Thread& thread, int64_t mode, Handle<> scope = {}, Handle<> continuation = {})
      : thread_(thread),
        mode_(mode),
        stack_(thread, scope, continuation),
        frames_(stack_.frames()) {}

  // Null unless `anchor` is a walk that is open on this thread.
  static StackWalk* at(Thread& thread, int64_t anchor) {
    auto address = static_cast<Address>(anchor);
    if (!thread.is_on_stack(address)) return nullptr;
    auto* walk = pointer_at<StackWalk>(address);
    return walk->open_anchor_ == anchor ? walk : nullptr;
  }

  // The library is told the size of the batch, or if `is_counting` the number of frames in it.
  Result<Handle<>> run(Handle<> traversal, int32_t skip, int32_t count, int32_t start,
                       Handle<Array> buffer, bool is_counting = false) {
    while (!frames_.done() && is_own_frame()) frames_.next();
    for (int32_t i = 0; i < skip && !frames_.done(); i++) frames_.next();
    BROMO_TRY(check_asker());
    int32_t end = BROMO_TRY(fill(buffer, start, count));
    open_anchor_ = static_cast<int64_t>(address_of(this));
    Result<Handle<>> result = do_stack_walk.call<Handle<>>(
        thread_, traversal, open_anchor_, skip, is_counting ? end - start : count, start, end);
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
      frame_info::set_class(buffer.get(), index, method);
      return {};
    }
    HandleScope scope(thread_);
    Handle<> info = thread_.handle(load_element(buffer.get(), index));
    BROMO_TRY(frame_info::set_position(thread_, info, {&method, frames_.bci()}));
    if (has(kLiveFrames)) return describe_values(thread_, info, stack_, frames_);
    return {};
  }

  Thread& thread_;
  int64_t mode_;
  WalkedStack stack_;
  JavaFrames frames_;
  volatile int64_t open_anchor_ = 0;
};

Result<int32_t> fetch(Thread& thread, int64_t anchor, int32_t count, int32_t start,
                      Handle<Array> buffer) {
  StackWalk* walk = StackWalk::at(thread, anchor);
  if (walk == nullptr)
    return raise(thread, Throwable::kInternalError, "The stack walk is not open");
  return walk->fill(buffer, start, count);
}

// JDK 21 adds the continuation to walk, and the scope at which to stop.
Result<Handle<>> walk_in_scope(Thread& thread, Handle<> traversal, int64_t mode, int32_t skip,
                               Handle<> scope, Handle<> continuation, int32_t count, int32_t start,
                               Handle<Array> buffer) {
  return StackWalk(thread, mode, scope, continuation).run(traversal, skip, count, start, buffer);
}

// JDK 25 gives where a batch must end, and wants to know how many frames it has.
Result<Handle<>> walk_counting(Thread& thread, Handle<> traversal, int32_t mode, int32_t skip,
                               Handle<> scope, Handle<> continuation, int32_t end, int32_t start,
                               Handle<Array> buffer) {
  return StackWalk(thread, mode, scope, continuation)
      .run(traversal, skip, end - start, start, buffer, /*is_counting=*/true);
}

Result<int32_t> fetch_counting(Thread& thread, Handle<> traversal, int32_t mode, int64_t anchor,
                               int32_t last_count, int32_t end, int32_t start,
                               Handle<Array> buffer) {
  return BROMO_TRY(fetch(thread, anchor, end - start, start, buffer)) - start;
}

constexpr Builtin kBuiltins[] = {
    builtin<walk_in_scope>("callStackWalk",
                           "(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II"
                           "[Ljava/lang/Object;)Ljava/lang/Object;"),
    builtin<walk_counting>("callStackWalk",
                           "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II"
                           "[Ljava/lang/Object;)Ljava/lang/Object;"),
    builtin<fetch_counting>("fetchStackFrames", "(IJIII[Ljava/lang/Object;)I"),
};

}  // namespace

Builtins stack_walker_builtins() { return kBuiltins; }

BROMO_EXPORT jobject JVM_CallStackWalk(JNIEnv* env, jobject traversal, jlong mode, jint skip,
                                       jint count, jint start, jobjectArray buffer) {
  VmEntry vm(env);
  StackWalk walk(vm.thread, mode);
  return vm.local(walk.run(to_handle(traversal), skip, count, start, to_handle<Array>(buffer)));
}

// A walk goes on from one continuation to its parent without being told.
BROMO_EXPORT void JVM_SetStackWalkContinuation(JNIEnv* env) {}

BROMO_EXPORT jint JVM_MoreStackWalk(JNIEnv* env, jobject traversal, jlong mode, jlong anchor,
                                    jint count, jint start, jobjectArray buffer) {
  VmEntry vm(env);
  return fetch(vm.thread, anchor, count, start, to_handle<Array>(buffer)).value_or(0);
}

}  // namespace bromo
