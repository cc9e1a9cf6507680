// Shapes and verification results from earlier runs.
#pragma once

#include "loading/class_cache.h"

namespace bromo::cache {

// What `class_cache` is when the store is enabled.
ClassCache stored_classes();

}  // namespace bromo::cache
