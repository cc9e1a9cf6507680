// The way in from an agent. A JVMTI function is written with the types that it really wants, and
// `bind` makes the C function that checks the phase, the capability and each argument:
//
//   jvmtiError is_interface(Call& call, Class& cls, jboolean& result);
//   bind<is_interface>(table.IsInterface);
//
// | Parameter              | Argument                                                       |
// | Call&                  | needs an attached thread, which it makes running               |
// | Environment&           | instead, for a function of any phase that leaves the heap alone |
// | T&, std::string_view   | a pointer that must not be null                                |
// | Class&, Method&, Field& | a valid jclass or ID; a method is its current body            |
// | Handle<>, ObjectArgument | a reference that may, or must not, be null                   |
// | ThreadArgument         | a java.lang.Thread, or null for the caller's                   |
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/function_ref.h"
#include "gc/barrier.h"
#include "jdk/jni/vm_entry.h"
#include "service/jvmti/core/environment.h"
#include "service/jvmti/core/ids.h"
#include "service/jvmti/core/subjects.h"
#include "threads/safepoint.h"

// Returns from the enclosing function unless the expression is JVMTI_ERROR_NONE.
#define BROMO_JVMTI_TRY(...)                                          \
  do {                                                                \
    if (jvmtiError error = (__VA_ARGS__); error != kOk) return error; \
  } while (false)

namespace bromo::jvmti {

inline constexpr jvmtiError kOk = JVMTI_ERROR_NONE;

struct ObjectArgument : Handle<> {};
struct ThreadArgument : Handle<> {};

// Results that the agent frees with Deallocate.
void* allocate_bytes(size_t size);
template <typename T>
T* allocate(size_t count) {
  return static_cast<T*>(allocate_bytes(count * sizeof(T)));
}
char* copy_text(std::string_view text);
// Null if there is no shape or no Signature attribute. Does nothing if `result` is null.
void give_generic_signature(char** result, const ClassShape* shape, Attributes table);
template <typename T>
void give_array(jint& count, T*& array, std::span<const T> elements) {
  count = static_cast<jint>(elements.size());
  array = allocate<T>(elements.size());
  std::ranges::copy(elements, array);
}

// An exception that the function leaves pending is dropped, and an earlier one is kept.
class Call {
 public:
  Call(Environment& environment, Thread& caller);
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  // `result` becomes a local reference when the call ends. The object may have been found by a way
  // that concurrent marking does not know, such as the list of classes.
  template <typename J>
  void give(J& result, Object* object) {
    results_.push_back(
        {reinterpret_cast<jobject*>(&result), thread.handle(load_weak_root(&object))});
  }
  template <typename J>
  void give_all(jint& count, J*& array, std::span<Object* const> objects) {
    count = static_cast<jint>(objects.size());
    array = allocate<J>(objects.size());
    for (size_t i = 0; i < objects.size(); i++) give(array[i], objects[i]);
  }

  // Runs `inspect` while the target is the caller or stopped. It must not reach a safepoint.
  jvmtiError inspect(ThreadArgument target, FunctionRef<jvmtiError(Thread&)> inspect);
  // The same, always within a pause.
  jvmtiError change(ThreadArgument target,
                    FunctionRef<jvmtiError(const WorldStopped&, Thread&)> change);

  Environment& env;
  Thread& thread;

 private:
  struct Output {
    jobject* place;
    Handle<> object;
  };

  Object** handle_top_;
  Handle<> earlier_exception_;
  std::vector<Output> results_;
};

bool is_class_object(Handle<> object);
bool is_thread_object(Handle<> object);

// `Parameter` is the function's type, and `C` the agent's.
template <typename Parameter, typename C>
jvmtiError check_argument(C argument) {
  if constexpr (std::is_same_v<Parameter, Class&>) {
    return is_class_object(to_handle(argument)) ? kOk : JVMTI_ERROR_INVALID_CLASS;
  } else if constexpr (std::is_same_v<Parameter, Method&>) {
    return is_valid(argument) ? kOk : JVMTI_ERROR_INVALID_METHODID;
  } else if constexpr (std::is_same_v<Parameter, Field&>) {
    return is_valid(argument) ? kOk : JVMTI_ERROR_INVALID_FIELDID;
  } else if constexpr (std::is_same_v<Parameter, ObjectArgument>) {
    return to_handle(argument) ? kOk : JVMTI_ERROR_INVALID_OBJECT;
  } else if constexpr (std::is_same_v<Parameter, ThreadArgument>) {
    const bool is_thread = argument == nullptr ? Thread::current()->thread_object != nullptr
                                               : is_thread_object(to_handle(argument));
    return is_thread ? kOk : JVMTI_ERROR_INVALID_THREAD;
  } else if constexpr (std::is_reference_v<Parameter> ||
                       std::is_same_v<Parameter, std::string_view>) {
    return argument != nullptr ? kOk : JVMTI_ERROR_NULL_POINTER;
  } else {
    return kOk;
  }
}

template <typename Parameter, typename C>
Parameter convert_argument(C argument) {
  if constexpr (std::is_same_v<Parameter, Class&>) {
    return to_class(argument);
  } else if constexpr (std::is_same_v<Parameter, Method&>) {
    return body_of(argument);
  } else if constexpr (std::is_same_v<Parameter, Field&>) {
    return *reinterpret_cast<Field*>(argument);
  } else if constexpr (std::is_same_v<Parameter, ThreadArgument>) {
    return {argument != nullptr ? to_handle(argument) : subject_of(*Thread::current())};
  } else if constexpr (std::is_base_of_v<Handle<>, Parameter>) {
    return {to_handle(argument)};
  } else if constexpr (std::is_reference_v<Parameter>) {
    return *argument;
  } else {
    return argument;
  }
}

// Weak references are resolved twice, which agrees since no safepoint comes between.
template <typename Context, typename... Parameter, typename... C>
jvmtiError apply(jvmtiError (*function)(Context&, Parameter...), Context& context, C... argument) {
  jvmtiError error = kOk;
  ((error = error != kOk ? error : check_argument<Parameter>(argument)), ...);
  return error != kOk ? error : function(context, convert_argument<Parameter>(argument)...);
}

template <typename Context, typename... Parameter>
constexpr bool needs_thread(jvmtiError (* /*function*/)(Context&, Parameter...)) {
  return std::is_same_v<Context, Call>;
}

jvmtiError check_call(const Environment& env, uint64_t capability, bool needs_thread);

template <auto kFunction, uint64_t kCapability, typename... C>
jvmtiError enter(jvmtiEnv* given, C... argument) {
  auto& env = *static_cast<Environment*>(given);
  BROMO_JVMTI_TRY(check_call(env, kCapability, needs_thread(kFunction)));
  if constexpr (needs_thread(kFunction)) {
    Call call(env, *Thread::current());
    return jvmti::apply(kFunction, call, argument...);
  } else {
    return jvmti::apply(kFunction, env, argument...);
  }
}

template <auto kFunction, uint64_t kCapability = kNoCapability, typename... C>
void bind(jvmtiError (*&slot)(jvmtiEnv*, C...)) {
  slot = enter<kFunction, kCapability, C...>;
}

}  // namespace bromo::jvmti
