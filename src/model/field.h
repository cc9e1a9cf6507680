// A field of a defined class: its declaration, and where its value lies.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/low_memory.h"
#include "classfile/shape.h"

namespace bromo {

struct Class;

struct Field {
  std::string_view name() const { return shape->name.view(); }
  std::string_view descriptor() const { return shape->descriptor.view(); }
  bool is_static() const { return flags.is_static(); }
  // Tools that follow references must see those of frozen frames, which hang from injected fields.
  bool is_shown_to_heap_tools() const {
    return !is_injected || (type == BasicType::kReference && name().starts_with("vm_"));
  }

  const FieldShape* shape = nullptr;
  Low<Class> holder;
  uint32_t offset = 0;  // Within the instance, or for a static field within the holder's mirror.
  AccessFlags flags;
  BasicType type = BasicType::kVoid;
  bool is_injected = false;  // Added by the VM, and invisible to reflection and resolution.
  bool is_stable = false;    // @Stable, in a trusted class.
};

}  // namespace bromo
