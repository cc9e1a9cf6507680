// Lets one thread at a time take a class to its next state, while the others wait. It stands for
// the initialisation lock of JVMS 5.5, and serves linking too.
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Waits while another thread has a claim on the class in state `during`. Then, if the
// class is in state `from` and unclaimed, claims it and moves it to `during`.
bool claim_class(Thread& thread, Class& cls, ClassState from, ClassState during);
void release_class(Thread& thread, Class& cls, ClassState state);

}  // namespace bromo
