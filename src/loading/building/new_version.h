// Builds a version of a class that is being redefined. See model/versions.h.
#pragma once

#include <cstdint>
#include <span>

#include "loading/building/shapes.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// With the format checks of any class file.
Result<Shape> parse_version(Thread& thread, const Class& cls, std::span<const uint8_t> bytes);

// `cls` must be linked, and `shape` must declare the same members. The version is verified and
// ready to run, and nothing refers to it yet.
Result<Class*> build_version(Thread& thread, Class& cls, Shape shape);

}  // namespace bromo
