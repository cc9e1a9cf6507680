// The stubs that compiled code calls when a fast path fails. But for `enter`, each keeps every
// register, in SavedRegisters, so a slow path costs the code around it nothing. The argument and
// the result are in the scratch register. If an exception is thrown, the frame is deoptimised.
#pragma once

#include "base/bits.h"

namespace bromo {

class TieringPolicy;

struct SlowPathStubs {
  // Jumped to from a prologue, whose poll failed or whose budget is spent. Calls the method anew.
  Address enter;
  Address poll;
  Address count_down;
  Address new_instance;   // The class.
  Address new_array;      // The class. The length is pushed, and the stub pops it.
  Address enter_monitor;  // The object.
  Address release_lock;   // The object, which has left the lock stack.
  Address wake_contender;
  Address profile_class;  // The class, or 0 for null. The address of the cells is pushed likewise.
  Address profile_receiver;  // The same, for a call.
  Address trap;              // Does not return.
};

// Also fills in the deoptimisation entries of `stubs`. False if the code heap is full.
bool generate_slow_path_stubs(TieringPolicy& policy);
const SlowPathStubs& slow_path_stubs();

}  // namespace bromo
