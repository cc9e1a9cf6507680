// Products of large numbers by AVX-512 IFMA, which multiplies eight pairs of 52-bit digits at once.
// Each function returns false if the processor lacks it, or the sizes do not suit it.
#pragma once

#include <cstdint>
#include <span>

namespace bromo::routines {

using Magnitude = std::span<const uint32_t>;  // As BigInteger has it: the most significant first.

// Results are in limbs, the least significant first.
bool multiply_widely(Magnitude left, Magnitude right, std::span<uint64_t> product);

// Montgomery's product of numbers of one length, short of the final subtractions of the modulus. It
// takes one limb more than the modulus. `inverse` is -1 / modulus, modulo 2^64.
bool multiply_and_reduce_widely(Magnitude left, Magnitude right, Magnitude modulus,
                                uint64_t inverse, std::span<uint64_t> result);

}  // namespace bromo::routines
