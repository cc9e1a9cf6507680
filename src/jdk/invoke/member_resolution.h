// Resolves a java.lang.invoke.MemberName as the matching bytecode would (JVMS 5.4.3.5).
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// From a class, a name, a type and a reference kind. `caller` may be null, which skips the access
// checks. A speculative attempt returns null where another would throw a LinkageError.
Result<Handle<>> resolve_member_name(Thread& thread, Handle<> member, Class* caller,
                                     bool is_speculative);

}  // namespace bromo
