// The natives that give out strings: String.intern and NullPointerException's message.

#include "objects/strings.h"

#include "base/options.h"
#include "classfile/null_pointer_message.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "objects/backtrace.h"

namespace bromo {
namespace {

Handle<> intern(Thread& thread, Handle<> string) { return intern_string(thread, string); }

constexpr Builtin kBuiltins[] = {builtin<intern>("intern", "()Ljava/lang/String;")};

std::optional<std::string> describe_null_access(Object* exception) {
  if (!options().show_code_details_in_exception_messages) return std::nullopt;
  const std::vector<TraceEntry> trace = read_backtrace(exception);
  if (trace.empty() || !backtrace_starts_at_thrower(exception)) return std::nullopt;
  const Method& method = *trace.front().method;
  if (method.flags.is_native()) return std::nullopt;
  return null_pointer_message(*method.holder->shape, *method.shape, trace.front().bci);
}

}  // namespace

Builtins string_builtins() { return kBuiltins; }

BROMO_EXPORT jstring JVM_InternString(JNIEnv* env, jstring string) {
  if (string == nullptr) return nullptr;
  VmEntry vm(env);
  return vm.local<jstring>(intern(vm.thread, to_handle(string)));
}

BROMO_EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv* env, jthrowable exception) {
  VmEntry vm(env);
  const std::optional<std::string> message = describe_null_access(to_handle(exception).get());
  return message ? vm.local<jstring>(new_string(vm.thread, *message)) : nullptr;
}

}  // namespace bromo
