// Closing a shared memory scope. Accesses check the scope without synchronising, inside methods
// marked @Scoped. So the closer marks the scope, stops the world, and makes sure that no thread is
// between such a check and its access. Compiled code may have moved the check out of a loop, so
// the frame that each thread is running is deoptimised too.

#include <sched.h>

#include <algorithm>

#include "jdk/natives/builtins.h"
#include "jdk/stack/frame_values.h"
#include "runtime/compiled/deoptimization.h"
#include "threads/frame.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

// A @Scoped method calls only a few small ones, so it is near the top of the stack.
constexpr int kMaxAccessDepth = 10;

// Compiled code may have the scope as a constant, which is in no slot of its frame.
bool has_in_local(const Thread& thread, const JavaFrames& activation, const Object* scope) {
  return std::ranges::count(read_frame_values(thread, activation).locals, scope,
                            &FrameValue::object) > 0;
}

bool is_accessing(const Thread& thread, const Object* scope) {
  JavaFrames frames(thread);
  for (int depth = 0; depth < kMaxAccessDepth && !frames.done(); depth++, frames.next()) {
    if (frames.method().has(VmAnnotation::kScoped) && has_in_local(thread, frames, scope)) {
      return true;
    }
  }
  return false;
}

bool try_to_close(Thread& thread, Handle<> scope) {
  const WorldStopped pause(thread);
  for (const Thread* other : pause.threads()) {
    const Frame top = Frame::top(*other);
    if (other != &thread && top.is_valid() && top.kind() == CodeKind::kCompiled)
      mark_for_deoptimization(top);
  }
  return std::ranges::none_of(pause.threads(),
                              [&](Thread* other) { return is_accessing(*other, scope.get()); });
}

bool close_scope(Thread& thread, Handle<> access, Handle<> scope, Handle<> error) {
  return try_to_close(thread, scope);
}

// The session is marked already, so no access starts, and those under way soon end.
bool close_session(Thread& thread, Handle<> access, Handle<> session) {
  while (!try_to_close(thread, session)) {
    SafeScope safe(thread);
    sched_yield();
  }
  return true;
}

// The error is for a VM that interrupts accesses instead of waiting for them.
void close_session_with_error(Thread& thread, Handle<> access, Handle<> session, Handle<> error) {
  close_session(thread, access, session);
}

constexpr Builtin kBuiltins[] = {
    builtin<nothing_to_register>("registerNatives", "()V"),
    builtin<close_scope>("closeScope0",
                         "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;"
                         "Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z"),
    builtin<close_session>("closeScope0", "(Ljdk/internal/foreign/MemorySessionImpl;)Z"),
    builtin<close_session_with_error>("closeScope0",
                                      "(Ljdk/internal/foreign/MemorySessionImpl;"
                                      "Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V"),
};

}  // namespace

Builtins scoped_memory_builtins() { return kBuiltins; }

}  // namespace bromo
