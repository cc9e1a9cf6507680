// Blocks are runs of 64-byte granules. A table with one word per granule leads from any address to
// its block, and free runs are merged with their neighbours and reused best fit first.
#include "code/code_heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "base/low_memory.h"
#include "base/options.h"
#include "base/os.h"
#include "base/prefault.h"
#include "code/stubs.h"

namespace bromo {

Stubs stubs;

namespace code_heap {
namespace {

constexpr size_t kGranule = 64;

class FreeRuns {
 public:
  // Returns 0 if no run is large enough.
  Address take(size_t size) {
    auto best = by_size_.lower_bound({size, 0});
    if (best == by_size_.end()) return 0;
    auto [run_size, start] = *best;
    erase(start, run_size);
    if (run_size > size) insert(start + size, run_size - size);
    return start;
  }

  void give(Address start, size_t size) {
    if (auto after = by_start_.find(start + size); after != by_start_.end()) {
      size += after->second;
      erase(after->first, after->second);
    }
    if (auto next = by_start_.lower_bound(start); next != by_start_.begin()) {
      auto [before_start, before_size] = *std::prev(next);
      if (before_start + before_size == start) {
        erase(before_start, before_size);
        start = before_start;
        size += before_size;
      }
    }
    insert(start, size);
  }

 private:
  void insert(Address start, size_t size) {
    by_start_.emplace(start, size);
    by_size_.emplace(size, start);
  }
  void erase(Address start, size_t size) {
    by_start_.erase(start);
    by_size_.erase({size, start});
  }

  std::map<Address, size_t> by_start_;
  std::set<std::pair<size_t, Address>> by_size_;
};

Address heap_start = 0;
size_t heap_capacity = 0;
std::atomic<CodeBlock*>* owners = nullptr;  // By granule.
std::atomic<size_t> used_bytes = 0;
std::mutex mutex;
FreeRuns free_runs;
PrefaultFront prefaulted;

// A call may be a block's last instruction, and its return address must still lie in the block.
size_t run_size_for(size_t size) { return align_up(size + 1, kGranule); }

void set_owner(Address start, size_t size, CodeBlock* block) {
  size_t first = (start - heap_start) / kGranule;
  for (size_t granule = first; granule < first + size / kGranule; granule++) {
    owners[granule].store(block, std::memory_order_release);
  }
}

void* use_huge_pages(void* /*unused*/) {
  madvise(pointer_at<void>(heap_start), heap_capacity, MADV_HUGEPAGE);
  collapse_pages(heap_start, heap_start + kHugePageSize);
  return nullptr;
}

// A large program's code is spread over more small pages than the processor keeps translations for.
void prepare_pages_above(Address top) {
  constexpr size_t kLarge = 1 * kMB;
  constexpr size_t kHelperStackSize = 256 * kKB;
  static bool is_large = false;
  if (used_bytes < kLarge) return;
  if (!std::exchange(is_large, true) && options().use_transparent_huge_pages) {
    os::start_thread(kHelperStackSize, use_huge_pages, nullptr);
  }
  prefaulted.stay_ahead_of(top, heap_start + heap_capacity);
}

}  // namespace

bool initialize(size_t capacity) {
  capacity = align_up(capacity, kPageSize);
  heap_start = allocate_low_pages(capacity);
  Address table = os::map(capacity / kGranule * sizeof(*owners), os::Access::kReadWrite);
  if (heap_start == 0 || table == 0) return false;
  if (!os::protect(heap_start, capacity, os::Access::kReadWriteExecute)) return false;
  owners = pointer_at<std::atomic<CodeBlock*>>(table);
  heap_capacity = capacity;
  free_runs.give(heap_start, capacity);
  return true;
}

CodeBlock* allocate(size_t size, CodeKind kind, CompiledMethod* compiled) {
  std::lock_guard lock(mutex);
  Address start = free_runs.take(run_size_for(size));
  if (start == 0) return nullptr;
  auto* block = new CodeBlock{start, static_cast<uint32_t>(size), kind, compiled};
  set_owner(start, run_size_for(size), block);
  used_bytes += run_size_for(size);
  prepare_pages_above(start + size);
  return block;
}

void free(CodeBlock& block) {
  const size_t size = run_size_for(block.size);
  std::lock_guard lock(mutex);
  set_owner(block.start, size, nullptr);
  free_runs.give(block.start, size);
  used_bytes -= size;
  delete &block;
}

void free(Address start) { free(*owners[(start - heap_start) / kGranule].load()); }

const CodeBlock* find(Address pc) {
  if (pc - heap_start >= heap_capacity) return nullptr;
  return owners[(pc - heap_start) / kGranule].load(std::memory_order_acquire);
}

std::vector<CodeBlock> blocks() {
  std::lock_guard lock(mutex);
  std::vector<CodeBlock> all;
  for (size_t granule = 0, unseen = used_bytes / kGranule; unseen > 0; granule++) {
    const CodeBlock* block = owners[granule];
    if (block == nullptr) continue;
    if (all.empty() || all.back().start != block->start) all.push_back(*block);
    unseen--;
  }
  return all;
}

size_t used() { return used_bytes; }
size_t capacity() { return heap_capacity; }

}  // namespace code_heap
}  // namespace bromo
