#include "cache/store/shelf.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "base/log.h"
#include "base/os.h"
#include "cache/store/layout.h"
#include "cache/store/segment_writer.h"

namespace bromo::cache {
namespace {

constexpr size_t kMostSegments = 6;
constexpr size_t kLeastMerged = kMostSegments / 2;
// The folder's time says when it was last used, to within this.
constexpr time_t kSecondsBetweenTouches = 600;

bool is_private(const struct stat& status) {
  return (status.st_uid == geteuid() || status.st_uid == 0) &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::optional<Segment> map_file(int file, size_t size, Digest store_id) {
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  if (bytes == MAP_FAILED) return std::nullopt;
  std::optional<Segment> segment = Segment::read({static_cast<uint8_t*>(bytes), size}, store_id);
  if (!segment) munmap(bytes, size);
  return segment;
}

}  // namespace

std::vector<std::string> list_folder(const std::string& folder) {
  std::vector<std::string> names;
  DIR* stream = opendir(folder.c_str());
  if (stream == nullptr) return names;
  while (const dirent* entry = readdir(stream)) {
    std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  closedir(stream);
  return names;
}

Shelf::Shelf(std::string folder, Digest store_id, Trust trust)
    : folder_(std::move(folder)), store_id_(store_id) {
  if (trust == Trust::kIfPrivate) {
    struct stat status{};
    if (stat(folder_.c_str(), &status) != 0) return;
    is_refused_ = !is_private(status);
    if (is_refused_) {
      log(LogTag::kCache, "Ignored {}: someone else can write to it", folder_);
      return;
    }
    if (time(nullptr) - status.st_mtime > kSecondsBetweenTouches) {
      utimensat(AT_FDCWD, folder_.c_str(), nullptr, 0);
    }
  }
  std::vector<std::string> names = list_folder(folder_);
  std::ranges::sort(names, std::greater());
  for (const std::string& name : names) {
    if (name.ends_with(kSegmentSuffix)) map_segment(folder_ + "/" + name, trust);
  }
}

Shelf::~Shelf() {
  for (const Entry& entry : segments_) {
    os::unmap(address_of(entry.segment.start()), entry.segment.size());
    close(entry.file);
  }
}

void Shelf::map_segment(const std::string& path, Trust trust) {
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status{};
  if (file < 0 || fstat(file, &status) != 0) return;
  if (trust == Trust::kIfPrivate && !is_private(status)) {
    log(LogTag::kCache, "Ignored {}: someone else can write to it", path);
  } else if (std::optional<Segment> segment = map_file(file, status.st_size, store_id_)) {
    log(LogTag::kCache, "Using {}, of {} KB", path, segment->size() / kKB);
    segments_.push_back({path, *segment, file});
    return;
  } else {
    log(LogTag::kCache, "Ignored {}: it is damaged, or for another VM or JDK", path);
    if (trust == Trust::kIfPrivate) unlink(path.c_str());
  }
  close(file);
}

std::optional<std::vector<uint8_t>> Shelf::copy(Digest key) const {
  for (const Entry& entry : segments_) {
    if (auto bytes = entry.segment.copy(key, entry.file)) return bytes;
  }
  return std::nullopt;
}

std::optional<std::span<const uint8_t>> Shelf::find(Digest key) const {
  for (const Entry& entry : segments_) {
    if (auto bytes = entry.segment.find(key)) return bytes;
  }
  return std::nullopt;
}

bool Shelf::may_contain(Digest key) const {
  return std::ranges::any_of(segments_,
                             [&](const Entry& entry) { return entry.segment.may_contain(key); });
}

void Shelf::prefetch(Digest key) const {
  for (const Entry& entry : segments_) entry.segment.prefetch(key);
}

std::string Shelf::new_segment_path() const {
  return fmt::format("{}/{:016x}{}", folder_, os::wall_clock_nanos(), kSegmentSuffix);
}

void Shelf::tidy(size_t max_size, const std::atomic<bool>& is_hurried) const {
  std::span<const Entry> kept = remove_beyond(max_size);
  if (kept.size() <= kMostSegments) return;
  bool can_wait = kept.size() <= 2 * kMostSegments;
  merge(worth_merging(kept), [&] { return can_wait && is_hurried; });
}

// Returns the segments that stay. The newest always does.
std::span<const Shelf::Entry> Shelf::remove_beyond(size_t max_size) const {
  size_t kept = 0;
  size_t total = 0;
  for (const Entry& entry : segments_) {
    total += entry.segment.size();
    if (kept == 0 || total <= max_size) {
      kept++;
    } else {
      unlink(entry.path.c_str());
    }
  }
  return std::span(segments_).first(kept);
}

// A segment that is larger than all the newer ones together is not worth copying yet.
std::span<const Shelf::Entry> Shelf::worth_merging(std::span<const Entry> entries) {
  size_t count = 0;
  size_t newer_size = 0;
  for (const Entry& entry : entries) {
    if (count >= kLeastMerged && entry.segment.size() > newer_size) break;
    newer_size += entry.segment.size();
    count++;
  }
  return entries.first(count);
}

void Shelf::merge_all() const {
  if (segments_.size() > 1) merge(segments_, [] { return false; });
}

void Shelf::merge(std::span<const Entry> entries, FunctionRef<bool()> should_give_up) const {
  if (should_give_up()) return;
  SegmentWriter writer(folder_, store_id_);
  std::unordered_set<Digest, DigestHash> seen;
  for (const Entry& entry : entries) {
    entry.segment.for_each([&](const RecordHeader& header, std::span<const uint8_t> bytes) {
      if (should_give_up() || !seen.insert(header.key).second) return;
      writer.add(header.key, bytes, header.use);
    });
    // That touched every page, and this run needs few of them.
    os::discard(address_of(entry.segment.start()), entry.segment.size());
    if (should_give_up()) return;
  }
  if (!writer.publish(entries.front().path)) return;
  for (const Entry& entry : entries.subspan(1)) unlink(entry.path.c_str());
}

}  // namespace bromo::cache
