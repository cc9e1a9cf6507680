#include "service/commands/class_histogram.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "gc/heap.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

struct Tally {
  uint64_t instances = 0;
  uint64_t bytes = 0;
  std::string class_name;
};

std::vector<Tally> count_objects(const WorldStopped& pause) {
  std::unordered_map<const Class*, Tally> by_class;
  heap::for_each_object(pause, [&](Object* object) {
    Tally& tally = by_class[object->cls()];
    tally.instances++;
    tally.bytes += size_of(object);
  });
  std::vector<Tally> tallies;
  for (const auto& [cls, tally] : by_class) {
    tallies.push_back({tally.instances, tally.bytes, cls->external_name()});
  }
  return tallies;
}

}  // namespace

std::string class_histogram(Thread& thread, bool only_live) {
  if (only_live) heap::collect(thread, GcCause::kInspection);
  std::vector<Tally> tallies = count_objects(WorldStopped(thread));
  std::ranges::sort(tallies, std::greater(), &Tally::bytes);

  std::string text =
      " num     #instances         #bytes  class name\n" + std::string(55, '-') + "\n";
  Tally total;
  int rank = 0;
  for (const Tally& tally : tallies) {
    text += fmt::format("{:4}: {:13} {:14}  {}\n", ++rank, tally.instances, tally.bytes,
                        tally.class_name);
    total.instances += tally.instances;
    total.bytes += tally.bytes;
  }
  return text + fmt::format("Total {:13} {:14}\n", total.instances, total.bytes);
}

}  // namespace bromo
