// One method's profile as the builder sees it: quick code writes it, and the optimising tier reads
// it. In any other case these functions do nothing, and find nothing.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/compilation.h"
#include "compiler/simplify/emitter.h"

namespace bromo::ir {

struct SeenClasses {
  Class* first = nullptr;
  Class* second = nullptr;
  bool saw_null = false;
};

struct SeenReceiver {
  Class* cls;
  float share;
};

struct SeenReceivers {
  std::vector<SeenReceiver> all;  // The commonest first.
  bool is_complete = true;        // Otherwise rare ones are left out.
  bool is_polymorphic = false;    // There were more than two.
};

class Profiling {
 public:
  Profiling(const Compilation& compilation, Emitter& emit, Method& method, bool has_choices);

  void count_invocation();
  void count(Bci bci, uint32_t cell);
  void record_class(Bci bci, Node* object);
  void record_receiver(Bci bci, Node* receiver);

  // At least 1.
  float invocations() const;
  uint32_t count_at(Bci bci, uint32_t cell) const;
  SeenClasses classes_at(Bci bci) const;
  // `frequency` is that of the call, for each invocation.
  SeenReceivers receivers_at(Bci bci, float frequency) const;

 private:
  void increment(uint32_t* cell);
  void record(Opcode opcode, Bci bci, Node* object);

  Facts& facts_;
  Emitter& emit_;
  Profile* written_ = nullptr;
  Profile* read_ = nullptr;
};

}  // namespace bromo::ir
