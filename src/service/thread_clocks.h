// The processor time that a thread of this process has used.
#pragma once

#include <cstdint>
#include <ctime>

namespace bromo {

// The values are the kernel's CPUCLOCK_VIRT and CPUCLOCK_SCHED.
enum class CpuClock : uint8_t { kUser = 1, kTotal = 2 };

// -1 if there is no such thread. The clock's id is made as in the kernel's posix-timers.h, since
// pthread_getcpuclockid gives only the total.
inline int64_t thread_cpu_nanos(int32_t os_id, CpuClock clock) {
  constexpr int kPerThread = 4;
  timespec time = {};
  if (clock_gettime(~os_id * 8 + kPerThread + static_cast<int>(clock), &time) != 0) return -1;
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

}  // namespace bromo
