#include "x64/backend/cpu.h"

#include <cpuid.h>

#include "base/options.h"

namespace bromo::cpu {
namespace {

struct Leaf {
  explicit Leaf(unsigned number) { __get_cpuid_count(number, 0, &eax, &ebx, &ecx, &edx); }

  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

constexpr unsigned kFeatures = 1;
constexpr unsigned kMoreFeatures = 7;
constexpr unsigned kExtendedFeatures = 0x80000001;

bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

bool does_kernel_save_vectors() {
  constexpr unsigned kXmmAndYmm = 6;
  unsigned low = 0;
  unsigned high = 0;
  asm("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return has_all(low, kXmmAndYmm);
}

}  // namespace

// Both are cached, since `cpuid` traps to the hypervisor in a virtual machine.
bool has_level2() {
  static const bool kHasIt = has_all(Leaf(kFeatures).ecx, bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT);
  return kHasIt;
}

bool has_level3() {
  static const bool kHasIt = options().use_avx >= 2 &&
                             has_all(Leaf(kFeatures).ecx, bit_AVX | bit_FMA | bit_OSXSAVE) &&
                             does_kernel_save_vectors() &&
                             has_all(Leaf(kMoreFeatures).ebx, bit_AVX2 | bit_BMI | bit_BMI2) &&
                             has_all(Leaf(kExtendedFeatures).ecx, bit_LZCNT);
  return kHasIt;
}

}  // namespace bromo::cpu
