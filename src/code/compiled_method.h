// Installed machine code, with what the rest of the VM must know about its frames.
#pragma once

#include <cstdint>

#include "base/bits.h"
#include "base/function_ref.h"
#include "classfile/types.h"
#include "model/root_table.h"

namespace bromo {

struct Method;

// A position in a method that was perhaps inlined.
struct Scope {
  static constexpr int32_t kNoCaller = -1;

  Method* method;
  Bci bci;
  int32_t caller;  // For CompiledMethod::scope.
};

// Each `pc` below is a return address: of a call, or of a slow path that may reach a safepoint.
class CompiledMethod {
 public:
  Method& method() const;

  int32_t innermost_scope_at(Address pc) const;
  Scope scope(int32_t index) const;

  // `callee_fp` is the frame that the call made, which holds the registers if a slow path saved
  // them.
  void for_each_reference(Address pc, Address fp, Address callee_fp, RootVisitor visit) const;

  // Where to go on after a fault at `faulting_pc`, or 0 if that is no implicit null check.
  Address null_check_continuation(Address faulting_pc) const;
};

}  // namespace bromo
