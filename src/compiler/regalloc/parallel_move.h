// Orders moves that are meant to happen all at once, so that none destroys the source of another.
#pragma once

#include <cstdint>
#include <vector>

#include "base/function_ref.h"
#include "compiler/regalloc/lir.h"

namespace bromo::lir {

struct Location {
  enum class Kind : uint8_t {
    kRegister,
    kSlot,
    kConstant,  // `index` is the Value.
    kArgument,  // In the area for outgoing arguments. Only ever written.
  };

  static Location in_register(Register reg) { return {Kind::kRegister, reg}; }
  static Location of(const Function& function, Place place);
  bool operator==(const Location&) const = default;

  Kind kind;
  uint32_t index;
};

struct LocatedMove {
  Location to, from;
};

// Empties `moves`. Cycles go through `scratch`, which is free again before any constant is moved.
void sequence_moves(std::vector<LocatedMove>& moves, Location scratch,
                    FunctionRef<void(Location to, Location from)> emit);

}  // namespace bromo::lir
