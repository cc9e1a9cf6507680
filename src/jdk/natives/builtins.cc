#include "jdk/natives/builtins.h"

#include "model/class.h"

namespace bromo {
namespace {

constexpr bool kOverriding = true;

struct BuiltinClass {
  std::string_view name;
  Builtins (*builtins)();
  // They stand in for bytecode. Others do only where it is an @IntrinsicCandidate.
  bool is_overriding = false;
};

// A class may have several rows.
constexpr BuiltinClass kBuiltinClasses[] = {
    {"java/lang/Class", class_builtins},
    {"java/lang/Double", double_builtins},
    {"java/lang/Float", float_builtins},
    {"java/lang/Object", object_builtins},
    {"java/lang/Object", wait_builtins},
    {"java/lang/StackStreamFactory$AbstractStackWalker", stack_walker_builtins},
    {"java/lang/StackTraceElement", trace_element_builtins},
    {"java/lang/StrictMath", strict_math_builtins},
    {"java/lang/String", string_builtins, kOverriding},
    {"java/lang/System", system_builtins},
    {"java/lang/Thread", thread_builtins},
    {"java/lang/Thread", carrier_builtins},
    {"java/lang/Throwable", throwable_builtins},
    {"java/lang/VirtualThread", virtual_thread_builtins},
    {"java/lang/invoke/MethodHandleNatives", method_handle_natives_builtins},
    {"java/lang/ref/Reference", referent_builtins},
    {"java/lang/reflect/Array", reflect_array_builtins},
    {"java/lang/reflect/Constructor", reflected_member_builtins, kOverriding},
    {"java/lang/reflect/Field", reflected_member_builtins, kOverriding},
    {"java/lang/reflect/Method", reflected_member_builtins, kOverriding},
    {"java/math/BigInteger", big_integer_builtins},
    {"java/net/URLClassLoader", url_class_loader_builtins, kOverriding},
    {"java/net/URLClassLoader$1", url_class_loader_builtins, kOverriding},
    {"jdk/internal/foreign/abi/NativeEntryPoint", downcall_builtins},
    {"jdk/internal/foreign/abi/UpcallLinker", upcall_builtins},
    {"jdk/internal/foreign/abi/UpcallStubs", upcall_builtins},
    {"jdk/internal/misc/ScopedMemoryAccess", scoped_memory_builtins},
    {"jdk/internal/misc/Unsafe", unsafe_builtins},
    {"jdk/internal/misc/Unsafe", unsafe_memory_builtins},
    {"jdk/internal/perf/Perf", perf_builtins},
    {"jdk/internal/reflect/ColdAccessor", cold_accessor_builtins},
    {"jdk/internal/reflect/Reflection", reflection_builtins},
    {"jdk/internal/vm/Continuation", continuation_builtins},
    {"jdk/internal/vm/vector/VectorSupport", vector_support_builtins},
};

}  // namespace

BuiltinFunction find_builtin(const Method& method) {
  if (!method.holder->is_trusted) return nullptr;
  const std::string_view name = method.name();
  bool is_for_vm = method.flags.is_native() || method.has(VmAnnotation::kIntrinsicCandidate);
  for (const BuiltinClass& cls : kBuiltinClasses) {
    if (!(is_for_vm || cls.is_overriding) || cls.name != method.holder->name) continue;
    for (const Builtin& builtin : cls.builtins()) {
      if (builtin.name == name && builtin.descriptor == method.descriptor())
        return builtin.function;
    }
  }
  return nullptr;
}

}  // namespace bromo
