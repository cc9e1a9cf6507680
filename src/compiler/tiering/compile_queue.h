// Requests that wait for a compiler thread. Quick ones go first, since they gain the most for the
// least; within a tier, the one that is asked for at the highest rate. A request that is not
// repeated for a while is dropped: its phase of the program is over.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "compiler/pipeline.h"
#include "threads/thread.h"

namespace bromo {

// Callers must be running.
class CompileQueue {
 public:
  using Serve = std::function<void(Thread&, const CompileRequest&)>;

  // Threads start when there is work for them.
  CompileQueue(int most_threads, Serve serve);

  // If the method has a request of this kind already, that one gets hotter instead.
  void add(const CompileRequest& request);
  // The same, and then waits until it has been served.
  void add_and_wait(Thread& thread, const CompileRequest& request);

  void wait_until_empty(Thread& thread);

  // Drops the requests for methods that are being unloaded.
  void forget_dead_methods();

 private:
  struct Task {
    CompileRequest request;
    int64_t first_asked, last_asked;
    uint32_t times_asked = 1;
    bool is_awaited = false;
    bool is_started = false;
  };

  std::vector<Task>::iterator find(const CompileRequest& request);
  void enqueue(const CompileRequest& request, bool is_awaited);
  void start_thread_if_needed();
  void work(Thread& thread);
  Task* choose();
  void wait_until(Thread& thread, FunctionRef<bool()> is_served);
  void wait_for_task(Thread& thread);

  const int most_threads_;
  const Serve serve_;

  std::mutex mutex_;  // Guards the rest. Never held across a safepoint.
  std::condition_variable task_added_, task_done_;
  std::vector<Task> tasks_;
  int thread_count_ = 0;
  int busy_count_ = 0;
  int napping_count_ = 0;
};

}  // namespace bromo
