// What an attached tool may ask for.
#pragma once

#include <string>
#include <string_view>

#include "service/tools/attach_request.h"
#include "threads/thread.h"

namespace bromo {

struct AttachReply {
  int status = 0;  // Zero for success.
  std::string text;
};

AttachReply run_attach_operation(Thread& thread, std::string_view operation,
                                 const AttachArguments& arguments);

}  // namespace bromo
