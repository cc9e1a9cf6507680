// The table of resolved entries, which linking allocates unless resolution needs it sooner.
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Class::resolved. Never reaches a safepoint.
Result<ResolvedEntry*> resolved_entries(Thread& thread, Class& cls);

}  // namespace bromo
