// G1's full collection. It packs everything into old regions at the bottom of the heap. Humongous
// objects move too, so that what is free afterwards is contiguous.
#include <optional>
#include <utility>
#include <vector>

#include "gc/collectors/g1/g1.h"
#include "gc/collectors/pause_record.h"
#include "gc/memory/heap_memory.h"
#include "gc/memory/role_map.h"
#include "gc/tracing/compaction.h"

namespace bromo::gc {
namespace {

// What the regions will hold after the compaction. They stay as they are while that is planned.
class NewLayout {
 public:
  explicit NewLayout(Regions& regions) : regions_(regions) {}

  // A Compaction::Placer. Ordinary objects go on filling their region after a humongous one.
  Address place(Address source, size_t size) {
    if (regions_.at(source).kind == RegionKind::kHumongous) {
      return open(size, RegionKind::kHumongous, role_map[source]);
    }
    if (!current_ || filled_[*current_].occupied.size() + size > regions_.region_size()) {
      current_ = filled_.size();
      return open(size, RegionKind::kOld, Role::kOld);
    }
    Address& top = filled_[*current_].occupied.end;
    return std::exchange(top, top + size);
  }

  void install() {
    for (Region& region : regions_.all()) {
      if (region.is_young() || region.is_old()) regions_.free(region);
    }
    for (auto [occupied, kind, role] : filled_) {
      regions_.assign(regions_.at(occupied.start), kind, occupied.end);
      role_map[occupied.start] = role;
    }
  }

 private:
  // One old region, or all those of a humongous object.
  struct Filled {
    Range occupied;
    RegionKind kind;
    Role role;
  };

  Address open(size_t size, RegionKind kind, Role role) {
    filled_.push_back({{next_region_, next_region_ + size}, kind, role});
    return std::exchange(next_region_, next_region_ + align_up(size, regions_.region_size()));
  }

  Regions& regions_;
  std::vector<Filled> filled_;
  std::optional<size_t> current_;  // The one of those that takes ordinary objects.
  Address next_region_ = heap_range().start;
};

}  // namespace

void G1Collector::collect_full(const WorldStopped& pause, const Request& request) {
  abort_cycle(pause);
  counts_before_pause_ = count_regions();
  uint32_t worker_count = worker_count_for(old_used_ + eden_.used() / 4);
  bool is_for_room = request.cause == GcCause::kAllocationFailure;
  PauseRecord record(pause,
                     {"Full", kOldCollector, is_for_room ? GcCause::kCompaction : request.cause},
                     worker_count);
  mark_whole_heap(pause, request, worker_count);
  record.end_phase("Phase 1: Mark live objects");
  compact(pause, worker_count);
  record.end_phase("Phase 2: Compact heap");
  survivors_.restart(0);
  old_.restart(SIZE_MAX);
  policy_.record_live(record.so_far(), old_committed() + request.size, is_for_room);
  restart_allocation();
  release_spare_regions();
}

void G1Collector::compact(const WorldStopped& pause, uint32_t worker_count) {
  NewLayout layout(regions_);
  auto place = [&](Address source, size_t size) { return layout.place(source, size); };
  Compaction compaction;
  for (Region& region : regions_.all()) compaction.plan(region.occupied(), place);
  layout.install();
  compaction.move(pause, worker_count);
}

}  // namespace bromo::gc
