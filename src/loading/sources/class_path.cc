#include "loading/sources/class_path.h"

#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "base/jdk_release.h"
#include "loading/loaders/loader_state.h"
#include "loading/sources/path_index.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

constexpr std::string_view kClassPath = "jdk/internal/loader/URLClassPath";
constexpr std::string_view kJarLoader = "jdk/internal/loader/URLClassPath$JarLoader";
constexpr std::string_view kFileLoader = "jdk/internal/loader/URLClassPath$FileLoader";

constinit JavaField<> open_entries_field{kClassPath, "loaders"};
constinit JavaField<> unopened_field{kClassPath, "unopenedUrls"};
constinit JavaField<bool> is_closed_field{kClassPath, "closed"};
constinit JavaField<Array*> list_elements_field{"java/util/ArrayList", "elementData"};
constinit JavaField<int32_t> list_size_field{"java/util/ArrayList", "size"};
constinit JavaField<int32_t> deque_head_field{"java/util/ArrayDeque", "head"};
constinit JavaField<int32_t> deque_tail_field{"java/util/ArrayDeque", "tail"};
constinit JavaField<> base_url_field{"jdk/internal/loader/URLClassPath$Loader", "base"};
constinit JavaField<> jar_url_field{kJarLoader, "csu"};
constinit JavaField<> jar_file_field{kJarLoader, "jar"};
constinit JavaField<> jar_index_field{kJarLoader, "index"};
constinit JavaField<> folder_field{kFileLoader, "dir"};
constinit JavaField<> file_path_field{"java/io/File", "path"};

// A shorter path is searched entry by entry.
constexpr int32_t kShortestIndexedPath = 16;

// What is kept for a loader with a long path, under the path's monitor.
struct LongPath {
  PathIndex index;
  Object** last_indexed = nullptr;  // A root of the loader's storage.
  size_t misses = 0;                // Those that have not yet paid for indexing a jar.
};

std::mutex long_paths_mutex;
std::unordered_map<const Loader*, LongPath> long_paths;

// URLClassPath.loaders, until the next safepoint.
class OpenEntries {
 public:
  explicit OpenEntries(Object* class_path) : list_(open_entries_field.get(class_path)) {}

  int32_t size() const { return list_size_field.get(list_); }
  Object* operator[](int32_t position) const {
    return load_element(list_elements_field.get(list_), position);
  }

 private:
  Object* list_;
};

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char character) { return character > 0; });
}

Search search_folder(Thread& thread, Object* folder, std::string_view file_name, Place& place) {
  std::string path = string_text(file_path_field.get(folder_field.get(folder)));
  path.append("/").append(file_name);
  if (!is_ascii(path)) return Search::kLeftToLibrary;  // Its bytes depend on the locale.
  if (access(path.c_str(), F_OK) != 0) return Search::kAbsent;
  place = {.url = thread.handle(base_url_field.get(folder)), .path = std::move(path)};
  return Search::kFound;
}

// An INDEX.LIST may send the search on to other jars.
bool may_redirect(Object* jar) {
  return jdk_release().follows_jar_indexes && jar_index_field.get(jar) != nullptr;
}

Search search_jar_entry(Thread& thread, Object* jar, EntryName name, Place& place) {
  Object* jar_file = jar_file_field.get(jar);
  if (jar_file == nullptr) return Search::kLeftToLibrary;
  JarEntry entry{};
  Search result = search_jar(jar_file, name, entry);
  if (result == Search::kFound) place = {thread.handle(jar_url_field.get(jar)), entry};
  return result == Search::kAbsent && may_redirect(jar) ? Search::kLeftToLibrary : result;
}

Search search_entry(Thread& thread, Object* entry, EntryName name, Place& place) {
  if (entry->cls()->name == kJarLoader) return search_jar_entry(thread, entry, name, place);
  if (entry->cls()->name == kFileLoader) return search_folder(thread, entry, name.text, place);
  return Search::kLeftToLibrary;
}

// Empty unless the entry is a jar that has just the files that its directory lists.
std::optional<std::span<const JarChain>> list_entry(Object* entry) {
  if (entry->cls()->name != kJarLoader || may_redirect(entry)) return std::nullopt;
  Object* jar_file = jar_file_field.get(entry);
  return jar_file != nullptr ? list_jar(jar_file) : std::nullopt;
}

// The library only appends to the list, but some programs rearrange it by reflection.
void drop_if_stale(Loader& loader, LongPath& path, OpenEntries entries) {
  int32_t size = path.index.size();
  if (size == 0 || (size <= entries.size() && entries[size - 1] == *path.last_indexed)) return;
  loader.storage.roots().remove(path.last_indexed);
  path = {};
}

// Indexing a file costs less than a miss, so the index never takes more time than it might save.
void extend_index(Loader& loader, LongPath& path, OpenEntries entries) {
  while (path.index.size() < entries.size()) {
    Object* entry = entries[path.index.size()];
    if (std::optional<std::span<const JarChain>> files = list_entry(entry)) {
      if (files->size() > path.misses) return;
      path.misses -= files->size();
      path.index.add_jar(*files);
    } else {
      path.index.add_unlisted();
    }
    if (path.last_indexed != nullptr) loader.storage.roots().remove(path.last_indexed);
    path.last_indexed = loader.storage.roots().add(entry);
  }
}

// Null for a short one.
LongPath* long_path_of(Loader& loader, OpenEntries entries) {
  if (entries.size() < kShortestIndexedPath) return nullptr;
  std::unique_lock lock(long_paths_mutex);
  LongPath& path = long_paths[&loader];
  lock.unlock();
  drop_if_stale(loader, path, entries);
  extend_index(loader, path, entries);
  return &path;
}

Search search_open_entries(Thread& thread, Loader& loader, OpenEntries entries, EntryName name,
                           Place& place) {
  LongPath* path = long_path_of(loader, entries);
  int32_t start = 0;
  if (path != nullptr) {
    start = path->index.first_with(name.hash);
    for (int32_t position : path->index.unlisted()) {
      if (position > start) break;
      Search result = search_entry(thread, entries[position], name, place);
      if (result != Search::kAbsent) return result;
    }
  }
  for (int32_t position = start; position < entries.size(); position++) {
    Search result = search_entry(thread, entries[position], name, place);
    if (result != Search::kAbsent) return result;
    if (path != nullptr) path->misses++;
  }
  return Search::kAbsent;
}

Search search_locked(Thread& thread, Loader& loader, Object* class_path, EntryName name,
                     Place& place) {
  if (is_closed_field.get(class_path)) return Search::kLeftToLibrary;
  Search result = search_open_entries(thread, loader, OpenEntries(class_path), name, place);
  if (result != Search::kAbsent) return result;
  Object* unopened = unopened_field.get(class_path);
  bool is_all_open = deque_head_field.get(unopened) == deque_tail_field.get(unopened);
  return is_all_open ? Search::kAbsent : Search::kLeftToLibrary;
}

}  // namespace

// The library holds this monitor while it opens an entry.
Search search_class_path(Thread& thread, Loader& loader, Handle<> class_path,
                         const std::string& file_name, Place& place) {
  if (!is_ascii(file_name) || file_name.starts_with('/')) return Search::kLeftToLibrary;
  monitor::enter(thread, class_path);
  Search result = search_locked(thread, loader, class_path.get(), EntryName(file_name), place);
  monitor::exit(thread, class_path.get());
  return result;
}

void forget_dead_class_paths() {
  std::erase_if(long_paths, [](const auto& entry) { return !entry.first->storage.is_live(); });
}

}  // namespace bromo
