// A class is built in private, mirror and all, and then published in one step.
#include "loading/building/definition.h"

#include <algorithm>

#include "base/log.h"
#include "base/options.h"
#include "classfile/descriptor.h"
#include "classfile/parser.h"
#include "loading/building/dispatch_tables.h"
#include "loading/building/fields.h"
#include "loading/building/mirrors.h"
#include "loading/building/new_class.h"
#include "loading/building/supertypes.h"
#include "loading/error_text.h"
#include "loading/loaders/loader_state.h"
#include "loading/loaders/namespaces.h"
#include "loading/metaspace.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

std::atomic<uint64_t> loaded_count, unloaded_count;

ThrowableClass error_class(ParseResult::Error error) {
  switch (error) {
    case ParseResult::Error::kUnsupportedVersion:
      return Throwable::kUnsupportedClassVersionError;
    case ParseResult::Error::kNoClassDefFound:
      return Throwable::kNoClassDefFoundError;
    default:
      return Throwable::kClassFormatError;
  }
}

// The stress mode that proves a shape to be plain data: only a copy of its bytes survives.
OwnedShape save_and_reload(OwnedShape original) {
  size_t size = original->size;
  void* copy = std::malloc(size);
  if (copy == nullptr) fatal("Out of native memory for a class");
  std::memcpy(copy, original.get(), size);
  explicit_bzero(const_cast<ClassShape*>(original.get()), size);
  return OwnedShape(static_cast<const ClassShape*>(copy));
}

bool is_trusted(const Definition& definition) {
  return definition.loader.is_boot_or_platform() ||
         (definition.hidden != nullptr && definition.hidden->is_trusted);
}

bool needs_verification(const Definition& definition) {
  if (options().verify_boot_classes) return true;
  return options().verify_other_classes && !definition.is_jdk_code && !definition.loader.is_boot();
}

Result<OwnedShape> parse(Thread& thread, const Definition& definition) {
  ParseResult parsed = parse_class(
      definition.bytes, {.expected_name = definition.name,
                         .is_trusted = definition.is_jdk_code && !options().verify_boot_classes,
                         .keep_vm_annotations = is_trusted(definition),
                         .enable_preview = options().enable_preview});
  if (parsed.shape == nullptr) {
    return raise_message(thread, error_class(parsed.error), parsed.message);
  }
  if (options().stress_reload) return save_and_reload(std::move(parsed.shape));
  return std::move(parsed.shape);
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
    return raise(thread, Throwable::kSecurity, "Prohibited package name: {}",
                 to_dotted(package_of(name)));
  }
  return name;
}

Thrown raise_duplicate(Thread& thread, const Loader& loader, const Class& existing) {
  return raise(thread, Throwable::kLinkageError,
               "loader {} attempted duplicate {} definition for {}. ({})", loader.description,
               kind_text(existing), existing.external_name(), origin_text(thread, existing));
}

Result<Class*> settle_duplicate(Thread& thread, const Definition& definition, Class& existing) {
  if (definition.may_race) return &existing;
  return raise_duplicate(thread, definition.loader, existing);
}

Result<Class*> build(Thread& thread, const Definition& definition, ClassStorage& storage,
                     const ClassShape& shape, std::string_view name, const Supertypes& supertypes) {
  Class& cls = *BROMO_TRY(new_class(thread, storage, max_vtable_length(shape, supertypes.super)));
  cls.shape = &shape;
  cls.flags = shape.flags;
  cls.package = &package_for_class(definition.loader, name);
  cls.is_hidden = definition.hidden != nullptr;
  cls.is_trusted = is_trusted(definition);
  if (cls.is_hidden) {
    BROMO_TRY(copy_name(thread, cls, fmt::format("{}+{:#018x}", name, address_of(&cls))));
  } else {
    set_name(cls, name);
  }
  BROMO_TRY(set_supertypes(thread, cls, supertypes));
  if (!definition.is_jdk_code) BROMO_TRY(check_supertypes(thread, cls));
  cls.needs_verification = needs_verification(definition) && !cls.is_magic_accessor;
  BROMO_TRY(create_methods(thread, cls));
  if (!definition.is_jdk_code) BROMO_TRY(check_no_final_is_overridden(thread, cls));
  build_vtable(cls);
  BROMO_TRY(create_fields(thread, cls));
  classify_instances(cls);
  BROMO_TRY(create_mirror(thread, cls, definition.protection_domain));
  return &cls;
}

