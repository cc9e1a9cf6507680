// The two grades of compiled code.
#pragma once

#include <cstdint>

namespace bromo {

enum class Tier : uint8_t { kQuick, kOptimized };

}  // namespace bromo
