// The classes that a class file names as its relatives: inner and outer classes (JVMS 4.7.6,
// 4.7.7), nest mates (4.7.28, 4.7.29) and permitted subclasses (4.7.31). Nothing checks these
// claims at load time, so each is checked here against the other class.
#include <vector>

#include "classfile/attributes.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/reflection/values.h"
#include "loading/resolution.h"
#include "objects/class_modifiers.h"
#include "objects/exceptions.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constexpr CpIndex kAbsent{};
constexpr ThrowableClass kVirtualMachineError{"java/lang/VirtualMachineError"};

// Whether the Class constant `index` of `from` is `cls`. Loads no class of another name.
Result<bool> refers_to(Thread& thread, Class& from, CpIndex index, Class& cls) {
  if (index == kAbsent || from.shape->class_name_at(index) != cls.name) return false;
  return BROMO_TRY(resolve_class(thread, from, index)) == &cls;
}

Result<void> check_outer_lists_inner(Thread& thread, Class& outer, Class& inner, bool is_member) {
  std::vector<InnerClassEntry> entries;
  if (!outer.is_array()) entries = inner_classes(*outer.shape);
  for (const InnerClassEntry& entry : entries) {
    if (!BROMO_TRY(refers_to(thread, outer, entry.inner_class, inner))) continue;
    bool agrees = is_member ? BROMO_TRY(refers_to(thread, outer, entry.outer_class, outer))
                            : entry.outer_class == kAbsent;
    if (agrees) return {};
  }
  return raise(thread, Throwable::kIncompatibleClassChangeError,
               "{} and {} disagree on InnerClasses attribute", outer.external_name(),
               inner.external_name());
}

Result<Handle<Array>> member_classes(Thread& thread, Class& cls) {
  std::vector<Class*> members;
  if (cls.shape == nullptr) return new_class_array(thread, members);
  for (const InnerClassEntry& entry : inner_classes(*cls.shape)) {
    if (entry.inner_class == kAbsent) continue;
    if (!BROMO_TRY(refers_to(thread, cls, entry.outer_class, cls))) continue;
    members.push_back(BROMO_TRY(resolve_class(thread, cls, entry.inner_class)));
  }
  return new_class_array(thread, members);
}

// Null unless `cls` is a member class. The claim of a local or anonymous one is checked even so.
Result<Class*> find_declaring_class(Thread& thread, Class& cls) {
  std::optional<InnerClassEntry> entry = own_inner_class_entry(cls);
  if (!entry) return nullptr;
  bool is_member = entry->outer_class != kAbsent;
  CpIndex outer_index = entry->outer_class;
  if (!is_member) {
    std::optional<EnclosingMethod> enclosing = enclosing_method(*cls.shape);
    if (!enclosing) return nullptr;
    outer_index = enclosing->class_index;
  }
  Class* outer = BROMO_TRY(resolve_class(thread, cls, outer_index));
  BROMO_TRY(check_outer_lists_inner(thread, *outer, cls, is_member));
  return is_member ? outer : nullptr;
}

Result<Class*> declaring_class(Thread& thread, Class& cls) {
  Class* outer = cls.declaring_class.load_acquire();
  if (outer == nullptr) {
    outer = BROMO_TRY(find_declaring_class(thread, cls));
    cls.declaring_class.store_release(outer != nullptr ? outer : &cls);
  }
  return outer != &cls ? outer : nullptr;
}

Result<Handle<>> simple_binary_name(Thread& thread, Class& cls) {
  std::optional<InnerClassEntry> entry = own_inner_class_entry(cls);
  if (!entry || entry->inner_name == kAbsent) return Handle<>();
  return intern_string(thread, cls.shape->utf8_at(entry->inner_name));
}

// The enclosing class, then the method's name and descriptor, which are null for an initialiser.
Result<Handle<Array>> enclosing_method_info(Thread& thread, Class& cls) {
  if (cls.shape == nullptr) return Handle<Array>();
  std::optional<EnclosingMethod> enclosing = enclosing_method(*cls.shape);
  if (!enclosing) return Handle<Array>();
  Class* outer = BROMO_TRY(resolve_class(thread, cls, enclosing->class_index));
  Handle<> name;
  Handle<> descriptor;
  if (enclosing->name_and_type != kAbsent) {
    NameAndType method = cls.shape->name_and_type_at(enclosing->name_and_type);
    name = BROMO_TRY(new_string(thread, method.name));
    descriptor = BROMO_TRY(new_string(thread, method.descriptor));
  }
  return new_object_array(thread, {mirror_of(*outer), name, descriptor});
}

// Leaves out array classes, and those that fail to load for any reason but the VM's own trouble.
Result<std::vector<Class*>> resolve_available(Thread& thread, Class& from,
                                              std::span<const CpIndex> indices) {
  std::vector<Class*> classes;
  for (CpIndex index : indices) {
    Result<Class*> cls = resolve_class(thread, from, index);
    if (is_pending(thread, kVirtualMachineError)) return Thrown{};
    if (!cls.ok()) {
      thread.take_exception();
    } else if (!cls.value()->is_array()) {
      classes.push_back(cls.value());
    }
  }
  return classes;
}

Result<Handle<Array>> nest_of(Thread& thread, Class& cls) {
  Class* host = BROMO_TRY(nest_host_of(thread, cls));
  std::vector<Class*> nest{host};
  std::vector<Class*> listed =
      BROMO_TRY(resolve_available(thread, *host, nest_members(*host->shape)));
  for (Class* member : listed) {
    if (BROMO_TRY(nest_host_of(thread, *member)) == host) nest.push_back(member);
  }
  return new_class_array(thread, nest);
}

Result<Handle<Array>> sealed_subclasses(Thread& thread, Class& cls) {
  if (cls.shape == nullptr) return Handle<Array>();
  std::optional<std::vector<CpIndex>> permitted = permitted_subclasses(*cls.shape);
  if (!permitted) return Handle<Array>();
  return new_class_array(thread, BROMO_TRY(resolve_available(thread, cls, *permitted)));
}

}  // namespace

BROMO_EXPORT jobject JVM_GetDeclaredClasses(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(member_classes(vm.thread, to_class(cls)));
}

BROMO_EXPORT jclass JVM_GetDeclaringClass(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(declaring_class(vm.thread, to_class(cls)));
}

BROMO_EXPORT jobject JVM_GetSimpleBinaryName(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(simple_binary_name(vm.thread, to_class(cls)));
}

BROMO_EXPORT jobject JVM_GetEnclosingMethodInfo(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(enclosing_method_info(vm.thread, to_class(cls)));
}

BROMO_EXPORT jclass JVM_GetNestHost(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(nest_host_of(vm.thread, to_class(cls)));
}

BROMO_EXPORT jobject JVM_GetNestMembers(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(nest_of(vm.thread, to_class(cls)));
}

BROMO_EXPORT jobject JVM_GetPermittedSubclasses(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(sealed_subclasses(vm.thread, to_class(cls)));
}

}  // namespace bromo
