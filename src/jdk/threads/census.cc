#include "jdk/threads/census.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <vector>

namespace bromo::census {
namespace {

std::mutex mutex;  // Never held by a thread that waits for a pause to end.
std::condition_variable user_thread_ended;
ThreadCounts counts;
std::vector<const Thread*> attaching;

}  // namespace

void thread_started(const Thread& thread) {
  std::lock_guard lock(mutex);
  counts.started++;
  counts.live++;
  if (thread.is_daemon) counts.daemon++;
  counts.peak = std::max(counts.peak, counts.live);
}

void thread_ended(const Thread& thread) {
  std::lock_guard lock(mutex);
  counts.live--;
  if (thread.is_daemon) {
    counts.daemon--;
  } else {
    user_thread_ended.notify_all();
  }
}

void wait_for_other_user_threads(Thread& thread) {
  SafeScope safe(thread);
  std::unique_lock lock(mutex);
  uint64_t own_share = thread.is_daemon ? 0 : 1;
  user_thread_ended.wait(lock, [&] { return counts.live - counts.daemon <= own_share; });
}

Attaching::Attaching(const Thread& thread) : thread_(thread) {
  std::lock_guard lock(mutex);
  attaching.push_back(&thread);
}

Attaching::~Attaching() {
  std::lock_guard lock(mutex);
  std::erase(attaching, &thread_);
}

bool is_attaching(const Thread& thread) {
  std::lock_guard lock(mutex);
  return std::ranges::count(attaching, &thread) > 0;
}

ThreadCounts thread_counts() {
  std::lock_guard lock(mutex);
  return counts;
}

void reset_peak_thread_count() {
  std::lock_guard lock(mutex);
  counts.peak = counts.live;
}

}  // namespace bromo::census
