// A storage is an arena. Its chunks start smaller than a page, since most hidden classes and many
// loaders need no more, and double from there.
#include "model/class_storage.h"

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "classfile/parser.h"
#include "model/class.h"
#include "model/method_data.h"

namespace bromo {
namespace {

constexpr size_t kSmallChunkSize = kPageSize / 2;
constexpr size_t kLargeChunkSize = 128 * kKB;
// About what a storage, its roots and its loader's tables take outside the arena.
constexpr size_t kStorageOverhead = 1 * kKB;

std::atomic<size_t> total_used, total_committed, total_unloadable;

std::mutex registry_mutex;
std::unordered_set<ClassStorage*> registry;

std::mutex small_chunks_mutex;
std::vector<Address> free_small_chunks;

Address allocate_chunk(size_t size) {
  if (size != kSmallChunkSize) return allocate_low_pages(size);
  std::scoped_lock lock(small_chunks_mutex);
  if (free_small_chunks.empty()) {
    Address page = allocate_low_pages(kPageSize);
    if (page != 0) free_small_chunks.push_back(page + kSmallChunkSize);
    return page;
  }
  Address chunk = free_small_chunks.back();
  free_small_chunks.pop_back();
  return chunk;
}

void free_chunk(Address start, size_t size) {
  if (size != kSmallChunkSize) return free_low_pages(start, size);
  std::memset(pointer_at<void>(start), 0, size);
  std::scoped_lock lock(small_chunks_mutex);
  free_small_chunks.push_back(start);
}

}  // namespace

ClassStorage::ClassStorage(Loader& loader, Lifetime lifetime)
    : is_permanent_(lifetime == Lifetime::kPermanent), loader_(loader) {
  charge(kStorageOverhead, kStorageOverhead);
  std::scoped_lock lock(registry_mutex);
  registry.insert(this);
}

ClassStorage::~ClassStorage() {
  for_each_class([](Class& cls) {
    for (Method& method : cls.methods) delete method.lazy_data.load();
    if (cls.owns_shape) FreeBlock()(cls.shape);
  });
  for (Range chunk : chunks_) free_chunk(chunk.start, chunk.end - chunk.start);
  total_used -= used_;
  total_committed -= committed_;
  if (!is_permanent_) total_unloadable -= committed_;
  std::scoped_lock lock(registry_mutex);
  registry.erase(this);
}

ClassStorage* ClassStorage::of_class_loader(Object* class_loader) {
  return class_loader->field<std::atomic<ClassStorage*>>(kOffsetInClassLoader).load();
}

Address ClassStorage::Range::take(size_t size, size_t alignment) {
  Address block = align_up(start, alignment);
  if (block + size > end) return 0;
  start = block + size;
  return block;
}

void* ClassStorage::allocate(size_t size, size_t alignment) {
  std::scoped_lock lock(mutex_);
  Address block = gap_.take(size, alignment);
  while (block == 0) {
    Address skipped = unused_.start;
    block = unused_.take(size, alignment);
    if (block == 0 && !add_chunk(size)) return nullptr;
    if (block != 0 && block - skipped > gap_.end - gap_.start) gap_ = {skipped, block};
  }
  charge(size, 0);
  return pointer_at<void>(block);
}

bool ClassStorage::add_chunk(size_t size) {
  size_t preferred = kLargeChunkSize;
  if (!is_permanent_) {
    size_t last = chunks_.empty() ? 0 : chunks_.back().end - chunks_.back().start;
    preferred = std::clamp(2 * last, kSmallChunkSize, kLargeChunkSize);
  }
  size_t chunk_size = size <= preferred ? preferred : align_up(size, kPageSize);
  Address start = allocate_chunk(chunk_size);
  if (start == 0) return false;
  if (unused_.end - unused_.start > gap_.end - gap_.start) gap_ = unused_;
  unused_ = chunks_.emplace_back(Range{start, start + chunk_size});
  charge(0, chunk_size);
  return true;
}

void ClassStorage::charge(size_t used, size_t committed) {
  used_ += used;
  total_used += used;
  if (committed == 0) return;
  committed_ += committed;
  total_committed += committed;
  if (!is_permanent_) total_unloadable += committed;
}

// One loader may keep thousands. Forgetting some keeps the search short, and costs only a second
// root for a storage that comes up again.
void ClassStorage::keep_alive(const Class& cls) {
  constexpr size_t kMostRemembered = 64;
  if (cls.storage == this || cls.storage->is_permanent()) return;
  std::scoped_lock lock(mutex_);
  if (std::ranges::find(kept_alive_, cls.storage) != kept_alive_.end()) return;
  if (kept_alive_.size() == kMostRemembered) kept_alive_.clear();
  kept_alive_.push_back(cls.storage);
  roots_.add(cls.mirror());
}

void ClassStorage::add_class(Class& cls) {
  std::scoped_lock lock(mutex_);
  if (cls.shape != nullptr) charge(cls.shape->size, cls.shape->size);
  cls.older_in_storage = newest_class_.load();
  newest_class_.store(&cls, std::memory_order_release);
}

void ClassStorage::for_each_class(FunctionRef<void(Class&)> visit) const {
  for (Class* cls = newest_class_.load(); cls != nullptr; cls = cls->older_in_storage) visit(*cls);
}

void for_each_class_storage(FunctionRef<void(ClassStorage&)> visit) {
  std::scoped_lock lock(registry_mutex);
  for (ClassStorage* storage : registry) visit(*storage);
}

void for_each_class(FunctionRef<void(Class&)> visit) {
  for_each_class_storage([&](ClassStorage& storage) { storage.for_each_class(visit); });
}

MetaspaceUsage metaspace_usage() { return {total_used, total_committed, total_unloadable}; }

}  // namespace bromo
