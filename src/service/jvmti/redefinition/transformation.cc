#include "service/jvmti/redefinition/transformation.h"

#include <cstdlib>
#include <unordered_map>

#include "loading/loader.h"
#include "loading/modules.h"
#include "model/class_storage.h"
#include "model/versions.h"
#include "objects/jdk_members.h"
#include "service/jvmti/core/events.h"

namespace bromo::jvmti {
namespace {

constinit JavaMethod transformed_by_agent{"jdk/internal/module/Modules", "transformedByAgent",
                                          "(Ljava/lang/Module;)V"};

// Only of the classes that a retransforming agent has changed. Guarded by `state_mutex`.
std::unordered_map<const Class*, std::vector<uint8_t>> bases;

// Empty if the agent left the bytes alone.
std::vector<uint8_t> offer(Thread& thread, Environment& env, const ClassFile& file,
                           std::span<const uint8_t> bytes) {
  const HandleScope scope(thread);
  const std::string name(file.name);
  jclass redefined = file.redefined == nullptr ? nullptr : event_argument(thread, file.redefined);
  jobject loader = event_argument(thread, loader_object(file.loader));
  jobject domain = event_argument(thread, file.protection_domain);
  jint size = 0;
  unsigned char* changed = nullptr;
  JNIEnv* jni = phase_of(env) == JVMTI_PHASE_PRIMORDIAL ? nullptr : env_of(thread);
  const AgentScope in_agent(thread);
  env.callbacks.ClassFileLoadHook(&env, jni, redefined, loader,
                                  name.empty() ? nullptr : name.c_str(), domain,
                                  static_cast<jint>(bytes.size()), bytes.data(), &size, &changed);
  if (changed == nullptr) return {};
  // Even an empty file is a change, and a malformed one.
  std::vector<uint8_t> copy =
      size > 0 ? std::vector(changed, changed + size) : std::vector<uint8_t>(1);
  std::free(changed);
  return copy;
}

// The code that an agent adds may call classes of its own, which are in unnamed modules.
void let_module_read_agents(Thread& thread, const Class& cls) {
  Module& module = module_of(cls);
  if (!module.is_named() || module.object == nullptr) return;
  if (module.is_transformed.exchange(true)) return;
  const HandleScope scope(thread);
  const Handle<> earlier = thread.take_exception();
  (void)transformed_by_agent.call(thread, Handle<>(module.object));
  thread.pending_exception = earlier.get();
}

}  // namespace

// The agents that cannot retransform come first, and their changes are kept for good.
TransformedFile transform_class_file(Thread& thread, const ClassFile& file) {
  TransformedFile result;
  for (const bool can_retransform : {false, true}) {
    if (file.is_retransformation && !can_retransform) continue;
    for_each_listener(&thread, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, [&](Environment& env) {
      if (env.has(kCanRetransformClasses) != can_retransform) return;
      const std::span<const uint8_t> bytes = result.bytes.empty() ? file.bytes : result.bytes;
      std::vector<uint8_t> changed = offer(thread, env, file, bytes);
      if (changed.empty()) return;
      if (can_retransform && result.base.empty()) result.base.assign(bytes.begin(), bytes.end());
      result.bytes = std::move(changed);
    });
  }
  return result;
}

void allow_for_transformation(Thread& thread, const Class& cls, const TransformedFile& file) {
  if (!file.bytes.empty() && phase != JVMTI_PHASE_PRIMORDIAL) let_module_read_agents(thread, cls);
}

void keep_retransformation_base(const Class& cls, const TransformedFile& file) {
  const std::scoped_lock lock(state_mutex);
  if (file.base.empty()) {
    bases.erase(&cls);
  } else {
    bases[&cls] = file.base;
  }
}

std::vector<uint8_t> retransformation_base(const Class& cls) {
  const std::scoped_lock lock(state_mutex);
  if (const auto found = bases.find(&cls); found != bases.end()) return found->second;
  const std::span<const uint8_t> bytes = latest_version(cls).shape->bytes.span();
  return {bytes.begin(), bytes.end()};
}

void forget_dead_transformations() {
  const std::scoped_lock lock(state_mutex);
  std::erase_if(bases, [](const auto& entry) { return !entry.first->storage->is_live(); });
}

}  // namespace bromo::jvmti
