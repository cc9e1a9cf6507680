// G1's snapshot-at-the-beginning barrier (Yuasa, 1990). While marking runs, a reference that is
// overwritten is shaded, so that the program cannot hide what was reachable when marking began; and
// so is one that is loaded from a weak reference, which the snapshot does not include.
#pragma once

#include "threads/safepoint.h"

namespace bromo::gc {

class Marking;

namespace snapshot {

// Null unless the barrier is on. Changes only in pauses.
inline constinit Marking* marking = nullptr;

void begin(const WorldStopped& pause, Marking& new_marking);
void end(const WorldStopped& pause);

// For the calling thread, while the barrier is on.
void log(Object* object);
// Hands what the thread has logged to the marking. Due before any object moves.
void flush(Thread& thread);

void attach(Thread& thread);
void detach(Thread& thread);

}  // namespace snapshot
}  // namespace bromo::gc
