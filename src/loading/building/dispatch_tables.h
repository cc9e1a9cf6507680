// The tables that turn method selection (JVMS 5.4.6) into an indexed load. A vtable holds only
// methods that classes declare; a call that resolves to an interface's method, even through a
// class, goes through the receiver's table for that interface.
#pragma once

#include <cstdint>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// At definition.
uint32_t max_vtable_length(const ClassShape& shape, const Class* super);
Result<void> check_no_final_is_overridden(Thread& thread, const Class& cls);
// Also sets each method's `dispatch` and `table_index`.
void build_vtable(Class& cls);

// At linking, after the supertypes: builds the interface tables, imposes the loading constraints of
// JVMS 5.4.2, and marks the methods that the class overrides.
Result<void> link_dispatch_tables(Thread& thread, Class& cls);

}  // namespace bromo
