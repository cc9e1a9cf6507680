// The run-time constant pool (JVMS 5.1): what each symbolic reference has resolved to, in the form
// that the interpreter reads. An entry is zero until then, and is replaced as a whole.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/low_memory.h"
#include "classfile/opcodes.h"

namespace bromo {

class Object;
struct Method;

// An `invokedynamic` or signature-polymorphic call: a static method to call with the site's
// arguments, and then the appendix if there is one.
struct LinkedSite {
  Low<Method> target;
  Low<Object*> appendix;  // A root slot, or null.
};

// | Constant                                  | target       | info                            |
// | Class                                     | Class        |                                 |
// | String, MethodType, MethodHandle, Dynamic | root slot    | (a primitive Dynamic is boxed)  |
// | Fieldref                                  | Field        | ready bits, type, flags, offset |
// | Methodref, InterfaceMethodref             | Method       | ready bits, the class named     |
// | signature-polymorphic Methodref           | LinkedSite   | kIsSite                         |
// | `invokedynamic` instruction               | LinkedSite   | kIsSite                         |
struct alignas(8) Resolution {
  // Says that the linkage checks of this field or invoke instruction have passed. They do not
  // include class initialisation, or whether the method at hand may write a final field.
  static constexpr uint32_t ready_bit(Op op) {
    Op first = op < Op::kInvokevirtual ? Op::kGetstatic : Op::kInvokevirtual;
    return 1U << (to_number(op) - to_number(first));
  }

  static constexpr int kTypeShift = 4;  // A BasicType, in four bits.
  static constexpr uint32_t kIsVolatile = 1 << 8;
  static constexpr uint32_t kIsFinal = 1 << 9;
  static constexpr int kOffsetShift = 10;

  static constexpr uint32_t kIsSite = 1 << 4;  // The class named is `info & header::kClassMask`.

  template <typename T>
  T* as() const {
    return pointer_at<T>(target);
  }
  bool is_ready_for(Op op) const { return (info & ready_bit(op)) != 0; }

  uint32_t target = 0;
  uint32_t info = 0;
};

struct ResolvedEntry {
  Resolution load() const { return value.load(std::memory_order_acquire); }

  std::atomic<Resolution> value;
};

}  // namespace bromo
