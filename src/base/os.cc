#include "base/os.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "base/uptime.h"

namespace bromo::os {
namespace {

constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

int protection(Access access) {
  if (access == Access::kNone) return PROT_NONE;
  return PROT_READ | PROT_WRITE | (access == Access::kReadWriteExecute ? PROT_EXEC : 0);
}

// A kernel whose transparent huge pages are "always" would supply 2 MB for the first byte written.
// Most mappings are used sparsely, and those that gain from huge pages ask for them.
void prefer_small_pages(void* start, size_t size) { madvise(start, size, MADV_NOHUGEPAGE); }

int64_t read_clock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * kNanosPerSecond + now.tv_nsec;
}

}  // namespace

Address map(size_t size, Access access) {
  void* start = mmap(nullptr, size, protection(access), kAnonymous, -1, 0);
  if (start == MAP_FAILED) return 0;
  prefer_small_pages(start, size);
  return address_of(start);
}

bool map_at(Address start, size_t size, Access access) {
  // Without MAP_FIXED the address is a hint, which the kernel takes whenever the range is free.
  void* mapped = mmap(pointer_at<void>(start), size, protection(access), kAnonymous, -1, 0);
  if (address_of(mapped) != start) {
    if (mapped != MAP_FAILED) munmap(mapped, size);
    return false;
  }
  prefer_small_pages(mapped, size);
  return true;
}

Address map_between(Address low, Address high, size_t step, size_t size, Access access) {
  for (Address start = align_up(low, step); start + size <= high; start += step) {
    if (map_at(start, size, access)) return start;
  }
  return 0;
}

void unmap(Address start, size_t size) { munmap(pointer_at<void>(start), size); }

bool protect(Address start, size_t size, Access access) {
  return mprotect(pointer_at<void>(start), size, protection(access)) == 0;
}

void discard(Address start, size_t size) { madvise(pointer_at<void>(start), size, MADV_DONTNEED); }

bool start_thread(size_t stack_size, void* (*body)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  bool started = pthread_attr_setstacksize(&attributes, stack_size) == 0 &&
                 pthread_create(&thread, &attributes, body, argument) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

void name_current_thread(const std::string& name) { prctl(PR_SET_NAME, name.c_str()); }

StackBounds current_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* low = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {address_of(low), address_of(low) + size};
}

int64_t monotonic_nanos() { return read_clock(CLOCK_MONOTONIC); }

int64_t wall_clock_nanos() { return read_clock(CLOCK_REALTIME); }

Deadline deadline_after(int64_t nanos) {
  int64_t deadline = 0;
  return __builtin_add_overflow(monotonic_nanos(), nanos, &deadline) ? INT64_MAX : deadline;
}

bool futex_wait(std::atomic<uint32_t>& word, uint32_t expected, Deadline deadline) {
  timespec limit{};
  if (deadline) limit = {*deadline / kNanosPerSecond, *deadline % kNanosPerSecond};
  // The bitset form is the one that takes an absolute time.
  return syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline ? &limit : nullptr,
                 nullptr, FUTEX_BITSET_MATCH_ANY) == 0 ||
         errno != ETIMEDOUT;
}

void futex_wake(std::atomic<uint32_t>& word, int count) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, count, nullptr, nullptr, 0);
}

}  // namespace bromo::os
