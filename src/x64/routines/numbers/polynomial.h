#pragma once

#include <cstddef>

namespace bromo::routines {

// By Horner's rule, rounding after each operation. The constant term comes first.
template <size_t kCount>
double polynomial(double x, const double (&coefficients)[kCount]) {
#pragma clang fp contract(off)
  double sum = coefficients[kCount - 1];
  for (size_t i = kCount - 1; i > 0; i--) sum = coefficients[i - 1] + x * sum;
  return sum;
}

}  // namespace bromo::routines
