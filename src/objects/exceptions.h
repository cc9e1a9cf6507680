// Raising the exceptions that the VM knows.
//
//   if (length < 0) return raise(thread, Throwable::kNegativeArraySize, "{}", length);
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// A class of the boot loader, by name. Any other than those below can be written in place.
struct ThrowableClass {
  std::string_view name;
};

struct Throwable {
  using Name = const ThrowableClass;
  static constexpr Name kAbstractMethodError{"java/lang/AbstractMethodError"};
  static constexpr Name kArithmetic{"java/lang/ArithmeticException"};
  static constexpr Name kArrayIndexOutOfBounds{"java/lang/ArrayIndexOutOfBoundsException"};
  static constexpr Name kArrayStore{"java/lang/ArrayStoreException"};
  static constexpr Name kClassCast{"java/lang/ClassCastException"};
  static constexpr Name kClassCircularityError{"java/lang/ClassCircularityError"};
  static constexpr Name kClassFormatError{"java/lang/ClassFormatError"};
  static constexpr Name kClassNotFound{"java/lang/ClassNotFoundException"};
  static constexpr Name kCloneNotSupported{"java/lang/CloneNotSupportedException"};
  static constexpr Name kError{"java/lang/Error"};
  static constexpr Name kIllegalAccessError{"java/lang/IllegalAccessError"};
  static constexpr Name kIllegalArgument{"java/lang/IllegalArgumentException"};
  static constexpr Name kIllegalMonitorState{"java/lang/IllegalMonitorStateException"};
  static constexpr Name kIllegalState{"java/lang/IllegalStateException"};
  static constexpr Name kIllegalThreadState{"java/lang/IllegalThreadStateException"};
  static constexpr Name kIncompatibleClassChangeError{"java/lang/IncompatibleClassChangeError"};
  static constexpr Name kIndexOutOfBounds{"java/lang/IndexOutOfBoundsException"};
  static constexpr Name kInstantiation{"java/lang/InstantiationException"};
  static constexpr Name kInstantiationError{"java/lang/InstantiationError"};
  static constexpr Name kInternalError{"java/lang/InternalError"};
  static constexpr Name kInterrupted{"java/lang/InterruptedException"};
  static constexpr Name kLinkageError{"java/lang/LinkageError"};
  static constexpr Name kNegativeArraySize{"java/lang/NegativeArraySizeException"};
  static constexpr Name kNoClassDefFoundError{"java/lang/NoClassDefFoundError"};
  static constexpr Name kNoSuchFieldError{"java/lang/NoSuchFieldError"};
  static constexpr Name kNoSuchMethodError{"java/lang/NoSuchMethodError"};
  static constexpr Name kNullPointer{"java/lang/NullPointerException"};
  static constexpr Name kOutOfMemoryError{"java/lang/OutOfMemoryError"};
  static constexpr Name kSecurity{"java/lang/SecurityException"};
  static constexpr Name kStackOverflowError{"java/lang/StackOverflowError"};
  static constexpr Name kStringIndexOutOfBounds{"java/lang/StringIndexOutOfBoundsException"};
  static constexpr Name kUnsatisfiedLinkError{"java/lang/UnsatisfiedLinkError"};
  static constexpr Name kUnsupportedClassVersionError{"java/lang/UnsupportedClassVersionError"};
  static constexpr Name kUnsupportedOperation{"java/lang/UnsupportedOperationException"};
  static constexpr Name kVerifyError{"java/lang/VerifyError"};
};

// Each replaces any pending exception. If making the exception throws, that one is pending instead.
[[gnu::cold]] Thrown raise(Thread& thread, ThrowableClass type);
[[gnu::cold]] Thrown raise_message(Thread& thread, ThrowableClass type, std::string_view message,
                                   Handle<> cause = {});

template <typename... Args>
Thrown raise(Thread& thread, ThrowableClass type, fmt::format_string<Args...> format,
             Args&&... args) {
  return raise_message(thread, type, fmt::format(format, std::forward<Args>(args)...));
}

// These two work with no heap or stack to spare, and run no Java code.
enum class Exhausted : uint8_t { kHeap, kMetaspace, kArraySize, kGcOverhead };
[[gnu::cold]] Thrown raise_out_of_memory(Thread& thread, Exhausted what);
[[gnu::cold]] Thrown raise_stack_overflow(Thread& thread);
// Sets aside what they need. Part of the boot sequence.
Result<void> preallocate_errors(Thread& thread);
// Hears of each OutOfMemoryError before it is raised. `vm` sets it.
extern void (*on_exhaustion)(Thread& thread, std::string_view message);
bool are_errors_preallocated();
// Runs no constructor, and leaves the stack trace empty.
Result<Handle<>> allocate_throwable(Thread& thread, Class& cls, Handle<> message);
// Says why the VM cannot start, and ends the process.
[[noreturn]] void exit_during_start(std::string_view reason);

[[gnu::cold]] Thrown raise_unsafe_fault(Thread& thread);
// Throws what Thread.stop, or a fault in compiled code, has left for the thread to throw.
Result<void> raise_asynchronous_exception(Thread& thread);

// Subclasses count. Never reaches a safepoint.
bool is_instance(Object* throwable, ThrowableClass type);
inline bool is_pending(const Thread& thread, ThrowableClass type) {
  return thread.has_pending_exception() && is_instance(thread.pending_exception, type);
}
Object* detail_message(Object* throwable);

// The class, message, trace and causes, found without running Java code.
std::string describe_throwable(Object* throwable);
void print_throwable(Object* throwable);  // To standard error.

}  // namespace bromo
