// What an attached tool may ask for.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "threads/thread.h"

namespace bromo {

struct AttachReply {
  int status = 0;  // Zero for success.
  std::string text;
};

using AttachArguments = std::array<std::string_view, 3>;

AttachReply run_attach_operation(Thread& thread, std::string_view operation,
                                 const AttachArguments& arguments);

}  // namespace bromo
