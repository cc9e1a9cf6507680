// Arrays are covariant (JLS 4.10.3). Making T[] first makes the array of each supertype of T, so
// that T[] has a complete display and hash table, and its subtype checks are like any other.
#include "loading/building/synthetic_classes.h"

#include <algorithm>
#include <mutex>

#include "classfile/descriptor.h"
#include "classfile/limits.h"
#include "loading/building/mirrors.h"
#include "loading/building/new_class.h"
#include "loading/building/supertypes.h"
#include "loading/identities.h"
#include "loading/loader.h"
#include "loading/loaders/loader_state.h"
#include "loading/stack_depth.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

constexpr uint16_t kFinalAndAbstract = AccessFlags::kFinal | AccessFlags::kAbstract;

Class* primitive_classes[to_number(BasicType::kVoid) + 1];
Class* object_class;
std::span<Low<Class>> array_interfaces;  // Cloneable and Serializable.
std::mutex publication_mutex;

Result<void> create_primitive_class(Thread& thread, BasicType type) {
  Class& cls = *BROMO_TRY(new_class(thread, boot_loader().storage, 0));
  set_name(cls, primitive_name(type));
  cls.fingerprint = digest_of(cls.name);
  cls.kind = ObjectKind::kNone;
  cls.basic_type = type;
  cls.flags = {AccessFlags::kPublic | kFinalAndAbstract};
  cls.package = object_class->package;
  cls.state = ClassState::kInitialized;
  BROMO_TRY(build_subtype_tables(thread, cls, {}, true));
  BROMO_TRY(create_mirror(thread, cls, nullptr));
  cls.storage->add_class(cls);
  assign_identity(cls);
  primitive_classes[to_number(type)] = &cls;
  if (type != BasicType::kVoid) BROMO_TRY(array_class_of(thread, cls));
  return {};
}

Result<Supertypes> supertypes_of_array(Thread& thread, Class& component);

Result<Supertypes> direct_supertypes(Thread& thread, Class& cls) {
  if (cls.is_array()) return supertypes_of_array(thread, *cls.component);
  return Supertypes{cls.super, {cls.interfaces.begin(), cls.interfaces.end()}};
}

Result<Supertypes> supertypes_of_array(Thread& thread, Class& component) {
  if (component.super == nullptr) {
    return Supertypes{object_class, {array_interfaces.begin(), array_interfaces.end()}};
  }
  BROMO_TRY(check_stack_depth(thread));
  Supertypes supertypes = BROMO_TRY(direct_supertypes(thread, component));
  supertypes.super = BROMO_TRY(array_class_of(thread, *supertypes.super));
  for (Class*& other : supertypes.interfaces) other = BROMO_TRY(array_class_of(thread, *other));
  return supertypes;
}

Result<Class*> build_array_class(Thread& thread, Class& component) {
  Supertypes supertypes = BROMO_TRY(supertypes_of_array(thread, component));
  Class& cls = *BROMO_TRY(new_class(thread, *component.storage, object_class->vtable_length));
  BROMO_TRY(copy_name(thread, cls, "[" + component.descriptor()));
  cls.fingerprint = combine(component.fingerprint, '[');
  cls.component = &component;
  cls.kind = component.is_primitive() ? ObjectKind::kPrimitiveArray : ObjectKind::kReferenceArray;
  cls.basic_type = component.is_primitive() ? component.basic_type : BasicType::kReference;
  cls.flags.bits = (component.flags.bits & AccessFlags::kPublic) | kFinalAndAbstract;
  cls.package = component.package;
  cls.state = ClassState::kInitialized;
  cls.super = object_class;
  cls.interfaces = array_interfaces;
  cls.vtable_length = object_class->vtable_length;
  std::copy_n(object_class->vtable(), cls.vtable_length, cls.vtable());
  BROMO_TRY(build_subtype_tables(thread, cls, supertypes, !cls.element().is_interface()));
  HandleScope scope(thread);
  BROMO_TRY(create_mirror(thread, cls, protection_domain_of(thread, component)));
  return &cls;
}

}  // namespace

Result<void> create_primitive_classes(Thread& thread) {
  object_class = BROMO_TRY(load_boot_class(thread, "java/lang/Object"));
  static Low<Class> interfaces[2];
  interfaces[0] = BROMO_TRY(load_boot_class(thread, "java/lang/Cloneable"));
  interfaces[1] = BROMO_TRY(load_boot_class(thread, "java/io/Serializable"));
  array_interfaces = interfaces;
  for (auto type = to_number(BasicType::kBoolean); type <= to_number(BasicType::kVoid); type++) {
    if (BasicType{type} != BasicType::kReference) {
      BROMO_TRY(create_primitive_class(thread, BasicType{type}));
    }
  }
  return {};
}

Class& primitive_class(BasicType type) { return *primitive_classes[to_number(type)]; }

Result<Class*> array_class_of(Thread& thread, Class& component) {
  if (Class* existing = component.array_class.load_acquire()) return existing;
  if (component.basic_type == BasicType::kVoid ||
      component.name.find_first_not_of('[') == kMaxArrayDimensions) {
    return raise(thread, Throwable::kIllegalArgument);
  }
  HandleScope scope(thread);
  thread.handle(component.mirror());  // Keeps the storage alive.
  Class* cls = BROMO_TRY(build_array_class(thread, component));
  std::scoped_lock lock(publication_mutex);
  if (component.array_class == nullptr) {
    cls->storage->add_class(*cls);
    component.array_class.store_release(cls);
  } else {
    cls->storage->roots().remove(cls->mirror_slot);
  }
  return component.array_class.get();
}

}  // namespace bromo
