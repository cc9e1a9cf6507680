// Classes: listing, describing and redefining them. What a redefinition may change is read from
// the latest version.

#include "classfile/attributes.h"
#include "loading/loader.h"
#include "model/class_storage.h"
#include "model/versions.h"
#include "objects/class_modifiers.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"
#include "service/jvmti/redefinition/redefinition.h"

namespace bromo::jvmti {
namespace {

// Each array class has a mirror before it is linked to its component.
void add_with_arrays(std::vector<Object*>& mirrors, const Class& element) {
  for (const Class* cls = &element; cls != nullptr; cls = cls->array_class.load_acquire()) {
    if (!cls->is_primitive()) mirrors.push_back(cls->mirror());
  }
}

std::vector<Object*> primitive_array_mirrors() {
  std::vector<Object*> mirrors;
  for (auto type = to_number(BasicType::kBoolean); type <= to_number(BasicType::kLong); type++) {
    add_with_arrays(mirrors, primitive_class(BasicType{type}));
  }
  return mirrors;
}

jvmtiError give_classes(Call& call, jint& count, jclass*& classes,
                        FunctionRef<bool(Class&)> is_wanted) {
  const WorldStopped pause(call.thread);
  std::vector<Object*> mirrors = primitive_array_mirrors();
  for_each_class([&](Class& cls) {
    if (cls.shape == nullptr || cls.is_version() || !is_wanted(cls)) return;
    add_with_arrays(mirrors, cls);
  });
  call.give_all(count, classes, mirrors);
  return kOk;
}

jvmtiError get_loaded(Call& call, jint& count, jclass*& classes) {
  return give_classes(call, count, classes, [](Class&) { return true; });
}

jvmtiError get_initiated(Call& call, Handle<> loader_object, jint& count, jclass*& classes) {
  const Loader& loader = loader_of(call.thread, loader_object);
  return give_classes(call, count, classes,
                      [&](Class& cls) { return find_loaded_class(loader, cls.name) == &cls; });
}

// A hidden class's suffix follows a dot here.
std::string signature_of(const Class& cls) {
  std::string signature = cls.descriptor();
  if (cls.element().is_hidden) signature[signature.rfind('+')] = '.';
  return signature;
}

jvmtiError get_signature(Call& call, Class& cls, char** signature, char** generic) {
  if (signature != nullptr) *signature = copy_text(signature_of(cls));
  const ClassShape* shape = latest_version(cls).shape;
  give_generic_signature(generic, shape, shape == nullptr ? Attributes() : shape->attributes);
  return kOk;
}

jvmtiError get_status(Call& call, Class& cls, jint& status) {
  status = 0;
  if (cls.is_primitive()) {
    status = JVMTI_CLASS_STATUS_PRIMITIVE;
  } else if (cls.is_array()) {
    status = JVMTI_CLASS_STATUS_ARRAY;
  } else if (cls.is_linked()) {
    status = JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED;
    if (cls.is_initialized()) status |= JVMTI_CLASS_STATUS_INITIALIZED;
    if (cls.state == ClassState::kErroneous) status |= JVMTI_CLASS_STATUS_ERROR;
  }
  return kOk;
}

jvmtiError get_source_file(Call& call, Class& cls, char*& name) {
  const auto file = cls.shape == nullptr ? std::nullopt : source_file(*latest_version(cls).shape);
  if (!file) return JVMTI_ERROR_ABSENT_INFORMATION;
  name = copy_text(*file);
  return kOk;
}

jvmtiError get_debug_extension(Call& call, Class& cls, char*& text) {
  const ClassShape* shape = latest_version(cls).shape;
  const auto bytes = shape == nullptr
                         ? std::nullopt
                         : shape->find_attribute(shape->attributes, "SourceDebugExtension");
  if (!bytes) return JVMTI_ERROR_ABSENT_INFORMATION;
  text = copy_text({reinterpret_cast<const char*>(bytes->data()), bytes->size()});
  return kOk;
}

jvmtiError get_modifiers(Call& call, Class& cls, jint& modifiers) {
  modifiers = class_modifiers(cls) | (cls.flags.bits & AccessFlags::kSuper);
  return kOk;
}

jvmtiError get_methods(Call& call, Class& cls, jint& count, jmethodID*& methods) {
  if (!cls.is_linked()) return JVMTI_ERROR_CLASS_NOT_PREPARED;
  std::vector<jmethodID> ids;
  for (Method& method : latest_version(cls).methods) {
    ids.push_back(id_of(current_body(original_method(method))));
  }
  give_array<jmethodID>(count, methods, ids);
  return kOk;
}

jvmtiError get_fields(Call& call, Class& cls, jint& count, jfieldID*& fields) {
  if (!cls.is_linked()) return JVMTI_ERROR_CLASS_NOT_PREPARED;
  std::vector<jfieldID> ids;
  for (Field& field : cls.fields) {
    if (!field.is_injected) ids.push_back(id_of(field));
  }
  give_array<jfieldID>(count, fields, ids);
  return kOk;
}

jvmtiError get_interfaces(Call& call, Class& cls, jint& count, jclass*& interfaces) {
  if (!cls.is_linked()) return JVMTI_ERROR_CLASS_NOT_PREPARED;
  std::vector<Object*> mirrors;
  if (!cls.is_array()) {
    for (const Class* interface : cls.interfaces) mirrors.push_back(interface->mirror());
  }
  call.give_all(count, interfaces, mirrors);
  return kOk;
}

jvmtiError get_version_numbers(Call& call, Class& cls, jint& minor, jint& major) {
  const ClassShape* shape = latest_version(cls).shape;
  if (shape == nullptr) return JVMTI_ERROR_ABSENT_INFORMATION;
  minor = shape->minor_version;
  major = shape->major_version;
  return kOk;
}

// JVMS 4.1: the constants lie between ten bytes of header and the class's own description.
jvmtiError get_constant_pool(Call& call, Class& cls, jint& count, jint& size,
                             unsigned char*& bytes) {
  constexpr size_t kHeaderSize = 10;
  const ClassShape* shape = latest_version(cls).shape;
  if (shape == nullptr) return JVMTI_ERROR_ABSENT_INFORMATION;
  count = static_cast<jint>(shape->constant_count());
  give_array<unsigned char>(
      size, bytes, shape->bytes.span().first(constant_pool_end(*shape)).subspan(kHeaderSize));
  return kOk;
}

template <auto kPredicate>
jvmtiError test(Call& call, Class& cls, jboolean& result) {
  result = std::invoke(kPredicate, cls);
  return kOk;
}

jvmtiError get_loader(Call& call, Class& cls, jobject& loader) {
  call.give(loader, loader_object(*cls.loader).get());
  return kOk;
}

jvmtiError redefine(Call& call, jint count, const jvmtiClassDefinition& first) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<Redefinition> redefinitions;
  for (const jvmtiClassDefinition& each : std::span(&first, count)) {
    BROMO_JVMTI_TRY(check_argument<Class&>(each.klass));
    if (each.class_bytes == nullptr) return JVMTI_ERROR_NULL_POINTER;
    if (each.class_byte_count <= 0) return JVMTI_ERROR_INVALID_CLASS_FORMAT;
    redefinitions.push_back(
        {&to_class(each.klass), std::span(each.class_bytes, each.class_byte_count)});
  }
  return redefine_classes(call.thread, redefinitions);
}

jvmtiError retransform(Call& call, jint count, const jclass& first) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<Redefinition> redefinitions;
  for (jclass each : std::span(&first, count)) {
    BROMO_JVMTI_TRY(check_argument<Class&>(each));
    redefinitions.push_back({&to_class(each)});
  }
  return redefine_classes(call.thread, redefinitions);
}

}  // namespace

