// Builtins: methods of the JDK whose body is a C++ function of the VM. Unlike a JNI function, a
// builtin runs with the thread still running, so it costs little more than a Java call.
//
//   Result<Handle<>> intern(Thread& thread, Handle<> string);
//   constexpr Builtin kBuiltins[] = {builtin<intern>("intern", "()Ljava/lang/String;")};
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "threads/java_call.h"

namespace bromo {

// `slots` is the first argument in the native frame, and later ones are at lower addresses. The
// stub frees the handles that the function made, and throws any exception that it left pending.
using BuiltinFunction = uint64_t (*)(Thread& thread, uint64_t* slots);

// A builtin for a method that has bytecode and returns a reference may give this result, having
// changed nothing. The bytecode then runs after all, in the interpreter.
inline Object* run_own_body() { return pointer_at<Object>(1); }

struct Builtin {
  std::string_view name, descriptor;
  BuiltinFunction function;
};

namespace builtin_detail {

template <typename T>
constexpr int kSlots = std::is_arithmetic_v<T> && sizeof(T) == 8 ? 2 : 1;

template <typename... Args>
constexpr int first_slot(size_t argument) {
  int slot = 0;
  size_t index = 0;
  ((slot += index++ < argument ? kSlots<Args> : 0), ...);
  return slot;
}

template <typename T>
T read(uint64_t* slot) {
  if constexpr (std::is_arithmetic_v<T>) {
    return from_bits<T>(*slot);
  } else {
    return T(reinterpret_cast<Object**>(slot));
  }
}

template <typename T>
  requires std::is_arithmetic_v<T>
uint64_t result_bits(T value) {
  return to_bits(value);
}
inline uint64_t result_bits(Object* object) { return address_of(object); }
template <typename T>
uint64_t result_bits(Handle<T> handle) {
  return address_of(handle.get());
}
inline uint64_t result_bits(Result<void> /*unused*/) { return 0; }
inline uint64_t result_bits(Thrown /*unused*/) { return 0; }
template <typename T>
uint64_t result_bits(const Result<T>& result) {
  return result.ok() ? result_bits(result.value()) : 0;
}

template <typename R, typename... Args>
[[gnu::always_inline]] inline uint64_t apply(R (*function)(Thread&, Args...), Thread& thread,
                                             uint64_t* slots) {
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) -> uint64_t {
    if constexpr (std::is_void_v<R>) {
      function(thread, read<Args>(slots - first_slot<Args...>(kIndex))...);
      return 0;
    } else {
      return result_bits(function(thread, read<Args>(slots - first_slot<Args...>(kIndex))...));
    }
  }(std::index_sequence_for<Args...>{});
}

}  // namespace builtin_detail

// `kFunction` takes the thread, then the receiver if any and the arguments, as primitives and
// Handles. It returns void, a primitive, a Handle or an Object*, each perhaps in a Result.
template <auto kFunction>
constexpr Builtin builtin(std::string_view name, std::string_view descriptor) {
  return {name, descriptor, [](Thread& thread, uint64_t* slots) {
            return builtin_detail::apply(kFunction, thread, slots);
          }};
}

}  // namespace bromo
