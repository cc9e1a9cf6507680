// StrictMath, whose specification demands the results of Sun's fdlibm, bit for bit. So in the arc
// sine and arc cosine, the coefficients and the order of the operations are that library's. The
// JDK's copy spends most of its time on a square root in software, which the CPU rounds just the
// same. Its other native functions serve as they are.
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "x64/routines/routines.h"
#include "x64/routines/tables.h"

#pragma clang fp contract(off)

namespace bromo::routines {
namespace {

using std::numbers::pi;

constexpr double kHalfPiError = 6.12323399573676603587e-17;  // What rounding takes from pi / 2.

// Approximates asin(x) / x - 1 from z = x * x, for |x| up to 1/2.
double excess(double z) {
  double numerator = 3.47933107596021167570e-05;
  for (double coefficient :
       {7.91534994289814532176e-04, -4.00555345006794114027e-02, 2.01212532134862925881e-01,
        -3.25565818622400915405e-01, 1.66666666666666657415e-01}) {
    numerator = coefficient + z * numerator;
  }
  double denominator = 7.70381505559019352791e-02;
  for (double coefficient : {-6.88283971605453293030e-01, 2.02094576023350569471e+00,
                             -2.40339491173441421878e+00, 1.0}) {
    denominator = coefficient + z * denominator;
  }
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

// These functions of libjava use neither their JNIEnv nor their class, and so need no JNI call.
// They are null where the JDK has Java code instead.
void *jdk_atan, *jdk_atan2, *jdk_log10, *jdk_tanh;

template <void*& kFunction, typename... Reals>
double from_libjava(Reals... arguments) {
  using Function = double (*)(void* environment, void* cls, Reals...);
  return reinterpret_cast<Function>(kFunction)(nullptr, nullptr, arguments...);
}

}  // namespace

LibraryRoutine for_strict_math(const Method& method) {
  LibraryRoutine own = choose(method, {{"asin", "(D)D", arc_sine}, {"acos", "(D)D", arc_cosine}});
  if (own || !method.flags.is_native()) return own;
  return choose(method, {{"atan", "(D)D", from_libjava<jdk_atan, double>},
                         {"atan2", "(DD)D", from_libjava<jdk_atan2, double, double>},
                         {"log10", "(D)D", from_libjava<jdk_log10, double>},
                         {"tanh", "(D)D", from_libjava<jdk_tanh, double>}});
}

}  // namespace bromo::routines

void bromo::bind_routines_to_java_library(void* (*find)(const char* symbol)) {
  routines::jdk_atan = find("Java_java_lang_StrictMath_atan");
  routines::jdk_atan2 = find("Java_java_lang_StrictMath_atan2");
  routines::jdk_log10 = find("Java_java_lang_StrictMath_log10");
  routines::jdk_tanh = find("Java_java_lang_StrictMath_tanh");
}