void add_class_functions(Table& table) {
  bind<get_loaded>(table.GetLoadedClasses);
  bind<get_initiated>(table.GetClassLoaderClasses);
  bind<get_signature>(table.GetClassSignature);
  bind<get_status>(table.GetClassStatus);
  bind<get_source_file, kCanGetSourceFileName>(table.GetSourceFileName);
  bind<get_debug_extension, kCanGetSourceDebugExtension>(table.GetSourceDebugExtension);
  bind<get_modifiers>(table.GetClassModifiers);
  bind<get_methods>(table.GetClassMethods);
  bind<get_fields>(table.GetClassFields);
  bind<get_interfaces>(table.GetImplementedInterfaces);
  bind<get_version_numbers>(table.GetClassVersionNumbers);
  bind<get_constant_pool, kCanGetConstantPool>(table.GetConstantPool);
  bind<test<&Class::is_interface>>(table.IsInterface);
  bind<test<&Class::is_array>>(table.IsArrayClass);
  bind<test<is_modifiable>>(table.IsModifiableClass);
  bind<get_loader>(table.GetClassLoader);
  bind<redefine, kCanRedefineClasses>(table.RedefineClasses);
  bind<retransform, kCanRetransformClasses>(table.RetransformClasses);
}

}  // namespace bromo::jvmti
