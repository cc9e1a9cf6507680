// Linking and initialisation (JVMS 5.4, 5.5).
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Verifies and prepares the class and its supertypes.
Result<void> link_class(Thread& thread, Class& cls);

// Links too. Returns at once on the thread that is initialising the class.
Result<void> initialize_class(Thread& thread, Class& cls);

// For cached code. Each does its step only if no Java code has to run for it, so that the program
// cannot tell, and says whether the class has got that far.
bool try_link_class_quietly(Thread& thread, Class& cls);
bool try_initialize_quietly(Thread& thread, Class& cls);

// Lets compiled code hear of a class before it can have an instance. It is called once per class,
// supertypes first, with the dispatch tables built and no lock held, and may reach a safepoint.
// Threads that race to link the class wait for it to return.
extern void (*on_class_linked)(Thread& thread, Class& cls);

}  // namespace bromo
