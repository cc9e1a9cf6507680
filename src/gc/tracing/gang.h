// The workers of one trace, and the cards that they share out.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "gc/memory/slot_map.h"
#include "gc/tracing/references.h"
#include "gc/tracing/work_queues.h"
#include "gc/tracing/workers.h"

namespace bromo::gc {

// `Worker` is a Tracer that has `references()`.
template <typename Worker>
class Gang {
 public:
  template <typename... Arguments>
  explicit Gang(uint32_t size, const Arguments&... arguments) : queues_(size) {
    for (uint32_t i = 0; i < size; i++) workers_.emplace_back(queues_, i, arguments...);
  }

  std::deque<Worker>& workers() { return workers_; }
  // The one that runs on the calling thread, and so the only one that is sure to take part.
  Worker& leader() { return workers_.front(); }

  // Each worker finds some work, and then they trace until none is left.
  void trace(FunctionRef<void(Worker&)> find_work) {
    run_in_parallel(workers_.size(), [&](uint32_t index) {
      queues_.join();
      find_work(workers_[index]);
      workers_[index].drain_and_steal();
    });
  }

  void trace_from(std::span<CompressedRef* const> slots) {
    for (CompressedRef* slot : slots) leader().visit(slot);
    trace([](Worker&) {});
  }

  std::vector<DiscoveredReferences*> discovered_references() {
    std::vector<DiscoveredReferences*> discovered;
    for (Worker& worker : workers_) discovered.push_back(&worker.references());
    return discovered;
  }

 private:
  WorkQueues queues_;
  std::deque<Worker> workers_;
};

class CardTasks {
 public:
  explicit CardTasks(std::span<const Card> cards)
      : cards_(cards), tasks_((cards.size() + kCardsPerTask - 1) / kCardsPerTask) {}

  // Visits the slots on the next few cards. False if none is left.
  template <typename Visitor>
  bool visit_next(Visitor visit) {
    size_t task = 0;
    if (!tasks_.claim(task)) return false;
    std::span<const Card> rest = cards_.subspan(task * kCardsPerTask);
    for_each_slot_on(rest.first(std::min(rest.size(), kCardsPerTask)), visit);
    return true;
  }

 private:
  static constexpr size_t kCardsPerTask = 256;

  std::span<const Card> cards_;
  TaskCounter tasks_;
};

}  // namespace bromo::gc
