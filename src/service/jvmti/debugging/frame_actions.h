// Carries out PopFrame and ForceEarlyReturn, on the thread itself and between two instructions.
//
// Popping takes two steps, since the caller may still be a compiled frame. First the callee returns
// as usual, with a made-up result. When the caller is about to run its next instruction, by then
// interpreted, that result is dropped, the arguments are pushed again, and it goes back to the
// call.
#pragma once

#include "runtime/compiled/deoptimization.h"
#include "threads/frame.h"

namespace bromo::jvmti {

// For ThreadState::action. Null if the frame that it was meant for has ended otherwise.
const Resumption* carry_out_action(Thread& thread, const Frame& frame);

}  // namespace bromo::jvmti
