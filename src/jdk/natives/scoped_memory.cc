// Closing a shared memory scope. Accesses check the scope without synchronising, inside methods
// marked @Scoped. So the closer marks the scope, stops the world, and makes sure that no thread is
// between such a check and its access. Compiled code may have moved the check out of a loop, so
// the frame that each thread is running is deoptimised too.

#include <algorithm>

#include "jdk/natives/builtins.h"
#include "runtime/compiled/deoptimization.h"
#include "threads/frame.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

// A @Scoped method calls only a few small ones, so it is near the top of the stack.
constexpr int kMaxAccessDepth = 10;

bool refers_to(const Frame& frame, const Object* scope) {
  bool found = false;
  frame.for_each_reference([&](Object** slot) { found |= *slot == scope; });
  return found;
}

bool is_accessing(const Thread& thread, const Object* scope) {
  JavaFrames frames(thread);
  for (int depth = 0; depth < kMaxAccessDepth && !frames.done(); depth++, frames.next()) {
    if (frames.method().has(VmAnnotation::kScoped)) return refers_to(frames.frame(), scope);
  }
  return false;
}

bool close_scope(Thread& thread, Handle<> access, Handle<> scope, Handle<> error) {
  const WorldStopped pause(thread);
  for (const Thread* other : pause.threads()) {
    const Frame top = Frame::top(*other);
    if (other != &thread && top.is_valid() && top.kind() == CodeKind::kCompiled)
      mark_for_deoptimization(top);
  }
  return std::ranges::none_of(pause.threads(),
                              [&](Thread* other) { return is_accessing(*other, scope.get()); });
}

constexpr Builtin kBuiltins[] = {
    builtin<nothing_to_register>("registerNatives", "()V"),
    builtin<close_scope>("closeScope0",
                         "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;"
                         "Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z"),
};

}  // namespace

Builtins scoped_memory_builtins() { return kBuiltins; }

}  // namespace bromo
