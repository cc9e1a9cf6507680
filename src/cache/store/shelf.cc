#include "cache/store/shelf.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

#include "base/log.h"
#include "base/os.h"
#include "cache/store/layout.h"
#include "cache/store/segment_writer.h"

namespace bromo::cache {
namespace {

constexpr size_t kMostSegments = 6;
// The folder's time says when it was last used, to within this.
constexpr time_t kSecondsBetweenTouches = 600;

bool is_private(const struct stat& status) {
  return (status.st_uid == geteuid() || status.st_uid == 0) &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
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

void Shelf::map_segment(const std::string& path, Trust trust) {
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return;
  struct stat status{};
  bool is_trusted =
      fstat(file, &status) == 0 && (trust == Trust::kAsTheVmItself || is_private(status));
  auto size = static_cast<size_t>(status.st_size);
  void* bytes = is_trusted ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  close(file);
  if (!is_trusted) return log(LogTag::kCache, "Ignored {}: someone else can write to it", path);
  std::optional<Segment> segment;
  if (bytes != MAP_FAILED) segment = Segment::read({static_cast<uint8_t*>(bytes), size}, store_id_);
  if (!segment) {
    log(LogTag::kCache, "Ignored {}: it is damaged, or for another VM or JDK", path);
    if (bytes != MAP_FAILED) munmap(bytes, size);
    if (trust == Trust::kIfPrivate) unlink(path.c_str());
    return;
  }
  log(LogTag::kCache, "Using {}, of {} KB", path, size / kKB);
  segments_.push_back({path, *segment});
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

std::string Shelf::new_segment_path() const {
  return fmt::format("{}/{:016x}{}", folder_, os::wall_clock_nanos(), kSegmentSuffix);
}

bool Shelf::needs_merging() const { return segments_.size() > kMostSegments; }

void Shelf::merge(bool everything, size_t max_size) const {
  if (segments_.size() < 2) return;
  // A segment that is larger than all the newer ones together is not worth copying yet.
  size_t count = 0;
  for (size_t total = 0; count < segments_.size(); count++) {
    size_t size = segments_[count].segment.size();
    if (!everything && count >= kMostSegments / 2 && size > total) break;
    total += size;
  }
  std::span merged = std::span(segments_).first(count);
  SegmentWriter writer(folder_, store_id_);
  for (const Entry& entry : merged) {
    entry.segment.for_each([&](Digest key, std::span<const uint8_t> bytes) {
      if (!writer.contains(key) && writer.size() + bytes.size() <= max_size) writer.add(key, bytes);
    });
  }
  if (!writer.publish(merged.front().path)) return;
  for (const Entry& entry : merged.subspan(1)) unlink(entry.path.c_str());
}

}  // namespace bromo::cache
