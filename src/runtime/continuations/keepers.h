// Each frozen frame refers to a keeper, an object that keeps the frame's code and classes alive.
//
// For an interpreted frame that is its class's mirror. Compiled code has an array of the mirrors of
// its anchors, which it refers to weakly: the code is not freed until that reference is cleared.
// So a continuation that is abandoned holds nothing back, and none has to be looked for.
#pragma once

#include "code/compiled_method.h"
#include "threads/thread.h"

namespace bromo {

// Null if the class is never unloaded.
Object* keeper_of(const Method& interpreted);

// Null if the code has none yet, or no longer.
Object* keeper_of(const CompiledMethod& code);
// Gives it one, which lasts as long as the caller's handles. The code must be on the caller's
// stack.
Result<void> make_keeper(Thread& thread, CompiledMethod& code);

}  // namespace bromo
