// JNI's access to instance and static fields.

#include "gc/barrier.h"
#include "jdk/jni/table/groups.h"
#include "jdk/natives/object_access.h"
#include "jdk/reflection/members.h"
#include "loading/life_cycle.h"
#include "objects/exceptions.h"

namespace bromo::jni {
namespace {

// As JVMS 5.4.3.2, except that a field of the other sort hides nothing.
Field* find_field(const Class& cls, std::string_view name, std::string_view descriptor,
                  bool is_static) {
  Field* field = cls.find_field(name, descriptor);
  if (field != nullptr && field->is_static() == is_static && !field->is_injected) return field;
  for (const Class* interface : cls.interfaces) {
    if ((field = find_field(*interface, name, descriptor, is_static)) != nullptr) return field;
  }
  return cls.super == nullptr ? nullptr : find_field(*cls.super, name, descriptor, is_static);
}

Result<jfieldID> field_id(Thread& thread, Class& cls, std::string_view name,
                          std::string_view descriptor, bool is_static) {
  BROMO_TRY(initialize_class(thread, cls));
  Field* field = find_field(cls, name, descriptor, is_static);
  if (field != nullptr) return to_id(field);
  if (is_static) return raise_message(thread, Throwable::kNoSuchFieldError, name);
  return raise(thread, Throwable::kNoSuchFieldError, "{}.{} {}", cls.external_name(), name,
               descriptor);
}

template <bool kIsStatic>
jfieldID get_field_id(JNIEnv* env, jclass cls, const char* name, const char* descriptor) {
  VmEntry vm(env);
  return field_id(vm.thread, to_class(cls), name, descriptor, kIsStatic).value_or(nullptr);
}

jfieldID from_reflected_field(JNIEnv* env, jobject reflected) {
  VmEntry vm(env);
  Field& field = reflected_field(to_handle(reflected).get());
  return initialize_class(vm.thread, *field.holder).ok() ? to_id(&field) : nullptr;
}

jobject to_reflected_field(JNIEnv* env, jclass cls, jfieldID id, jboolean is_static) {
  VmEntry vm(env);
  return vm.local(reflect_field(vm.thread, to_field(id)));
}

// The object that holds the field. The type of the first parameter tells which sort it is.
Object* holder_of(jobject object, const Field& field) { return to_handle(object).get(); }
Object* holder_of(jclass cls, const Field& field) { return field.holder->mirror(); }

template <typename J, typename Target>
J get_field(JNIEnv* env, Target target, jfieldID id) {
  VmEntry vm(env);
  const Field& field = to_field(id);
  Object* holder = holder_of(target, field);
  if constexpr (std::is_same_v<J, jobject>) {
    return vm.local(load_possibly_weak_field(holder, field.offset));
  } else {
    return holder->field<volatile J>(field.offset);
  }
}

template <typename J, typename Target>
void set_field(JNIEnv* env, Target target, jfieldID id, J value) {
  VmEntry vm(env);
  const Field& field = to_field(id);
  Object* holder = holder_of(target, field);
  if constexpr (std::is_same_v<J, jobject>) {
    store_field(holder, field.offset, to_handle(value).get());
  } else if constexpr (std::is_same_v<J, jboolean>) {
    holder->field<volatile J>(field.offset) = value & 1;  // As `putfield` narrows it.
  } else {
    holder->field<volatile J>(field.offset) = value;
  }
  if (field.flags.is_volatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace

void add_field_functions(Table& table) {
  table.GetFieldID = get_field_id<false>;
  table.GetStaticFieldID = get_field_id<true>;
  table.FromReflectedField = from_reflected_field;
  table.ToReflectedField = to_reflected_field;

#define BROMO_ADD_FIELD_FUNCTIONS(Name, type)             \
  table.Get##Name##Field = get_field<type, jobject>;      \
  table.Set##Name##Field = set_field<type, jobject>;      \
  table.GetStatic##Name##Field = get_field<type, jclass>; \
  table.SetStatic##Name##Field = set_field<type, jclass>
  BROMO_ADD_FIELD_FUNCTIONS(Object, jobject);
  BROMO_FOR_EACH_JNI_PRIMITIVE(BROMO_ADD_FIELD_FUNCTIONS);
}

}  // namespace bromo::jni
