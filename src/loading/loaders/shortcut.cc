#include "loading/loaders/shortcut.h"

#include "base/log.h"
#include "classfile/descriptor.h"
#include "loading/building/definition.h"
#include "loading/loaders/loader_state.h"
#include "loading/sources/boot_sources.h"
#include "loading/sources/class_path.h"
#include "loading/sources/stored_entry.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit JavaField<> builtin_path_field{"jdk/internal/loader/BuiltinClassLoader", "ucp"};
constinit JavaField<> url_path_field{"java/net/URLClassLoader", "ucp"};
constinit JavaField<> url_protocol_field{"java/net/URL", "protocol"};
constinit JavaField<> url_file_field{"java/net/URL", "file"};
constinit JavaField<> code_source_field{"java/security/ProtectionDomain", "codesource"};
constinit JavaField<> location_field{"java/security/CodeSource", "location"};

// Null if the class's package has none.
const Class* precedent_for(const Loader& loader, std::string_view name) {
  const Package* package = find_package(loader, package_of(name));
  return package != nullptr ? package->precedent.load() : nullptr;
}

Object* location_of(Object* domain) {
  Object* code_source = domain != nullptr ? code_source_field.get(domain) : nullptr;
  return code_source != nullptr ? location_field.get(code_source) : nullptr;
}

std::string source_for_log(Object* url) {
  if (!is_logged(LogTag::kClassLoad)) return {};
  return string_text(url_protocol_field.get(url)) + ":" + string_text(url_file_field.get(url));
}

// Null unless the precedent came from the same jar or folder, and the class file can be read.
Result<Class*> define_like(Thread& thread, const Class& precedent, std::string_view name,
                           const Place& place) {
  Handle<> domain = protection_domain_of(thread, precedent);
  if (location_of(domain.get()) != place.url.get()) return nullptr;
  std::string source = source_for_log(place.url.get());
  Definition definition{.loader = *precedent.loader,
                        .name = name,
                        .protection_domain = domain,
                        .source = source,
                        .is_found_by_vm = true};
  if (!place.entry) {
    ClassBytes bytes = ClassBytes::read_file(place.path);
    return bytes.empty() ? Result<Class*>(nullptr) : define(thread, definition, bytes.span());
  }
  std::optional<StoredEntry> stored = StoredEntry::read(thread, *place.entry);
  if (!stored) return nullptr;
  return define(thread, definition, stored->identity(), [&] { return stored->contents(); });
}

// Whether the application loader's parents certainly have no such class.
Result<bool> is_unknown_to_parents(Thread& thread, const Loader& loader, std::string_view name) {
  const Loader& platform = parent_of(thread, loader);
  if (builtin_path_field.get(*platform.object) != nullptr) return false;
  return platform.classes.find(name) == nullptr &&
         BROMO_TRY(load_boot_class_or_null(thread, name)) == nullptr;
}

Result<Class*> load_from_class_path(Thread& thread, const Class& precedent, std::string_view name) {
  Loader& loader = *precedent.loader;
  if (loader.kind != LoaderKind::kApplication ||
      !BROMO_TRY(is_unknown_to_parents(thread, loader, name))) {
    return nullptr;
  }
  Handle<> class_path = thread.handle(builtin_path_field.get(*loader.object));
  Place place;
  if (class_path.is_null() ||
      search_class_path(thread, loader, class_path, file_name_of(name), place) != Search::kFound) {
    return nullptr;
  }
  return define_like(thread, precedent, name, place);
}

}  // namespace

Result<Class*> load_by_shortcut(Thread& thread, Loader& loader, std::string_view name) {
  if (!loader.is_builtin() || has_security_manager()) return nullptr;
  const Class* precedent = precedent_for(loader, name);
  if (precedent == nullptr || name.find('.') != std::string_view::npos) return nullptr;
  HandleScope scope(thread);
  const Module& module = module_of(*precedent);
  if (!module.is_named()) return load_from_class_path(thread, *precedent, name);
  if (!module.location.starts_with("jrt:/") || is_patched(module)) return nullptr;
  return load_from_image(thread, module, name, protection_domain_of(thread, *precedent));
}

Result<Class*> find_on_url_path(Thread& thread, Loader& loader, std::string_view name,
                                FunctionRef<Result<Class*>()> in_java) {
  // A second definition is an error, which the long way reports.
  if (has_security_manager() || loader.classes.find(name) != nullptr) return in_java();
  Handle<> class_path = thread.handle(url_path_field.get(*loader.object));
  Place place;
  Search result = search_class_path(thread, loader, class_path, file_name_of(name), place);
  if (result == Search::kAbsent) return nullptr;
  const Class* precedent = result == Search::kFound ? precedent_for(loader, name) : nullptr;
  if (precedent != nullptr) {
    if (Class* cls = BROMO_TRY(define_like(thread, *precedent, name, place))) return cls;
  }
  Class* cls = BROMO_TRY(in_java());
  if (cls != nullptr) cls->package->precedent = cls;
  return cls;
}

}  // namespace bromo
