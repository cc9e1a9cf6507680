// The places in machine code that depend on where things are in this run.
#pragma once

#include <cstdint>
#include <span>

#include "base/bits.h"

namespace bromo {

struct Relocation {
  enum class Kind : uint8_t {
    kStub,   // A 32-bit displacement, from the end of the field to code in the code heap.
    kClass,  // A 32-bit address, as are the next three.
    kMethod,
    kRootSlot,
    kCounter,   // In a profile.
    kFunction,  // The 64-bit address of a C++ function or variable.
  };

  size_t width() const { return kind == Kind::kFunction ? sizeof(uint64_t) : sizeof(uint32_t); }

  uint32_t offset;
  Kind kind;
  Address target;
  int32_t addend = 0;
};

// Copies `bytes` to `destination` and fills in the relocated fields.
void copy_and_relocate(std::span<const uint8_t> bytes, std::span<const Relocation> relocations,
                       Address destination);

}  // namespace bromo
