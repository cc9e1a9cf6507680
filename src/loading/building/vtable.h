// Overriding (JVMS 5.4.5), and the table that makes selection among the methods of classes an
// indexed load. A vtable holds only methods that classes declare: linking/dispatch_tables.h has
// the tables for those of interfaces.
#pragma once

#include <cstdint>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

uint32_t max_vtable_length(const ClassShape& shape, const Class* super);
Result<void> check_no_final_is_overridden(Thread& thread, const Class& cls);
// Also sets each method's `dispatch` and `table_index`.
void build_vtable(Class& cls);

}  // namespace bromo
