// The slow paths that interpreted and compiled code share. They are reached through
// Stubs::call_runtime, which frees their handles and throws what they leave pending.
#pragma once

#include <cstdint>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo::runtime {

// Initialises the class first, and throws InstantiationError for an abstract one.
Object* new_instance(Thread& thread, Class* cls);
Object* new_array(Thread& thread, Class* array_class, int32_t length);
// `lengths` is an array of ints, outermost first, outside the heap.
Object* new_multi_array(Thread& thread, Class* array_class, int32_t dimensions,
                        const int32_t* lengths);
void initialize(Thread& thread, Class* cls);
// When Object.<init> returns, for an object whose class has a finaliser.
void register_finalizer(Thread& thread, Object* object);
void enter_monitor(Thread& thread, Object* object);
// After a failed poll: throws StackOverflowError, or stops for a safepoint.
void poll(Thread& thread);
// For a signal handler that has skipped an access to a truncated file in compiled code, which has
// no state to throw from there. The thread's next poll throws InternalError.
void defer_unsafe_fault(Thread& thread);

void throw_object(Thread& thread, Object* exception);  // Null throws NullPointerException.
void throw_null_pointer(Thread& thread);
void throw_division_by_zero(Thread& thread);
void throw_index_out_of_bounds(Thread& thread, int32_t index, int32_t length);
void throw_class_cast(Thread& thread, Class* from, Class* to);
void throw_array_store(Thread& thread, Class* value_class);
void throw_interface_not_implemented(Thread& thread, Class* receiver, Class* interface);
void throw_bad_special_receiver(Thread& thread, Class* receiver, Class* calling_interface);

// Leaves, for MacroAssembler::call_leaf.
void wake_contender(Object* object);
float float_remainder(float dividend, float divisor);
double double_remainder(double dividend, double divisor);

}  // namespace bromo::runtime
