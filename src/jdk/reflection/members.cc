// A reflected member's `slot` is its index in Class::methods or Class::fields.
#include "jdk/reflection/members.h"

#include <vector>

#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/reflection/values.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "model/versions.h"
#include "objects/exceptions.h"
#include "objects/strings.h"
#include "runtime/bootstraps/bootstraps.h"

namespace bromo {
namespace {

// JVMS 4.5 and 4.6 reserve the other bits, which are ignored.
constexpr uint16_t kFieldModifiers = 0x50df;
constexpr uint16_t kMethodModifiers = 0x1dff;

// Field, Method and Constructor each declare these for themselves.
struct MemberFields {
  constexpr explicit MemberFields(std::string_view holder)
      : cls(holder),
        clazz(holder, "clazz"),
        slot(holder, "slot"),
        modifiers(holder, "modifiers"),
        signature(holder, "signature"),
        annotations(holder, "annotations") {}

  BootClass cls;
  JavaField<Mirror*> clazz;
  JavaField<int32_t> slot, modifiers;
  JavaField<> signature, annotations;
};

struct ExecutableFields : MemberFields {
  constexpr explicit ExecutableFields(std::string_view holder)
      : MemberFields(holder),
        parameter_types(holder, "parameterTypes"),
        exception_types(holder, "exceptionTypes"),
        parameter_annotations(holder, "parameterAnnotations") {}

