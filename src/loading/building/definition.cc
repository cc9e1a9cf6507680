// A class is built in private, mirror and all, and then published in one step.
#include "loading/building/definition.h"

#include <algorithm>

#include "base/jdk_release.h"
#include "base/log.h"
#include "base/options.h"
#include "classfile/descriptor.h"
#include "loading/building/fields.h"
#include "loading/building/metaspace.h"
#include "loading/building/mirrors.h"
#include "loading/building/new_class.h"
#include "loading/building/shapes.h"
#include "loading/building/supertypes.h"
#include "loading/building/vtable.h"
#include "loading/error_text.h"
#include "loading/identities.h"
#include "loading/loaders/loader_state.h"
#include "loading/loaders/namespaces.h"
#include "loading/loading_totals.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"
#include "threads/frame.h"

namespace bromo {
namespace {

std::atomic<uint64_t> loaded_count, unloaded_count;

bool is_trusted(const Definition& definition) {
  return definition.loader.is_boot_or_platform() ||
         (definition.hidden != nullptr && definition.hidden->is_trusted);
}

bool needs_verification(const Definition& definition) {
  if (options().verify_boot_classes) return true;
  return options().verify_other_classes && !definition.is_jdk_code && !definition.loader.is_boot();
}

ParseOptions parse_options(const Definition& definition) {
  return {.expected_name = definition.name,
          .is_trusted = definition.is_jdk_code && !options().verify_boot_classes,
          .is_lenient = !definition.is_jdk_code && !options().verify_other_classes &&
                        !options().verify_boot_classes,
          .keep_vm_annotations = is_trusted(definition),
          .enable_preview = options().enable_preview,
          .max_major_version = jdk_release().class_file_version};
}

// The name that the class will have, short of a hidden class's suffix.
Result<std::string_view> checked_name(Thread& thread, const Definition& definition,
                                      const ClassShape& shape) {
  std::string_view name = shape.name();
  if (!definition.name.empty() && definition.name != name) {
    if (definition.hidden == nullptr) {
      return raise(thread, Throwable::kNoClassDefFoundError, "{} (wrong name: {})", definition.name,
                   name);
    }
    name = definition.name;
  }
  if (name.starts_with("java/") && !definition.loader.is_boot_or_platform()) {
    return raise(thread, Throwable::kSecurity,
                 "Class loader (instance of): {} tried to load prohibited package name: {}",
                 loader_description(definition.loader), to_dotted(package_of(name)));
  }
  return name;
}

Thrown raise_duplicate(Thread& thread, const Loader& loader, const Class& existing) {
  return raise(thread, Throwable::kLinkageError,
               "loader {} attempted duplicate {} definition for {}. ({})", loader.description,
               kind_text(existing), existing.external_name(), origin_text(thread, existing));
}

// Whether one of the JDK's loaders is defining what it has itself found, in a module or on its
// path.
bool is_found_by_loader(const Definition& definition) {
  return definition.loader.is_builtin() && !definition.is_found_by_vm &&
         (definition.source.starts_with("jrt:/") || definition.source.starts_with("file:"));
}

// The VM's shortcut does not take the loader's lock, so either may overtake the other. An agent
// may have made different bytes for each.
Result<Class*> settle_duplicate(Thread& thread, const Definition& definition,
                                const ClassShape& shape, Class& existing) {
  bool is_overtaken = existing.was_found_by_vm && is_found_by_loader(definition) &&
                      (existing.shape->digest == shape.digest || agent_events != nullptr);
  if (definition.is_found_by_vm || is_overtaken) return &existing;
  return raise_duplicate(thread, definition.loader, existing);
}

Result<Class*> build(Thread& thread, const Definition& definition, ClassStorage& storage,
                     const ClassShape& shape, std::string_view name, const Supertypes& supertypes) {
  const LoadingTimer timer(loading_totals.building);
  Class& cls = *BROMO_TRY(new_class(thread, storage, max_vtable_length(shape, supertypes.super)));
  cls.shape = &shape;
  cls.flags = shape.flags;
  cls.package = &package_for_class(definition.loader, name);
  cls.is_hidden = definition.hidden != nullptr;
  cls.was_found_by_vm = definition.is_found_by_vm;
  cls.is_trusted = is_trusted(definition);
  if (cls.is_hidden) {
    BROMO_TRY(copy_name(thread, cls, fmt::format("{}+{:#018x}", name, address_of(&cls))));
  } else {
    set_name(cls, name);
  }
  BROMO_TRY(set_supertypes(thread, cls, supertypes));
  if (!definition.is_jdk_code) BROMO_TRY(check_supertypes(thread, cls));
  cls.needs_verification = needs_verification(definition) && !cls.is_magic_accessor;
  set_fingerprint(cls);
  BROMO_TRY(create_methods(thread, cls));
  if (!definition.is_jdk_code) BROMO_TRY(check_no_final_is_overridden(thread, cls));
  build_vtable(cls);
  BROMO_TRY(create_fields(thread, cls));
  classify_instances(cls);
  BROMO_TRY(create_mirror(thread, cls, definition.protection_domain));
  assign_identity(cls);
  return &cls;
}

void log_cause(const Thread& thread, const Class& cls) {
  constexpr int kMostFrames = 8;
  std::string callers;
  JavaFrames frames(thread);
  for (int depth = 0; depth < kMostFrames && !frames.done(); depth++, frames.next()) {
    const Method& method = frames.method();
    callers += fmt::format(" < {}.{}", method.holder->external_name(), method.name());
  }
  log<LogLevel::kDebug>(LogTag::kClassLoadCause, "{}{}", cls.external_name(), callers);
}

void announce(const Thread& thread, Class& cls, Shape& shape, std::string_view source) {
  cls.owns_shape = shape.hand_over();
  cls.storage->add_class(cls);
  loaded_count++;
  loading_totals.loaded_bytes += cls.shape->size;
  if (is_logged(LogTag::kClassLoad)) {
    log(LogTag::kClassLoad, "{} source: {}", cls.external_name(), source);
  }
  if (is_logged(LogTag::kClassLoadCause, LogLevel::kDebug)) log_cause(thread, cls);
}

Result<Class*> define_named(Thread& thread, const Definition& definition, Shape& shape,
                            const Supertypes& supertypes) {
  Loader& loader = definition.loader;
  if (Class* existing = loader.classes.find(shape->name())) {
    return settle_duplicate(thread, definition, *shape, *existing);
  }
  Class* cls =
      BROMO_TRY(build(thread, definition, loader.storage, *shape, shape->name(), supertypes));
  Result<Class*> recorded = record_class(thread, loader, *cls);
  if (!recorded.ok() || recorded.value() != cls) {
    withdraw_identity(*cls);
    loader.storage.roots().remove(cls->mirror_slot);
    return settle_duplicate(thread, definition, *shape, *BROMO_TRY(recorded));
  }
  announce(thread, *cls, shape, definition.source);
  if (agent_events != nullptr) agent_events->class_loaded(thread, *cls, definition.transformed);
  return cls;
}

Result<Class*> define_hidden(Thread& thread, const Definition& definition, Shape& shape,
                             std::string_view name, const Supertypes& supertypes) {
  Loader& loader = definition.loader;
  ClassStorage& storage = definition.hidden->is_strong
                              ? loader.storage
                              : *new ClassStorage(loader, ClassStorage::Lifetime::kUnloadable);
  Result<Class*> built = build(thread, definition, storage, *shape, name, supertypes);
  storage.unpin();
  Class* cls = BROMO_TRY(built);
  thread.handle(cls->mirror());
  announce(thread, *cls, shape, definition.source);
  return cls;
}

Result<void> check_packages_of(Thread& thread, const Definition& definition,
                               const Supertypes& supertypes) {
  auto check = [&](Class& supertype) {
    return check_package_access(thread, definition.loader, supertype, definition.protection_domain);
  };
  if (supertypes.super != nullptr) BROMO_TRY(check(*supertypes.super));
  for (Class* interface : supertypes.interfaces) BROMO_TRY(check(*interface));
  return {};
}

Result<Class*> define_shape(Thread& thread, const Definition& definition, Shape shape) {
  BROMO_TRY(reserve_metaspace(thread, shape->size));
  std::string_view name = BROMO_TRY(checked_name(thread, definition, *shape));
  bool is_hidden = definition.hidden != nullptr;
  Supertypes supertypes = BROMO_TRY(load_supertypes(thread, definition.loader, *shape, is_hidden));
  BROMO_TRY(check_packages_of(thread, definition, supertypes));
  if (is_hidden) return define_hidden(thread, definition, shape, name, supertypes);
  return define_named(thread, definition, shape, supertypes);
}

Result<Class*> define_bytes(Thread& thread, const Definition& definition,
                            std::span<const uint8_t> bytes) {
  Shape shape = BROMO_TRY(shape_of(thread, bytes, parse_options(definition)));
  return define_shape(thread, definition, std::move(shape));
}

TransformedFile offer_to_agents(Thread& thread, const Definition& definition,
                                std::span<const uint8_t> bytes) {
  if (agent_events == nullptr || definition.hidden != nullptr) return {};
  return agent_events->transform(thread, definition.loader, definition.name,
                                 definition.protection_domain, bytes);
}

Result<Class*> define_transformed(Thread& thread, Definition definition,
                                  const TransformedFile& file) {
  definition.is_jdk_code = false;
  definition.transformed = &file;
  return define_bytes(thread, definition, file.bytes);
}

Result<Class*> define_stored(Thread& thread, const Definition& definition, Digest identity,
                             FunctionRef<ClassBytes()> read) {
  Shape shape = BROMO_TRY(shape_of(thread, identity, read, parse_options(definition)));
  if (!shape) return nullptr;
  return define_shape(thread, definition, std::move(shape));
}

}  // namespace

Result<Class*> define(Thread& thread, const Definition& definition,
                      std::span<const uint8_t> bytes) {
  BROMO_TRY(check_name_length(thread, definition.name, Throwable::kNoClassDefFoundError));
  TransformedFile file = offer_to_agents(thread, definition, bytes);
  if (!file.bytes.empty()) return define_transformed(thread, definition, file);
  return define_bytes(thread, definition, bytes);
}

// A cached shape has the class file in it, so not even agents make the VM read that.
Result<Class*> define(Thread& thread, const Definition& definition, Digest identity,
                      FunctionRef<ClassBytes()> read) {
  if (agent_events == nullptr) return define_stored(thread, definition, identity, read);
  const ClassShape* cached = cached_shape(identity, parse_options(definition));
  ClassBytes bytes = cached == nullptr ? read() : ClassBytes();
  if (cached == nullptr && bytes.empty()) return nullptr;
  TransformedFile file =
      offer_to_agents(thread, definition, cached != nullptr ? cached->bytes.span() : bytes.span());
  if (!file.bytes.empty()) return define_transformed(thread, definition, file);
  if (cached != nullptr) return define_shape(thread, definition, Shape(cached));
  return define_stored(thread, definition, identity, [&] { return std::move(bytes); });
}

Result<Class*> define_class(Thread& thread, Loader& loader, std::string_view name,
                            std::span<const uint8_t> bytes, Handle<> protection_domain,
                            std::string_view source) {
  // Only for the runtime image do the JDK's own loaders give such a code source.
  bool is_from_image = loader.is_builtin() && source.starts_with("jrt:/");
  Definition definition{loader, name, protection_domain, source, is_from_image};
  Class* cls = BROMO_TRY(define(thread, definition, bytes));
  if (is_found_by_loader(definition)) cls->package->precedent = cls;
  return cls;
}

Result<Class*> define_hidden_class(Thread& thread, Class& lookup, std::span<const uint8_t> bytes,
                                   const HiddenClassOptions& hidden) {
  Class* host = hidden.is_nestmate ? BROMO_TRY(nest_host_of(thread, lookup)) : nullptr;
  std::string source = is_logged(LogTag::kClassLoad) ? lookup.external_name() : "";
  Definition definition{.loader = *lookup.loader,
                        .name = hidden.name,
                        .protection_domain = hidden.protection_domain,
                        .source = source,
                        .is_jdk_code = hidden.is_trusted,
                        .hidden = &hidden};
  Class* cls = BROMO_TRY(define(thread, definition, bytes));
  cls->nest_host = host != nullptr ? host : cls;
  cls->storage->keep_alive(*cls->nest_host);
  set_class_data(*cls, hidden.class_data);
  if (agent_events != nullptr) agent_events->class_loaded(thread, *cls, nullptr);
  return cls;
}

void count_unloaded_class() { unloaded_count++; }

LoadingCounts loading_counts() { return {loaded_count, unloaded_count}; }

}  // namespace bromo
