#include "runtime/runtime_calls.h"

#include <fmt/compile.h>

#include <cmath>

#include "loading/life_cycle.h"
#include "loading/resolution.h"
#include "objects/allocation.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "runtime/continuations/monitors.h"
#include "runtime/stack_overflow.h"
#include "threads/agent_events.h"
#include "threads/lock_reservation.h"
#include "threads/lock_word.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

namespace bromo::runtime {
namespace {

template <typename T>
Object* new_or_null(Thread& thread, Result<Handle<T>> made) {
  return report_allocation(thread, Allocator::kBytecode, made).value_or(nullptr).get();
}

// The stub looks at the thread, not at a result.
void leave_pending(Result<void> /*unused*/) {}

Result<Handle<>> instantiate(Thread& thread, Class& cls) {
  if (cls.flags.has(AccessFlags::kInterface | AccessFlags::kAbstract)) {
    return raise_message(thread, Throwable::kInstantiationError, cls.external_name());
  }
  if (cls.kind == ObjectKind::kMirror) {
    return raise_message(thread, Throwable::kIllegalAccessError, cls.external_name());
  }
  if (!cls.is_initialized()) BROMO_TRY(initialize_class(thread, cls));
  return allocate_instance(thread, cls);
}

// Some programs fail the same checks very often, so these exceptions are made without a look-up.
constexpr std::string_view kWithMessage = "(Ljava/lang/String;)V";
constinit JavaMethod new_null_pointer{Throwable::kNullPointer.name, "<init>", "()V"};
constinit JavaMethod new_arithmetic{Throwable::kArithmetic.name, "<init>", kWithMessage};
constinit JavaMethod new_out_of_bounds{Throwable::kArrayIndexOutOfBounds.name, "<init>",
                                       kWithMessage};

Thrown throw_new(Thread& thread, JavaMethod& constructor) {
  return thread.rethrow(BROMO_TRY(constructor.construct(thread)));
}

Thrown throw_new(Thread& thread, JavaMethod& constructor, std::string_view message) {
  Handle<> text = BROMO_TRY(new_string(thread, message));
  return thread.rethrow(BROMO_TRY(constructor.construct(thread, text)));
}

void obey_stop_and_suspend(Thread& thread) {
  wait_while_suspended(thread);
  leave_pending(raise_asynchronous_exception(thread));
  thread.update_poll_limit();
}

}  // namespace

Object* new_instance(Thread& thread, Class* cls) {
  return new_or_null(thread, instantiate(thread, *cls));
}

Object* new_array(Thread& thread, Class* array_class, int32_t length) {
  return new_or_null(thread, allocate_array(thread, *array_class, length));
}

Object* new_multi_array(Thread& thread, Class* array_class, int32_t dimensions,
                        const int32_t* lengths) {
  return new_or_null(thread,
                     allocate_multi_array(thread, *array_class, std::span(lengths, dimensions)));
}

void initialize(Thread& thread, Class* cls) { leave_pending(initialize_class(thread, *cls)); }

void register_finalizer(Thread& thread, Object* object) {
  leave_pending(bromo::register_finalizer(thread, thread.handle(object)));
}

void enter_monitor(Thread& thread, Object* object) {
  Handle<> handle = thread.handle(object);
  lock_reservation::sample(thread, *object->cls());
  if (thread.mount != nullptr) return enter_monitor_or_unmount(thread, handle);
  monitor::enter(thread, handle);
}

void poll(Thread& thread) {
  thread.poll();
  if (!require_stack(thread, 0).ok()) return;
  if (thread.poll_limit == Thread::kAttentionRequested) obey_stop_and_suspend(thread);
}

void defer_unsafe_fault(Thread& thread) {
  thread.has_skipped_access = true;
  thread.update_poll_limit();
}

void throw_object(Thread& thread, Object* exception) {
  if (exception == nullptr) return throw_null_pointer(thread);
  thread.pending_exception = exception;
  if (agent_events != nullptr) agent_events->throwing(thread);
}

void throw_null_pointer(Thread& thread) { leave_pending(throw_new(thread, new_null_pointer)); }

void throw_division_by_zero(Thread& thread) {
  leave_pending(throw_new(thread, new_arithmetic, "/ by zero"));
}

void throw_index_out_of_bounds(Thread& thread, int32_t index, int32_t length) {
  char message[64];
  char* end =
      fmt::format_to(message, FMT_COMPILE("Index {} out of bounds for length {}"), index, length);
  leave_pending(throw_new(thread, new_out_of_bounds, {message, end}));
}

void throw_class_cast(Thread& thread, Class* from, Class* to) {
  leave_pending(raise_message(thread, Throwable::kClassCast, class_cast_message(*from, *to)));
}

void throw_array_store(Thread& thread, Class* value_class) {
  leave_pending(raise_message(thread, Throwable::kArrayStore, value_class->external_name()));
}

void throw_interface_not_implemented(Thread& thread, Class* receiver, Class* interface) {
  leave_pending(raise_interface_not_implemented(thread, *receiver, *interface));
}

void throw_bad_special_receiver(Thread& thread, Class* receiver, Class* calling_interface) {
  leave_pending(raise(thread, Throwable::kIllegalAccessError,
                      "Receiver class {} must be the current class or a subtype of interface {}",
                      receiver->external_name(), calling_interface->external_name()));
}

void wake_contender(Object* object) { lock_word::wake_contender(object); }
float float_remainder(float dividend, float divisor) { return std::fmod(dividend, divisor); }
double double_remainder(double dividend, double divisor) { return std::fmod(dividend, divisor); }

}  // namespace bromo::runtime
