// Finds the C function behind a native method, by its mangled name (JNI specification, chapter 2).
#pragma once

#include <string>

#include "model/method.h"
#include "threads/thread.h"

namespace bromo {

// Opens the JDK's libjava, before any Java code runs. Returns an error for the user, or nothing.
std::string open_java_library();
// Null if libjava has no such symbol.
void* find_in_java_library(const char* symbol);

// Throws UnsatisfiedLinkError if no library of the method's loader has the function.
Result<void*> find_jni_function(Thread& thread, Method& method);

// The native method that an agent has renamed and put behind `wrapper`, or null.
Method* find_wrapped_native(const Method& wrapper);

}  // namespace bromo
