#include "loading/loaders/shortcut.h"

#include <unistd.h>

#include <algorithm>

#include "base/log.h"
#include "classfile/descriptor.h"
#include "loading/building/definition.h"
#include "loading/loaders/loader_state.h"
#include "loading/sources/boot_sources.h"
#include "loading/sources/open_jar.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constexpr std::string_view kJarLoader = "jdk/internal/loader/URLClassPath$JarLoader";
constexpr std::string_view kFileLoader = "jdk/internal/loader/URLClassPath$FileLoader";

constinit JavaField<> class_path_field{"jdk/internal/loader/BuiltinClassLoader", "ucp"};
constinit JavaField<> open_entries_field{"jdk/internal/loader/URLClassPath", "loaders"};
constinit JavaField<Array*> list_elements_field{"java/util/ArrayList", "elementData"};
constinit JavaField<> base_url_field{"jdk/internal/loader/URLClassPath$Loader", "base"};
constinit JavaField<> jar_url_field{kJarLoader, "csu"};
constinit JavaField<> jar_file_field{kJarLoader, "jar"};
constinit JavaField<> jar_index_field{kJarLoader, "index"};
constinit JavaField<> folder_field{kFileLoader, "dir"};
constinit JavaField<> file_path_field{"java/io/File", "path"};
constinit JavaField<> url_file_field{"java/net/URL", "file"};
constinit JavaField<> code_source_field{"java/security/ProtectionDomain", "codesource"};
constinit JavaField<> location_field{"java/security/CodeSource", "location"};

// Where on the class path a class file is: in a jar, or else at `path`.
struct Place {
  Object* url = nullptr;
  std::optional<JarEntry> entry;
  std::string path;
};

JarSearch search_entry(Object* path_entry, const std::string& file_name, Place& place) {
  std::string_view kind = path_entry->cls()->name;
  if (kind == kFileLoader) {
    place.url = base_url_field.get(path_entry);
    place.path = string_text(file_path_field.get(folder_field.get(path_entry))) + "/" + file_name;
    bool is_ascii = std::ranges::all_of(place.path, [](char character) { return character > 0; });
    if (!is_ascii) return JarSearch::kLeftToLibrary;
    return access(place.path.c_str(), F_OK) == 0 ? JarSearch::kFound : JarSearch::kAbsent;
  }
  if (kind != kJarLoader || jar_file_field.get(path_entry) == nullptr) {
    return JarSearch::kLeftToLibrary;
  }
  JarEntry entry{};
  JarSearch result = search_jar(jar_file_field.get(path_entry), file_name, entry);
  // An INDEX.LIST may send the search on to other jars.
  if (result == JarSearch::kAbsent && jar_index_field.get(path_entry) != nullptr) {
    return JarSearch::kLeftToLibrary;
  }
  if (result == JarSearch::kFound) place = {jar_url_field.get(path_entry), entry};
  return result;
}

// Searches the entries that the loader has opened, which are always the first of its path. Another
// thread may be appending to their list.
std::optional<Place> search_class_path(const Loader& loader, const std::string& file_name) {
  Object* class_path = class_path_field.get(*loader.object);
  if (class_path == nullptr) return std::nullopt;
  Array* entries = list_elements_field.get(open_entries_field.get(class_path));
  for (int32_t i = 0; i < entries->length(); i++) {
    Object* path_entry = load_element(entries, i);
    if (path_entry == nullptr) break;
    Place place;
    JarSearch result = search_entry(path_entry, file_name, place);
    if (result == JarSearch::kFound) return place;
    if (result == JarSearch::kLeftToLibrary) break;
  }
  return std::nullopt;
}

Object* location_of(Object* protection_domain) {
  Object* code_source = code_source_field.get(protection_domain);
  return code_source != nullptr ? location_field.get(code_source) : nullptr;
}

// Whether the application loader's parents certainly have no such class.
Result<bool> is_unknown_to_parents(Thread& thread, const Loader& loader, std::string_view name) {
  const Loader& platform = parent_of(thread, loader);
  if (class_path_field.get(*platform.object) != nullptr) return false;
  return platform.classes.find(name) == nullptr &&
         BROMO_TRY(load_boot_class_or_null(thread, name)) == nullptr;
}

Result<Class*> load_from_class_path(Thread& thread, Loader& loader, std::string_view name,
                                    Handle<> domain) {
  if (loader.kind != LoaderKind::kApplication ||
      !BROMO_TRY(is_unknown_to_parents(thread, loader, name))) {
    return nullptr;
  }
  std::optional<Place> place = search_class_path(loader, std::string(name) + ".class");
  if (!place || place->url != location_of(domain.get())) return nullptr;
  std::string source =
      is_logged(LogTag::kClassLoad) ? "file:" + string_text(url_file_field.get(place->url)) : "";
  Definition definition{.loader = loader,
                        .name = name,
                        .protection_domain = domain,
                        .source = source,
                        .is_found_by_vm = true};
  if (!place->entry) {
    ClassBytes bytes = ClassBytes::read_file(place->path);
    return bytes.empty() ? Result<Class*>(nullptr) : define(thread, definition, bytes.span());
  }
  std::optional<StoredEntry> stored = StoredEntry::read(thread, *place->entry);
  if (!stored) return nullptr;
  return define(thread, definition, stored->identity(), [&] { return stored->contents(); });
}

}  // namespace

Result<Class*> load_by_shortcut(Thread& thread, Loader& loader, std::string_view name) {
  if (!loader.is_builtin() || has_security_manager()) return nullptr;
  const Package* package = find_package(loader, package_of(name));
  const Class* precedent = package != nullptr ? package->precedent.load() : nullptr;
  if (precedent == nullptr || name.find('.') != std::string_view::npos) return nullptr;
  HandleScope scope(thread);
  Handle<> domain = protection_domain_of(thread, *precedent);
  if (domain.is_null()) return nullptr;
  const Module& module = *package->module;
  if (!module.is_named()) return load_from_class_path(thread, loader, name, domain);
  if (!module.location.starts_with("jrt:/") || is_patched(module)) return nullptr;
  return load_from_image(thread, module, name, domain);
}

}  // namespace bromo
