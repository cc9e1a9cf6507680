// Stops one thread in a chosen method, and lets it go on an instruction at a time.
#pragma once

#include <string_view>

#include "service/json.h"
#include "threads/thread.h"

namespace bromo::inspector {

// `action` is one of:
//   "status"  only reports
//   "break"   stops the next thread to run the loaded methods with that name, as in "a.B.run"
//   "step"    runs one instruction, and goes into a call if the callee is interpreted
//   "over"    runs one instruction, and the whole of a call
//   "resume"  ends the stepping
// Without a call for some seconds it resumes by itself, so a closed page leaves no thread stopped.
Result<JsonObject> control_stepper(Thread& thread, std::string_view action,
                                   std::string_view method);

}  // namespace bromo::inspector
