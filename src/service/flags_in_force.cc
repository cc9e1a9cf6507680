#include "service/flags_in_force.h"

#include "base/text.h"
#include "gc/memory_pools.h"

namespace bromo {

Options options_in_force() {
  Options chosen = options();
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
