#include "objects/allocation.h"

#include <algorithm>

#include "gc/barrier.h"
#include "gc/heap.h"
#include "gc/memory/object_slots.h"
#include "objects/buffer_allocation.h"
#include "objects/exceptions.h"
#include "objects/finalization.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

constinit BootClass cloneable_class{"java/lang/Cloneable"};
constinit JavaMethod finalizer_register{"java/lang/ref/Finalizer", "register",
                                        "(Ljava/lang/Object;)V"};

// `length` is for arrays and mirrors.
Result<Handle<>> allocate(Thread& thread, Class& cls, size_t size, int32_t length) {
  BROMO_ASSERT(thread.no_safepoint_depth == 0);
  Object* object = allocate_in_buffer(thread, cls, size);
  if (object == nullptr) {
    object = heap::allocate(thread, cls, size, length);
  } else if (length != 0) {
    object->field<int32_t>(Array::kLengthOffset) = length;
  }
  if (object == nullptr) {
    return raise_out_of_memory(
        thread, heap::exceeded_overhead_limit() ? Exhausted::kGcOverhead : Exhausted::kHeap);
  }
  return thread.handle(object);
}

Result<Handle<Array>> allocate_dimensions(Thread& thread, Class& array_class,
                                          std::span<const int32_t> lengths) {
  Handle<Array> array = BROMO_TRY(allocate_array(thread, array_class, lengths[0]));
  if (lengths.size() == 1) return array;
  for (int32_t i = 0; i < lengths[0]; i++) {
    HandleScope scope(thread);
    Handle<Array> row =
        BROMO_TRY(allocate_dimensions(thread, *array_class.component, lengths.subspan(1)));
    store_element(array.get(), i, row.get());
  }
  return array;
}

Result<Handle<>> allocate_like(Thread& thread, Handle<> original) {
  Class& cls = *original->cls();
  if (cls.is_array()) {
    return Handle<>(BROMO_TRY(allocate_array(thread, cls, original.as<Array>()->length())));
  }
  if (gc::is_reference(cls) || !cls.is_subtype_of(*BROMO_TRY(cloneable_class.load(thread)))) {
    return raise_message(thread, Throwable::kCloneNotSupported, cls.external_name());
  }
  return allocate_instance(thread, cls);
}

}  // namespace

Result<Handle<>> allocate_instance(Thread& thread, Class& cls) {
  return allocate(thread, cls, cls.instance_size, 0);
}

Result<Handle<Array>> allocate_array(Thread& thread, Class& array_class, int32_t length) {
  if (length < 0) return raise(thread, Throwable::kNegativeArraySize, "{}", length);
  if (length > Array::kMaxLength) return raise_out_of_memory(thread, Exhausted::kArraySize);
  size_t size = Array::size_for(array_class.basic_type, length);
  return BROMO_TRY(allocate(thread, array_class, size, length)).as<Array>();
}

Result<Handle<Array>> allocate_primitive_array(Thread& thread, BasicType element, int32_t length) {
  return allocate_array_of(thread, class_services.primitive_class(element), length);
}

Result<Handle<Array>> allocate_array_of(Thread& thread, Class& element, int32_t length) {
  Class* array_class = element.array_class.load_acquire();
  if (array_class == nullptr) {
    array_class = BROMO_TRY(class_services.array_class_of(thread, element));
  }
  return allocate_array(thread, *array_class, length);
}

// JVMS 6.5, multianewarray: a negative length counts even beneath a dimension of length zero.
Result<Handle<Array>> allocate_multi_array(Thread& thread, Class& array_class,
                                           std::span<const int32_t> lengths) {
  for (int32_t length : lengths) {
    if (length < 0) return raise(thread, Throwable::kNegativeArraySize, "{}", length);
  }
  return allocate_dimensions(thread, array_class, lengths);
}

Result<Handle<Array>> allocate_byte_array(Thread& thread, std::span<const uint8_t> contents) {
  auto length = static_cast<int32_t>(std::min<size_t>(contents.size(), INT32_MAX));
  Handle<Array> array = BROMO_TRY(allocate_primitive_array(thread, BasicType::kByte, length));
  std::ranges::copy(contents, array->data<uint8_t>());
  return array;
}

Result<Handle<>> clone_object(Thread& thread, Handle<> original) {
  Handle<> copy = BROMO_TRY(allocate_like(thread, original));
  copy_object_contents(original.get(), copy.get());
  if (copy->cls()->has_finalizer) BROMO_TRY(register_finalizer(thread, copy));
  return copy;
}

Result<void> register_finalizer(Thread& thread, Handle<> object) {
  if (!is_finalization_enabled()) return {};
  return finalizer_register.call(thread, object);
}

Result<Handle<Mirror>> allocate_mirror(Thread& thread, Class& class_class, Class& cls,
                                       uint32_t static_size, uint32_t static_reference_count) {
  uint32_t size = align_up(class_class.instance_size + static_size, kObjectAlignment);
  Handle<> mirror = BROMO_TRY(allocate(thread, class_class, size, static_cast<int32_t>(size)));
  mirror->field<Low<Class>>(Mirror::kMirroredOffset) = &cls;
  mirror->field<uint32_t>(Mirror::kStaticReferenceCountOffset) = static_reference_count;
  return mirror.as<Mirror>();
}

}  // namespace bromo
