// StrictMath, whose specification demands the results of Sun's fdlibm, bit for bit. So the
// coefficients and the order of the operations are that library's. JDK 17's copy of it costs a JNI
// call, and takes square roots in software, which the CPU rounds just the same.
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "x64/routines/numbers/polynomial.h"
#include "x64/routines/numbers/strict_logarithms.h"
#include "x64/routines/tables.h"

#pragma clang fp contract(off)

namespace bromo::routines {
namespace {

using std::numbers::pi;

constexpr double kHalfPiError = 6.12323399573676603587e-17;  // What rounding takes from pi / 2.

// Approximates asin(x) / x - 1 from z = x * x, for |x| up to 1/2.
double excess(double z) {
  double numerator = polynomial(
      z, {1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
          -4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05});
  double denominator = polynomial(z, {1.0, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
                                      -6.88283971605453293030e-01, 7.70381505559019352791e-02});
  return z * numerator / denominator;
}

// Beyond 1/2, both functions go by acos(|x|) = 2 asin(sqrt((1 - |x|) / 2)).
struct HalfAngle {
  explicit HalfAngle(double x) : square((1 - std::fabs(x)) * 0.5), sine(std::sqrt(square)) {}

  // The sine in two parts, for twice the precision.
  double head() const { return std::bit_cast<double>(std::bit_cast<uint64_t>(sine) >> 32 << 32); }
  double tail() const { return (square - head() * head()) / (sine + head()); }

  double square, sine;
};

double arc_sine(double x) {
  constexpr double kNearOne = 0x1.f3333p-1;
  if (std::fabs(x) < 0.5) return x + x * excess(x * x);
  HalfAngle half(x);
  double ratio = excess(half.square);
  if (std::fabs(x) >= kNearOne) {
    return std::copysign(pi / 2 - (2 * (half.sine + half.sine * ratio) - kHalfPiError), x);
  }
  double small = 2 * half.sine * ratio - (kHalfPiError - 2 * half.tail());
  return std::copysign(pi / 4 - (small - (pi / 4 - 2 * half.head())), x);
}

double arc_cosine(double x) {
  if (x == 1) return 0;
  if (std::fabs(x) < 0.5) return pi / 2 - (x - (kHalfPiError - x * excess(x * x)));
  HalfAngle half(x);
  double rest = excess(half.square) * half.sine;
  if (x < 0) return pi - 2 * (half.sine + (rest - kHalfPiError));
  return 2 * (half.head() + (rest + half.tail()));
}

// For |x| up to 7/16, approximates x - atan(x).
double arc_tangent_shortfall(double x) {
  double z = x * x;
  double w = z * z;
  double odd = polynomial(w, {0x1.555555555550dp-2, 0x1.24924920083ffp-3, 0x1.745cdc54c206ep-4,
                              0x1.10d66a0d03d51p-4, 0x1.97b4b24760debp-5, 0x1.0ad3ae322da11p-6});
  double even = polynomial(w, {-0x1.999999998ebc4p-3, -0x1.c71c6fe231671p-4, -0x1.3b0f2af749a6dp-4,
                               -0x1.dde2d52defd9ap-5, -0x1.2b4442c6a6c2fp-5});
  return x * (z * odd + w * even);
}

// Starts from the nearest of the angles whose tangents are 0, 1/2, 1, 3/2 and infinity.
double positive_arc_tangent(double x) {
  auto beyond = [](double angle, double angle_error, double tangent) {
    return angle - ((arc_tangent_shortfall(tangent) - angle_error) - tangent);
  };
  if (x < 7.0 / 16) return x - arc_tangent_shortfall(x);
  if (x < 11.0 / 16) {
    return beyond(0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56, (2 * x - 1) / (2 + x));
  }
  if (x < 19.0 / 16) return beyond(pi / 4, kHalfPiError / 2, (x - 1) / (x + 1));
  if (x < 39.0 / 16) {
    return beyond(0x1.f730bd281f69bp-1, 0x1.007887af0cbbdp-56, (x - 1.5) / (1 + 1.5 * x));
  }
  return beyond(pi / 2, kHalfPiError, -1 / x);
}

double arc_tangent(double x) { return std::copysign(positive_arc_tangent(std::fabs(x)), x); }

double angle_of_point(double y, double x) {
  // C prescribes the same multiples of pi / 4 as Java.
  if (x == 0 || y == 0 || !std::isfinite(x) || !std::isfinite(y)) return std::atan2(y, x);
  double angle = positive_arc_tangent(std::fabs(y / x));
  return std::copysign(x > 0 ? angle : pi - (angle - 2 * kHalfPiError), y);
}

}  // namespace

LibraryRoutine for_strict_math(const Method& method) {
  return choose(method, {{"asin", "(D)D", arc_sine},
                         {"acos", "(D)D", arc_cosine},
                         {"atan", "(D)D", arc_tangent},
                         {"atan2", "(DD)D", angle_of_point},
                         {"log", "(D)D", strict_log},
                         {"log10", "(D)D", strict_log10},
                         {"expm1", "(D)D", strict_expm1},
                         {"tanh", "(D)D", strict_tanh}});
}

}  // namespace bromo::routines
