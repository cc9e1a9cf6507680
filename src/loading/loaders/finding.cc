// From a name to a class (JVMS 5.3.1 to 5.3.3). No lock of the VM's is held while a class loads:
// threads may race, and the loader's namespace keeps the first result.
#include <algorithm>

#include "classfile/descriptor.h"
#include "classfile/limits.h"
#include "loading/loader.h"
#include "loading/loaders/circularity.h"
#include "loading/loaders/loader_state.h"
#include "loading/loaders/namespaces.h"
#include "loading/loaders/shortcut.h"
#include "loading/sources/boot_sources.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

constinit JavaMethod load_class_method{"java/lang/ClassLoader", "loadClass",
                                       "(Ljava/lang/String;)Ljava/lang/Class;"};

// An array class's name, taken apart. If it is malformed, it has neither kind of element.
struct ArrayName {
  explicit ArrayName(std::string_view name)
      : dimensions(std::min(name.find_first_not_of('['), name.size())) {
    if (dimensions > kMaxArrayDimensions) return;
    std::string_view element = name.substr(dimensions);
    if (element.size() == 1 && std::string_view("ZCFDBSIJ").find(element[0]) != name.npos) {
      primitive = &primitive_class(basic_type_of(element[0]));
    } else if (element.size() > 2 && element.starts_with('L') && element.ends_with(';') &&
               element[1] != '[') {
      class_name = class_name_of(element);
    }
  }

  size_t dimensions;
  Class* primitive = nullptr;
  std::string_view class_name;
};

// The JDK's loaders leave every package of the boot loader's modules to the boot loader, so for
// those the VM can save itself the call to `loadClass`.
bool delegates_to_boot_loader(const Loader& loader, std::string_view name) {
  if (!loader.is_builtin() || has_security_manager()) return false;
  const Package* package = find_package(boot_loader(), package_of(name));
  return package != nullptr && package->module->is_named();
}

Result<Class*> call_load_class(Thread& thread, Loader& loader, std::string_view name) {
  if (Class* cls = loader.classes.find(name)) return cls;
  Handle<> dotted = BROMO_TRY(new_string(thread, to_dotted(name)));
  Handle<Mirror> mirror = BROMO_TRY(
      load_class_method.call_virtual<Handle<Mirror>>(thread, loader_object(loader), dotted));
  if (mirror.is_null()) return nullptr;
  Class& cls = *mirror->mirrored();
  if (cls.name != name || cls.is_hidden || cls.is_primitive()) return nullptr;
  return record_class(thread, loader, cls);
}

Result<Class*> load_through_java(Thread& thread, Loader& loader, std::string_view name) {
  HandleScope scope(thread);
  BROMO_TRY(join_supertype_request(thread, loader, name));
  if (loader.is_parallel_capable) return call_load_class(thread, loader, name);
  monitor::enter(thread, loader_object(loader));
  Result<Class*> result = call_load_class(thread, loader, name);
  // Loaders older than Java 7 avoid deadlock by waiting on themselves, and count on being woken.
  monitor::notify_all(thread, *loader.object);
  monitor::exit(thread, *loader.object);
  return result;
}

Result<Class*> load_named_class(Thread& thread, Loader& loader, std::string_view name) {
  if (Class* cls = loader.classes.find(name)) return cls;
  if (loader.is_boot()) return load_from_boot_sources(thread, name);
  if (loader.kind == LoaderKind::kReflection) {
    return load_named_class(thread, parent_of(thread, loader), name);
  }
  if (delegates_to_boot_loader(loader, name)) {
    Class* cls = BROMO_TRY(load_named_class(thread, boot_loader(), name));
    if (cls != nullptr) return record_class(thread, loader, *cls);
  }
  if (Class* cls = BROMO_TRY(load_by_shortcut(thread, loader, name))) return cls;
  return load_through_java(thread, loader, name);
}

Result<Class*> load_array_class(Thread& thread, Loader& loader, const ArrayName& name) {
  Class* cls = name.primitive;
  if (!name.class_name.empty()) cls = BROMO_TRY(load_named_class(thread, loader, name.class_name));
  for (size_t i = 0; i < name.dimensions && cls != nullptr; i++) {
    cls = BROMO_TRY(array_class_of(thread, *cls));
  }
  return cls;
}

}  // namespace

Class* find_loaded_class(const Loader& loader, std::string_view name) {
  if (!name.starts_with('[')) return loader.classes.find(name);
  ArrayName array(name);
  Class* cls = array.class_name.empty() ? array.primitive : loader.classes.find(array.class_name);
  for (size_t i = 0; i < array.dimensions && cls != nullptr; i++) {
    cls = cls->array_class.load_acquire();
  }
  return cls;
}

Class* find_class_quietly(const Loader& loader, std::string_view name) {
  if (loader.is_boot()) return find_loaded_class(loader, name);
  if (has_security_manager()) return nullptr;
  if (Class* cls = find_loaded_class(loader, name)) return cls;
  Class* cls = find_loaded_class(boot_loader(), name);
  if (cls == nullptr || !cls->name.starts_with("java/")) return nullptr;  // Has no constraint.
  return delegates_to_boot_loader(loader, name) ? cls : nullptr;
}

Result<Class*> load_class_or_null(Thread& thread, Loader& loader, std::string_view name) {
  if (name.starts_with('[')) return load_array_class(thread, loader, ArrayName(name));
  return load_named_class(thread, loader, name);
}

Result<void> check_name_length(Thread& thread, std::string_view name, ThrowableClass error) {
  if (name.size() <= UINT16_MAX) return {};
  return raise(thread, error, "Class name exceeds maximum length of {}: {}", UINT16_MAX, name);
}

Result<Class*> load_class(Thread& thread, Loader& loader, std::string_view name) {
  BROMO_TRY(check_name_length(thread, name, Throwable::kNoClassDefFoundError));
  Result<Class*> result = load_class_or_null(thread, loader, name);
  if (result.ok() && result.value() != nullptr) return result;
  if (!result.ok() && !is_pending(thread, Throwable::kClassNotFound)) return Thrown{};
  HandleScope scope(thread);
  Handle<> cause = result.ok() ? nullptr : thread.take_exception();
  return raise_message(thread, Throwable::kNoClassDefFoundError, name, cause);
}

Result<Class*> load_boot_class(Thread& thread, std::string_view name) {
  return load_class(thread, boot_loader(), name);
}

Result<Class*> load_boot_class_or_null(Thread& thread, std::string_view name) {
  return load_class_or_null(thread, boot_loader(), name);
}

Result<Class*> load_type(Thread& thread, Loader& loader, std::string_view descriptor) {
  if (descriptor.size() == 1) return &primitive_class(basic_type_of(descriptor[0]));
  return load_class(thread, loader, class_name_of(descriptor));
}

}  // namespace bromo
