#include "objects/jdk_members.h"

namespace bromo {

ClassServices class_services;

namespace {

// An application may define a class of the same name, but not in a package under "java/".
const Class* find_superclass(const Class& cls, std::string_view name) {
  const Class* found = nullptr;
  for (const Class* each = &cls; each != nullptr; each = each->super) {
    if (each->is_trusted && each->name == name) found = each;
  }
  return found;
}

}  // namespace

Result<Class*> BootClass::load(Thread& thread) {
  if (Class* known = class_.load(std::memory_order_acquire)) return known;
  Class* loaded = BROMO_TRY(class_services.load_boot_class(thread, name_));
  class_.store(loaded, std::memory_order_release);
  return loaded;
}

Result<Class*> BootClass::initialize(Thread& thread) {
  Class* cls = BROMO_TRY(load(thread));
  if (!cls->is_initialized()) BROMO_TRY(class_services.initialize(thread, *cls));
  return cls;
}

Result<Handle<>> BootClass::allocate(Thread& thread) {
  return allocate_instance(thread, *BROMO_TRY(initialize(thread)));
}

Result<Handle<Array>> BootClass::allocate_array(Thread& thread, int32_t length) {
  return allocate_array_of(thread, *BROMO_TRY(load(thread)), length);
}

bool BootClass::is(const Class& cls) const {
  if (Class* known = class_.load(std::memory_order_acquire)) return known == &cls;
  return cls.is_trusted && cls.name == name_;
}

bool BootClass::is_superclass_of(const Class& cls) const {
  if (Class* known = class_.load(std::memory_order_acquire)) return cls.is_subtype_of(*known);
  return find_superclass(cls, name_) != nullptr;
}

Method* select_method(Class& receiver, Method& resolved) {
  switch (resolved.dispatch) {
    case Dispatch::kDirect:
      return &resolved;
    case Dispatch::kVirtual:
      return receiver.vtable()[resolved.table_index];
    case Dispatch::kInterface:
      const SuperEntry* entry = receiver.find_super(*resolved.holder);
      return entry == nullptr ? nullptr : entry->methods[resolved.table_index].get();
  }
  BROMO_UNREACHABLE();
}

Result<Method*> JavaMethod::get(Thread& thread) {
  Class* holder = BROMO_TRY(holder_.initialize(thread));
  if (Method* known = method_.load(std::memory_order_acquire)) return known;
  Method* found = holder->find_method(name_, descriptor_);
  if (found == nullptr) fatal("this JDK has no {}.{}{}", holder->name, name_, descriptor_);
  method_.store(found, std::memory_order_release);
  return found;
}

uint32_t JavaFieldBase::look_up(const Class& cls) {
  const Class* holder = find_superclass(cls, holder_);
  const Field* field = holder == nullptr ? nullptr : holder->find_field(name_);
  if (field == nullptr) fatal("{} has no field {}.{}", cls.name, holder_, name_);
  offset_.store(field->offset, std::memory_order_relaxed);
  return field->offset;
}

}  // namespace bromo
