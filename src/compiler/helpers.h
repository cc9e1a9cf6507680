// The C++ functions that compiled code calls by name.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/bits.h"

namespace bromo {

// Those of kCallRuntime take the thread and then up to five integers or references, and may reach a
// safepoint or throw. Those of kCallLeaf take up to six integers, references, floats or doubles.
enum class Helper : uint8_t;

Address address_of(Helper helper);
std::string_view name_of(Helper helper);

}  // namespace bromo
