// Capabilities. Most cost nothing until they are used, so an agent may add them at any time.

#include <cstring>

#include "base/jdk_release.h"
#include "base/options.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"

namespace bromo::jvmti {
namespace {

constexpr uint64_t kEarly = kCanGenerateEarlyVmstart | kCanGenerateEarlyClassHookEvents;
// These need every frame map and all code to be made for them. See Options::debuggable.
constexpr uint64_t kFromTheStart = kCanAccessLocalVariables | kCanPopFrame |
                                   kCanGenerateExceptionEvents | kCanGenerateVmObjectAllocEvents;

static_assert(sizeof(jvmtiCapabilities) == 2 * sizeof(uint64_t));

// The bits beyond these are padding, which an agent need not clear.
uint64_t all_known() {
  return (jdk_release().has_virtual_threads ? kCanSupportVirtualThreads
                                            : kCanGenerateSampledObjectAllocEvents) *
             2 -
         1;
}

uint64_t to_bits(const jvmtiCapabilities& capabilities) {
  uint64_t bits = 0;
  std::memcpy(&bits, &capabilities, sizeof(bits));
  return bits & all_known();
}

jvmtiError give(jvmtiCapabilities& capabilities, uint64_t bits) {
  capabilities = {};
  std::memcpy(&capabilities, &bits, sizeof(bits));
  return kOk;
}

uint64_t potential(const Environment& env) {
  if (phase == JVMTI_PHASE_ONLOAD) return all_known();
  const uint64_t too_late = kEarly | (options().debuggable ? 0 : kFromTheStart);
  return (all_known() & ~too_late) | env.capabilities;
}

jvmtiError get_potential(Environment& env, jvmtiCapabilities& capabilities) {
  return give(capabilities, potential(env));
}

jvmtiError get_current(Environment& env, jvmtiCapabilities& capabilities) {
  return give(capabilities, env.capabilities);
}

jvmtiError add(Environment& env, const jvmtiCapabilities& capabilities) {
  const uint64_t wanted = to_bits(capabilities);
  if ((wanted & ~potential(env)) != 0) return JVMTI_ERROR_NOT_AVAILABLE;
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
