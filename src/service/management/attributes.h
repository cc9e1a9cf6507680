// The counts and switches that the beans ask for by number.
#pragma once

#include "service/management/jmm.h"
#include "threads/thread.h"

namespace bromo::management {

// -1 for one that Bromo does not keep. `bean` matters only for a collector's attributes.
int64_t long_attribute(Thread& thread, Handle<> bean, LongAttribute attribute);

bool bool_attribute(Thread& thread, BoolAttribute attribute);
// Returns the earlier value.
bool set_bool_attribute(Thread& thread, BoolAttribute attribute, bool is_on);

// `subject` is a thread's id or a pool's bean.
bool reset_statistic(Thread& thread, jvalue subject, Statistic statistic);

// HotspotThreadMBean's view of the threads that have no java.lang.Thread. Returns how many.
Result<int32_t> vm_thread_times(Thread& thread, Handle<Array> names, Handle<Array> times);

}  // namespace bromo::management
