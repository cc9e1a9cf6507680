// What JNI and Unsafe may do to objects, beyond what bytecode can.
#pragma once

#include <cstddef>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Initialises the class and allocates an instance, but runs no constructor. Throws
// InstantiationException for a type that cannot have one.
Result<Handle<>> instantiate(Thread& thread, Class& cls);

// Loads any reference field or array element, even Reference.referent.
Object* load_possibly_weak_field(Object* object, size_t offset);

}  // namespace bromo
