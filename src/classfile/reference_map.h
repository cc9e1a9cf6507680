// Which slots of an interpreter frame hold references, by a dataflow independent of the verifier.
#pragma once

#include <cstdint>
#include <memory>

#include "base/function_ref.h"
#include "classfile/shape.h"

namespace bromo {

// Slots are numbered locals first, then the operand stack from its bottom, at `max_locals`.
class ReferenceMaps {
 public:
  ReferenceMaps(const ClassShape& shape, const MethodShape& method);
  ~ReferenceMaps();

  // Visits the slots that hold a reference just before the instruction at `bci` runs. That
  // includes locals that no path reads again: programs count on a variable keeping its object
  // alive, as it does in HotSpot's interpreter. Thread-safe.
  void for_each_reference(Bci bci, FunctionRef<void(uint32_t slot)> visit) const;

 private:
  struct Analysis;
  std::unique_ptr<Analysis> analysis_;
};

}  // namespace bromo
