// The breakpoints and field watches that are set. They change only within a pause, so a running
// thread reads them without a lock.
#pragma once

#include <string_view>

#include "model/class.h"
#include "service/jvmti/core/environment.h"
#include "threads/safepoint.h"

namespace bromo::jvmti {

struct Watch {
  bool operator==(const Watch&) const = default;

  const Environment* env;
  jvmtiEvent event;
  Method* body = nullptr;  // Of a breakpoint, with its location.
  jlocation location = 0;
  Field* field = nullptr;
};

// False if it was set, or was not set, already.
bool add_watch(const WorldStopped& pause, const Watch& watch);
bool remove_watch(const WorldStopped& pause, const Watch& watch);

void clear_watches_of(const WorldStopped& pause, const Environment& env);
void clear_breakpoints_in(const WorldStopped& pause, const Class& cls);
void forget_dead_watches();

bool has_watch(const Watch& watch);
bool has_field_watches();
bool is_field_name_watched(std::string_view name);

}  // namespace bromo::jvmti
