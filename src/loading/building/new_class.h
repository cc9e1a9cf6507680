// The first and simplest steps of building a Class.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// A blank class of the storage's loader, with room for its vtable.
Result<Class*> new_class(Thread& thread, ClassStorage& storage, uint32_t vtable_capacity);

// `name` must last as long as the class.
void set_name(Class& cls, std::string_view name);
Result<void> copy_name(Thread& thread, Class& cls, std::string_view name);

// Needs the shape and the supertypes.
void set_fingerprint(Class& cls);

// Makes the methods of the class's shape, and the index that finds them.
Result<void> create_methods(Thread& thread, Class& cls);

// Works out what the allocator and the collector must know. Needs the superclass and the methods.
void classify_instances(Class& cls);

}  // namespace bromo
