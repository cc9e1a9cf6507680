// Reads the variables of a suspended activation, interpreted or compiled, without disturbing it.
#pragma once

#include <cstdint>
#include <vector>

#include "threads/frame.h"

namespace bromo {

// A dead variable, and an object that the compiler never allocated, count as not references.
struct FrameValue {
  // Good until the next safepoint.
  Object* object() const { return is_reference ? pointer_at<Object>(bits) : nullptr; }

  uint64_t bits = 0;
  bool is_reference = false;
};

struct FrameValues {
  std::vector<FrameValue> locals, operands, locks;
};

// These never reach a safepoint. A native method has no values.
FrameValues read_frame_values(const Thread& thread, const JavaFrames& activation);
// For a local that is known to be a live reference.
Object* read_reference_local(const JavaFrames& activation, uint32_t local);

}  // namespace bromo
