#pragma once

#include <cstddef>
#include <cstdint>

namespace bromo {

// The length of an instruction that has a memory operand, of the kinds that the compiler emits.
size_t memory_instruction_length(const uint8_t* start);

}  // namespace bromo
