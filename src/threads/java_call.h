// Calls from C++ into Java.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>

#include "model/method.h"
#include "threads/thread.h"

namespace bromo {

// A primitive as it travels in a slot or register. Types narrower than int are widened.
template <typename T>
  requires std::is_arithmetic_v<T>
uint64_t to_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<uint64_t>(value);
  } else {
    return static_cast<uint64_t>(static_cast<int64_t>(value));
  }
}

template <typename T>
  requires std::is_arithmetic_v<T>
T from_bits(uint64_t bits) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(bits);
  } else if constexpr (std::is_same_v<T, bool>) {
    return static_cast<uint8_t>(bits) != 0;
  } else {
    return static_cast<T>(bits);
  }
}

// The arguments of a call, receiver first. References stay handles until the call is made.
class JavaArguments {
 public:
  static constexpr size_t kMaxSlots = 256;

  void add(Handle<> reference) {
    is_handle_[count_] = true;
    slots_[count_++] = address_of(reference.slot());
  }
  void add_bits(uint64_t bits, int slots) {
    for (int i = 0; i < slots; i++) {
      is_handle_[count_] = false;
      slots_[count_++] = bits;
    }
  }
  template <typename T>
    requires std::is_arithmetic_v<T>
  void add(T value) {
    add_bits(to_bits(value), sizeof(T) == 8 ? 2 : 1);
  }

  // Turns the handles into addresses, so the call must follow at once.
  std::span<const uint64_t> release();

 private:
  size_t count_ = 0;
  std::array<uint64_t, kMaxSlots> slots_;
  std::array<bool, kMaxSlots> is_handle_;
};

// Runs exactly `method`, whose class the caller has initialised if need be. A reference comes back
// as a plain address.
Result<uint64_t> call_java(Thread& thread, Method& method, JavaArguments& arguments);
// The same with the slots themselves, whose references are plain addresses. The stub reads the
// first kRegisterSlots of them, however few there are.
Result<uint64_t> call_java(Thread& thread, Method& method, std::span<const uint64_t> slots);

// The same with types: `R` is void, a primitive or a Handle.
template <typename R = void, typename... Args>
Result<R> call(Thread& thread, Method& method, Args... args) {
  JavaArguments arguments;
  (arguments.add(args), ...);
  [[maybe_unused]] uint64_t bits = BROMO_TRY(call_java(thread, method, arguments));
  if constexpr (std::is_void_v<R>) {
    return {};
  } else if constexpr (std::is_arithmetic_v<R>) {
    return from_bits<R>(bits);
  } else {
    return R(thread.handle(pointer_at<Object>(bits)).slot());
  }
}

}  // namespace bromo
