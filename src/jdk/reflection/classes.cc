// What java.lang.Class asks about a class itself. The questions that programs ask in loops are
// builtins. The JDK's library imports a JVM_* function for most of those too.
#include <vector>

#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "jdk/reflection/values.h"
#include "jdk/stack/callers.h"
#include "loading/access.h"
#include "loading/loader.h"
#include "model/versions.h"
#include "objects/class_modifiers.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

constinit JavaField<> class_signers{"java/lang/Class", "signers"};

bool has_instance(Thread& thread, Handle<Mirror> cls, Handle<> object) {
  return !object.is_null() && object->cls()->is_subtype_of(mirrored(cls));
}

Result<bool> is_assignable_from(Thread& thread, Handle<Mirror> cls, Handle<Mirror> other) {
  if (other.is_null()) return raise(thread, Throwable::kNullPointer);
  return mirrored(other).is_subtype_of(mirrored(cls));
}

bool is_interface(Thread& thread, Handle<Mirror> cls) { return mirrored(cls).is_interface(); }
bool is_array(Thread& thread, Handle<Mirror> cls) { return mirrored(cls).is_array(); }
bool is_primitive(Thread& thread, Handle<Mirror> cls) { return mirrored(cls).is_primitive(); }
bool is_hidden(Thread& thread, Handle<Mirror> cls) { return mirrored(cls).is_hidden; }
int32_t modifiers(Thread& thread, Handle<Mirror> cls) { return class_modifiers(mirrored(cls)); }

int32_t access_flags(Thread& thread, Handle<Mirror> mirror) {
  Class& cls = mirrored(mirror);
  return cls.shape != nullptr ? cls.flags.bits : class_modifiers(cls);
}

Object* superclass(Thread& thread, Handle<Mirror> mirror) {
  const Class& cls = mirrored(mirror);
  return cls.is_interface() || cls.super == nullptr ? nullptr : cls.super->mirror();
}

Result<Handle<>> init_class_name(Thread& thread, Handle<Mirror> cls) {
  return class_name_string(thread, mirrored(cls));
}

Result<bool> are_nest_mates(Thread& thread, Handle<Mirror> first, Handle<Mirror> second) {
  return are_nestmates(thread, mirrored(first), mirrored(second));
}

Result<Handle<Array>> direct_interfaces(Thread& thread, Class& cls) {
  if (cls.is_array()) {
    std::array interfaces{BROMO_TRY(load_boot_class(thread, "java/lang/Cloneable")),
                          BROMO_TRY(load_boot_class(thread, "java/io/Serializable"))};
    return new_class_array(thread, interfaces);
  }
  return new_class_array(thread, std::vector<Class*>(cls.interfaces.begin(), cls.interfaces.end()));
}

Result<Handle<>> copy_signers(Thread& thread, Handle<Mirror> cls) {
  Handle<> signers = thread.handle(class_signers.get(cls));
  if (signers.is_null()) return signers;
  return clone_object(thread, signers);
}

Result<Handle<Array>> class_attribute(Thread& thread, Class& cls, std::string_view name) {
  if (cls.shape == nullptr) return Handle<Array>();
  const ClassShape& shape = *latest_version(cls).shape;
  return attribute_bytes(thread, shape, shape.attributes, name);
}

// Answers a JVM_* function's question with a builtin that cannot fail.
template <typename R>
R ask(JNIEnv* env, R (*question)(Thread&, Handle<Mirror>), jclass cls) {
  VmEntry vm(env);
  return question(vm.thread, to_handle<Mirror>(cls));
}

constexpr Builtin kClassBuiltins[] = {
    builtin<has_instance>("isInstance", "(Ljava/lang/Object;)Z"),
    builtin<is_assignable_from>("isAssignableFrom", "(Ljava/lang/Class;)Z"),
    builtin<is_interface>("isInterface", "()Z"),
    builtin<is_array>("isArray", "()Z"),
    builtin<is_primitive>("isPrimitive", "()Z"),
    builtin<is_hidden>("isHidden", "()Z"),
    builtin<modifiers>("getModifiers", "()I"),
    builtin<superclass>("getSuperclass", "()Ljava/lang/Class;"),
    builtin<init_class_name>("initClassName", "()Ljava/lang/String;"),
};

constexpr Builtin kReflectionBuiltins[] = {
    builtin<caller_class>("getCallerClass", "()Ljava/lang/Class;"),
    builtin<access_flags>("getClassAccessFlags", "(Ljava/lang/Class;)I"),
    builtin<are_nest_mates>("areNestMates", "(Ljava/lang/Class;Ljava/lang/Class;)Z"),
};

}  // namespace

Builtins class_builtins() { return kClassBuiltins; }
Builtins reflection_builtins() { return kReflectionBuiltins; }

BROMO_EXPORT bool JVM_IsInterface(JNIEnv* env, jclass cls) { return ask(env, is_interface, cls); }
BROMO_EXPORT bool JVM_IsArrayClass(JNIEnv* env, jclass cls) { return ask(env, is_array, cls); }
BROMO_EXPORT bool JVM_IsPrimitiveClass(JNIEnv* env, jclass cls) {
  return ask(env, is_primitive, cls);
}
BROMO_EXPORT bool JVM_IsHiddenClass(JNIEnv* env, jclass cls) { return ask(env, is_hidden, cls); }
BROMO_EXPORT jint JVM_GetClassModifiers(JNIEnv* env, jclass cls) {
  return ask(env, modifiers, cls);
}
BROMO_EXPORT jint JVM_GetClassAccessFlags(JNIEnv* env, jclass cls) {
  return ask(env, access_flags, cls);
}

BROMO_EXPORT bool JVM_AreNestMates(JNIEnv* env, jclass first, jclass second) {
  VmEntry vm(env);
  return are_nest_mates(vm.thread, to_handle<Mirror>(first), to_handle<Mirror>(second))
      .value_or(false);
}

BROMO_EXPORT jobject JVM_InitClassName(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(class_name_string(vm.thread, to_class(cls)));
}

BROMO_EXPORT jobject JVM_GetClassInterfaces(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(direct_interfaces(vm.thread, to_class(cls)));
}

BROMO_EXPORT jobject JVM_GetClassSigners(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(copy_signers(vm.thread, to_handle<Mirror>(cls)));
}

BROMO_EXPORT void JVM_SetClassSigners(JNIEnv* env, jclass cls, jobjectArray signers) {
  VmEntry vm(env);
  if (to_class(cls).shape != nullptr) class_signers.set(to_handle(cls), to_handle(signers));
}

BROMO_EXPORT jobject JVM_GetProtectionDomain(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  if (to_handle(cls).is_null()) {
    vm.finish(raise(vm.thread, Throwable::kNullPointer));
    return nullptr;
  }
  return vm.local(protection_domain_of(vm.thread, to_class(cls)));
}

BROMO_EXPORT jobject JVM_GetClassSignature(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  const ClassShape* shape = latest_version(to_class(cls)).shape;
  if (shape == nullptr) return nullptr;
  return vm.local(signature_string(vm.thread, *shape, shape->attributes));
}

BROMO_EXPORT jobject JVM_GetClassAnnotations(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(class_attribute(vm.thread, to_class(cls), kAnnotationsAttribute));
}

BROMO_EXPORT jobject JVM_GetClassTypeAnnotations(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(class_attribute(vm.thread, to_class(cls), kTypeAnnotationsAttribute));
}

}  // namespace bromo
