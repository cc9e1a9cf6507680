// Calls from Java to C. The library keeps a stub's address in a NativeEntryPoint, where
// `linkToNative` finds it, and frees the stub once that object is unreachable.
#include "code/code_heap.h"
#include "jdk/foreign/call_description.h"
#include "jdk/natives/builtins.h"
#include "x64/stubs/foreign_stubs.h"

namespace bromo {
namespace {

// The places say all that is needed of the ABI, the return buffer and the captured state.
int64_t make_stub(Thread& thread, Handle<> type, Handle<> abi, Handle<Array> argument_places,
                  Handle<Array> result_places, bool needs_return_buffer, int32_t captured_state,
                  bool needs_transition) {
  ForeignCall call = read_foreign_call(type.get(), argument_places.get(), result_places.get());
  return static_cast<int64_t>(generate_downcall_stub(call, !needs_transition));
}

bool free_stub(Thread& thread, int64_t stub) {
  code_heap::free(stub);
  return true;
}

constexpr Builtin kBuiltins[] = {
    builtin<nothing_to_register>("registerNatives", "()V"),
    builtin<make_stub>("makeDowncallStub",
                       "(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;"
                       "[Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;"
                       "ZIZ)J"),
    builtin<free_stub>("freeDowncallStub0", "(J)Z"),
};

}  // namespace

Builtins downcall_builtins() { return kBuiltins; }

}  // namespace bromo
