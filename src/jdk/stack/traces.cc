// The stack traces that the library asks for: of a Throwable, and of other threads.
#include <vector>

#include "base/options.h"
#include "classfile/null_pointer_message.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "jdk/reflection/values.h"
#include "jdk/stack/trace_elements.h"
#include "objects/exceptions.h"
#include "objects/java_thread.h"
#include "objects/strings.h"
#include "objects/virtual_thread.h"
#include "runtime/continuations/thread_view.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

constinit BootClass trace_class{"[Ljava/lang/StackTraceElement;"};

// Empty for a thread that is not alive.
using ThreadTrace = std::optional<std::vector<TraceEntry>>;

Handle<> fill_in_stack_trace(Thread& thread, Handle<> throwable, int32_t /*unused*/) {
  fill_in_backtrace(thread, throwable);
  return throwable;
}

Result<void> describe_backtrace(Thread& thread, Handle<Array> elements, Handle<Array> backtrace) {
  if (elements.is_null()) return raise(thread, Throwable::kNullPointer);
  std::vector<TraceEntry> trace = entries_of(backtrace.get());
  if (trace.size() != static_cast<size_t>(elements->length())) {
    return raise(thread, Throwable::kIndexOutOfBounds);
  }
  for (int32_t i = 0; i < elements->length(); i++) {
    HandleScope scope(thread);
    BROMO_TRY(describe_frame(thread, thread.handle(load_element(elements.get(), i)), trace[i]));
  }
  return {};
}

Result<Handle<>> explain_null_pointer(Thread& thread, Handle<> exception) {
  if (!options().show_code_details_in_exception_messages) return Handle<>();
  if (!backtrace_starts_at_thrower(exception.get())) return Handle<>();
  TraceEntry thrower = read_backtrace(exception.get()).front();
  const Method& method = *thrower.method;
  if (method.flags.is_native()) return Handle<>();
  std::optional<std::string> message =
      null_pointer_message(*method.holder->shape, *method.shape, thrower.bci);
  if (!message) return Handle<>();
  return new_string(thread, *message);
}

// The library walks a virtual thread that is not mounted by itself.
ThreadTrace capture_trace_of(Object* thread_object) {
  if (virtual_thread::is_virtual(thread_object)) {
    const Thread* carrier = carrier_of(thread_object);
    return carrier != nullptr ? ThreadTrace(capture_trace(*carrier, SIZE_MAX)) : std::nullopt;
  }
  const Thread* target = java_thread::thread_of(thread_object);
  if (target == nullptr) return std::nullopt;
  const Mount* mount = virtual_thread_mount(*target);
  return capture_trace(mount != nullptr ? ThreadView(*mount).thread() : *target, SIZE_MAX);
}

// Leaves handles behind that keep the traces' classes alive once the threads have moved on.
std::vector<ThreadTrace> capture_traces(Thread& thread, Handle<Array> threads) {
  WorldStopped pause(thread);
  std::vector<ThreadTrace> traces(threads->length());
  for (int32_t i = 0; i < threads->length(); i++) {
    Object* object = load_element(threads.get(), i);
    if (object != nullptr) traces[i] = capture_trace_of(object);
    if (!traces[i]) continue;
    for (Class* cls : unloadable_classes_in(*traces[i])) thread.handle(cls->mirror());
  }
  return traces;
}

Result<Handle<Array>> dump_threads(Thread& thread, Handle<Array> threads) {
  if (threads.is_null()) return raise(thread, Throwable::kNullPointer);
  return map_to_array(thread, trace_class, capture_traces(thread, threads),
                      [&](const ThreadTrace& trace) -> Result<Handle<Array>> {
                        if (!trace) return Handle<Array>();
                        return new_trace_elements(thread, *trace);
                      });
}

// Null if the thread is not alive.
Result<Handle<>> trace_of(Thread& thread, Handle<> target) {
  Handle<Array> traces =
      BROMO_TRY(dump_threads(thread, BROMO_TRY(new_object_array(thread, {target}))));
  return thread.handle(load_element(traces.get(), 0));
}

constexpr Builtin kBuiltins[] = {
    builtin<fill_in_stack_trace>("fillInStackTrace", "(I)Ljava/lang/Throwable;"),
};

// From JDK 21 on, the library passes the backtrace rather than its throwable.
constexpr Builtin kElementBuiltins[] = {
    builtin<describe_backtrace>("initStackTraceElements",
                                "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V"),
};

}  // namespace

Builtins throwable_builtins() { return kBuiltins; }
Builtins trace_element_builtins() { return kElementBuiltins; }

BROMO_EXPORT void JVM_FillInStackTrace(JNIEnv* env, jobject throwable) {
  VmEntry vm(env);
  fill_in_backtrace(vm.thread, to_handle(throwable));
}

BROMO_EXPORT void JVM_InitStackTraceElementArray(JNIEnv* env, jobjectArray elements,
                                                 jobject throwable) {
  VmEntry vm(env);
  Handle<Array> backtrace = vm.thread.handle(backtrace_of(to_handle(throwable).get()));
  vm.finish(describe_backtrace(vm.thread, to_handle<Array>(elements), backtrace));
}

BROMO_EXPORT jobject JVM_GetExtendedNPEMessage(JNIEnv* env, jthrowable exception) {
  VmEntry vm(env);
  return vm.local(explain_null_pointer(vm.thread, to_handle(exception)));
}

BROMO_EXPORT jobject JVM_GetStackTrace(JNIEnv* env, jobject thread) {
  VmEntry vm(env);
  return vm.local(trace_of(vm.thread, to_handle(thread)));
}

BROMO_EXPORT jobject JVM_DumpThreads(JNIEnv* env, jclass thread_class, jobjectArray threads) {
  VmEntry vm(env);
  return vm.local(dump_threads(vm.thread, to_handle<Array>(threads)));
}

}  // namespace bromo
