#include "threads/java_call.h"

#include "code/stubs.h"

namespace bromo {

std::span<const uint64_t> JavaArguments::release() {
  for (size_t i = 0; i < count_; i++) {
    if (is_handle_[i]) slots_[i] = address_of(Handle<>(pointer_at<Object*>(slots_[i])).get());
  }
  return {slots_.data(), count_};
}

Result<uint64_t> call_java(Thread& thread, Method& method, JavaArguments& arguments) {
  return call_java(thread, method, arguments.release());
}

Result<uint64_t> call_java(Thread& thread, Method& method, std::span<const uint64_t> slots) {
  BROMO_ASSERT(thread.no_safepoint_depth == 0 && thread.state == ThreadState::kRunning);
  BROMO_ASSERT(!thread.has_pending_exception());
  // Native methods check no limit themselves, and may call each other through here.
  if (address_of(__builtin_frame_address(0)) <= thread.stack_limit) {
    return thread_hooks.raise_stack_overflow(thread);
  }
  BROMO_ASSERT(slots.size() == method.argument_slots);
  using Stub = uint64_t (*)(Thread*, Method*, const uint64_t*, size_t);
  uint64_t result =
      reinterpret_cast<Stub>(stubs.call_java)(&thread, &method, slots.data(), slots.size());
  if (thread.has_pending_exception()) return Thrown{};
  return result;
}

}  // namespace bromo
