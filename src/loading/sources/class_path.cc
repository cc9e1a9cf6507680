#include "loading/sources/class_path.h"

#include <unistd.h>

#include <algorithm>

#include "base/jdk_release.h"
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

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char character) { return character > 0; });
}

Search search_folder(Thread& thread, Object* folder, const std::string& file_name, Place& place) {
  std::string path = string_text(file_path_field.get(folder_field.get(folder))) + "/" + file_name;
  if (!is_ascii(path)) return Search::kLeftToLibrary;  // Its bytes depend on the locale.
  if (access(path.c_str(), F_OK) != 0) return Search::kAbsent;
  place = {.url = thread.handle(base_url_field.get(folder)), .path = std::move(path)};
  return Search::kFound;
}

Search search_jar_entry(Thread& thread, Object* jar, EntryName name, Place& place) {
  Object* jar_file = jar_file_field.get(jar);
  if (jar_file == nullptr) return Search::kLeftToLibrary;
  JarEntry entry{};
  Search result = search_jar(jar_file, name, entry);
  if (result == Search::kFound) place = {thread.handle(jar_url_field.get(jar)), entry};
  // An INDEX.LIST may send the search on to other jars.
  bool may_go_on = result == Search::kAbsent && jdk_release().follows_jar_indexes &&
                   jar_index_field.get(jar) != nullptr;
  return may_go_on ? Search::kLeftToLibrary : result;
}

Search search_locked(Thread& thread, Object* class_path, const std::string& file_name,
                     Place& place) {
  if (is_closed_field.get(class_path)) return Search::kLeftToLibrary;
  Object* entries = open_entries_field.get(class_path);
  EntryName name(file_name);
  for (int32_t i = 0; i < list_size_field.get(entries); i++) {
    Object* entry = load_element(list_elements_field.get(entries), i);
    Search result = Search::kLeftToLibrary;
    if (entry->cls()->name == kJarLoader) result = search_jar_entry(thread, entry, name, place);
    if (entry->cls()->name == kFileLoader) result = search_folder(thread, entry, file_name, place);
    if (result != Search::kAbsent) return result;
  }
  Object* unopened = unopened_field.get(class_path);
  bool is_all_open = deque_head_field.get(unopened) == deque_tail_field.get(unopened);
  return is_all_open ? Search::kAbsent : Search::kLeftToLibrary;
}

}  // namespace

// The library holds this monitor while it opens an entry.
Search search_class_path(Thread& thread, Handle<> class_path, const std::string& file_name,
                         Place& place) {
  if (!is_ascii(file_name) || file_name.starts_with('/')) return Search::kLeftToLibrary;
  monitor::enter(thread, class_path);
  Search result = search_locked(thread, class_path.get(), file_name, place);
  monitor::exit(thread, class_path.get());
  return result;
}

}  // namespace bromo
