#include "objects/exceptions.h"

#include <cstdio>

#include "objects/backtrace.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit JavaField throwable_message{"java/lang/Throwable", "detailMessage"};
constinit JavaField throwable_cause{"java/lang/Throwable", "cause"};

Result<Handle<>> construct(Thread& thread, ThrowableClass type,
                           std::optional<std::string_view> message) {
  Class& cls = *BROMO_TRY(BootClass(type.name).initialize(thread));
  Handle<> text = message ? BROMO_TRY(new_string(thread, *message)) : nullptr;
  Handle<> throwable = BROMO_TRY(allocate_instance(thread, cls));
  Method* without_message = message ? nullptr : cls.find_method("<init>", "()V");
  if (without_message != nullptr) {
    BROMO_TRY(call(thread, *without_message, throwable));
  } else {
    Method* with_message = cls.find_method("<init>", "(Ljava/lang/String;)V");
    BROMO_CHECK(with_message != nullptr);
    BROMO_TRY(call(thread, *with_message, throwable, text));
  }
  return throwable;
}

Thrown raise_new(Thread& thread, ThrowableClass type, std::optional<std::string_view> message,
                 Handle<> cause) {
  // Until the library can make exceptions, trying to make one only raises the next.
  if (thread.thread_object == nullptr && !are_errors_preallocated()) {
    exit_during_start(fmt::format("{}: {}", type.name, message.value_or("")));
  }
  HandleScope scope(thread);
  thread.pending_exception = nullptr;
  Handle<> throwable = BROMO_TRY(construct(thread, type, message));
  if (cause) throwable_cause.set(throwable, cause);
  return thread.rethrow(throwable);
}

}  // namespace

Thrown raise(Thread& thread, ThrowableClass type) {
  return raise_new(thread, type, std::nullopt, nullptr);
}

Thrown raise_message(Thread& thread, ThrowableClass type, std::string_view message,
                     Handle<> cause) {
  bool has_message = message.data() != nullptr && !(message.empty() && cause);
  return raise_new(thread, type, has_message ? std::optional(message) : std::nullopt, cause);
}

Result<Handle<>> allocate_throwable(Thread& thread, Class& cls, Handle<> message) {
  Handle<> throwable = BROMO_TRY(allocate_instance(thread, cls));
  throwable_message.set(throwable, message);
  return throwable;
}

void exit_during_start(std::string_view reason) {
  fmt::print("Error occurred during initialization of VM\n{}\n", reason);
  std::fflush(stdout);
  std::_Exit(1);
}

Thrown raise_unsafe_fault(Thread& thread) {
  return raise_message(thread, Throwable::kInternalError,
                       "a fault occurred in an unsafe memory access operation");
}

Result<void> raise_asynchronous_exception(Thread& thread) {
  if (std::exchange(thread.has_skipped_access, false)) {
    thread.update_poll_limit();
    return raise_unsafe_fault(thread);
  }
  if (thread.asynchronous_exception == nullptr) return {};
  thread.pending_exception = std::exchange(thread.asynchronous_exception, nullptr);
  return Thrown{};
}

bool is_instance(Object* throwable, ThrowableClass type) {
  return BootClass(type.name).is_superclass_of(*throwable->cls());
}

Object* detail_message(Object* throwable) { return throwable_message.get(throwable); }

std::string describe_throwable(Object* throwable) {
  std::string text;
  constexpr int kMaxCauses = 16;  // They may form a cycle.
  for (int depth = 0; throwable != nullptr && depth < kMaxCauses; depth++) {
    Object* message = detail_message(throwable);
    text +=
        fmt::format("{}{}{}", depth == 0 ? "" : "\nCaused by: ", throwable->cls()->external_name(),
                    message == nullptr ? "" : ": " + string_text(message));
    for (TraceEntry entry : read_backtrace(throwable)) {
      text +=
          fmt::format("\n\tat {}.{}", entry.method->holder->external_name(), entry.method->name());
    }
    Object* cause = throwable_cause.get(throwable);
    throwable = cause == throwable ? nullptr : cause;
  }
  return text;
}

void print_throwable(Object* throwable) {
  fmt::print(stderr, "{}\n", describe_throwable(throwable));
}

}  // namespace bromo
