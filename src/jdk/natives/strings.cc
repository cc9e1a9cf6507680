// The natives that give out strings: String.intern and NullPointerException's message.

#include "objects/strings.h"

#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"

namespace bromo {
namespace {

Handle<> intern(Thread& thread, Handle<> string) { return intern_string(thread, string); }

constexpr Builtin kBuiltins[] = {builtin<intern>("intern", "()Ljava/lang/String;")};

}  // namespace

Builtins string_builtins() { return kBuiltins; }

BROMO_EXPORT jstring JVM_InternString(JNIEnv* env, jstring string) {
  if (string == nullptr) return nullptr;
  VmEntry vm(env);
  return vm.local<jstring>(intern(vm.thread, to_handle(string)));
}

}  // namespace bromo