void announce(Class& cls, std::string_view source) {
  cls.storage->add_class(cls);
  loaded_count++;
  if (is_logged(LogTag::kClassLoad)) {
    log(LogTag::kClassLoad, "{} source: {}", cls.external_name(), source);
  }
}

Result<Class*> define_named(Thread& thread, const Definition& definition, OwnedShape shape,
                            const Supertypes& supertypes) {
  Loader& loader = definition.loader;
  if (Class* existing = loader.classes.find(shape->name())) {
    return settle_duplicate(thread, definition, *existing);
  }
  Class* cls =
      BROMO_TRY(build(thread, definition, loader.storage, *shape, shape->name(), supertypes));
  Result<Class*> recorded = record_class(thread, loader, *cls);
  if (!recorded.ok() || recorded.value() != cls) {
    loader.storage.roots().remove(cls->mirror_slot);
    return settle_duplicate(thread, definition, *BROMO_TRY(recorded));
  }
  cls->shape = shape.release();
  announce(*cls, definition.source);
  return cls;
}

Result<Class*> define_hidden(Thread& thread, const Definition& definition, OwnedShape shape,
                             std::string_view name, const Supertypes& supertypes) {
  Loader& loader = definition.loader;
  ClassStorage& storage = definition.hidden->is_strong
                              ? loader.storage
                              : *new ClassStorage(loader, ClassStorage::Lifetime::kUnloadable);
  Result<Class*> built = build(thread, definition, storage, *shape, name, supertypes);
  storage.unpin();
  Class* cls = BROMO_TRY(built);
  cls->shape = shape.release();
  thread.handle(cls->mirror());
  announce(*cls, definition.source);
  return cls;
}

}  // namespace

Result<Class*> define(Thread& thread, const Definition& definition) {
  BROMO_TRY(reserve_metaspace(thread, definition.bytes.size()));
  OwnedShape shape = BROMO_TRY(parse(thread, definition));
  std::string_view name = BROMO_TRY(checked_name(thread, definition, *shape));
  bool is_hidden = definition.hidden != nullptr;
  Supertypes supertypes = BROMO_TRY(load_supertypes(thread, definition.loader, *shape, is_hidden));
  if (is_hidden) return define_hidden(thread, definition, std::move(shape), name, supertypes);
  return define_named(thread, definition, std::move(shape), supertypes);
}

Result<Class*> define_class(Thread& thread, Loader& loader, std::string_view name,
                            std::span<const uint8_t> bytes, Handle<> protection_domain,
                            std::string_view source) {
  // Only for the runtime image do the JDK's own loaders give such a code source.
  bool is_from_image = loader.is_builtin() && source.starts_with("jrt:/");
  return define(thread, {loader, name, bytes, protection_domain, source, is_from_image});
}

Result<Class*> define_hidden_class(Thread& thread, Class& lookup, std::span<const uint8_t> bytes,
                                   const HiddenClassOptions& hidden) {
  Class* host = hidden.is_nestmate ? BROMO_TRY(nest_host_of(thread, lookup)) : nullptr;
  std::string source = is_logged(LogTag::kClassLoad) ? lookup.external_name() : "";
  Class* cls = BROMO_TRY(define(thread, {.loader = *lookup.loader,
                                         .name = hidden.name,
                                         .bytes = bytes,
                                         .protection_domain = hidden.protection_domain,
                                         .source = source,
                                         .is_jdk_code = hidden.is_trusted,
                                         .hidden = &hidden}));
  cls->nest_host = host != nullptr ? host : cls;
  cls->storage->keep_alive(*cls->nest_host);
  set_class_data(*cls, hidden.class_data);
  return cls;
}

void count_unloaded_class() { unloaded_count++; }

LoadingCounts loading_counts() { return {loaded_count, unloaded_count}; }

}  // namespace bromo
