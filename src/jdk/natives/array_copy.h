// The general case of copying between arrays.
#pragma once

#include <cstdint>

#include "threads/thread.h"

namespace bromo {

// System.arraycopy, with all its checks.
Result<void> copy_array(Thread& thread, Handle<> from, int32_t from_index, Handle<> to,
                        int32_t to_index, int32_t count);

}  // namespace bromo
