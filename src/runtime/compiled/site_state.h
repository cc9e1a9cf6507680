// The interpreter state that a compiled frame stands for, decoded from its site's record.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "code/compiled_method.h"
#include "model/class.h"

namespace bromo {

struct SiteState {
  struct RemovedField {
    uint32_t offset;
    BasicType type;
    uint32_t value;  // An index into `values`.
  };
  struct RemovedObject {
    Class* cls;
    int32_t length;
    std::vector<RemovedField> fields;
  };
  struct Activation {
    uint32_t slot_count() const { return scope.local_count + scope.operand_count; }
    uint32_t first_lock() const { return first_value + slot_count(); }

    Scope scope;
    uint32_t first_value;  // In `values`: its locals, its operands, its locks.
  };

  SiteState(const CompiledMethod& code, Address pc);

  // How many of the frame's locks are on the thread's lock stack.
  uint32_t held_lock_count() const;

  SiteHeader header;
  std::vector<RemovedObject> objects;
  std::vector<Activation> activations;  // Outermost first.
  std::vector<StoredValue> values;
};

}  // namespace bromo
