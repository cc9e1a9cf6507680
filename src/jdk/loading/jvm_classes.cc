// The JVM_* functions that find and define classes.
#include <span>

#include "classfile/descriptor.h"
#include "jdk/jni/vm_entry.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"
#include "objects/strings.h"

namespace bromo {
namespace {

// The flags of ClassLoader.defineClass0.
constexpr jint kNestmate = 1, kHidden = 2, kStrong = 4, kVmAnnotations = 8;

std::string_view text_or_empty(const char* text) { return text != nullptr ? text : ""; }

std::span<const uint8_t> byte_span(const jbyte* bytes, jsize length) {
  return {reinterpret_cast<const uint8_t*>(bytes), static_cast<size_t>(length)};
}

Result<Class*> find_primitive_class(Thread& thread, std::string_view name) {
  for (char descriptor : std::string_view("ZCFDBSIJV")) {
    BasicType type = basic_type_of(descriptor);
    if (primitive_name(type) == name) return &primitive_class(type);
  }
  return raise_message(thread, Throwable::kClassNotFound, name);
}

// Class.forName.
Result<Class*> class_for_name(Thread& thread, std::string_view name, bool initialize,
                              Loader& loader, Handle<Mirror> caller) {
  BROMO_TRY(check_name_length(thread, name, Throwable::kClassNotFound));
  Class* cls = BROMO_TRY(load_class_or_null(thread, loader, name));
  if (cls == nullptr) return raise_message(thread, Throwable::kClassNotFound, name);
  if (caller) {
    Handle<> domain = protection_domain_of(thread, *caller->mirrored());
    BROMO_TRY(check_package_access(thread, loader, *cls, domain));
  }
  if (initialize) BROMO_TRY(initialize_class(thread, *cls));
  return cls;
}

Result<Class*> class_seen_from(Thread& thread, std::string_view name, bool initialize,
                               Handle<Mirror> from) {
  Class* cls =
      BROMO_TRY(load_class(thread, from ? *from->mirrored()->loader : boot_loader(), name));
  if (initialize) BROMO_TRY(initialize_class(thread, *cls));
  return cls;
}

Result<Class*> define_with_source(Thread& thread, std::string_view name, Handle<> loader,
                                  std::span<const uint8_t> bytes, Handle<> domain,
                                  const char* source) {
  return define_class(thread, loader_of(thread, loader), name, bytes, domain,
                      source != nullptr ? source : "__JVM_DefineClass__");
}

Result<Class*> define_beside(Thread& thread, Class& lookup, std::string_view name,
                             std::span<const uint8_t> bytes, Handle<> domain, jint flags,
                             Handle<> class_data) {
  if ((flags & kHidden) == 0) {
    return define_class(thread, *lookup.loader, name, bytes, domain, "__JVM_LookupDefineClass__");
  }
  return define_hidden_class(thread, lookup, bytes,
                             {.name = name,
                              .protection_domain = domain,
                              .class_data = class_data,
                              .is_nestmate = (flags & kNestmate) != 0,
                              .is_strong = (flags & kStrong) != 0,
                              .is_trusted = (flags & kVmAnnotations) != 0});
}

// Unlike ClassLoader.defineClass, a lookup links what it defines.
Result<Class*> finish_lookup_class(Thread& thread, Class& lookup, Result<Class*> defined,
                                   bool initialize) {
  Class* cls = BROMO_TRY(defined);
  if (!lookup.is_array() && !in_same_package(lookup, *cls)) {
    return raise(thread, Throwable::kIllegalArgument,
                 "Lookup class and defined class are in different packages");
  }
  BROMO_TRY(initialize ? initialize_class(thread, *cls) : link_class(thread, *cls));
  return cls;
}

}  // namespace

BROMO_EXPORT jclass JVM_FindPrimitiveClass(JNIEnv* env, const char* name) {
  VmEntry vm(env);
  return vm.local(find_primitive_class(vm.thread, name));
}

BROMO_EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv* env, const char* name) {
  VmEntry vm(env);
  return vm.local(load_boot_class_or_null(vm.thread, text_or_empty(name)));
}

BROMO_EXPORT jclass JVM_FindClassFromCaller(JNIEnv* env, const char* name, jboolean initialize,
                                            jobject loader, jclass caller) {
  VmEntry vm(env);
  return vm.local(class_for_name(vm.thread, text_or_empty(name), initialize != 0,
                                 loader_of(vm.thread, to_handle(loader)),
                                 to_handle<Mirror>(caller)));
}

BROMO_EXPORT jclass JVM_FindClassFromClass(JNIEnv* env, const char* name, jboolean initialize,
                                           jclass from) {
  VmEntry vm(env);
  return vm.local(
      class_seen_from(vm.thread, text_or_empty(name), initialize != 0, to_handle<Mirror>(from)));
}

BROMO_EXPORT jclass JVM_FindLoadedClass(JNIEnv* env, jobject loader, jstring name) {
  VmEntry vm(env);
  Handle<> dotted = to_handle(name);
  if (dotted.is_null()) return nullptr;
  Class* cls = find_loaded_class(loader_of(vm.thread, to_handle(loader)),
                                 to_slashed(string_text(dotted.get())));
  return vm.local(Result<Class*>(cls));
}

BROMO_EXPORT jclass JVM_DefineClassWithSource(JNIEnv* env, const char* name, jobject loader,
                                              const jbyte* bytes, jsize length, jobject domain,
                                              const char* source) {
  VmEntry vm(env);
  return vm.local(define_with_source(vm.thread, text_or_empty(name), to_handle(loader),
                                     byte_span(bytes, length), to_handle(domain), source));
}

BROMO_EXPORT jclass JVM_DefineClass(JNIEnv* env, const char* name, jobject loader,
                                    const jbyte* bytes, jsize length, jobject domain) {
  return JVM_DefineClassWithSource(env, name, loader, bytes, length, domain, nullptr);
}

BROMO_EXPORT jclass JVM_LookupDefineClass(JNIEnv* env, jclass lookup, const char* name,
                                          const jbyte* bytes, jsize length, jobject domain,
                                          jboolean initialize, jint flags, jobject class_data) {
  VmEntry vm(env);
  Result<Class*> defined =
      define_beside(vm.thread, to_class(lookup), text_or_empty(name), byte_span(bytes, length),
                    to_handle(domain), flags, to_handle(class_data));
  return vm.local(finish_lookup_class(vm.thread, to_class(lookup), defined, initialize != 0));
}

}  // namespace bromo
