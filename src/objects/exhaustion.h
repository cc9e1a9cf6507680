// Recognises the OutOfMemoryErrors that the VM itself raised.
#pragma once

#include <optional>

#include "objects/exceptions.h"

namespace bromo {

std::optional<Exhausted> exhaustion_behind(Object* throwable);

// Runs after a thread's handler has had an exception that ended the thread. `vm` sets it.
inline constinit void (*after_uncaught_exception)(Thread& thread, Handle<> exception) = nullptr;

}  // namespace bromo
