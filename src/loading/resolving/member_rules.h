// The rules that linking an instruction and linking it quietly must agree on.
#pragma once

#include <string_view>

#include "classfile/opcodes.h"
#include "model/class.h"

namespace bromo {

inline bool wants_static(Op op) {
  return op == Op::kGetstatic || op == Op::kPutstatic || op == Op::kInvokestatic;
}

// JLS 10.7: an array makes this protected method of Object public.
inline bool is_array_clone(const Class& named, std::string_view member_name) {
  return named.is_array() && member_name == "clone";
}

}  // namespace bromo
