// One compilation as a record:
//
//   symbols          see symbols.h
//   preconditions    the classes that must be initialised
//   facts            each question that the compiler asked, in order, and its answer
//   code             bytes, relocations and frame tables
//
// An object has no name. It is numbered by the first fact that has it as its answer, so asking the
// same questions again finds the objects of this run.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "cache/record_bytes.h"
#include "code/compiled_code.h"
#include "compiler/facts.h"

namespace bromo::cache {

// Nothing if the code refers to something that has no lasting name. The thread must be running.
std::optional<RecordWriter> encode_code(const CompiledCode& code);

// Why code cannot be used now.
struct Obstacle {
  // Whether another attempt is sure to fail. This is much quicker than one.
  bool is_still_there() const;

  std::string_view reason;
  uint64_t missing_class = 0;  // An identity, as is the next.
  uint64_t uninitialized_class = 0;
  const Field* changed_field = nullptr;  // A static one, whose value was another.
};

// Fills in all of `code` but its identity. The thread must be running, and may reach a safepoint.
std::optional<Obstacle> decode_code(Thread& thread, std::span<const uint8_t> record, Facts& facts,
                                    CompiledCode& code);

}  // namespace bromo::cache
