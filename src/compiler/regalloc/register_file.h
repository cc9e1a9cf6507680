// What the registers hold at one point of the scan, and which register each value would like.
#pragma once

#include <array>

#include "compiler/regalloc/lir.h"

namespace bromo::lir {

// A live value is in one register at most. If it is in none, its home is up to date.
struct RegisterFile {
  void put(Register reg, Value value, bool is_unsaved) {
    holders[reg] = value;
    occupied |= set_of(reg);
    if (is_unsaved) unsaved |= set_of(reg);
  }
  void clear(Register reg) {
    occupied &= ~set_of(reg);
    unsaved &= ~set_of(reg);
  }
  Register find(Value value) const {
    for (RegisterSet rest = occupied; rest != 0; rest &= rest - 1) {
      if (holders[first_of(rest)] == value) return first_of(rest);
    }
    return kAtHome;
  }
  bool is_unsaved(Register reg) const { return (unsaved & set_of(reg)) != 0; }

  std::array<Value, kRegisterCount> holders;
  RegisterSet occupied = 0;
  RegisterSet unsaved = 0;  // On some path here, these values have not been stored at home.
};

// A value that flows into a phi, directly or through a chain of two-address instructions, is best
// computed in the register of that phi.
class Preferences {
 public:
  explicit Preferences(const Function& function);

  // The best of `candidates` for the value, or kAtHome if it has no liking for any.
  Register favourite(Value value, RegisterSet candidates) const;
  void note_assignment(Value value, Register reg);
  // The value is expected there at the top of a loop.
  void pin(Value value, Register reg) { hints_[value] = reg; }

 private:
  ValueMap<Register> hints_;
  ValueMap<Value> flows_into_;
};

}  // namespace bromo::lir
