// Methods and fields, to and from their objects in java.lang.reflect.
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// A java.lang.reflect.Method, or a Constructor for `<init>`. Loads the types that it mentions.
Result<Handle<>> reflect_method(Thread& thread, Method& method);
Result<Handle<>> reflect_field(Thread& thread, Field& field);

// The reverse. Neither reaches a safepoint or initialises a class.
Method& reflected_method(Object* method_or_constructor);
Field& reflected_field(Object* field);
// The object's own Class[], which must not be changed.
Array* reflected_parameter_types(Object* method_or_constructor);
Class& reflected_field_type(Object* field);

bool is_record(const Class& cls);

// Whether reflection and method handles refuse to write the field, so that it stays constant.
bool is_trusted_final(const Field& field);

}  // namespace bromo
