// The interpreter's own slow paths, reached through Stubs::call_runtime. Each finds the instruction
// and its operands in the innermost frame.
#pragma once

#include <cstdint>

#include "model/method.h"
#include "threads/thread.h"

namespace bromo::runtime {

// Resolves the instruction's operand and initialises the class that it needs, after which the
// instruction starts again. For `invokespecial`, returns the method to call.
Method* link_instruction(Thread& thread);
// `ldc` and its wide forms. Returns the bits to push.
uint64_t load_constant(Thread& thread);
// `newarray`, `anewarray` and `multianewarray`.
Object* new_array_for_instruction(Thread& thread);

// `monitorexit`, for any but the innermost monitor.
void exit_monitor(Thread& thread, Object* object);
// For a method that returns holding other monitors than it should.
void throw_unbalanced_monitors(Thread& thread);

// At the target of a backward branch, with the budget used up. Returns code to go to, or 0.
Address on_hot_loop(Thread& thread);

}  // namespace bromo::runtime
