// The builtins of each JDK class. Builtins of other classes are found through find_builtin's table.
#pragma once

#include <span>

#include "runtime/builtin.h"

namespace bromo {

using Builtins = std::span<const Builtin>;

Builtins object_builtins();                 // java/lang/Object
Builtins wait_builtins();                   // java/lang/Object
Builtins carrier_builtins();                // java/lang/Thread
Builtins virtual_thread_builtins();         // java/lang/VirtualThread
Builtins continuation_builtins();           // jdk/internal/vm/Continuation
Builtins stack_walker_builtins();           // java/lang/StackStreamFactory$AbstractStackWalker
Builtins trace_element_builtins();          // java/lang/StackTraceElement
Builtins thread_builtins();                 // java/lang/Thread
Builtins referent_builtins();               // java/lang/ref/Reference
Builtins class_builtins();                  // java/lang/Class
Builtins reflection_builtins();             // jdk/internal/reflect/Reflection
Builtins reflect_array_builtins();          // java/lang/reflect/Array
Builtins reflected_member_builtins();       // java/lang/reflect/Constructor, Field, Method
Builtins cold_accessor_builtins();          // jdk/internal/reflect/ColdAccessor
Builtins throwable_builtins();              // java/lang/Throwable
Builtins method_handle_natives_builtins();  // java/lang/invoke/MethodHandleNatives
Builtins system_builtins();                 // java/lang/System
Builtins string_builtins();                 // java/lang/String
Builtins float_builtins();                  // java/lang/Float
Builtins double_builtins();                 // java/lang/Double
Builtins strict_math_builtins();            // java/lang/StrictMath
Builtins big_integer_builtins();            // java/math/BigInteger
Builtins url_class_loader_builtins();       // java/net/URLClassLoader, and its first inner class
Builtins downcall_builtins();               // jdk/internal/foreign/abi/NativeEntryPoint
Builtins upcall_builtins();                 // jdk/internal/foreign/abi/UpcallLinker, UpcallStubs
Builtins unsafe_builtins();                 // jdk/internal/misc/Unsafe
Builtins unsafe_memory_builtins();          // jdk/internal/misc/Unsafe
Builtins scoped_memory_builtins();          // jdk/internal/misc/ScopedMemoryAccess
Builtins perf_builtins();                   // jdk/internal/perf/Perf
Builtins vector_support_builtins();         // jdk/internal/vm/vector/VectorSupport

// The body of `registerNatives` in a class whose natives are all builtins.
inline void nothing_to_register(Thread& thread) {}

BuiltinFunction find_builtin(const Method& method);

}  // namespace bromo
