// Keeps track of the compiled code that relies on facts which can turn false, and invalidates it
// when they do. Whoever changes the world does so first, and then calls in here.
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// For a class that linking has just entered in Class::first_subclass and Method::is_overridden,
// before it can have an instance. May stop the world.
void invalidate_class_dependents(Thread& thread, Class& linked);

// For a java.lang.invoke.CallSite whose target was just set. May stop the world.
void invalidate_call_site_dependents(Thread& thread, Handle<> call_site);

}  // namespace bromo
