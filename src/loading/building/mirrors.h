// The java.lang.Class object of each class.
#pragma once

#include "loading/modules.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Does nothing until `start_creating_mirrors`. Its allocation is its last safepoint.
Result<void> create_mirror(Thread& thread, Class& cls, Handle<> protection_domain);
// Once java.lang.Class is loaded: gives the classes loaded so far their mirrors.
Result<void> start_creating_mirrors(Thread& thread, Class& class_class);

void set_class_data(Class& cls, Handle<> data);
// Sets Class.module for the classes that were loaded before their module had an object.
void fill_in_module(Thread& thread, const Module& module);

}  // namespace bromo
