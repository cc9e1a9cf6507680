// Tells profilers what lies where in the code heap.
#pragma once

#include "code/compiled_method.h"
#include "service/jvmti/core/environment.h"

namespace bromo::jvmti {

void post_compiled_code(Thread& thread, const CompiledMethod& code);

// For GenerateEvents: the methods that have code, and the interpreter and the stubs.
void replay_compiled_code(Thread& thread, Environment& env);
void replay_generated_code(Thread& thread, Environment& env);

}  // namespace bromo::jvmti
