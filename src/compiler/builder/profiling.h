// One method's profile as the builder sees it: quick code writes it, and the optimising tier reads
// it. In any other case these functions do nothing, and find nothing.
#pragma once

#include <cstdint>

#include "compiler/compilation.h"
#include "compiler/simplify/emitter.h"

namespace bromo::ir {

struct SeenClasses {
  Class* first = nullptr;
  Class* second = nullptr;
  bool saw_more = false;
  bool saw_null = false;
  uint32_t misses = 0;  // Times that it was not the first.
};

class Profiling {
 public:
  Profiling(const Compilation& compilation, Emitter& emit, Method& method, bool has_choices);

  void count_invocation();
  void count(Bci bci, uint32_t cell);
  void record_class(Bci bci, Node* object);

  // At least 1.
  float invocations() const;
  uint32_t count_at(Bci bci, uint32_t cell) const;
  SeenClasses classes_at(Bci bci) const;

 private:
  void increment(uint32_t* cell);

  Facts& facts_;
  Emitter& emit_;
  Profile* written_ = nullptr;
  Profile* read_ = nullptr;
};

}  // namespace bromo::ir
