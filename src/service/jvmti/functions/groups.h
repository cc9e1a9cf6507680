// The JVMTI functions. Each file of this folder fills in its part of the table.
#pragma once

#include <jvmti.h>

namespace bromo::jvmti {

using Table = jvmtiInterface_1_;

void add_breakpoint_functions(Table& table);
void add_capability_functions(Table& table);
void add_class_functions(Table& table);
void add_error_functions(Table& table);
void add_event_functions(Table& table);
void add_first_heap_functions(Table& table);
void add_general_functions(Table& table);
void add_heap_functions(Table& table);
void add_member_functions(Table& table);
void add_module_functions(Table& table);
void add_monitor_functions(Table& table);
void add_raw_monitor_functions(Table& table);
void add_search_path_functions(Table& table);
void add_stack_functions(Table& table);
void add_thread_functions(Table& table);
void add_thread_group_functions(Table& table);
void add_variable_functions(Table& table);

}  // namespace bromo::jvmti
