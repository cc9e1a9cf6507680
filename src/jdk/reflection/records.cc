// Record classes and their components (JVMS 4.7.30).
#include <string>

#include "classfile/attributes.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/reflection/members.h"
#include "jdk/reflection/values.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "model/versions.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constexpr std::string_view kComponentClass = "java/lang/reflect/RecordComponent";
constinit BootClass component_class{kComponentClass};
constinit JavaField<> component_clazz{kComponentClass, "clazz"};
constinit JavaField<> component_name{kComponentClass, "name"};
constinit JavaField<> component_type{kComponentClass, "type"};
constinit JavaField<> component_accessor{kComponentClass, "accessor"};
constinit JavaField<> component_signature{kComponentClass, "signature"};
constinit JavaField<> component_annotations{kComponentClass, "annotations"};
constinit JavaField<> component_type_annotations{kComponentClass, "typeAnnotations"};

Result<Handle<>> reflect_accessor(Thread& thread, Class& cls, const RecordComponent& component) {
  Method* accessor = cls.find_method(component.name, "()" + std::string(component.descriptor));
  if (accessor == nullptr) return Handle<>();
  return reflect_method(thread, *accessor);
}

Result<Handle<>> reflect_component(Thread& thread, Class& cls, const RecordComponent& component) {
  const ClassShape& shape = *latest_version(cls).shape;
  Attributes table = component.attributes;
  Class* type = BROMO_TRY(load_type(thread, *cls.loader, component.descriptor));
  Handle<> object = BROMO_TRY(component_class.allocate(thread));
  component_clazz.set(object, mirror_of(cls));
  component_type.set(object, mirror_of(*type));
  component_name.set(object, BROMO_TRY(intern_string(thread, component.name)));
  component_accessor.set(object, BROMO_TRY(reflect_accessor(thread, cls, component)));
  if (std::optional<std::string_view> signature = generic_signature(shape, table)) {
    component_signature.set(object, BROMO_TRY(intern_string(thread, *signature)));
  }
  component_annotations.set(
      object, BROMO_TRY(attribute_bytes(thread, shape, table, kAnnotationsAttribute)));
  component_type_annotations.set(
      object, BROMO_TRY(attribute_bytes(thread, shape, table, kTypeAnnotationsAttribute)));
  return object;
}

Result<Handle<Array>> reflect_components(Thread& thread, Class& cls) {
  if (cls.shape == nullptr) return Handle<Array>();
  std::optional<std::vector<RecordComponent>> components =
      record_components(*latest_version(cls).shape);
  if (!components) return Handle<Array>();
  BROMO_TRY(link_class(thread, cls));
  return map_to_array(thread, component_class, *components, [&](const RecordComponent& component) {
    return reflect_component(thread, cls, component);
  });
}

}  // namespace

BROMO_EXPORT jboolean JVM_IsRecord(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return static_cast<jboolean>(is_record(to_class(cls)));
}

BROMO_EXPORT jobject JVM_GetRecordComponents(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(reflect_components(vm.thread, to_class(cls)));
}

}  // namespace bromo