  JavaField<Array*> parameter_types, exception_types, parameter_annotations;
};

constinit ExecutableFields constructor_fields{"java/lang/reflect/Constructor"};

constexpr std::string_view kMethodClass = "java/lang/reflect/Method";
constinit ExecutableFields method_fields{kMethodClass};
constinit JavaField<> method_name{kMethodClass, "name"};
constinit JavaField<> method_return_type{kMethodClass, "returnType"};
constinit JavaField<> method_annotation_default{kMethodClass, "annotationDefault"};

constexpr std::string_view kFieldClass = "java/lang/reflect/Field";
constinit MemberFields field_fields{kFieldClass};
constinit JavaField<> field_name{kFieldClass, "name"};
constinit JavaField<> field_type{kFieldClass, "type"};
constinit JavaField<bool> field_trusted_final{kFieldClass, "trustedFinal"};

constexpr std::string_view kParameterClass = "java/lang/reflect/Parameter";
constinit BootClass parameter_class{kParameterClass};
constinit JavaField<> parameter_name{kParameterClass, "name"};
constinit JavaField<int32_t> parameter_modifiers{kParameterClass, "modifiers"};
constinit JavaField<> parameter_executable{kParameterClass, "executable"};
constinit JavaField<int32_t> parameter_index{kParameterClass, "index"};

constinit BootClass record_class{"java/lang/Record"};

bool is_constructor(const Method& method) { return method.name() == "<init>"; }

ExecutableFields& fields_of(Object* executable) {
  return method_fields.cls.is(*executable->cls()) ? method_fields : constructor_fields;
}

Result<Handle<>> new_member(Thread& thread, MemberFields& fields, Class& holder,
                            const MemberShape& shape, ptrdiff_t slot, int32_t modifiers) {
  Handle<> member = BROMO_TRY(fields.cls.allocate(thread));
  fields.clazz.set(member, mirror_of(holder));
  fields.slot.set(member, static_cast<int32_t>(slot));
  fields.modifiers.set(member, modifiers);
  const ClassShape& file = *latest_version(holder).shape;
  fields.signature.set(member, BROMO_TRY(signature_string(thread, file, shape.attributes)));
  fields.annotations.set(
      member, BROMO_TRY(attribute_bytes(thread, file, shape.attributes, kAnnotationsAttribute)));
  return member;
}

Result<Handle<Array>> load_parameter_types(Thread& thread, Method& method) {
  std::vector<Class*> types;
  for (Parameters parameters(method.descriptor()); parameters.has_next();) {
    types.push_back(BROMO_TRY(load_type(thread, *method.holder->loader, parameters.next())));
  }
  return new_class_array(thread, types);
}

Result<Handle<Array>> load_exception_types(Thread& thread, Method& method) {
  Class& holder = *method.holder;
  std::vector<Class*> types;
  for (CpIndex index : declared_exceptions(*holder.shape, *method.shape)) {
    types.push_back(BROMO_TRY(resolve_class(thread, holder, index)));
  }
  return new_class_array(thread, types);
}

Result<Handle<Array>> method_attribute(Thread& thread, Method& method, std::string_view name) {
  const Method& latest = latest_version(method);
  return attribute_bytes(thread, *latest.holder->shape, latest.shape->attributes, name);
}

Result<Handle<>> new_executable(Thread& thread, ExecutableFields& fields, Method& method) {
  Class& holder = *method.holder;
  Handle<> executable =
      BROMO_TRY(new_member(thread, fields, holder, *latest_version(method).shape,
                           &method - holder.methods.data(), method.flags.bits & kMethodModifiers));
  fields.parameter_types.set(executable, BROMO_TRY(load_parameter_types(thread, method)));
  fields.exception_types.set(executable,
                             BROMO_TRY(load_exception_types(thread, latest_version(method))));
  fields.parameter_annotations.set(
      executable,
      BROMO_TRY(method_attribute(thread, method, "RuntimeVisibleParameterAnnotations")));
  return executable;
}

Result<Handle<Array>> declared_fields(Thread& thread, Class& cls, bool public_only) {
  BROMO_TRY(link_class(thread, cls));
  std::vector<Field*> selected;
  for (Field& field : cls.fields) {
    if (!field.is_injected && (field.flags.is_public() || !public_only)) selected.push_back(&field);
  }
  return map_to_array(thread, field_fields.cls, selected,
                      [&](Field* field) { return reflect_field(thread, *field); });
}

// `kind` says whether to list the methods or the constructors.
Result<Handle<Array>> declared_executables(Thread& thread, Class& cls, ExecutableFields& kind,
                                           bool public_only) {
  BROMO_TRY(link_class(thread, cls));
  std::vector<Method*> selected;
  for (Method& method : cls.methods) {
    if (method.name() == "<clinit>" || is_generated_site_target(method)) continue;
    if (public_only && !method.flags.is_public()) continue;
    if (is_constructor(method) == (&kind == &constructor_fields)) selected.push_back(&method);
  }
  return map_to_array(thread, kind.cls, selected,
                      [&](Method* method) { return reflect_method(thread, *method); });
}

// The format check leaves these names alone, so that a bad one fails only here (JVMS 4.8).
Result<Handle<>> parameter_name_string(Thread& thread, const ClassShape& shape, CpIndex name) {
  if (name == CpIndex{}) return Handle<>();
  if (to_number(name) >= shape.constant_count()) {
    return raise(thread, Throwable::kIllegalArgument, "Constant pool index out of bounds");
  }
  if (shape.tag_at(name) != CpTag::kUtf8) {
    return raise(thread, Throwable::kIllegalArgument, "Wrong type at constant pool index");
  }
  return new_string(thread, shape.utf8_at(name));
}

Result<Handle<Array>> declared_parameters(Thread& thread, Handle<> executable) {
  const Method& method = latest_version(reflected_method(executable.get()));
  const ClassShape& shape = *method.holder->shape;
  std::optional<std::vector<MethodParameter>> declared = method_parameters(shape, *method.shape);
  if (!declared) return Handle<Array>();
  int32_t index = 0;
  return map_to_array(
      thread, parameter_class, *declared, [&](const MethodParameter& entry) -> Result<Handle<>> {
        Handle<> parameter = BROMO_TRY(parameter_class.allocate(thread));
        parameter_name.set(parameter, BROMO_TRY(parameter_name_string(thread, shape, entry.name)));
        parameter_modifiers.set(parameter, entry.flags.bits);
        parameter_executable.set(parameter, executable);
        parameter_index.set(parameter, index++);
        return parameter;
      });
}

}  // namespace

Result<Handle<>> reflect_method(Thread& thread, Method& method) {
  if (is_constructor(method)) return new_executable(thread, constructor_fields, method);
  Handle<> object = BROMO_TRY(new_executable(thread, method_fields, method));
  Class* return_type =
      BROMO_TRY(load_type(thread, *method.holder->loader, return_descriptor(method.descriptor())));
  method_return_type.set(object, mirror_of(*return_type));
  method_name.set(object, BROMO_TRY(intern_string(thread, method.name())));
  method_annotation_default.set(object,
                                BROMO_TRY(method_attribute(thread, method, "AnnotationDefault")));
  return object;
}

Result<Handle<>> reflect_field(Thread& thread, Field& field) {
  Class& holder = *field.holder;
  Class* type = BROMO_TRY(load_type(thread, *holder.loader, field.descriptor()));
  Handle<> object =
      BROMO_TRY(new_member(thread, field_fields, holder, *latest_version(field).shape,
                           &field - holder.fields.data(), field.flags.bits & kFieldModifiers));
  field_name.set(object, BROMO_TRY(intern_string(thread, field.name())));
  field_type.set(object, mirror_of(*type));
  field_trusted_final.set(object, is_trusted_final(field));
  return object;
}

Method& reflected_method(Object* method_or_constructor) {
  ExecutableFields& fields = fields_of(method_or_constructor);
  Class& holder = *fields.clazz.get(method_or_constructor)->mirrored();
  return holder.methods[fields.slot.get(method_or_constructor)];
}

Field& reflected_field(Object* field) {
  return field_fields.clazz.get(field)->mirrored()->fields[field_fields.slot.get(field)];
}

Array* reflected_parameter_types(Object* method_or_constructor) {
  return fields_of(method_or_constructor).parameter_types.get(method_or_constructor);
}

Class& reflected_field_type(Object* field) {
  return *static_cast<Mirror*>(field_type.get(field))->mirrored();
}

bool is_record(const Class& cls) {
  return cls.flags.is_final() && cls.super != nullptr && record_class.is(*cls.super) &&
         record_components(*cls.shape).has_value();
}

bool is_trusted_final(const Field& field) {
  if (!field.flags.is_final()) return false;
  return field.is_static() || field.holder->is_hidden || is_record(*field.holder);
}

BROMO_EXPORT jobject JVM_GetClassDeclaredFields(JNIEnv* env, jclass cls, jboolean public_only) {
  VmEntry vm(env);
  return vm.local(declared_fields(vm.thread, to_class(cls), public_only != 0));
}

BROMO_EXPORT jobject JVM_GetClassDeclaredMethods(JNIEnv* env, jclass cls, jboolean public_only) {
  VmEntry vm(env);
  return vm.local(declared_executables(vm.thread, to_class(cls), method_fields, public_only != 0));
}

BROMO_EXPORT jobject JVM_GetClassDeclaredConstructors(JNIEnv* env, jclass cls,
                                                      jboolean public_only) {
  VmEntry vm(env);
  return vm.local(
      declared_executables(vm.thread, to_class(cls), constructor_fields, public_only != 0));
}

BROMO_EXPORT jobject JVM_GetMethodParameters(JNIEnv* env, jobject executable) {
  VmEntry vm(env);
  return vm.local(declared_parameters(vm.thread, to_handle(executable)));
}

BROMO_EXPORT jobject JVM_GetMethodTypeAnnotations(JNIEnv* env, jobject executable) {
  VmEntry vm(env);
  Method& method = reflected_method(to_handle(executable).get());
  return vm.local(method_attribute(vm.thread, method, kTypeAnnotationsAttribute));
}

BROMO_EXPORT jobject JVM_GetFieldTypeAnnotations(JNIEnv* env, jobject field_object) {
  VmEntry vm(env);
  Field& field = latest_version(reflected_field(to_handle(field_object).get()));
  return vm.local(attribute_bytes(vm.thread, *field.holder->shape, field.shape->attributes,
                                  kTypeAnnotationsAttribute));
}

}  // namespace bromo
