// Library routines: C++ functions that do the work of a JDK method faster than its bytecode can, in
// every tier. A routine is a leaf. It takes the method's arguments by the C convention, never
// reaches a safepoint, and throws nothing. Where the method would throw, or wherever else it likes,
// the routine declines before it has changed anything, and the method's own body runs instead.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "base/bits.h"

namespace bromo {

class Object;

// The result of a routine that may decline: nothing, an int or a reference.
struct Outcome {
  static constexpr int64_t kDeclinedBits = -1;

  constexpr Outcome(int32_t value = 0) : bits(static_cast<uint32_t>(value)) {}
  Outcome(Object* object) : bits(static_cast<int64_t>(address_of(object))) {}

  int64_t bits;
};

inline constexpr Outcome kDeclined = [] {
  Outcome outcome;
  outcome.bits = Outcome::kDeclinedBits;
  return outcome;
}();

struct LibraryRoutine {
  LibraryRoutine() = default;
  template <typename R, typename... Args>
  LibraryRoutine(std::string_view name, std::string_view descriptor, R (*body)(Args...))
      : name(name),
        descriptor(descriptor),
        function(reinterpret_cast<Address>(body)),
        may_decline(std::is_same_v<R, Outcome>) {}

  explicit operator bool() const { return function != 0; }

  std::string_view name, descriptor;  // The method's.
  Address function = 0;
  bool may_decline = false;
  // It declines only where the method throws, has six arguments at most, and changes nothing but
  // the elements of arrays. So compiled code may call it directly, and deoptimise if it declines.
  bool is_direct = false;
};

}  // namespace bromo
