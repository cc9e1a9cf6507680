// The initialisation procedure of JVMS 5.5, whose step numbers the comments give.
//
// Initialisers nest hundreds deep in some programs, so the frames that stay on the stack meanwhile
// hold no JavaArguments, and the paths of failure are kept out of line.
#include <array>
#include <span>
#include <utility>

#include "arch/registers.h"
#include "base/log.h"
#include "loading/error_text.h"
#include "loading/failures.h"
#include "loading/interface_visits.h"
#include "loading/life_cycle.h"
#include "loading/linking/class_claim.h"
#include "loading/loading_totals.h"
#include "loading/member_lookup.h"
#include "loading/stack_depth.h"
#include "model/class_storage.h"
#include "objects/exceptions.h"
#include "objects/java_thread.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit JavaMethod wrap_in_error{"java/lang/ExceptionInInitializerError", "<init>",
                                   "(Ljava/lang/Throwable;)V"};
constinit JavaMethod new_error{"java/lang/ExceptionInInitializerError", "<init>",
                               "(Ljava/lang/String;)V"};
constinit JavaMethod get_stack_trace{"java/lang/Throwable", "getStackTrace",
                                     "()[Ljava/lang/StackTraceElement;"};
constinit JavaMethod set_stack_trace{"java/lang/Throwable", "setStackTrace",
                                     "([Ljava/lang/StackTraceElement;)V"};

Result<void> initialize_supertype(Thread& thread, Class& supertype) {
  if (supertype.is_initialized()) return {};
  BROMO_TRY(check_stack_depth(thread));
  return initialize_class(thread, supertype);
}

Result<void> initialize_superinterfaces(Thread& thread, const Class& cls, InterfaceVisits& visits) {
  for (Class* interface : cls.interfaces) {
    if (visits.is_repeat(*interface)) continue;
    if (!interface->interfaces.empty()) BROMO_TRY(check_stack_depth(thread));
    BROMO_TRY(initialize_superinterfaces(thread, *interface, visits));
    if (!interface->is_initialized() && declares_default_method(*interface)) {
      BROMO_TRY(initialize_class(thread, *interface));
    }
  }
  return {};
}

// Step 7.
Result<void> initialize_supertypes(Thread& thread, Class& cls) {
  if (cls.super == nullptr || cls.is_interface()) return {};
  BROMO_TRY(initialize_supertype(thread, *cls.super));
  InterfaceVisits visits(cls);
  return initialize_superinterfaces(thread, cls, visits);
}

// Step 9.
Result<void> run_initializer(Thread& thread, Class& cls) {
  const LoadingTimer timer(loading_totals.initializing);
  static const MemberKey kInitializer("<clinit>", "()V");
  Method* initializer = cls.find_method(kInitializer);
  bool has_initializer = initializer != nullptr && initializer->is_static();
  log(LogTag::kClassInit, "Initializing '{}'{}", cls.name, has_initializer ? "" : "(no method)");
  if (!has_initializer) return {};
  static constexpr std::array<uint64_t, kRegisterSlots> kUnusedSlots{};
  BROMO_TRY(call_java(thread, *initializer, std::span(kUnusedSlots).first(0)));
  return {};
}

// Null if the stack or the heap is too short for it. An overflow must not reach the initialisers of
// the classes that make stack traces.
Handle<> stack_trace_of(Thread& thread, Handle<> thrown) {
  if (is_instance(thrown.get(), Throwable::kStackOverflowError) ||
      is_instance(thrown.get(), Throwable::kOutOfMemoryError)) {
    return nullptr;
  }
  return get_stack_trace.call<Handle<>>(thread, thrown).value_or(nullptr);
}

// Step 12. A stack trace keeps no class loaded, where the throwable would keep all on the stack.
[[gnu::noinline]] Thrown mark_erroneous(Thread& thread, Class& cls) {
  HandleScope scope(thread);
  Handle<> thrown = thread.take_exception();
  Handle<> trace = stack_trace_of(thread, thrown);
  std::string thread_name =
      thread.thread_object != nullptr ? java_thread::name(thread.thread_object) : "";
  Failure failure{.note = fmt::format("Exception {} [in thread \"{}\"]",
                                      throwable_text(thrown.get()), thread_name)};
  failure.trace_or_thrown = Handle<>(cls.storage->roots().add((trace ? trace : thrown).get()));
  record_failure(cls, FailedStep::kInitialization, std::move(failure));
  release_class(thread, cls, ClassState::kErroneous);
  return thread.rethrow(thrown);
}

// Step 11.
[[gnu::noinline]] Result<void> wrap_unless_error(Thread& thread) {
  if (is_pending(thread, Throwable::kError)) return Thrown{};
  HandleScope scope(thread);
  Handle<> exception = thread.take_exception();
  return thread.rethrow(BROMO_TRY(wrap_in_error.construct(thread, exception)));
}

// An error that tells what the initialiser threw, and where.
Result<Handle<>> describe_failure(Thread& thread, const Failure& failure) {
  Handle<> message = BROMO_TRY(new_string(thread, failure.note));
  Handle<> error = BROMO_TRY(new_error.construct(thread, message));
  Handle<> trace = failure.trace_or_thrown;
  if (!trace->cls()->is_array()) trace = BROMO_TRY(get_stack_trace.call<Handle<>>(thread, trace));
  BROMO_TRY(set_stack_trace.call(thread, error, trace));
  return error;
}

// Step 5.
[[gnu::noinline]] Thrown raise_erroneous(Thread& thread, const Class& cls) {
  HandleScope scope(thread);
  const Failure* failure = find_failure(cls, FailedStep::kInitialization);
  // Describing the failure of an exception class would need that very class.
  static thread_local bool is_describing = false;
  Handle<> cause;
  if (!std::exchange(is_describing, true)) {
    cause = describe_failure(thread, *failure).value_or(nullptr);
    thread.pending_exception = nullptr;
    is_describing = false;
  }
  return raise_message(thread, Throwable::kNoClassDefFoundError,
                       "Could not initialize class " + cls.external_name(), cause);
}

// In JDK 25 the initialisers of these two classes use each other, and work only if ConstantDescs
// begins. Starting java.lang.invoke sees to that, but here a program may never start it.
Result<void> initialize_prerequisite(Thread& thread, const Class& cls) {
  static constinit BootClass prerequisite{"java/lang/constant/ConstantDescs"};
  if (cls.name == "jdk/internal/constant/PrimitiveClassDescImpl" && cls.is_trusted) {
    BROMO_TRY(prerequisite.initialize(thread));
  }
  return {};
}

}  // namespace

Result<void> initialize_class(Thread& thread, Class& cls) {
  if (cls.is_initialized() || cls.initializing_thread == &thread) return {};  // Steps 3 and 4.
  BROMO_TRY(link_class(thread, cls));
  BROMO_TRY(initialize_prerequisite(thread, cls));
  if (!claim_class(thread, cls, ClassState::kLinked, ClassState::kInitializing)) {  // 1, 2 and 6.
    return cls.state == ClassState::kErroneous ? raise_erroneous(thread, cls) : Result<void>();
  }
  if (!initialize_supertypes(thread, cls).ok()) return mark_erroneous(thread, cls);
  if (!run_initializer(thread, cls).ok()) {
    (void)mark_erroneous(thread, cls);
    return wrap_unless_error(thread);
  }
  release_class(thread, cls, ClassState::kInitialized);  // Step 10.
  return {};
}

}  // namespace bromo
