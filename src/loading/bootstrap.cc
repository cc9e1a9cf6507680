// The classes that must exist before the first object can.
#include "gc/heap.h"
#include "loading/building/mirrors.h"
#include "loading/building/synthetic_classes.h"
#include "loading/loader.h"
#include "model/class_storage.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

// --patch-module can replace it.
void check_object_class(const Class& object) {
  if (object.find_method("hashCode", "()I") == nullptr ||
      object.instance_size != Object::kHeaderSize) {
    exit_during_start("Incompatible definition of java.lang.Object");
  }
}

Result<void> describe_to_collector(Thread& thread) {
  Class* reference = BROMO_TRY(load_boot_class(thread, "java/lang/ref/Reference"));
  Class* soft = BROMO_TRY(load_boot_class(thread, "java/lang/ref/SoftReference"));
  heap::set_reference_layout({.referent = reference->find_field("referent")->offset,
                              .discovered = reference->find_field("discovered")->offset,
                              .next = reference->find_field("next")->offset,
                              .soft_timestamp = soft->find_field("timestamp")->offset,
                              .soft_reference_class = soft,
                              .soft_clock = soft->find_field("clock")->offset});
  Class* class_loader = BROMO_TRY(load_boot_class(thread, "java/lang/ClassLoader"));
  BROMO_CHECK(class_loader->find_field("vm_loader")->offset == ClassStorage::kOffsetInClassLoader);
  return {};
}

}  // namespace

Result<void> bootstrap_classes(Thread& thread) {
  check_object_class(*BROMO_TRY(load_boot_class(thread, "java/lang/Object")));
  Class* class_class = BROMO_TRY(load_boot_class(thread, "java/lang/Class"));
  BROMO_TRY(start_creating_mirrors(thread, *class_class));
  BROMO_TRY(create_primitive_classes(thread));
  return describe_to_collector(thread);
}

}  // namespace bromo
