#include "service/jvmti/profiling/allocation_events.h"

#include <random>

#include "base/os.h"
#include "gc/allocation.h"
#include "gc/barrier.h"
#include "gc/memory_pools.h"
#include "service/jvmti/core/events.h"

namespace bromo::jvmti {
namespace {

constinit std::atomic<uint32_t> sampling_interval = 512 * kKB;

struct Sampler {
  uint64_t due = 0;       // In bytes that the thread has allocated. Zero until it is chosen.
  uint32_t interval = 0;  // For which that was chosen.
  std::minstd_rand random{static_cast<uint32_t>(os::monotonic_nanos())};
};

thread_local Sampler sampler;
thread_local bool is_in_callback = false;

// The distances are exponential, so each byte is as likely as any other to be sampled.
void choose_next_sample(const Thread& thread) {
  sampler.interval = sampling_interval;
  const double distance = std::exponential_distribution<>()(sampler.random) * sampler.interval;
  sampler.due = heap::allocated_bytes(thread) + static_cast<uint64_t>(distance);
}

void post_object(Thread& thread, jvmtiEvent event,
                 jvmtiEventVMObjectAlloc jvmtiEventCallbacks::* member, Handle<> object) {
  is_in_callback = true;
  post(thread, event, member, object, object->cls(), static_cast<jlong>(size_of(object.get())));
  is_in_callback = false;
  treat_as_new(object.get());
}

void sample(Thread& thread, Handle<> object) {
  if (sampler.due == 0 || sampler.interval != sampling_interval) choose_next_sample(thread);
  if (heap::allocated_bytes(thread) > sampler.due) {
    post_object(thread, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, &jvmtiEventCallbacks::SampledObjectAlloc,
                object);
    choose_next_sample(thread);
  }
  gc::shorten_allocation_buffer(thread, sampler.due - heap::allocated_bytes(thread));
}

}  // namespace

void set_sampling_interval(uint32_t bytes) { sampling_interval = bytes; }

void on_allocation(Thread& thread, Handle<> object, Allocator allocator) {
  const EventSet wanted = enabled_events(thread);
  if (is_in_callback || phase != JVMTI_PHASE_LIVE) return;
  if (allocator == Allocator::kVm && (wanted & bit_of(JVMTI_EVENT_VM_OBJECT_ALLOC)) != 0) {
    post_object(thread, JVMTI_EVENT_VM_OBJECT_ALLOC, &jvmtiEventCallbacks::VMObjectAlloc, object);
  }
  if ((wanted & bit_of(JVMTI_EVENT_SAMPLED_OBJECT_ALLOC)) != 0) sample(thread, object);
}

}  // namespace bromo::jvmti
