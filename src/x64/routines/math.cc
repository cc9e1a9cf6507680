// Math's functions, from the C library, whose errors are well within the one ulp that Math allows.
// `log10` is not here, since the C library's is no better than StrictMath's.
#include <cmath>
#include <limits>

#include "x64/routines/tables.h"

namespace bromo::routines {
namespace {

using Unary = double (*)(double);

// C makes 1 of the powers of 1 and -1 that Java leaves undefined.
double power(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return std::pow(base, exponent);
}

template <typename T>
T multiply_add(T left, T right, T addend) {
  return std::fma(left, right, addend);
}

}  // namespace

LibraryRoutine for_math(const Method& method) {
  return choose(method, {
                            {"sin", "(D)D", Unary{std::sin}},
                            {"cos", "(D)D", Unary{std::cos}},
                            {"tan", "(D)D", Unary{std::tan}},
                            {"exp", "(D)D", Unary{std::exp}},
                            {"log", "(D)D", Unary{std::log}},
                            {"pow", "(DD)D", power},
                            {"fma", "(FFF)F", multiply_add<float>},
                            {"fma", "(DDD)D", multiply_add<double>},
                        });
}

}  // namespace bromo::routines
