// What the page of `bromo inspect` shows, as JSON.
#pragma once

#include <cstdint>
#include <string>

#include "model/method.h"
#include "service/json.h"
#include "threads/thread.h"

namespace bromo::inspector {

// The pools and regions, and the pauses after the one with that number.
JsonObject heap_view(uint64_t last_seen_pause);

// The loaders, and the classes whose names contain `filter`. From the first call on, it also
// remembers the classes that are unloaded.
JsonObject classes_view(Thread& thread, std::string_view filter);

// Some of the methods whose labels contain `typed`, the program's own first.
JsonObject methods_view(Thread& thread, std::string_view typed);

JsonObject threads_view(Thread& thread);

// Samples are taken while this is called every few seconds.
JsonObject hot_methods_view();

// "a.B.run"
std::string method_label(const Method& method);

}  // namespace bromo::inspector
