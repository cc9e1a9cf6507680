// Lets a thread that is alone in locking the instances of a class do so with no atomic instruction.
// Most uses of Vector, Hashtable, StringBuffer and the streams are like that.
//
// While a class is reserved, its thread only pushes the object on the lock stack, as a re-entry,
// and leaves the header alone. Any other thread must first cancel the reservation: it stops the
// world and turns those entries into ordinary locks. So must a thread that waits, or locks through
// JNI.
//
// Invariant: no other thread holds or awaits the monitor of an instance of a reserved class.
// Paper: Kawachiya, Koseki and Onodera, "Lock Reservation" (2002), which reserves single objects.
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo::lock_reservation {

inline bool is_held_by(const Thread& thread, const Class& cls) {
  return cls.lock_reservation.load(std::memory_order_relaxed) == thread.reservation_token;
}

inline bool excludes(const Thread& thread, const Class& cls) {
  return cls.lock_reservation.load(std::memory_order_relaxed) != Class::kUnreserved &&
         !is_held_by(thread, cls);
}

// Generated code counts each thread's ordinary locks, and takes its slow path for one in 65,536.
// If this is that one, the class may be reserved for the thread. May reach a safepoint.
void sample(Thread& thread, Class& cls);

// Leaves the class unreserved until the caller's next safepoint. Reaches one only if it was
// reserved, and never after `abolish`.
void cancel(Thread& thread, Class& cls);

// Ends all reservations for good. A continuation can hold locks while it is on no thread.
void abolish(Thread& thread);

}  // namespace bromo::lock_reservation
