#include "runtime/stepping.h"

#include <algorithm>
#include <vector>

#include "model/method_data.h"
#include "runtime/compiled/code_registry.h"
#include "threads/agent_events.h"

namespace bromo {

constinit DispatchTables dispatch_tables = {};

namespace {

struct Watcher {
  InstructionWatcher function;
  Watched watched;
};

constinit std::vector<Watcher> watchers;  // Changes only in a pause.

void update_dispatch_table() {
  if (watchers.empty()) {
    *dispatch_tables.current = *dispatch_tables.plain;
    return;
  }
  const bool wants_all =
      std::ranges::count(watchers, Watched::kAllInterpreted, &Watcher::watched) > 0;
  dispatch_tables.current->fill(wants_all ? dispatch_tables.watching_all
                                          : dispatch_tables.watching_chosen);
}

}  // namespace

void watch_instructions(const WorldStopped& pause, InstructionWatcher watcher, Watched watched) {
  if (std::ranges::count(watchers, watcher, &Watcher::function) > 0) return;
  watchers.push_back({watcher, watched});
  update_dispatch_table();
}

void unwatch_instructions(const WorldStopped& pause, InstructionWatcher watcher) {
  std::erase_if(watchers, [&](const Watcher& each) { return each.function == watcher; });
  update_dispatch_table();
}

// A watcher may reach a safepoint, where the list can change, so this holds no iterator.
const Resumption* runtime::run_watchers(Thread& thread) {
  for (size_t i = 0; i < watchers.size() && !thread.has_pending_exception(); i++) {
    if (const Resumption* elsewhere = watchers[i].function(thread, Frame::top(thread)))
      return elsewhere;
  }
  return nullptr;
}

uint64_t runtime::report_native_return(Thread& thread, uint64_t result) {
  return agent_events->native_returning(thread, result);
}

void keep_interpreted(const WorldStopped& pause, Method& method) {
  if (method.data().keep_count++ == 0) invalidate_barred_code(pause);
}

void release_to_compiler(Method& method) { method.data().keep_count--; }

bool is_kept_interpreted(const Method& method) {
  const MethodData* data = method.lazy_data.load(std::memory_order_acquire);
  return data != nullptr && data->keep_count > 0;
}

void deoptimize_all_frames(Thread& thread) {
  for (Frame frame = Frame::top(thread); frame.is_valid(); frame = frame.caller()) {
    if (frame.kind() == CodeKind::kCompiled) mark_for_deoptimization(frame);
  }
}

}  // namespace bromo
