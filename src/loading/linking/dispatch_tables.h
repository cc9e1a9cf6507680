// Selection (JVMS 5.4.6) for the methods of interfaces. A call that resolves to one, even through a
// class, goes through the receiver's table for that interface.
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Builds the interface tables. For those and for the vtable, imposes the loading constraints of
// JVMS 5.4.2 and marks the methods that the class overrides. The supertypes must be linked.
Result<void> link_dispatch_tables(Thread& thread, Class& cls);

}  // namespace bromo
