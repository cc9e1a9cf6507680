// JNI's operations on classes and their methods.

#include "base/log.h"
#include "classfile/descriptor.h"
#include "jdk/jni/native_lookup.h"
#include "jdk/jni/table/groups.h"
#include "jdk/reflection/members.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/member_lookup.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "runtime/method_entry.h"
#include "threads/agent_events.h"
#include "threads/frame.h"

namespace bromo::jni {
namespace {

constinit BootClass native_libraries{"jdk/internal/loader/NativeLibraries"};
constinit JavaMethod class_loading_library{"jdk/internal/loader/NativeLibraries", "getFromClass",
                                           "()Ljava/lang/Class;"};

// The loader of the native method that is running. Within JNI_OnLoad and JNI_OnUnload it is that of
// the class that asked for the library.
Result<Loader*> loader_of_caller(Thread& thread) {
  const JavaFrames frames(thread);
  if (frames.done()) return &system_loader();
  const Class& caller = *frames.method().holder;
  if (!native_libraries.is(caller)) return caller.loader;
  const Handle<Mirror> owner = BROMO_TRY(class_loading_library.call<Handle<Mirror>>(thread));
  return owner.is_null() ? caller.loader : owner->mirrored()->loader;
}

Result<Class*> load_for_caller(Thread& thread, const char* name) {
  if (name == nullptr) {
    return raise(thread, Throwable::kNoClassDefFoundError, "No class name given");
  }
  Loader* loader = BROMO_TRY(loader_of_caller(thread));
  // Some libraries, the debugger's among them, give a descriptor.
  const std::string_view text = name;
  const bool is_descriptor = text.size() > 2 && text.starts_with('L') && text.ends_with(';');
  Class* cls = BROMO_TRY(load_class(thread, *loader, is_descriptor ? class_name_of(text) : text));
  BROMO_TRY(initialize_class(thread, *cls));
  return cls;
}

jclass find_class(JNIEnv* env, const char* name) {
  VmEntry vm(env);
  return vm.local(load_for_caller(vm.thread, name));
}

jclass define_class_from_native(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes,
                                jsize length) {
  VmEntry vm(env);
  const std::span contents(reinterpret_cast<const uint8_t*>(bytes), std::max(length, 0));
  return vm.local(define_class(vm.thread, loader_of(vm.thread, to_handle(loader)),
                               name == nullptr ? "" : name, contents, nullptr, "JNI DefineClass"));
}

jclass get_superclass(JNIEnv* env, jclass mirror) {
  VmEntry vm(env);
  const Class& cls = to_class(mirror);
  if (cls.is_interface() || cls.super == nullptr) return nullptr;
  return vm.local<jclass>(cls.super->mirror());
}

jboolean is_assignable_from(JNIEnv* env, jclass from_mirror, jclass to_mirror) {
  VmEntry vm(env);
  return to_class(from_mirror).is_subtype_of(to_class(to_mirror));
}

Result<Handle<>> module_of(Thread& thread, Handle<> object) {
  static constinit BootClass class_class{"java/lang/Class"};
  if (object.is_null()) return raise(thread, Throwable::kNullPointer, "class is null");
  if (!class_class.is(*object->cls())) {
    return raise(thread, Throwable::kIllegalArgument, "Invalid class");
  }
  return module_object_of(thread, *object.as<Mirror>()->mirrored());
}

jobject get_module(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(module_of(vm.thread, to_handle(cls)));
}

// Null if there is no such method. Constructors and class initialisers are not inherited.
Method* find_method(Class& cls, std::string_view name, std::string_view descriptor) {
  Method* declared = cls.find_method(name, descriptor);
  if (declared != nullptr || name.starts_with('<') || cls.is_primitive()) return declared;
  return (cls.is_interface() ? lookup_interface_method : lookup_method)(cls, name, descriptor);
}

Result<jmethodID> method_id(Thread& thread, Class& cls, std::string_view name,
                            std::string_view descriptor, bool is_static) {
  BROMO_TRY(initialize_class(thread, cls));
  Method* method = find_method(cls, name, descriptor);
  if (method != nullptr && method->is_static() == is_static) return to_id(method);
  if (std::ranges::count(cls.methods, name, &Method::name) == 0) {
    return raise_message(thread, Throwable::kNoSuchMethodError, name);
  }
  // The name alone would not show what is wrong.
  return raise(thread, Throwable::kNoSuchMethodError, "{}{}.{}{}", is_static ? "static " : "",
               cls.descriptor(), name, descriptor);
}

template <bool kIsStatic>
jmethodID get_method_id(JNIEnv* env, jclass cls, const char* name, const char* descriptor) {
  VmEntry vm(env);
  return method_id(vm.thread, to_class(cls), name == nullptr ? "<init>" : name, descriptor,
                   kIsStatic)
      .value_or(nullptr);
}

jmethodID from_reflected_method(JNIEnv* env, jobject reflected) {
  VmEntry vm(env);
  Method& method = reflected_method(to_handle(reflected).get());
  return initialize_class(vm.thread, *method.holder).ok() ? to_id(&method) : nullptr;
}

jobject to_reflected_method(JNIEnv* env, jclass cls, jmethodID id, jboolean is_static) {
  VmEntry vm(env);
  return vm.local(reflect_method(vm.thread, to_method(id)));
}

Result<Method*> method_to_register(Thread& thread, Class& cls, const JNINativeMethod& native) {
  Method* method = nullptr;
  for (Class* holder = &cls; holder != nullptr && method == nullptr; holder = holder->super) {
    method = holder->find_method(native.name, native.signature);
  }
  if (method == nullptr) {
    return raise(thread, Throwable::kNoSuchMethodError, "Method {}.{}{} not found",
                 cls.external_name(), native.name, native.signature);
  }
  if (method->flags.is_native()) return method;
  if (Method* wrapped = find_wrapped_native(*method)) return wrapped;
  return raise(thread, Throwable::kNoSuchMethodError, "Method '{}' is not declared as native",
               method->source_name());
}

Result<void> register_native(Thread& thread, Class& cls, const JNINativeMethod& native) {
  Method* method = BROMO_TRY(method_to_register(thread, cls, native));
  if (is_logged(LogTag::kJniResolve, LogLevel::kDebug)) {
    log<LogLevel::kDebug>(LogTag::kJniResolve, "[Registering JNI native method {}.{}]",
                          method->holder->external_name(), method->name());
  }
  void* function = native.fnPtr;
  if (agent_events != nullptr) function = agent_events->binding_native(thread, *method, function);
  bind_jni_function(*method, function);
  return {};
}

jint register_natives(JNIEnv* env, jclass cls, const JNINativeMethod* natives, jint count) {
  VmEntry vm(env);
  for (jint i = 0; i < count; i++) {
    if (!register_native(vm.thread, to_class(cls), natives[i]).ok()) return JNI_ERR;
  }
  return JNI_OK;
}

jint unregister_natives(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  for (Method& method : to_class(cls).methods) {
    if (method.flags.is_native()) bind_jni_function(method, nullptr);
  }
  return JNI_OK;
}

}  // namespace

void add_class_functions(Table& table) {
  table.DefineClass = define_class_from_native;
  table.FindClass = find_class;
  table.GetSuperclass = get_superclass;
  table.IsAssignableFrom = is_assignable_from;
  table.GetModule = get_module;
  table.GetMethodID = get_method_id<false>;
  table.GetStaticMethodID = get_method_id<true>;
  table.FromReflectedMethod = from_reflected_method;
  table.ToReflectedMethod = to_reflected_method;
  table.RegisterNatives = register_natives;
  table.UnregisterNatives = unregister_natives;
}

}  // namespace bromo::jni
