// Capabilities. Most cost nothing until they are used, so an agent may add them at any time.

#include <cstring>

#include "base/options.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"

namespace bromo::jvmti {
namespace {

constexpr uint64_t kAll = kCanGenerateSampledObjectAllocEvents * 2 - 1;
constexpr uint64_t kMissing = kCanGenerateVmObjectAllocEvents |
                              kCanGenerateSampledObjectAllocEvents |
                              kCanGenerateResourceExhaustionThreadsEvents |
                              kCanGenerateEarlyVmstart | kCanGenerateEarlyClassHookEvents;
// These need every frame map and all code to be made for them. See Options::debuggable.
constexpr uint64_t kFromTheStart =
    kCanAccessLocalVariables | kCanPopFrame | kCanGenerateExceptionEvents;

static_assert(sizeof(jvmtiCapabilities) == 2 * sizeof(uint64_t));

uint64_t to_bits(const jvmtiCapabilities& capabilities) {
  uint64_t bits = 0;
  std::memcpy(&bits, &capabilities, sizeof(bits));
  return bits & kAll;
}

jvmtiError give(jvmtiCapabilities& capabilities, uint64_t bits) {
  capabilities = {};
  std::memcpy(&capabilities, &bits, sizeof(bits));
  return kOk;
}

uint64_t potential() {
  const bool is_prepared = phase == JVMTI_PHASE_ONLOAD || options().debuggable;
  return kAll & ~kMissing & ~(is_prepared ? 0 : kFromTheStart);
}

jvmtiError get_potential(Environment& env, jvmtiCapabilities& capabilities) {
  return give(capabilities, potential());
}

jvmtiError get_current(Environment& env, jvmtiCapabilities& capabilities) {
  return give(capabilities, env.capabilities);
}

jvmtiError add(Environment& env, const jvmtiCapabilities& capabilities) {
  const uint64_t wanted = to_bits(capabilities);
  if ((wanted & ~potential()) != 0) return JVMTI_ERROR_NOT_AVAILABLE;
  if ((wanted & kFromTheStart) != 0 && !options().debuggable) {
    Options changed = options();
    changed.debuggable = true;
    set_options(std::move(changed));
  }
  env.capabilities |= wanted;
  return kOk;
}

jvmtiError relinquish(Environment& env, const jvmtiCapabilities& capabilities) {
  env.capabilities &= ~to_bits(capabilities);
  return kOk;
}

}  // namespace

void add_capability_functions(Table& table) {
  bind<get_potential>(table.GetPotentialCapabilities);
  bind<get_current>(table.GetCapabilities);
  bind<add>(table.AddCapabilities);
  bind<relinquish>(table.RelinquishCapabilities);
}

}  // namespace bromo::jvmti
