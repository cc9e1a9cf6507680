#include "gc/memory/regions.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/prefault.h"
#include "gc/memory/heap_memory.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/role_map.h"
#include "gc/memory/slot_map.h"

namespace bromo::gc {

bool Regions::reserve(size_t count, size_t region_size) {
  Range heap = reserve_heap(count * region_size, region_size);
  if (heap.is_empty()) return false;
  choose_page_sizes(heap, /*will_be_old=*/true);
  shift_ = std::countr_zero(region_size);
  regions_.resize(count);
  for (Region& region : regions_) {
    region.range = {heap.start, heap.start + region_size};
    region.top = heap.start;
    heap.start += region_size;
  }
  counts_[to_number(RegionKind::kFree)] = count;
  return true;
}

void Regions::set_kind(Region& region, RegionKind kind) {
  counts_[to_number(region.kind)]--;
  counts_[to_number(kind)]++;
  region.kind = kind;
  region.is_touched |= kind != RegionKind::kFree;
  region.remembered = std::vector<Card>();
  role_map.set(region.range, region.is_young() ? Role::kYoung : Role::kOld);
}

std::span<Region> Regions::span_of(Region& first) {
  return {&first, std::max<size_t>(regions_for(first.occupied().size()), 1)};
}

Chunk Regions::take(RegionKind kind, size_t size) {
  std::scoped_lock lock(mutex_);
  auto is_free = [](const Region& region) { return region.kind == RegionKind::kFree; };
  while (lowest_free_ < regions_.size() && !is_free(regions_[lowest_free_])) lowest_free_++;
  size_t count = regions_for(size);
  size_t end = lowest_free_;
  for (size_t run = 0; run < count; end++) {
    if (end == regions_.size()) return {};
    run = is_free(regions_[end]) ? run + 1 : 0;
  }
  std::span<Region> run = all().subspan(end - count, count);
  Chunk chunk{{run.front().range.start, run.back().range.end}, run.front().range.start};
  for (Region& region : run) {
    if (region.is_touched) chunk.untouched = region.range.end;
    set_kind(region, &region == run.data() ? kind : RegionKind::kHumongousRest);
  }
  return chunk;
}

void Regions::assign(Region& region, RegionKind kind, Address top) {
  region.top = top;
  for (Region& part : span_of(region)) {
    set_kind(part, &part == &region ? kind : RegionKind::kHumongousRest);
  }
}

void Regions::free(Region& region) {
  if (!region.is_young()) slot_map.clear(region.occupied(), Sharing::kAlone);
  card_table.clean(region.occupied());
  for (Region& part : span_of(region)) set_kind(part, RegionKind::kFree);
  region.top = region.range.start;
  lowest_free_ = std::min(lowest_free_, index_of(region.top));
}

void Regions::expect(size_t skipped, size_t count) {
  size_t seen = 0;
  for (Region& region : all().subspan(lowest_free_)) {
    if (region.kind != RegionKind::kFree || seen++ < skipped) continue;
    if (seen > count) return;
    if (std::exchange(region.is_touched, true)) continue;
    prefault_in_background(region.range.start, region.range.end);
  }
}

void Regions::release_free(size_t kept) {
  for (Region& region : regions_) {
    if (region.kind != RegionKind::kFree) continue;
    if (kept > 0) {
      kept--;
    } else if (std::exchange(region.is_touched, false)) {
      release_pages(region.range);
    }
  }
}

Chunk RegionAllocator::allocate(size_t size, size_t preferred) {
  return allocate_within(budget_, size, preferred);
}

Chunk RegionAllocator::allocate_within(size_t budget, size_t size, size_t preferred) {
  std::scoped_lock lock(mutex_);
  if (current_ == nullptr || current_->top + size > current_->range.end) {
    if (taken_ >= budget || size > regions_.region_size()) return {};
    Chunk fresh = regions_.take(kind_, size);
    if (!fresh) return {};
    taken_++;
    current_ = &regions_.at(fresh.start);
    untouched_ = fresh.untouched;
  }
  Chunk chunk{{current_->top, std::min(current_->top + preferred, current_->range.end)},
              untouched_};
  current_->top = chunk.end;
  used_ += chunk.size();
  if (marks_allocations_) mark_map.set(chunk, Sharing::kAlone);
  return chunk;
}

void RegionAllocator::give_back(Range rest) {
  std::scoped_lock lock(mutex_);
  if (current_->top != rest.end || !current_->range.contains(rest.start)) return;
  current_->top = rest.start;
  used_ -= rest.size();
}

void RegionAllocator::restart(size_t budget) {
  current_ = nullptr;
  budget_ = budget;
  taken_ = 0;
  used_ = 0;
}

}  // namespace bromo::gc
