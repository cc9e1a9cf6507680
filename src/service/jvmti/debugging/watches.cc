#include "service/jvmti/debugging/watches.h"

#include <algorithm>
#include <vector>

#include "model/class_storage.h"
#include "runtime/stepping.h"
#include "service/jvmti/debugging/tracer.h"

namespace bromo::jvmti {
namespace {

constinit std::vector<Watch> watches;
constinit size_t field_watch_count = 0;

size_t remove_if(FunctionRef<bool(const Watch&)> is_chosen) {
  return std::erase_if(watches, [&](const Watch& watch) {
    if (!is_chosen(watch)) return false;
    if (watch.body != nullptr) release_to_compiler(*watch.body);
    if (watch.field != nullptr) field_watch_count--;
    return true;
  });
}

}  // namespace

bool add_watch(const WorldStopped& pause, const Watch& watch) {
  if (has_watch(watch)) return false;
  watches.push_back(watch);
  if (watch.body != nullptr) watch_method(pause, *watch.body);
  if (watch.field != nullptr) field_watch_count++;
  update_all_tracing(pause);
  return true;
}

bool remove_watch(const WorldStopped& pause, const Watch& watch) {
  const size_t removed = remove_if([&](const Watch& each) { return each == watch; });
  update_all_tracing(pause);
  return removed > 0;
}

void clear_watches_of(const WorldStopped& pause, const Environment& env) {
  remove_if([&](const Watch& each) { return each.env == &env; });
}

void clear_breakpoints_in(const WorldStopped& pause, const Class& cls) {
  remove_if([&](const Watch& each) {
    return each.body != nullptr && &each.body->holder->original() == &cls;
  });
}

void forget_dead_watches() {
  remove_if([](const Watch& each) {
    return !(each.body != nullptr ? each.body->holder : each.field->holder)->storage->is_live();
  });
}

bool has_watch(const Watch& watch) { return std::ranges::find(watches, watch) != watches.end(); }

bool has_field_watches() { return field_watch_count > 0; }

bool is_field_name_watched(std::string_view name) {
  return std::ranges::any_of(watches, [&](const Watch& each) {
    return each.field != nullptr && each.field->name() == name;
  });
}

}  // namespace bromo::jvmti
