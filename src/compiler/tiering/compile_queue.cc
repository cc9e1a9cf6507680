#include "compiler/tiering/compile_queue.h"

#include <algorithm>
#include <chrono>

#include "base/uptime.h"
#include "model/class.h"
#include "model/class_storage.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

constexpr int64_t kStaleAfter = 500 * kNanosPerMilli;
// Keeps a request that was made only once, a moment ago, from looking infinitely hot.
constexpr int64_t kLeastAge = 20 * kNanosPerMilli;
constexpr std::chrono::microseconds kNap{200};
constexpr int kNaps = 10;

}  // namespace

CompileQueue::CompileQueue(int most_threads, Serve serve)
    : most_threads_(most_threads), serve_(std::move(serve)) {}

std::vector<CompileQueue::Task>::iterator CompileQueue::find(const CompileRequest& request) {
  return std::ranges::find_if(tasks_, [&](const Task& task) {
    return task.request.method == request.method && task.request.tier == request.tier &&
           task.request.osr_bci.has_value() == request.osr_bci.has_value();
  });
}

void CompileQueue::add(const CompileRequest& request) { enqueue(request, false); }

void CompileQueue::add_and_wait(Thread& thread, const CompileRequest& request) {
  enqueue(request, true);
  wait_until(thread, [&] { return find(request) == tasks_.end(); });
}

void CompileQueue::wait_until_empty(Thread& thread) {
  {
    std::lock_guard lock(mutex_);
    for (Task& task : tasks_) task.is_awaited = true;
  }
  wait_until(thread, [&] { return std::ranges::none_of(tasks_, &Task::is_awaited); });
}

// The thread is safe while it waits, and lets go of the lock before it runs again.
void CompileQueue::wait_until(Thread& thread, FunctionRef<bool()> is_served) {
  SafeScope safe(thread);
  std::unique_lock lock(mutex_);
  task_done_.wait(lock, [&] { return thread_count_ == 0 || is_served(); });
}

void CompileQueue::enqueue(const CompileRequest& request, bool is_awaited) {
  int64_t now = uptime_nanos();
  std::unique_lock lock(mutex_);
  if (auto task = find(request); task != tasks_.end()) {
    task->last_asked = now;
    task->times_asked++;
    task->is_awaited |= is_awaited;
    // The frame may have moved on to another loop.
    if (!task->is_started) task->request = request;
    return;
  }
  tasks_.push_back({request, now, now, 1, is_awaited});
  start_thread_if_needed();
  bool needs_waking = is_awaited || napping_count_ == 0;
  lock.unlock();
  if (needs_waking) task_added_.notify_one();
}

void CompileQueue::start_thread_if_needed() {
  if (thread_count_ >= most_threads_ || std::ssize(tasks_) <= thread_count_) return;
  if (start_vm_thread("Compiler", [this](Thread& thread) { work(thread); })) thread_count_++;
}

// Waking a thread costs the program a system call. Requests come in bursts, so for a while after
// each, the thread looks for the next by itself.
void CompileQueue::wait_for_task(Thread& thread) {
  auto has_task = [&] { return std::ssize(tasks_) > busy_count_; };
  SafeScope safe(thread);
  std::unique_lock lock(mutex_);
  napping_count_++;
  for (int nap = 0; nap < kNaps && !has_task(); nap++) task_added_.wait_for(lock, kNap);
  napping_count_--;
  task_added_.wait(lock, has_task);
}

void CompileQueue::work(Thread& thread) {
  while (true) {
    wait_for_task(thread);
    std::unique_lock lock(mutex_);
    Task* task = choose();
    if (task == nullptr) continue;
    task->is_started = true;
    busy_count_++;
    CompileRequest request = task->request;
    lock.unlock();

    serve_(thread, request);

    lock.lock();
    tasks_.erase(find(request));
    busy_count_--;
    lock.unlock();
    task_done_.notify_all();
  }
}

CompileQueue::Task* CompileQueue::choose() {
  int64_t now = uptime_nanos();
  std::erase_if(tasks_, [&](const Task& task) {
    return !task.is_started && !task.is_awaited && now - task.last_asked > kStaleAfter;
  });
  auto rank = [&](const Task& task) {
    double rate = task.times_asked / static_cast<double>(now - task.first_asked + kLeastAge);
    return std::tuple(!task.is_started, task.is_awaited, task.request.tier == Tier::kQuick, rate);
  };
  auto best = std::ranges::max_element(tasks_, {}, rank);
  return best == tasks_.end() || best->is_started ? nullptr : &*best;
}

void CompileQueue::forget_dead_methods() {
  std::lock_guard lock(mutex_);
  std::erase_if(tasks_,
                [](const Task& task) { return !task.request.method->holder->storage->is_live(); });
}

}  // namespace bromo
