// The shelves that this run uses: the boot image's, and the one that it adds to.
#include "cache/store.h"

#include <sys/stat.h>

#include <atomic>
#include <mutex>
#include <optional>

#include "base/log.h"
#include "base/options.h"
#include "base/os.h"
#include "cache/store/eviction.h"
#include "cache/store/identity.h"
#include "cache/store/layout.h"
#include "cache/store/segment_writer.h"
#include "cache/store/shelf.h"

namespace bromo::cache {
namespace {

constexpr size_t kTidyingStackSize = 256 * kKB;

Digest id;
std::string root;
std::optional<Shelf> image;
std::optional<Shelf> own;  // The one that this run adds to.
std::atomic<bool> can_write = false;

std::mutex writer_mutex;
std::optional<SegmentWriter> writer;
size_t bytes_written = 0;

std::mutex merge_mutex;
std::atomic<bool> is_closing = false;

// Half of it is for what earlier runs left, and half for what this one adds.
size_t max_shelf_size() { return options().max_cache_size / 4; }

Digest full_key(RecordKind kind, Digest key) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  return {key.low + kOdd * to_number(kind), key.high + kOdd * to_number(kind)};
}

// Asks each shelf until one has the record. Every segment's index misses the processor's cache, so
// they are all loaded at once.
template <typename Answer>
Answer ask_shelves(Answer (Shelf::*ask)(Digest) const, Digest key) {
  if (own) own->prefetch(key);
  if (image) image->prefetch(key);
  Answer answer = own ? ((*own).*ask)(key) : Answer();
  return answer || !image ? std::move(answer) : ((*image).*ask)(key);
}

void make_private_folders(const std::string& path) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

// The process may end at any point of the eviction, but it waits for a merge to finish or give up.
void* tidy_in_background(void* /*unused*/) {
  os::name_current_thread("Cache Tidier");
  {
    std::lock_guard lock(merge_mutex);
    own->tidy(max_shelf_size() / 2, is_closing);
  }
  evict(root, own->folder(), options().max_cache_size - max_shelf_size());
  return nullptr;
}

void start_segment() {
  make_private_folders(own->folder());
  writer.emplace(own->folder(), id);
  if (!writer->is_ok()) {
    log(LogTag::kCache, "Cannot write to {}", own->folder());
    can_write = false;
  } else if (bytes_written == 0 && !is_training_image()) {
    os::start_thread(kTidyingStackSize, tidy_in_background, nullptr);
  }
}

}  // namespace

void open_store() {
  if (!is_enabled()) return;
  id = store_id();
  std::string image_folder = options().java_home + "/" + std::string(kImageFolder);
  if (is_training_image()) {
    own.emplace(image_folder, id, Shelf::Trust::kAsTheVmItself);
  } else {
    image.emplace(image_folder, id, Shelf::Trust::kAsTheVmItself);
    root = cache_root();
    if (!root.empty()) own.emplace(root + "/" + shelf_name(id), id, Shelf::Trust::kIfPrivate);
  }
  can_write = own && !own->is_refused();
}

bool is_enabled() { return options().use_cache; }
bool is_writable() { return can_write; }
bool is_training_image() { return options().train_boot_image; }
bool is_warming() { return is_training_image() || std::getenv(kWarmingVariable) != nullptr; }

std::span<const uint8_t> find(RecordKind kind, Digest key) {
  return ask_shelves(&Shelf::find, full_key(kind, key)).value_or(std::span<const uint8_t>());
}

std::vector<uint8_t> read(RecordKind kind, Digest key) {
  return ask_shelves(&Shelf::copy, full_key(kind, key)).value_or(std::vector<uint8_t>());
}

bool may_contain(RecordKind kind, Digest key) {
  return ask_shelves(&Shelf::may_contain, full_key(kind, key));
}

void put(RecordKind kind, Digest key, std::span<const uint8_t> bytes) {
  std::lock_guard lock(writer_mutex);
  if (!can_write) return;
  if (!writer) start_segment();
  bool is_mapped = kind == RecordKind::kShape || kind == RecordKind::kObjects;
  writer->add(full_key(kind, key), bytes, is_mapped ? Use::kInPlace : Use::kCopied);
  bytes_written += bytes.size();
  if (bytes_written >= max_shelf_size() / 2) can_write = false;
}

void publish() {
  std::lock_guard lock(writer_mutex);
  if (!writer) return;
  std::string path = own->new_segment_path();
  if (writer->publish(path)) log(LogTag::kCache, "Saved {}, of {} KB", path, writer->size() / kKB);
  writer.reset();
}

void close_store() {
  can_write = false;
  publish();
  is_closing = true;
  std::lock_guard lock(merge_mutex);
  if (is_enabled() && is_training_image()) {
    Shelf(own->folder(), id, Shelf::Trust::kAsTheVmItself).merge_all();
  }
}

}  // namespace bromo::cache
