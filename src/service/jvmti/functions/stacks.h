// What the functions on stacks and on variables share.
#pragma once

#include <jvmti.h>

#include "runtime/method_entry.h"
#include "threads/frame.h"

namespace bromo::jvmti {

// Moves `frames` outwards by `depth` activations, or says why it cannot.
jvmtiError skip_frames(JavaFrames& frames, jint depth);

// Whether the activation has no variables and no instruction. One that is still in the stub that
// enters its method counts as being at the first instruction.
inline bool is_opaque(const JavaFrames& frames) {
  const Method& method = frames.method();
  return frames.frame().kind() == CodeKind::kNative &&
         (method.shape->code.empty() || entry_services.find_builtin(method) != nullptr);
}

// Whether a value of `type`, which is `object` if it is a reference, suits a variable or result
// that code in `user` declares with `descriptor`. A class that is not loaded is taken on trust.
bool is_acceptable(BasicType type, Object* object, std::string_view descriptor, const Class& user);

}  // namespace bromo::jvmti
