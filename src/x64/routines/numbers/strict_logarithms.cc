// fdlibm chooses its cases by the upper 32 bits of a number, which is why the limits here end in
// zeros.
#include "x64/routines/numbers/strict_logarithms.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "x64/routines/numbers/polynomial.h"

#pragma clang fp contract(off)

namespace bromo::routines {
namespace {

constexpr int kFractionBits = 52;
constexpr int kExponentBias = 1023;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// In two parts, of which the first can be multiplied by any exponent exactly.
constexpr double kLn2Head = 0x1.62e42feep-1, kLn2Tail = 0x1.a39ef35793c76p-33;

double power_of_two(int64_t exponent) {
  return std::bit_cast<double>((exponent + kExponentBias) << kFractionBits);
}

// A positive and finite number: (1 + fraction / 2^52) * 2^exponent.
struct Parts {
  explicit Parts(double x) {
    if (x < std::numeric_limits<double>::min()) [[unlikely]] {
      x *= 0x1p52;
      exponent = -kFractionBits;
    }
    exponent += (std::bit_cast<int64_t>(x) >> kFractionBits) - kExponentBias;
    fraction = std::bit_cast<int64_t>(x) & ((int64_t{1} << kFractionBits) - 1);
  }

  int64_t fraction;
  int64_t exponent = 0;
};

// log(1 + f) is 2 * atanh(s), where s = f / (2 + f), and 1 + f is within a factor sqrt(2) of 1.
[[gnu::always_inline]] inline double logarithm(Parts x) {
  int64_t leading = x.fraction >> 32;
  int64_t halvings = leading >= 0x6a09c ? 1 : 0;
  double f = std::bit_cast<double>(x.fraction | (kExponentBias - halvings) << kFractionBits) - 1;
  auto k = static_cast<double>(x.exponent + halvings);
  double head = k * kLn2Head, tail = k * kLn2Tail;
  if (leading == 0 || leading >= 0xffffe) return head - ((f * f * (0.5 - 1.0 / 3 * f) - tail) - f);

  double s = f / (2 + f);
  double z = s * s;
  double w = z * z;
  double series =
      z * polynomial(w, {0x1.5555555555593p-1, 0x1.2492494229359p-2, 0x1.7466496cb03dep-3,
                         0x1.2f112df3e5244p-3}) +
      w * polynomial(w, {0x1.999999997fa04p-2, 0x1.c71c51d8e78afp-3, 0x1.39a09d078c69fp-3});
  if (leading < 0x6147a || leading > 0x6b851) return head - ((s * (f - series) - tail) - f);
  double half_square = 0.5 * f * f;
  return head - ((half_square - (s * (half_square + series) + tail)) - f);
}

bool has_finite_logarithm(double x) {
  return std::bit_cast<uint64_t>(x) - 1 < std::bit_cast<uint64_t>(kInfinity) - 1;
}

// x is k * ln(2) + rest + rest_error, and |rest| is at most ln(2) / 2.
struct Reduced {
  explicit Reduced(double x) {
    if (std::fabs(x) >= 0x1.0a2b2p0) {
      k = static_cast<int>(std::numbers::log2e * x + std::copysign(0.5, x));
    } else if (std::fabs(x) >= 0x1.62e43p-2) {
      k = x < 0 ? -1 : 1;
    }
    double head = x - k * kLn2Head, tail = k * kLn2Tail;
    rest = head - tail;
    rest_error = (head - rest) - tail;
  }

  int k = 0;
  double rest, rest_error;
};

// 2^k * (1 + x - e) - 1, in the order that loses least for each k.
double scale_less_one(int k, double x, double e) {
  if (k == -1) return 0.5 * (x - e) - 0.5;
  if (k == 1) return x < -0.25 ? -2 * (e - (x + 0.5)) : 1 + 2 * (x - e);
  if (k < 0 || k > 56) return (1 - (e - x)) * 2 * power_of_two(k - 1) - 1;  // k may be 1024.
  double unit = power_of_two(-k);
  return (k < 20 ? (1 - unit) - (e - x) : (x - (e + unit)) + 1) * power_of_two(k);
}

}  // namespace

double strict_log(double x) { return has_finite_logarithm(x) ? logarithm(Parts(x)) : std::log(x); }

double strict_log10(double x) {
  constexpr double kLog2Head = 0x1.34413509f6p-2, kLog2Tail = 0x1.9fef311f12b36p-42;
  if (!has_finite_logarithm(x)) return std::log(x);
  Parts whole(x);
  Parts rest = whole;
  rest.exponent = whole.exponent < 0 ? -1 : 0;  // So that the two terms have the same sign.
  auto k = static_cast<double>(whole.exponent - rest.exponent);
  return (k * kLog2Tail + std::numbers::log10e * logarithm(rest)) + k * kLog2Head;
}

double strict_expm1(double x) {
  if (!(std::fabs(x) >= 0x1p-54)) return x;
  if (x > 0x1.62e42fefa39efp9) return kInfinity;
  if (x <= -0x1.3687ap5) return -1;
  auto [k, rest, rest_error] = Reduced(x);
  double half = 0.5 * rest;
  double half_square = rest * half;
  double ratio = polynomial(
      half_square, {1.0, -0x1.11111111110f4p-5, 0x1.a01a019fe5585p-10, -0x1.4ce199eaadbb7p-14,
                    0x1.0cfca86e65239p-18, -0x1.afdb76e09c32dp-23});
  double t = 3 - ratio * half;
  double e = half_square * ((ratio - t) / (6 - rest * t));
  if (k == 0) return rest - (rest * e - half_square);
  return scale_less_one(k, rest, (rest * (e - rest_error) - rest_error) - half_square);
}

double strict_tanh(double x) {
  double size = std::fabs(x);
  if (!(size >= 0x1p-55)) return x;
  if (size >= 22) return std::copysign(1, x);
  if (size >= 1) return std::copysign(1 - 2 / (strict_expm1(2 * size) + 2), x);
  double t = strict_expm1(-2 * size);
  return std::copysign(-t / (t + 2), x);
}

}  // namespace bromo::routines
