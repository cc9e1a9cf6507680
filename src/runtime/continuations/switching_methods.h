// The two methods of Continuation that switch stacks. Each has a stub for its body.
#pragma once

#include <string_view>

#include "model/class.h"
#include "model/method.h"

namespace bromo {

inline bool is_continuation_intrinsic(const Method& method, std::string_view name) {
  return method.has(VmAnnotation::kIntrinsicCandidate) && method.name() == name &&
         method.holder->name == "jdk/internal/vm/Continuation";
}

inline bool is_continuation_yield(const Method& method) {
  return is_continuation_intrinsic(method, "doYield");
}

inline bool switches_continuations(const Method& method) {
  return is_continuation_yield(method) || is_continuation_intrinsic(method, "enterSpecial");
}

}  // namespace bromo
