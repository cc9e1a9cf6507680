#include "service/jvmti/profiling/code_events.h"

#include <vector>

#include "runtime/compiled/code_registry.h"
#include "service/jvmti/core/events.h"
#include "service/jvmti/core/ids.h"

namespace bromo::jvmti {
namespace {

// A copy, since the code may be freed while the agent runs.
struct CodeDescription {
  jmethodID method;
  Address start;
  uint32_t size;
  std::vector<jvmtiAddrLocationMap> locations;
};

// The code that leads up to a site counts as that site's instruction in the outermost method.
CodeDescription describe(const CompiledMethod& code) {
  CodeDescription description{id_of(code.method()), code.entry(), code.size()};
  Address start = code.entry();
  for (const FrameTables::Site& site : code.sites()) {
    const Address end = code.entry() + site.offset;
    const Scope* scope = &code.scope(code.innermost_scope_at(end));
    while (scope->caller != Scope::kNoCaller) scope = &code.scope(scope->caller);
    description.locations.push_back(
        {pointer_at<void>(std::exchange(start, end)), location_of(*scope->method, scope->bci)});
  }
  return description;
}

void send(Thread& thread, Environment& env, const CodeDescription& code) {
  if (!is_enabled(env, nullptr, JVMTI_EVENT_COMPILED_METHOD_LOAD)) return;
  const AgentScope in_agent(thread);
  env.callbacks.CompiledMethodLoad(
      &env, code.method, static_cast<jint>(code.size), pointer_at<void>(code.start),
      static_cast<jint>(code.locations.size()), code.locations.data(), nullptr);
}

// Profilers know the first two from HotSpot.
const char* name_of(CodeKind kind) {
  if (kind == CodeKind::kInterpreter) return "Interpreter";
  if (kind == CodeKind::kEntry) return "call_stub";
  return kind == CodeKind::kNative ? "native wrapper" : "runtime stub";
}

}  // namespace

void post_compiled_code(Thread& thread, const CompiledMethod& code) {
  if (!is_wanted(thread, JVMTI_EVENT_COMPILED_METHOD_LOAD)) return;
  const CodeDescription description = describe(code);
  for_each_environment([&](Environment& env) { send(thread, env, description); });
}

void replay_compiled_code(Thread& thread, Environment& env) {
  std::vector<CodeDescription> all;
  for_each_code([&](const CompiledMethod& code) { all.push_back(describe(code)); });
  for (const CodeDescription& code : all) send(thread, env, code);
}

void replay_generated_code(Thread& thread, Environment& env) {
  if (!is_enabled(env, nullptr, JVMTI_EVENT_DYNAMIC_CODE_GENERATED)) return;
  const jvmtiEventDynamicCodeGenerated callback = env.callbacks.DynamicCodeGenerated;
  const AgentScope in_agent(thread);
  for (const CodeBlock& block : code_heap::blocks()) {
    if (block.kind == CodeKind::kCompiled) continue;
    callback(&env, name_of(block.kind), pointer_at<void>(block.start),
             static_cast<jint>(block.size));
  }
}

}  // namespace bromo::jvmti
