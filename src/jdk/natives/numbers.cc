// Natives on numbers that are too small to be worth a JNI call.

#include <bit>
#include <cmath>

#include "jdk/natives/builtins.h"

namespace bromo {
namespace {

template <typename To, typename From>
To same_bits(Thread& thread, From value) {
  return std::bit_cast<To>(value);
}

double square_root(Thread& thread, double value) { return std::sqrt(value); }

constexpr Builtin kFloatBuiltins[] = {
    builtin<same_bits<int32_t, float>>("floatToRawIntBits", "(F)I"),
    builtin<same_bits<float, int32_t>>("intBitsToFloat", "(I)F"),
};

constexpr Builtin kDoubleBuiltins[] = {
    builtin<same_bits<int64_t, double>>("doubleToRawLongBits", "(D)J"),
    builtin<same_bits<double, int64_t>>("longBitsToDouble", "(J)D"),
};

constexpr Builtin kStrictMathBuiltins[] = {builtin<square_root>("sqrt", "(D)D")};

}  // namespace

Builtins float_builtins() { return kFloatBuiltins; }
Builtins double_builtins() { return kDoubleBuiltins; }
Builtins strict_math_builtins() { return kStrictMathBuiltins; }

}  // namespace bromo
