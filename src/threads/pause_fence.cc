#include "threads/pause_fence.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "threads/plain_release.h"
#include "threads/safepoint.h"

namespace bromo::pause_fence {
namespace {

// Of one thread. They take about as long as registering with the kernel does.
constexpr uint32_t kFencesBeforeSwitching = 1'000'000;

[[gnu::tls_model("initial-exec")]] thread_local uint32_t fence_count = 0;
std::atomic<bool> has_tried_switching = false;

bool ask_kernel(membarrier_cmd command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

void switch_over(Thread& thread) {
  {
    SafeScope safe(thread);
    if (!ask_kernel(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED)) return;
  }
  WorldStopped pause(thread);
  is_left_to_pauses = true;
  plain_release::atomic_mask = plain_release::kWasQueuedFor;
}

}  // namespace

std::atomic<bool> is_left_to_pauses = false;

void count_fence() {
  if (++fence_count == kFencesBeforeSwitching) switch_soon();
}

void switch_soon() {
  if (!has_tried_switching.exchange(true)) start_vm_thread("Fence switch", switch_over);
}

void fence_threads() {
  if (is_left_to_pauses) BROMO_CHECK(ask_kernel(MEMBARRIER_CMD_PRIVATE_EXPEDITED));
}

}  // namespace bromo::pause_fence
