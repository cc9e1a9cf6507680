#include "gc/collectors/heap_sizes.h"

#include <algorithm>

#include "base/host.h"
#include "base/launch/flags.h"

namespace bromo::gc {
namespace {

constexpr size_t kSmallestHeap = 2 * kMB;
constexpr size_t kSmallestYoung = 3 * kSpaceAlignment;
constexpr size_t kSmallestOld = 4 * kSpaceAlignment;
// A machine too small for this much heap at the usual share gives half of its memory instead.
constexpr size_t kModestHeap = 128 * kMB;
// What a container must keep outside the heap, at least: this, and the side tables' share.
constexpr size_t kOwnMemory = 32 * kMB;
constexpr size_t kSideTableShare = 16;
// Under `ulimit -v`, the rest is for code, side tables, stacks and the C heap.
constexpr size_t kAddressSpaceShare = 4;
constexpr size_t kFrugalYoung = 5 * kMB;
// A flexible young generation needs address space on top of the heap's.
constexpr size_t kLargestFlexibleYoung = 1536 * kMB;
// So do survivor spaces that can grow.
constexpr size_t kLargestGrownSurvivor = 256 * kMB;

size_t aligned(size_t size) { return align_down(size, kSpaceAlignment); }

size_t percent_of(uint64_t amount, double percent) {
  return static_cast<size_t>(static_cast<double>(amount) * percent / 100);
}

size_t choose_max(const Options& options, uint64_t memory) {
  if (options.max_heap_size != 0) return options.max_heap_size;
  size_t max = percent_of(memory, options.max_ram_percentage);
  if (!is_flag_given("MaxRAMPercentage", options)) {
    max = std::max(max, std::min<size_t>(memory / 2, kModestHeap));
  }
  if (memory > 2 * kOwnMemory) max = std::min(max, memory - memory / kSideTableShare - kOwnMemory);
  max = std::min(max, available_address_space() / kAddressSpaceShare);
  size_t young = std::max(options.new_size, options.max_new_size);
  max = std::min(std::max(max, young + young / 2), kLargestHeap);
  return std::max<size_t>(max, options.initial_heap_size);
}

// Zero if the heap is to start as small as it can.
size_t choose_initial(const Options& options, uint64_t memory, bool is_frugal) {
  if (options.initial_heap_size != 0) return options.initial_heap_size;
  if (options.initial_ram_percentage != 0)
    return percent_of(memory, options.initial_ram_percentage);
  return is_frugal ? 0 : memory / 64;
}

void size_young(HeapSizes& sizes, const Options& options) {
  auto share_of = [&](size_t heap) { return heap / (options.new_ratio + 1); };
  auto limited = [](size_t size, size_t max) {
    return std::clamp(aligned(size), kSmallestYoung, max);
  };
  size_t max = options.max_new_size != 0 ? options.max_new_size : share_of(sizes.max);
  if (sizes.is_flexible) max = std::min(max, kLargestFlexibleYoung);
  sizes.young_max = limited(std::max<size_t>(max, options.new_size), sizes.max - kSmallestOld);

  size_t initial = sizes.initial != 0 ? share_of(sizes.initial) : kFrugalYoung;
  if (options.new_size != 0) initial = options.new_size;
  if (sizes.initial == sizes.max) initial = sizes.young_max;
  sizes.young_initial = limited(initial, sizes.young_max);
  sizes.young_min = sizes.young_initial;
  if (sizes.is_flexible) {
    sizes.young_min = limited(std::min(sizes.max / 32, kFrugalYoung), sizes.young_initial);
  }
}

void size_old(HeapSizes& sizes) {
  sizes.old_max = sizes.max - (sizes.is_flexible ? sizes.young_min : sizes.young_max);
  size_t initial = sizes.initial - std::min(sizes.initial, sizes.young_initial);
  if (sizes.initial == 0) initial = kFrugalOld;
  sizes.old_initial =
      std::clamp(initial, kSmallestOld, std::min(sizes.old_max, sizes.max - sizes.young_initial));
}

}  // namespace

HeapSizes HeapSizes::from(const Options& options, uint64_t machine_memory) {
  HeapSizes sizes;
  sizes.is_frugal = options.collector == Collector::kDefault;
  sizes.is_flexible = sizes.is_frugal && options.new_size == 0 && options.max_new_size == 0 &&
                      !is_flag_given("NewRatio", options);
  sizes.max =
      align_up(std::max(choose_max(options, machine_memory), kSmallestHeap), kSpaceAlignment);
  size_t initial = choose_initial(options, machine_memory, sizes.is_frugal);
  sizes.initial = std::min(align_up(initial, kSpaceAlignment), sizes.max);
  size_young(sizes, options);
  size_old(sizes);
  sizes.initial = sizes.young_initial + sizes.old_initial;
  return sizes;
}

YoungLayout YoungLayout::of(size_t young_size, uint64_t survivor_ratio) {
  size_t survivor = std::max(aligned(young_size / (survivor_ratio + 2)), kSpaceAlignment);
  return {young_size - 2 * survivor, survivor};
}

YoungLayout YoungLayout::with_survivors_of(size_t wanted) const {
  size_t young_size = eden + 2 * survivor;
  size_t grown =
      std::max(aligned(std::min({wanted, young_size / 4, kLargestGrownSurvivor})), survivor);
  return {young_size - 2 * grown, grown};
}

}  // namespace bromo::gc
