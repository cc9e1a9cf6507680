// What BigInteger's builtins share with its library routines.
#pragma once

#include <cstdint>
#include <span>

namespace bromo::routines {

// All three are magnitudes as BigInteger keeps them, most significant int first. The product has
// as many ints as both factors together, and may overlap them.
void multiply_magnitudes(std::span<const uint32_t> left, std::span<const uint32_t> right,
                         uint32_t* product);

}  // namespace bromo::routines
