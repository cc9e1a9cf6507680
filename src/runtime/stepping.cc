#include "runtime/stepping.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "runtime/compiled/code_registry.h"

namespace bromo {

constinit DispatchTables dispatch_tables = {};

namespace {

constinit std::vector<InstructionWatcher> watchers;  // Changes only in a pause.

constinit std::mutex kept_mutex;
constinit std::vector<const Method*> kept_methods;
constinit std::atomic<bool> is_any_kept = false;

}  // namespace

void watch_instructions(const WorldStopped& pause, InstructionWatcher watcher) {
  if (std::ranges::count(watchers, watcher) == 0) watchers.push_back(watcher);
  dispatch_tables.current->fill(dispatch_tables.watching);
}

void unwatch_instructions(const WorldStopped& pause, InstructionWatcher watcher) {
  std::erase(watchers, watcher);
  if (watchers.empty()) *dispatch_tables.current = *dispatch_tables.plain;
}

// A watcher may reach a safepoint, where the list can change, so this holds no iterator.
void runtime::run_watchers(Thread& thread) {
  for (size_t i = 0; i < watchers.size() && !thread.has_pending_exception(); i++) {
    watchers[i](thread, Frame::top(thread));
  }
}

// Code does not remember all that it inlined, so all of it goes.
void keep_interpreted(const WorldStopped& pause, const Method& method) {
  if (!is_kept_interpreted(method)) invalidate_all_code(pause);
  const std::lock_guard lock(kept_mutex);
  kept_methods.push_back(&method);
  is_any_kept = true;
}

void release_to_compiler(const Method& method) {
  const std::lock_guard lock(kept_mutex);
  const auto found = std::ranges::find(kept_methods, &method);
  if (found != kept_methods.end()) kept_methods.erase(found);
  is_any_kept = !kept_methods.empty();
}

bool is_kept_interpreted(const Method& method) {
  if (!is_any_kept) return false;
  const std::lock_guard lock(kept_mutex);
  return std::ranges::count(kept_methods, &method) > 0;
}

}  // namespace bromo
