// The thread that an agent means. A Thread stands for its virtual thread while it carries one, and
// then has that thread's ThreadState and suspension. Those of the carrier, and those of virtual
// threads that are not mounted, are set aside here.
#pragma once

#include <jvmti.h>

#include <span>

#include "threads/mount.h"
#include "threads/safepoint.h"

namespace bromo::jvmti {

// The java.lang.Thread that the thread stands for. It must be the caller, or stopped.
Handle<> subject_of(Thread& thread);
Handle<> carried_virtual_thread(const Thread& thread);  // Or null.

// Runs `use` on what stands for the subject, which is a stand-in unless it is running on a thread.
jvmtiError with_subject(const WorldStopped& pause, Handle<> subject,
                        FunctionRef<jvmtiError(Thread&)> use);
// Whether the stand-in's frames are only a copy, so that changing them would have no effect.
bool has_frozen_frames(const Thread& thread);

// For the caller, at the start and the end of the time that it carries a virtual thread.
void switch_to_virtual_thread(Thread& thread);
void switch_to_carrier(Thread& thread);
void forget_virtual_thread(Thread& thread);  // One that is ending, before the switch.

// Of all that are not mounted, and all that are yet to start.
void set_unmounted_suspended(const WorldStopped& pause, bool is_suspended);

}  // namespace bromo::jvmti
