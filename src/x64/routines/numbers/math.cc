// Math's functions, mostly from the C library, whose errors are well within the one ulp that Math
// allows. `log10` is not here, since the C library's is no better than StrictMath's.
#include <sys/platform/x86.h>

#include <cmath>
#include <limits>

#include "x64/routines/numbers/sine_table.h"
#include "x64/routines/tables.h"

namespace bromo::routines {
namespace {

// Compiled code can be saved only if what it calls lies within the VM.
template <double (*kFunction)(double)>
double from_libm(double x) {
  return kFunction(x);
}

// In double precision the C library reduces some large angles near a multiple of pi inexactly.
template <double (*kFunction)(double), long double (*kExtended)(long double)>
double of_angle(double x) {
  constexpr double kLargeAngle = 1e6;
  return std::fabs(x) < kLargeAngle ? kFunction(x) : static_cast<double>(kExtended(x));
}

template <double (*kFromTable)(double), double (*kOtherwise)(double)>
double by_table(double x) {
  static const bool kHasFma = CPU_FEATURE_ACTIVE(FMA);
  return kHasFma && suits_sine_table(x) ? kFromTable(x) : kOtherwise(x);
}

// C makes 1 of the powers of 1 and -1 that Java leaves undefined, and leaves undefined the zeroth
// power of a signalling NaN.
double power(double base, double exponent) {
  if (exponent == 0) return 1;
  if (exponent == 2) return base * base;
  if (exponent == 0.5 && base > 0) return std::sqrt(base);  // Which is always rounded correctly.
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
  return choose(method,
                {
                    {"sin", "(D)D", by_table<sine_from_table, of_angle<std::sin, std::sin>>},
                    {"cos", "(D)D", by_table<cosine_from_table, of_angle<std::cos, std::cos>>},
                    {"tan", "(D)D", of_angle<std::tan, std::tan>},
                    {"exp", "(D)D", from_libm<std::exp>},
                    {"log", "(D)D", from_libm<std::log>},
                    {"pow", "(DD)D", power},
                    {"fma", "(FFF)F", multiply_add<float>},
                    {"fma", "(DDD)D", multiply_add<double>},
                });
}

}  // namespace bromo::routines
