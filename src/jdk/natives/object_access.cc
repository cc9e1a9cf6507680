#include "jdk/natives/object_access.h"

#include "loading/life_cycle.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

constinit JavaField<> referent{"java/lang/ref/Reference", "referent"};

bool is_reference_class(const Class& cls) {
  return cls.kind >= ObjectKind::kSoftReference && cls.kind <= ObjectKind::kPhantomReference;
}

}  // namespace

Result<Handle<>> instantiate(Thread& thread, Class& cls) {
  if (cls.is_primitive() || cls.is_array() || cls.is_interface() || cls.flags.is_abstract()) {
    return raise_message(thread, Throwable::kInstantiation, cls.external_name());
  }
  if (cls.kind == ObjectKind::kMirror) {
    return raise_message(thread, {"java/lang/IllegalAccessException"}, cls.external_name());
  }
  if (!cls.is_initialized()) BROMO_TRY(initialize_class(thread, cls));
  return allocate_instance(thread, cls);
}

Object* load_possibly_weak_field(Object* object, size_t offset) {
  const Class& cls = *object->cls();
  if (is_reference_class(cls) && offset == referent.offset_in(cls)) return load_referent(object);
  return load_field(object, offset);
}

}  // namespace bromo
