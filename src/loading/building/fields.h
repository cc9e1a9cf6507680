// Makes a class's fields and gives each its offset.
#pragma once

#include <cstdint>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Lays out the instance fields, and tells the collector where their references are.
Result<void> create_fields(Thread& thread, Class& cls);

struct StaticLayout {
  uint32_t size, reference_count;
};
// Within the mirror, from the offset `start` on, references first.
StaticLayout lay_out_static_fields(Class& cls, uint32_t start);

}  // namespace bromo
