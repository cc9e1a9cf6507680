// `compress` and `expand` of Integer and Long, each of which is one instruction of BMI2.
#include <immintrin.h>
#include <sys/platform/x86.h>

#include <cstdint>

#include "x64/routines/tables.h"

namespace bromo::routines {
namespace {

[[gnu::target("bmi2")]] uint32_t compress_int(uint32_t bits, uint32_t mask) {
  return _pext_u32(bits, mask);
}
[[gnu::target("bmi2")]] uint64_t compress_long(uint64_t bits, uint64_t mask) {
  return _pext_u64(bits, mask);
}
[[gnu::target("bmi2")]] uint32_t expand_int(uint32_t bits, uint32_t mask) {
  return _pdep_u32(bits, mask);
}
[[gnu::target("bmi2")]] uint64_t expand_long(uint64_t bits, uint64_t mask) {
  return _pdep_u64(bits, mask);
}

}  // namespace

LibraryRoutine for_bit_fields(const Method& method) {
  if (!CPU_FEATURE_ACTIVE(BMI2)) return {};
  return choose(method, {{"compress", "(II)I", compress_int},
                         {"compress", "(JJ)J", compress_long},
                         {"expand", "(II)I", expand_int},
                         {"expand", "(JJ)J", expand_long}});
}

}  // namespace bromo::routines
