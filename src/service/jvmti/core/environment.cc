#include "service/jvmti/core/environment.h"

#include <algorithm>

#include "base/jdk_release.h"
#include "service/jvmti/functions/groups.h"

namespace bromo::jvmti {
namespace {

constinit std::atomic<Environment*> environments = nullptr;

jvmtiError not_available(jvmtiEnv* env) { return JVMTI_ERROR_NOT_AVAILABLE; }

Table make_table() {
  Table table{};
  using AnyFunction = decltype(&not_available);
  std::fill_n(reinterpret_cast<AnyFunction*>(&table), sizeof(Table) / sizeof(AnyFunction),
              not_available);
  for (auto* add :
       {add_general_functions, add_error_functions, add_capability_functions, add_event_functions,
        add_thread_functions, add_thread_group_functions, add_monitor_functions,
        add_raw_monitor_functions, add_stack_functions, add_variable_functions,
        add_breakpoint_functions, add_class_functions, add_member_functions, add_module_functions,
        add_search_path_functions, add_heap_functions, add_first_heap_functions}) {
    add(table);
  }
  return table;
}

}  // namespace

// The callbacks are in the order of the events' numbers.
bool Environment::has_callback(jvmtiEvent event) const {
  return reinterpret_cast<void* const*>(&callbacks)[event - JVMTI_MIN_EVENT_TYPE_VAL] != nullptr;
}

Environment& add_environment() {
  static const Table kTable = make_table();
  auto* env = new Environment;
  env->functions = &kTable;
  const std::scoped_lock lock(state_mutex);
  std::atomic<Environment*>* link = &environments;
  while (*link != nullptr) link = &link->load()->next;
  *link = env;
  return *env;
}

Environment* first_environment() { return environments; }

jint version() {
  return JVMTI_VERSION_INTERFACE_JVMTI | jdk_release().feature << JVMTI_VERSION_SHIFT_MAJOR;
}

jvmtiPhase phase_of(const Environment& env) {
  const jvmtiPhase now = phase;
  const bool is_early =
      now == JVMTI_PHASE_PRIMORDIAL && has_started_early && env.has(kCanGenerateEarlyVmstart);
  return is_early ? JVMTI_PHASE_START : now;
}

}  // namespace bromo::jvmti
