// What the processor offers to compiled code.
#pragma once

#include "base/digest.h"

namespace bromo::cpu {

// SSE4.2 and POPCNT, the least that the compiler needs: level 2 of the x86-64 psABI.
bool has_level2();
// AVX2, BMI2, FMA and LZCNT, unless -XX:UseAVX rules them out: level 3.
bool has_level3();
// Differs between processors on which compiled code or its routines could differ.
Digest features();

}  // namespace bromo::cpu
