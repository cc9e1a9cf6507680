#include "service/flags_in_force.h"

#include <mutex>

#include "base/text.h"
#include "gc/memory_pools.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

constinit std::mutex changes_mutex;

Options& changed_options() {
  static Options changed = options();
  return changed;
}

}  // namespace

bool is_changeable(const Flag& flag) { return flag.name.starts_with("HeapDump"); }

Result<void> change_flag(Thread& thread, std::string_view name, std::string_view value) {
  const Flag* flag = find_flag(name);
  if (flag == nullptr || !is_changeable(*flag)) {
    return raise(thread, Throwable::kIllegalArgument, "flag '{}' cannot be changed", name);
  }
  if (flag_type(*flag) == FlagType::kBoolean) {
    if (!lists_word("true false 1 0", value)) {
      return raise(thread, Throwable::kIllegalArgument, "{} must be true or false", name);
    }
    value = lists_word("true 1", value) ? "true" : "false";
  }
  std::unique_lock lock(changes_mutex);
  const std::string error = set_flag(*flag, value, changed_options());
  lock.unlock();
  if (!error.empty()) return raise_message(thread, Throwable::kIllegalArgument, error);
  return {};
}

Options options_in_force() {
  const std::lock_guard lock(changes_mutex);
  Options chosen = changed_options();
  chosen.collector = heap::collector();
  if (chosen.max_heap_size == 0) chosen.max_heap_size = heap::usage().max;
  if (chosen.initial_heap_size == 0) chosen.initial_heap_size = heap::usage().initial;
  return chosen;
}

std::string changed_flags() {
  const Options defaults;
  const Options chosen = options_in_force();
  std::vector<std::string> changed;
  for (const Flag& flag : all_flags()) {
    if (flag_value(flag, chosen) == flag_value(flag, defaults)) continue;
    changed.push_back(flag_as_option(flag, chosen));
  }
  return join(changed, ' ');
}

}  // namespace bromo
