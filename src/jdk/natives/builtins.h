// The builtins of each JDK class. Builtins of other classes are found through find_builtin's table.
#pragma once

#include <span>

#include "runtime/builtin.h"

namespace bromo {

using Builtins = std::span<const Builtin>;

Builtins object_builtins();                 // java/lang/Object
Builtins thread_builtins();                 // java/lang/Thread
Builtins class_builtins();                  // java/lang/Class
Builtins reflection_builtins();             // jdk/internal/reflect/Reflection
Builtins reflect_array_builtins();          // java/lang/reflect/Array
Builtins throwable_builtins();              // java/lang/Throwable
Builtins method_handle_builtins();          // java/lang/invoke/MethodHandle
Builtins method_handle_natives_builtins();  // java/lang/invoke/MethodHandleNatives

BuiltinFunction find_builtin(const Method& method);

}  // namespace bromo
