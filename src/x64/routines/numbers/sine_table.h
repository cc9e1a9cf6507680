// The sine and cosine of everyday angles, with no branch and an error of under 0.51 ulp. They need
// a processor with FMA.
#pragma once

#include <cmath>

namespace bromo::routines {

// Nearer to zero, neighbouring cosines differ by less than the error, and might come out of order.
inline bool suits_sine_table(double angle) {
  return std::fabs(angle) >= 0.125 && std::fabs(angle) < 1e6;
}

[[gnu::target("fma")]] double sine_from_table(double angle);
[[gnu::target("fma")]] double cosine_from_table(double angle);

}  // namespace bromo::routines
