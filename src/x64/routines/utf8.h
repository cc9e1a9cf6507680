// Encoding UTF-16 as UTF-8, for the builtin that allocates the result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace bromo::routines {

struct Utf8Size {
  size_t bytes = 0;
  bool has_lone_surrogate = false;
};

// A surrogate that is not in a pair becomes a question mark.
Utf8Size measure_utf8(std::span<const uint16_t> chars);
void encode_utf8(std::span<const uint16_t> chars, uint8_t* out);

}  // namespace bromo::routines
