// A call between Java and C, as the JDK's foreign linker hands it to the VM. The library has
// already taken structures apart and applied the C ABI, so all that is left is to put each
// primitive in its place. See docs/foreign.md.
#pragma once

#include <cstdint>
#include <vector>

#include "arch/registers.h"
#include "classfile/types.h"

namespace bromo {

struct ForeignPlace {
  enum class Kind : uint8_t {
    kGpr,    // `index` is the register's encoding.
    kXmm,    // Likewise.
    kStack,  // `index` is the byte offset from the first argument on the stack.
    // Addresses that are not passed on to the other side.
    kFunction,      // What a downcall calls.
    kReturnBuffer,  // Holds a result that takes two registers.
    kErrnoBuffer,   // Where a downcall leaves `errno`.
    // The long after a reference. Their sum goes in the place of the reference.
    kHeapOffset,
  };

  // How much of a return buffer a register takes, of which only the first word counts.
  int buffer_size() const { return kind == Kind::kXmm ? 16 : 8; }

  Kind kind;
  int32_t index = 0;
};

struct ForeignArgument {
  BasicType type;
  uint32_t slot;  // On the Java side.
  ForeignPlace place;
};

struct ForeignCall {
  static constexpr size_t kMaxResults = 2;

  bool uses_return_buffer() const { return results.size() > 1; }

  std::vector<ForeignArgument> arguments;
  uint32_t argument_slots = 0;
  std::vector<ForeignPlace> results;
};

// The registers of a C caller. An upcall reads its arguments here, and leaves its results.
struct ForeignRegisters {
  static constexpr int kXmmArguments = 8;

  uint64_t& at(ForeignPlace place) {
    if (place.kind == ForeignPlace::Kind::kGpr) return gprs[place.index];
    if (place.kind == ForeignPlace::Kind::kXmm) return xmms[place.index];
    return stack[place.index / sizeof(uint64_t)];
  }

  uint64_t gprs[kGprCount];
  uint64_t xmms[kXmmArguments];
  uint64_t* stack;
};

}  // namespace bromo
