// The builtins of java.lang.String.

#include "objects/strings.h"

#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "objects/allocation.h"
#include "x64/routines/utf8.h"

namespace bromo {
namespace {

Handle<> intern(Thread& thread, Handle<> string) { return intern_string(thread, string); }

std::span<const uint16_t> chars_in(Handle<Array> bytes) {
  return {bytes->data<uint16_t>(), bytes->length() / sizeof(uint16_t)};
}

// It is no library routine, since it allocates. The method itself makes room for three bytes to a
// character, and then copies.
Result<Object*> encode_utf8(Thread& thread, Handle<Array> value, bool replaces) {
  routines::Utf8Size size = routines::measure_utf8(chars_in(value));
  if (size.has_lone_surrogate && !replaces) return run_own_body();
  auto length = static_cast<int32_t>(std::min<size_t>(size.bytes, INT32_MAX));
  Handle<Array> bytes = BROMO_TRY(allocate_primitive_array(thread, BasicType::kByte, length));
  routines::encode_utf8(chars_in(value), bytes->data<uint8_t>());
  return static_cast<Object*>(bytes.get());
}

constexpr Builtin kBuiltins[] = {
    builtin<intern>("intern", "()Ljava/lang/String;"),
    builtin<encode_utf8>("encodeUTF8_UTF16", "([BZ)[B"),
};

}  // namespace

Builtins string_builtins() { return kBuiltins; }

BROMO_EXPORT jstring JVM_InternString(JNIEnv* env, jstring string) {
  if (string == nullptr) return nullptr;
  VmEntry vm(env);
  return vm.local<jstring>(intern(vm.thread, to_handle(string)));
}

}  // namespace bromo
