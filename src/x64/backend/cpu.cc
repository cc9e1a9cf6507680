// The C library has asked the processor already. Asking again would trap to the hypervisor.
#include "x64/backend/cpu.h"

#include <sys/platform/x86.h>

#include "base/options.h"

namespace bromo::cpu {

bool has_level2() {
  return CPU_FEATURE_ACTIVE(SSE4_1) && CPU_FEATURE_ACTIVE(SSE4_2) && CPU_FEATURE_ACTIVE(POPCNT);
}

bool has_level3() {
  static const bool kHasIt = options().use_avx >= 2 && CPU_FEATURE_ACTIVE(AVX2) &&
                             CPU_FEATURE_ACTIVE(FMA) && CPU_FEATURE_ACTIVE(BMI1) &&
                             CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(LZCNT);
  return kHasIt;
}

Digest features() {
  Digest digest = combine(options().use_avx);
  for (int leaf : {CPUID_INDEX_1, CPUID_INDEX_7, CPUID_INDEX_80000001}) {
    digest = combine(digest, __x86_get_cpuid_feature_leaf(leaf)->active_array);
  }
  return digest;
}

}  // namespace bromo::cpu
